"""Applies each layer's declarations and edits in order, and finds where two variants collide."""

from __future__ import annotations

from typing import TypeVar

from attrs import evolve, frozen

from rulecore.diagnostics import MistakeError, Report, Span, did_you_mean
from rulecore.link.layers import Layer
from rulecore.link.names import Key, Names
from rulecore.syntax import nodes as n

Wrapper = TypeVar("Wrapper", n.Routine, n.Clause)
WHOLE = ("", "")


@frozen
class Edit:
    """One layer's write to a declaration: to one clause of it, or to the `WHOLE`."""

    layer: Layer
    part: tuple[str, str]
    node: n.Node


def _wraps(node: n.Node) -> bool:
    return any(isinstance(part, n.Name) and part.text == "previous" for part in n.walk(node))


def _wrapping(new: Wrapper, old: Wrapper) -> Wrapper:
    return evolve(new, previous=old) if _wraps(new) else new


def sort_of(definition: n.Definition) -> str:
    return getattr(definition, "word", type(definition).__name__.lower())


class Merger:
    def __init__(self, names: Names, report: Report) -> None:
        self._names = names
        self._report = report
        self.definitions: dict[Key, n.Definition] = {}
        self.edits: dict[Key, list[Edit]] = {}
        self.removed: dict[Key, Edit] = {}

    def apply(self, layer: Layer) -> None:
        for node in layer.declarations:
            try:
                match node:
                    case n.Definition():
                        self._add(layer, node)
                    case n.Set():
                        self._set(layer, node)
                    case n.Change():
                        self._change(layer, node)
                    case n.Replace():
                        self._replace(layer, node.definition)
                    case n.Remove():
                        self._remove(layer, node)
            except MistakeError as mistake:
                self._report.add(mistake.diagnostic)

    def _add(self, layer: Layer, node: n.Definition) -> None:
        key = self._names.key_of(node)
        earlier = self.definitions.get(key)
        if isinstance(node, n.Broken) and earlier:
            return
        if earlier and not isinstance(earlier, n.Broken):
            author = self.edits[key][0].layer
            if layer.outranks(author):
                raise MistakeError(
                    "duplicate",
                    node.name.span,
                    f"`{key.name}` is already declared at {earlier.name.span}",
                    "choose another name"
                    + ("" if author is layer else ", or start this line with `replace`"),
                )
            self._may_write(key, Edit(layer, WHOLE, node))
            return
        self.removed.pop(key, None)
        self.edits[key] = [Edit(layer, WHOLE, node)]
        self._put(key, node)

    def _put(self, key: Key, node: n.Definition) -> None:
        self.definitions[key] = node
        if not isinstance(node, n.Composite) or node.anchor is None:
            return
        neighbour = self._existing(node.anchor.name, "stand next to")
        other = self.definitions[neighbour]
        if isinstance(other, n.Broken):
            return
        if neighbour == key or not isinstance(other, n.Composite) or other.of != node.of:
            raise MistakeError(
                "type-mismatch",
                node.anchor.name.span,
                f"`{neighbour.name}` is not another entry of the same type",
            )
        order = [existing for existing in self.definitions if existing != key]
        order.insert(order.index(neighbour) + (node.anchor.word == "after"), key)
        self.definitions = {existing: self.definitions[existing] for existing in order}

    def _set(self, layer: Layer, node: n.Set) -> None:
        key = self._existing(node.name, "set")
        setting = self.definitions[key]
        if isinstance(setting, n.Broken):
            return
        if not isinstance(setting, n.Setting):
            raise MistakeError(
                "bad-edit",
                node.name.span,
                f"`{key.name}` is not a setting",
                f"use `change` or `replace` for this {sort_of(setting)}",
            )
        if self._may_write(key, Edit(layer, ("set", ""), node)):
            self.definitions[key] = evolve(setting, value=node.value)

    def _change(self, layer: Layer, node: n.Change) -> None:
        key = self._existing(node.name, "change", is_type=node.of_type)
        target = self.definitions[key]
        if isinstance(target, n.Broken):
            return
        if not isinstance(target, n.Composite):
            remedy = "set" if isinstance(target, n.Setting) else f"replace {sort_of(target)}"
            raise MistakeError(
                "bad-edit",
                node.name.span,
                f"a {sort_of(target)} has no parts to change",
                f"write `{remedy} {key.name} ...`",
            )
        clauses = list(target.clauses)
        for clause in node.clauses:
            if not self._may_write(key, Edit(layer, clause.key, clause)):
                continue
            keys = [existing.key for existing in clauses]
            if clause.key in keys:
                place = keys.index(clause.key)
                clauses[place] = _wrapping(clause, clauses[place]) if clause.body else clause
            else:
                clauses.append(clause)
        self.definitions[key] = evolve(target, clauses=tuple(clauses))

    def _replace(self, layer: Layer, node: n.Definition) -> None:
        key = self._existing(node.name, "replace", is_type=self._names.key_of(node).is_type)
        earlier = self.definitions[key]
        is_row = {sort_of(earlier), sort_of(node)} == {"entry", "card"}
        if sort_of(earlier) not in (sort_of(node), "broken") and not is_row:
            raise MistakeError(
                "bad-edit",
                node.name.span,
                f"`{key.name}` is a {sort_of(earlier)}, so a {sort_of(node)} cannot replace it",
            )
        if self._may_write(key, Edit(layer, WHOLE, node)):
            if isinstance(node, n.Routine) and isinstance(earlier, n.Routine):
                node = _wrapping(node, earlier)
            self._put(key, node)

    def _remove(self, layer: Layer, node: n.Remove) -> None:
        if self._names.find(node.name, self.removed):
            return
        key = self._existing(node.name, "remove")
        edit = Edit(layer, WHOLE, node)
        if self._may_write(key, edit):
            del self.definitions[key]
            self.removed[key] = edit

    def _existing(self, name: n.Name, verb: str, *, is_type: bool = False) -> Key:
        for in_types in (is_type, True):
            if key := self._names.find(name, self.definitions, is_type=in_types):
                return key
        if gone := self._names.find(name, self.removed):
            raise removed_name(name, self.removed[gone], self._names)
        known = [
            key.name for key in self.definitions if self._names.is_visible(key, name.span.file)
        ]
        raise MistakeError(
            "unknown-name",
            name.span,
            f"there is no `{name.text}` to {verb}",
            did_you_mean(name.text, known),
        )

    def _may_write(self, key: Key, edit: Edit) -> bool:
        """Records the edit, unless a variant that overrides this one has written there."""
        wraps = isinstance(edit.node, n.Routine | n.Clause) and _wraps(edit.node)
        for earlier in self.edits[key]:
            overlaps = WHOLE in (edit.part, earlier.part) or edit.part == earlier.part
            if not overlaps or wraps or edit.layer.outranks(earlier.layer):
                continue
            if earlier.layer.outranks(edit.layer) or earlier.node == edit.node:
                return False
            raise conflict(f"change `{key.name}` differently", edit.layer, edit.node.span, earlier)
        self.edits[key].append(edit)
        return True


def conflict(what: str, layer: Layer, span: Span, earlier: Edit) -> MistakeError:
    return MistakeError(
        "variant-conflict",
        span,
        f"`{earlier.layer.name}` and `{layer.name}` {what}: at {earlier.node.span} and at {span}",
        f"leave one out, or add `overrides {earlier.layer.name}` to `{layer.name}`",
    )


def removed_name(name: n.Name, removal: Edit, names: Names) -> MistakeError:
    user = names.layer_of.get(name.span.file)
    if user and user.is_variant and not user.outranks(removal.layer):
        return MistakeError(
            "variant-conflict",
            name.span,
            f"`{user.name}` uses `{name.text}` at {name.span}, "
            f"which `{removal.layer.name}` removes at {removal.node.span}",
            "leave one of them out",
        )
    return MistakeError(
        "removed-name",
        name.span,
        f"`{name.text}` is still used here, but it is removed at {removal.node.span}",
        "change or remove this use too",
    )
