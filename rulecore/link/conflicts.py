"""Decides which of two variants may write a thing, and words it when neither may."""

from __future__ import annotations

from pathlib import PurePath

from attrs import frozen

from rulecore.diagnostics import CompileError
from rulecore.link.layers import Layer
from rulecore.link.names import Key, Names
from rulecore.link.tables.replacing import Dropped
from rulecore.syntax import nodes as n
from rulecore.wording import quoted

Part = tuple[str, str]
WHOLE = ("", "")
_OWN_USE = "change or remove this use too"


@frozen
class Edit:
    """One layer's write to a declaration: to one clause of it, or to the `WHOLE`."""

    layer: Layer
    part: Part
    node: n.Node


def wraps(node: n.Node) -> bool:
    """Whether the code or value builds on the version that it replaces."""
    code: tuple[n.Node, ...] = ()
    match node:
        case n.Clause(value=n.Literal() | n.Cell()):
            return False
        case n.Set(value=n.Expr() as value) | n.Clause(word="=", value=n.Expr() as value):
            code = (value,)
        case n.Routine() | n.Clause():
            code = node.body
    parts = [part for root in code for part in n.walk(root)]
    fields = {id(part.name) for part in parts if isinstance(part, n.Member | n.Argument)}
    bound = {part.name.text for part in parts if isinstance(part, n.Let)}
    bound.update(part.name.text for part in getattr(node, "parameters", ()))
    if "previous" in bound:
        return any(isinstance(part, n.Call) and part.name.text == "previous" for part in parts)
    return any(
        isinstance(part, n.Name) and part.text == "previous" and id(part) not in fields
        for part in parts
    )


class EditLog:
    """`edits` has the writes that took effect, oldest first."""

    def __init__(self) -> None:
        self.edits: dict[Key, list[Edit]] = {}
        # Each layer's latest write to each part, also where it only agreed with another's.
        self._claims: dict[Key, dict[Part, dict[Layer, Edit]]] = {}

    def open(self, key: Key, edit: Edit) -> None:
        self.edits[key] = [edit]
        self._claims[key] = {WHOLE: {edit.layer: edit}}

    def may_write(self, key: Key, edit: Edit, *, is_new: bool = False) -> bool:
        """Records the edit, unless a variant that overrides this one has written there."""
        claims, layer = self._claims[key], edit.layer
        is_wrapper = wraps(edit.node)
        own = claims.setdefault(edit.part, {}).get(layer)
        if own and edit.part != WHOLE and not is_wrapper:
            message = f"this is already said at {own.node.span}"
            raise CompileError("duplicate", edit.node.span, message, "remove one of the two")
        rivals = [
            earlier
            for part in (list(claims) if edit.part == WHOLE else (WHOLE, edit.part))
            for earlier in claims[part].values()
            if not is_wrapper and not layer.outranks(earlier.layer)
        ]
        if any(earlier.layer.outranks(layer) for earlier in rivals):
            return False
        for earlier in rivals:
            if earlier.node != edit.node:
                raise (_clash if is_new else _conflict)(key, edit, earlier)
        claims[edit.part][layer] = edit
        if not rivals:
            self.edits[key].append(edit)
        return not rivals


def _conflict(key: Key, edit: Edit, earlier: Edit) -> CompileError:
    first, second = earlier.layer.name, edit.layer.name
    return CompileError(
        "variant-conflict",
        edit.node.span,
        f"`{first}` and `{second}` change `{key.name}` differently: "
        f"at {earlier.node.span} and at {edit.node.span}",
        f"leave one out, or add `overrides {first}` to `{second}`",
    )


def _clash(key: Key, edit: Edit, earlier: Edit) -> CompileError:
    return CompileError(
        "variant-conflict",
        edit.node.span,
        f"`{earlier.layer.name}` and `{edit.layer.name}` each have their own `{key.name}`: "
        f"at {earlier.node.span} and at {edit.node.span}",
        "to keep both, rename one",
    )


def removed_name(name: n.Name, removal: Edit, names: Names) -> CompileError:
    user = names.layer_of.get(name.span.file)
    if user and isinstance(removal.node, Dropped):
        table, file = removal.node.by, PurePath(removal.node.by.file).name
        how = f"write `{name.text}` in the `id` column of the row that stands for it"
        if file.lower().endswith(".toml"):
            how = f"give the name `{name.text}` to the entry that stands for it"
        return CompileError(
            "removed-name",
            name.span,
            f"`{user.name}` needs the {table.of.text} `{name.text}`, "
            f"and `{file}` in `{table.author.name}` has none",
            how,
        )
    if user and user.is_variant and not user.outranks(removal.layer):
        return CompileError(
            "variant-conflict",
            name.span,
            f"`{user.name}` uses `{name.text}` at {name.span}, "
            f"which `{removal.layer.name}` removes at {removal.node.span}",
            "leave one of them out",
        )
    return CompileError(
        "removed-name",
        name.span,
        f"`{name.text}` is still used here, but it is removed at {removal.node.span}",
        _freeing(name, user) if user and user is not removal.layer else _OWN_USE,
    )


def _freeing(name: n.Name, user: Layer) -> str:
    """What a variant can do about a use in its game, whose files are not its to edit."""
    file, line = name.span[:2]
    above = [x for x in user.declarations if x.span.file == file and x.span.line <= line]
    holder = above[-1] if above else None
    if not isinstance(holder, n.Definition) or holder.name.text.startswith("_"):
        return _OWN_USE
    edits = "`remove` or `change`" if isinstance(holder, n.Composite) else "`remove` or `replace`"
    return f"`{holder.name.text}` uses it, so {edits} that too"


def inaccessible_name(name: n.Name, names: Names) -> CompileError | None:
    """The error for a name that is private to another layer, or likely lost to an empty table."""
    owner = names.private_to(name.text)
    if owner is None or owner is names.layer_of.get(name.span.file):
        return _in_empty_table(name, names)
    message = f"`{name.text}` is private to `{owner.name}`"
    hint = "a name that starts with `_` can be used only by the game or variant that declares it"
    return CompileError("unknown-name", name.span, message, hint)


def _in_empty_table(name: n.Name, names: Names) -> CompileError | None:
    if not names.empty_tables:
        return None
    files = quoted(PurePath(table.file).name for table in names.empty_tables)
    message = f"nothing is called `{name.text[:100]}`, and the table in {files} is empty"
    return CompileError("unknown-name", name.span, message)
