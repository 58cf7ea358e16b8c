"""Entries that no track, table or code can ever come upon."""

from __future__ import annotations

from collections.abc import Iterator

from rulecore import kinds as k
from rulecore.compile.faults import FAULTS
from rulecore.engine.budget import SharedBudget
from rulecore.engine.state import GameState
from rulecore.engine.values import LEAVES
from rulecore.ir import nodes as ir
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.link.standard import GUIDE
from rulecore.lint.flow import Flow
from rulecore.lint.reporter import Finding, Unused
from rulecore.lint.subject import Subject

NEEDS_WHOLE_GAME = True

_LAYOUTS = ("track", "grid")


def check(subject: Subject) -> Iterator[Finding]:
    # The guide is for people to read, so no rule need lead to it.
    owners = [owner for owner in subject.ruleset.all(s.EntryType) if owner.name != GUIDE]
    if not any(
        subject.reporter.is_topmost(entry.span) for owner in owners for entry in owner.entries
    ):
        return
    search = _Search(subject)
    found = search.run()
    for owner in owners:
        lost = [entry for entry in owner.entries if entry not in found]
        if len(lost) == len(owner.entries) > 1 and subject.reporter.is_topmost(owner.span):
            message = f"nothing in the game can ever come upon any `{owner.name}`"
            yield Finding(owner.span, message, "use the type, or delete it")
            continue
        for entry in lost:
            if role := search.laid_out.get(owner):
                message = f"`{entry.name}` is on no {role}, and no rule or table leads to it"
                hint = f"put it on a {role}, or delete it"
            else:
                message = f"no rule or table ever leads to `{entry.name}`"
                hint = f"name it somewhere, choose from `every {owner.name}`, or delete it"
            yield Unused(entry.span, message, hint)


class _Search:
    """Starts from the entries that code names, and follows their fields."""

    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self._budget = SharedBudget("the boards")
        self._ruleset = subject.ruleset
        self._instances = [assembly.instance for assembly in subject.assemblies.values()]
        first = self._instances[0]
        self._types = {first.table(each): each for each in self._ruleset.all(s.EntryType)}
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
        movable = set()
        for board in self._ruleset.readouts:
            if board.read and board.role in _LAYOUTS and (owner := _entry_type(board.read.result)):
                self.laid_out[owner] = board.role
                if not self._read_board(board, board.read):
                    movable.add(owner)
        for owner in movable:
            del self.laid_out[owner]

    def _read_board(self, board: s.Readout, code: s.Routine) -> bool:
        """Whether it is fixed before play."""
        if code in self._subject.effects.reading_play:
            return False
        for assembly in self._subject.assemblies.values():
            readout, state = assembly.readout(board), GameState(assembly.constants, 0, False, False)
            try:
                for owner in readout.each_owner:
                    self._find(code.result, self._budget.reading(state, readout.read, owner))
            except FAULTS:
                return False
        return True

    def _find(self, value_type: t.Type, value: object) -> None:
        if value_type.mentions(k.ENTRY):
            leaves = LEAVES.of(None, self._instances[0].runtime_type(value_type), value)
            for leaf, number in leaves:
                if leaf.table in self._types:
                    self._waiting.append(self._types[leaf.table].entries[number])

    def _read_code(self) -> None:
        ruleset = self._ruleset
        # A table's cells count only once their entry is found, and checks only talk about the game.
        ignored = {
            readout.read for readout in ruleset.readouts if readout.word in ("check", "invariant")
        }
        for table in ruleset.all(s.EntryType):
            ignored.update(cell for field in table.fields.values() for cell in field.cells.values())
        for routine, flow in self._subject.flows.items():
            if routine not in ignored:
                self._find_named(flow, counts_every=True)
        for setting in ruleset.all(s.Setting):
            if owner := _entry_type(setting.type):
                self._waiting += owner.entries
        for readout in ruleset.readouts:
            owner = readout.per.table if readout.role and readout.per else None
            if owner and owner not in self.laid_out:
                self._waiting += owner.entries

    def _find_named(self, flow: Flow, *, counts_every: bool) -> None:
        """`every square` does not put a square on the board."""
        for constant in flow.expressions:
            if isinstance(constant, ir.Const):
                owner = constant.type.item.table if constant.type.kind is k.LIST else None
                is_every = owner and _is_every(constant.value, len(owner.entries))
                if not is_every or (counts_every and owner not in self.laid_out):
                    self._find(constant.type, constant.value)

    def _follow(self, entry: s.Entry) -> None:
        for field in self._ruleset.fields_of(entry.type).values():
            if field.type.mentions(k.ENTRY):
                for value in {each.column(field)[entry.number] for each in self._instances}:
                    self._find(field.type, value)
                # With other settings, a cell may give any of the entries that it names.
                if flow := self._subject.flows.get(field.cells[entry.number]):
                    self._find_named(flow, counts_every=False)


def _is_every(value: ir.Constant, size: int) -> bool:
    return isinstance(value, tuple) and len(value) == size and value == tuple(range(size))


def _entry_type(holder: t.Type) -> s.EntryType | None:
    """The type of the entries in a list, however deeply it is nested."""
    while holder.inner:
        holder = holder.inner
    return holder.table if holder.kind is k.ENTRY else None
