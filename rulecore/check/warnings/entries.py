"""Entries that no track, table or code can ever come upon."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from typing import Any

from rulecore.check import ir
from rulecore.check import symbols as s
from rulecore.check import types as t
from rulecore.check.callgraph import reading_play
from rulecore.check.warnings.reach import Reach
from rulecore.check.warnings.reporting import Warner
from rulecore.engine import driver
from rulecore.engine.program import Program
from rulecore.engine.state import FaultError, GameState

_LAYOUTS = ("track", "grid")


def warn_of_unreachable_entries(reach: Reach, programs: Sequence[Program], warner: Warner) -> None:
    kinds = reach.world.all(s.EntryType)
    if not any(warner.is_topmost(entry.span) for kind in kinds for entry in kind.entries):
        return
    search = _Search(reach, programs)
    found = search.run()
    for kind in kinds:
        lost = [entry for entry in kind.entries if entry not in found]
        if len(lost) == len(kind.entries) > 1 and warner.is_topmost(kind.span):
            message = f"nothing in the game can ever come upon any `{kind.name}`"
            warner.warn("unreachable-entry", kind.span, message, "use the type, or delete it")
            continue
        for entry in lost:
            if role := search.laid_out.get(kind):
                message = f"`{entry.name}` is on no {role}, and no rule or table leads to it"
                hint = f"put it on a {role}, or delete it"
            else:
                message = f"no rule or table ever leads to `{entry.name}`"
                hint = f"name it somewhere, choose from `every {kind.name}`, or delete it"
            warner.warn_unused("unreachable-entry", entry.span, message, hint)


class _Search:
    """Starts from the entries that code names, and follows their fields."""

    def __init__(self, reach: Reach, programs: Sequence[Program]) -> None:
        self._reach = reach
        self._world = reach.world
        self._programs = programs
        self._columns = [
            {
                (table.name, name): column.values
                for table in each.tables
                for name, column in table.columns.items()
            }
            for each in programs
        ]
        # The types whose entries lie on a board that is fixed before play, with the board's role.
        self.laid_out: dict[s.EntryType, str] = {}
        self._waiting: list[s.Entry] = []

    def run(self) -> set[s.Entry]:
        self._read_boards()
        self._read_code()
        found: set[s.Entry] = set()
        while self._waiting:
            if (entry := self._waiting.pop()) not in found:
                found.add(entry)
                self._follow(entry)
        return found

    def _read_boards(self) -> None:
        boards = [
            (i, g) for i, g in enumerate(self._world.readouts) if g.role in _LAYOUTS and g.read
        ]
        changing = reading_play(self._world) if boards else set()
        movable = set()
        for place, board in boards:
            assert board.read is not None and board.role is not None
            kinds = list(_entry_types(board.read.result))
            self.laid_out |= dict.fromkeys(kinds, board.role)
            try:
                if board.read not in changing:
                    for program in self._programs:
                        self._read_board(program, place, board.read.result)
                    continue
            except (FaultError, ZeroDivisionError, RecursionError):
                pass
            movable.update(kinds)
        for kind in movable:
            del self.laid_out[kind]

    def _read_board(self, program: Program, place: int, kind: t.Type) -> None:
        readout, state = program.readouts[place], GameState(program, 0, False, False)
        for owner in range(readout.owners) if readout.per else [None]:
            self._waiting += _entries(kind, driver.reading(state, readout.read, owner))

    def _read_code(self) -> None:
        world = self._world
        # A table's cells count only once their entry is found, and checks only talk about the game.
        ignored = {
            readout.read for readout in world.readouts if readout.word in ("check", "invariant")
        }
        for kind in world.all(s.EntryType):
            ignored.update(cell for field in kind.fields.values() for cell in field.cells.values())
        for routine, flow in self._reach.flows.items():
            if routine not in ignored:
                self._waiting += self._named(flow.expressions, counts_every=True)
        for kind in (each for one in world.all(s.Setting) for each in _entry_types(one.type)):
            self._waiting += kind.entries
        for readout in world.readouts:
            if (
                readout.role
                and readout.per
                and readout.per.of
                and readout.per.of not in self.laid_out
            ):
                self._waiting += readout.per.of.entries

    def _named(self, code: Iterable[object], *, counts_every: bool) -> Iterator[s.Entry]:
        """`every square` does not put a square on the board."""
        for constant in code:
            if not isinstance(constant, ir.Const):
                continue
            kind = constant.type.item.of if constant.type.item.kind == "entry" else None
            is_every = kind and constant.type.kind == "list" and self._is_every(constant, kind)
            if not is_every or (counts_every and kind not in self.laid_out):
                yield from _entries(constant.type, constant.value)

    def _is_every(self, constant: ir.Const, kind: s.EntryType) -> bool:
        size = len(kind.entries)
        return len(constant.value) == size and constant.value == tuple(range(size))

    def _follow(self, entry: s.Entry) -> None:
        kind = entry.type.of
        for name, field in kind.fields.items():
            if not field.type.mentions("entry"):
                continue
            for columns in self._columns:
                self._waiting += _entries(field.type, columns[kind.name, name][entry.number])
            # With other settings, a cell may give any of the entries that it names.
            if flow := self._reach.flows.get(field.cells[entry.number]):
                self._waiting += self._named(flow.expressions, counts_every=False)


def _entry_types(kind: t.Type) -> Iterator[s.EntryType]:
    while kind.inner:
        kind = kind.inner
    if kind.kind == "entry":
        yield kind.of


def _entries(kind: t.Type, value: Any) -> Iterator[s.Entry]:
    kind = kind.present
    if value is None:
        return
    if kind.kind == "entry":
        yield kind.of.entries[value]
    elif kind.kind == "list" and kind.mentions("entry"):
        for item in value:
            yield from _entries(kind.item, item)
    elif kind.kind == "record":
        for part, item in zip(kind.of.parameters, value, strict=True):
            yield from _entries(part.type, item)
