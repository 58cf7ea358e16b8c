"""Applies each layer's declarations and edits in order, giving one flat set of definitions."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TypeVar

from attrs import evolve

from rulecore.diagnostics import CompileError, Report, Span, fixing
from rulecore.link.conflicts import WHOLE, Edit, EditLog, inaccessible_name, removed_name, wraps
from rulecore.link.layers import Layer
from rulecore.link.names import Key, Names
from rulecore.link.ordering import Order
from rulecore.link.stale import drop_stale
from rulecore.link.standard import standard_file_with
from rulecore.link.tables.replacing import Dropped
from rulecore.spelling import did_you_mean
from rulecore.syntax import nodes as n
from rulecore.syntax.line_hints import RULE_OPENERS
from rulecore.syntax.syntax_errors import DECLARING, INNER, PLAYERS_HINT, not_a_rule, stray_line
from rulecore.wording import quoted, with_article

Wrapper = TypeVar("Wrapper", n.Routine, n.Clause)


def _wrapping(new: Wrapper, old: Wrapper) -> Wrapper:
    return evolve(new, previous=old) if wraps(new) else new


def sort_of(definition: n.Definition) -> str:
    """The keyword that declares it."""
    if isinstance(definition, n.Composite | n.Routine | n.Readout):
        return definition.word
    return "state" if isinstance(definition, n.StateVariable) else type(definition).__name__.lower()


class Merger:
    def __init__(self, names: Names, report: Report) -> None:
        self._names = names
        self._report = report
        self._log = EditLog()
        self._order = Order()
        self._set_aside: dict[Key, n.Definition] = {}
        self._entry_types: set[str] = set()
        self._misspelt_types: set[Span] = set()
        # The layer's edits that name something which it declares further down.
        self._waiting: dict[str, list[n.Node]] = {}
        self.definitions: dict[Key, n.Definition] = {}
        self.edits = self._log.edits
        self.removed: dict[Key, Edit] = {}
        self.broken: set[str] = set()

    def merge(self, layers: Sequence[Layer]) -> None:
        self._entry_types = {
            node.name.text
            for layer in layers
            for node in layer.declarations
            if isinstance(node, n.Definition) and sort_of(node) in ("type", "deck", "broken")
        }
        for layer in layers:
            self._apply(layer)
        if self.removed:
            drop_stale(self.definitions, self.removed, self._names)
        self.definitions = {k: self.definitions[k] for k in self._order if k in self.definitions}

    def _apply(self, layer: Layer) -> None:
        declared = (node for node in layer.declarations if isinstance(node, n.Definition))
        self._waiting = {node.name.text: [] for node in declared}
        for node in layer.declarations:
            queue = [node]
            while queue:
                queue += reversed(self._attempt(layer, queue.pop()))
        stranded = [node for nodes in self._waiting.values() for node in nodes]
        self._waiting = {}
        for node in stranded:
            self._attempt(layer, node)

    def _attempt(self, layer: Layer, node: n.Node) -> list[n.Node]:
        """Gives the declarations that were waiting for this one."""
        needed = _needed(node)
        if needed and needed.text in self._waiting and not self._is_ready(needed):
            self._waiting[needed.text].append(node)
            return []
        try:
            match node:
                case n.Broken():
                    self._break(layer, node)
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
                case Dropped():
                    self._drop(layer, node)
        except CompileError as error:
            self._report.add(error.diagnostic)
        return self._waiting.pop(node.name.text, []) if isinstance(node, n.Definition) else []

    def _is_ready(self, name: n.Name) -> bool:
        """An edit to a name that its own layer hides waits for that layer's declaration."""
        key = self._find(name)
        return key is not None and self._names.qualifier(key) is None

    def _break(self, layer: Layer, node: n.Broken) -> None:
        self.broken.add(node.name.text)
        if node.is_edit and (key := self._find(node.name, is_type=node.is_type)):
            self.definitions[key] = node
        elif self._names.key_of(node) not in self.definitions:
            self._open(layer, self._names.key_of(node), node)

    def _add(self, layer: Layer, node: n.Definition) -> None:
        if isinstance(node, n.Composite) and node.word == "entry" and node.of:  # noqa: SIM102
            if node.of.text not in self._entry_types:
                self._break(layer, n.Broken(node.span, node.name, is_edit=True))
                self._unknown_type(node.of, node)
                return
        key = self._names.key_of(node)
        earlier = self.definitions.get(key)
        if earlier is None or isinstance(earlier, n.Broken):
            self._open(layer, key, node)
            return
        author = self.edits[key][0].layer
        if layer.outranks(author) and (author is layer or author not in layer.overrides):
            raise CompileError(
                "duplicate",
                node.name.span,
                f"`{key.name}` is already declared at {earlier.name.span}",
                "choose another name",
            )
        self._names.authors[key].append(layer)
        if self._log.may_write(key, Edit(layer, WHOLE, node), is_new=True):
            self._put(key, node)

    def _unknown_type(self, word: n.Name, entry: n.Composite) -> None:
        """Two words on the margin read as an entry, so the first may be a misspelt keyword."""
        if word.span in self._misspelt_types:
            return
        self._misspelt_types.add(word.span)
        if word.text in INNER:
            raise stray_line("", entry.span, True)
        is_table = word.span.file != entry.span.file
        hint = did_you_mean(word.text, [*sorted(self._entry_types), *DECLARING * (not is_table)])
        if word.text.lower() in ("delete", "drop", "ban", "disable", "no"):
            hint = fixing("to take something out, write `remove`", "remove")
        elif word.text.lower() in RULE_OPENERS:
            raise not_a_rule(word.text, word.span)
        elif file := standard_file_with(word.text):
            hint = f'add the line `include "{file}"`'
        message = f"no {'type or deck' if is_table else 'keyword or type'} is called `{word.text}`"
        raise CompileError("unknown-name", word.span, message, hint)

    def _open(self, layer: Layer, key: Key, node: n.Definition) -> None:
        self.removed.pop(key, None)
        self._names.authors.setdefault(key, []).append(layer)
        self._log.open(key, Edit(layer, WHOLE, node))
        self._order.append(key)
        self._put(key, node)

    def _put(self, key: Key, node: n.Definition) -> None:
        self.definitions[key] = node
        if not isinstance(node, n.Composite) or node.anchor is None:
            return
        neighbour, other = self._existing(node.anchor.name, "stand next to")
        if isinstance(other, n.Broken):
            return
        if neighbour == key or not isinstance(other, n.Composite) or other.of != node.of:
            message = f"`{neighbour.name}` is not another entry of the same type"
            raise CompileError("type-mismatch", node.anchor.name.span, message)
        place = self._order.put_after if node.anchor.word == "after" else self._order.put_before
        place(key, neighbour)

    def _set(self, layer: Layer, node: n.Set) -> None:
        key, setting = self._existing(node.name, "set", (n.Setting,))
        if isinstance(setting, n.Broken):
            return
        if not isinstance(setting, n.Setting):
            remedy = "`change` or `replace`" if isinstance(setting, n.Composite) else "`replace`"
            message, hint = f"`{key.name}` is not a setting", f"use {remedy} for this"
            settings = (k.name for k, v in self.definitions.items() if isinstance(v, n.Setting))
            alike = [name for name in settings if key.name in name.split("_")]
            lead = f"did you mean {quoted(alike, 'or')}? If not, " if alike else ""
            hint = f"{lead}{hint} {sort_of(setting)}"
            raise CompileError("bad-edit", node.name.span, message, hint)
        if self._log.may_write(key, Edit(layer, ("set", ""), node)):
            self.definitions[key] = evolve(
                setting, value=node.value, previous=setting if wraps(node) else None
            )

    def _change(self, layer: Layer, node: n.Change) -> None:
        try:
            key, target = self._existing(node.name, "change", (n.Composite,), is_type=node.of_type)
        except CompileError:
            self.broken.update(clause.key[1] for clause in node.clauses if clause.word != "=")
            raise
        if isinstance(target, n.Broken):
            return
        if not isinstance(target, n.Composite) or target.word == "record":
            remedy = "set" if isinstance(target, n.Setting) else f"replace {sort_of(target)}"
            message = f"{with_article(sort_of(target))} has no parts to change"
            raise CompileError(
                "bad-edit", node.name.span, message, f"write `{remedy} {key.name} ...`"
            )
        if not node.clauses:
            hint = "indent the new lines under it"
            raise CompileError("bad-edit", node.span, "this changes nothing", hint)
        clauses = list(target.clauses)
        places = {clause.key: place for place, clause in enumerate(clauses)}
        for clause in node.clauses:
            try:
                if not self._log.may_write(key, Edit(layer, clause.key, clause)):
                    continue
            except CompileError as error:
                self._report.add(error.diagnostic)
                continue
            place = places.setdefault(clause.key, len(clauses))
            if place == len(clauses):
                clauses.append(clause)
            elif clause.word == "=" and target.word in ("type", "deck"):
                # A new default must not undo what an earlier line has done to every entry.
                clauses[place] = evolve(clause, previous=clauses[place])
            else:
                clauses[place] = _wrapping(clause, clauses[place])
        self.definitions[key] = evolve(target, clauses=tuple(clauses))

    def _replace(self, layer: Layer, node: n.Definition) -> None:
        is_type = self._names.key_of(node).is_type
        key, earlier = self._existing(node.name, "replace", (type(node),), is_type=is_type)
        if isinstance(earlier, n.Broken):
            return
        old, new = sort_of(earlier), sort_of(node)
        if old != new and {old, new} != {"entry", "card"}:
            message = (
                f"`{key.name}` is {with_article(old)}, so {with_article(new)} cannot replace it"
            )
            raise CompileError("bad-edit", node.name.span, message)
        if self._log.may_write(key, Edit(layer, WHOLE, node)):
            if isinstance(node, n.Routine) and isinstance(earlier, n.Routine):
                node = _wrapping(node, earlier)
            self._put(key, node)

    def _remove(self, layer: Layer, node: n.Remove) -> None:
        if any(self._names.find(node.name, self.removed, is_type=each) for each in (False, True)):
            return
        key, _ = self._existing(node.name, "remove")
        edit = Edit(layer, WHOLE, node)
        if self._log.may_write(key, edit):
            self._set_aside[key] = self.definitions.pop(key)
            self.removed[key] = edit

    def _drop(self, layer: Layer, node: Dropped) -> None:
        key = Key(node.name.text, False, None)
        if key not in self.definitions:
            self._names.authors.setdefault(key, []).append(layer)
            self.removed[key] = Edit(node.by.author, WHOLE, node)

    def _find(self, name: n.Name, *, is_type: bool = False) -> Key | None:
        own = self._names.find(name, self.definitions, is_type=is_type)
        return own or self._names.find(name, self.definitions, is_type=True)

    def _existing(
        self,
        name: n.Name,
        verb: str,
        likely: tuple[type, ...] = (n.Definition,),
        *,
        is_type: bool = False,
    ) -> tuple[Key, n.Definition]:
        if key := self._find(name, is_type=is_type):
            return key, self.definitions[key]
        file = name.span.file
        if gone := self._names.find(name, self.removed, is_type=is_type):
            is_overridden = self.removed[gone].layer in self._names.layer_of[file].overrides
            if not (is_overridden and gone in self._set_aside):
                raise removed_name(name, self.removed[gone], self._names)
            del self.removed[gone]
            self.definitions[gone] = self._set_aside[gone]
            return gone, self.definitions[gone]
        known = (
            key.name
            for key, node in self.definitions.items()
            if isinstance(node, likely) and self._names.is_visible(key, file)
        )
        hint = PLAYERS_HINT if name.text == "players" else did_you_mean(name.text, known)
        raise inaccessible_name(name, self._names) or CompileError(
            "unknown-name",
            name.span,
            f"there is no `{name.text}` to {verb}",
            hint or "`rulecore list GAME` shows what a game has",
        )


def _needed(node: n.Node) -> n.Name | None:
    match node:
        case n.Set() | n.Change() | n.Broken(is_edit=True):
            return node.name
        case n.Replace():
            return node.definition.name
        case n.Composite(anchor=n.Anchor(name=name)):
            return name
    return None
