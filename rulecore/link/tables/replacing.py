"""Applies `replace table`.

The new rows stand where the old ones stood, in the layer that had them. So every other variant
finds them as it would have found the game's own, whichever comes first, and none conflicts.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import PurePath
from typing import TYPE_CHECKING, NamedTuple

from attrs import Factory, define, frozen

from rulecore.diagnostics import CompileError, Report, Span
from rulecore.spelling import did_you_mean
from rulecore.syntax import nodes as n

if TYPE_CHECKING:
    from rulecore.link.layers import Layer


class Doubt(NamedTuple):
    """Something in a table that the linter should warn of."""

    span: Span
    message: str
    hint: str


@define(eq=False)
class Table:
    """A `table` line of `author`'s, and the rows of its file."""

    line: n.Include
    of: n.Name
    file: str
    author: Layer
    rows: tuple[n.Definition, ...] = ()
    doubts: list[Doubt] = Factory(list)
    # The tables that it replaces, and those that stand in its own place.
    replaces: list[Table] = Factory(list)
    successors: list[Table] = Factory(list)
    replaced_by: Table | None = None

    def in_force(self) -> Iterator[Table]:
        if self.replaced_by is None:
            yield self
        for successor in self.successors:
            yield from successor.in_force()


@frozen(eq=False)
class Dropped(n.Node):
    """Stands for a row that a table has lost by being replaced."""

    name: n.Name
    by: Table


def match_replacements(tables: Sequence[Table], report: Report) -> None:
    """A file takes the place of the one with its stem, or else of the type's first."""
    of_type: dict[str, list[Table]] = {}
    for table in tables:
        if not table.line.replaces:
            of_type.setdefault(table.of.text, []).append(table)
    for table in tables:
        if table.line.replaces:
            try:
                _match(table, of_type)
            except CompileError as error:
                report.add(error.diagnostic)
                report.mute("unknown-name")


def _match(new: Table, of_type: dict[str, list[Table]]) -> None:
    author, name = new.author, new.of.text
    known = of_type.get(name, [])
    olds = [old for old in known if old.author is not author and author.outranks(old.author)]
    if not olds:
        hint = did_you_mean(name, of_type.keys() - {name}) or "to add rows, leave out `replace`"
        message = f"this builds on no `{name}` table that it could replace"
        raise CompileError("bad-edit", new.of.span, message, hint)
    rivals = [old.replaced_by for old in olds if old.replaced_by]
    if any(rival.author is not author and rival.author.outranks(author) for rival in rivals):
        return
    for rival in rivals:
        if not author.outranks(rival.author):
            first = rival.author.name
            message = f"`{first}` and `{author.name}` each replace the `{name}` table"
            hint = f"leave one out, or add `overrides {first}` to `{author.name}`"
            raise CompileError("variant-conflict", new.line.span, message, hint)
    new.replaces = [old for old in olds if not old.replaced_by or old.replaced_by.author is author]
    stem = PurePath(new.file).stem
    place = next((old for old in new.replaces if PurePath(old.file).stem == stem), new.replaces[0])
    place.successors.append(new)
    for old in new.replaces:
        old.replaced_by = old.replaced_by or new
    known.append(new)


def place_rows(layers: Sequence[Layer], tables: Sequence[Table]) -> None:
    """Puts rows in place of each `table` line."""
    by_line = {id(table.line): table for table in tables if not table.line.replaces}
    kept = {
        row.name.text
        for table in by_line.values()
        for each in table.in_force()
        for row in each.rows
    }
    for layer in layers:
        declarations: list[n.Node] = []
        for node in layer.declarations:
            if not isinstance(node, n.Include):
                declarations.append(node)
            elif table := by_line.get(id(node)):
                declarations += _dropped(table, kept)
                for each in table.in_force():
                    layer.tables.append(each)
                    declarations += each.rows
        layer.declarations = declarations


def _dropped(table: Table, kept: set[str]) -> Iterator[Dropped]:
    if by := table.replaced_by:
        yield from (
            Dropped(by.line.span, r.name, by) for r in table.rows if r.name.text not in kept
        )
    for successor in table.successors:
        yield from _dropped(successor, kept)
