"""Compiled code running in its own namespace, with the objects for one number of players."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from rulecore import kinds as k
from rulecore import limits
from rulecore.compile import runtime
from rulecore.compile.faults import SOURCES
from rulecore.engine import program as p
from rulecore.engine.memo import Memo, Room, Table
from rulecore.engine.state import FaultError, GameState
from rulecore.engine.texts import interned
from rulecore.engine.values import PASS
from rulecore.ir import nodes as ir
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.ruleset import Overrides

if TYPE_CHECKING:
    from rulecore.compile.compiler import Compiled, Module


class _OnDemand(dict[int, Any]):
    """Works out each value when first wanted, so constants may use each other in any order."""

    def __init__(self, work_out: Callable[[int], Any]) -> None:
        super().__init__()
        self._work_out = work_out

    def __missing__(self, key: int) -> Any:
        self[key] = self._work_out(key)
        return self[key]


def _no_effect(state: GameState, player: int) -> None:
    return None


class Instance:
    def __init__(self, compiled: Compiled, players: int, overrides: Overrides) -> None:
        self.compiled = compiled
        self.ruleset = compiled.ruleset
        self.program = p.Program(players, compiled.semantics, memo_steps=compiled.setup_steps)
        self.program.language = compiled.language
        if not compiled.semantics.charges_every_pass:
            self.program.waived_steps = limits.WAIVED_STEPS
        self.overrides = overrides
        # Constants read no state, but they need a budget and somewhere to keep it.
        self.scratch = GameState(self.program, 0, False, False)
        self.scratch.fuel = compiled.setup_steps
        self.namespace: dict[str, Any] = {**runtime.namespace(), SOURCES: compiled.tree.sources}
        self._kinds: dict[s.Event, p.EventKind] = {}
        self._tables: dict[s.EntryType, p.EntryTable] = {}
        self._columns: dict[s.Symbol, Any] = {} if overrides else dict(compiled.shared_columns)
        self._memos: dict[s.Routine, Memo] = {}
        # There is no room until the constants are known, as the first use of each costs extra.
        self.room = Room()
        self._results: dict[s.Routine, Table] = {}
        self._ids: dict[p.EntryTable, dict[Any, str]] = {}
        self._types: dict[t.Type, p.RuntimeType] = {}

    def load(self, module: Module) -> None:
        exec(module.code, self.namespace)  # noqa: S102 - trees built by this package alone
        self.bind(module)

    def bind(self, module: Module) -> None:
        for (make, subject), name in module.globals.items():
            self.namespace[name] = make(self, subject)

    def code(self, routine: s.Routine) -> p.Code:
        function: p.Code = self.namespace[self.compiled.names[routine]]
        return function

    def optional_code(self, routine: s.Routine | None) -> p.Code | None:
        return None if routine is None else self.code(routine)

    def evaluate(self, routine: s.Routine | None, *arguments: int | None) -> Any:
        assert routine is not None
        known = routine.constant
        return interned(known.value) if known else self.code(routine)(self.scratch, *arguments)

    def settle(self, symbol: s.Field | s.Setting, count: int) -> tuple[Any, ...]:
        """Works out a whole column, which is quicker to read as a tuple."""
        column = self.column(symbol)
        if isinstance(column, tuple):
            return column
        values = self._columns[symbol] = tuple([column[entry] for entry in range(count)])
        if not (self.overrides or symbol in self.compiled.varying):
            self.compiled.shared_columns[symbol] = values
        return values

    def fields(self, owner: s.EntryType) -> dict[str, s.Field]:
        """The table of faces also has each deck's own fields, as `deck.field`."""
        decks = self.ruleset.all(s.Deck) if owner is self.ruleset.faces else []
        own = {f"{deck.id}.{name}": field for deck in decks for name, field in deck.fields.items()}
        return {**owner.fields, **own}

    def table(self, owner: s.EntryType) -> p.EntryTable:
        if owner not in self._tables:
            table = self._tables[owner] = p.EntryTable(owner.id, tuple(e.id for e in owner.entries))
            for name, field in self.fields(owner).items():
                table.columns[name] = p.Column(self.runtime_type(field.type), self.column(field))
        return self._tables[owner]

    # ---- What compiled code refers to, through `Unit.refer`

    def seats(self, _: None) -> tuple[int, ...]:
        return tuple(range(self.program.players))

    def texts(self, value: object) -> object:
        return interned(value)

    def player_count(self, _: None) -> int:
        return self.program.players

    def cards(self, deck: s.Deck | None) -> tuple[int, ...]:
        faces = {face.number for face in (deck or self.ruleset.faces).entries}
        return tuple(card for card, face in enumerate(self.program.faces) if face in faces)

    def deck(self, deck: s.Deck | None) -> p.Deck | None:
        return next((each for each in self.program.decks if deck and each.name == deck.id), None)

    def kind(self, event: s.Event) -> p.EventKind:
        if event not in self._kinds:
            self._kinds[event] = p.EventKind(event.number, event.id)
        return self._kinds[event]

    def effects(self, owner: s.EntryType) -> tuple[p.Code, ...]:
        return tuple(self.optional_code(entry.effect) or _no_effect for entry in owner.entries)

    def template(self, wording: tuple[tuple[str, ...], tuple[t.Type, ...]]) -> p.Template:
        pieces, holes = wording
        return p.Template(pieces, tuple(map(self.runtime_type, holes)))

    def memo(self, routine: s.Routine) -> Memo:
        def work_out(state: GameState, key: int) -> Any:
            known, given = routine.constant, [key][: len(routine.variables)]
            return interned(known.value) if known else self.code(routine)(state, *given)

        if routine not in self._memos:
            self._memos[routine] = Memo(work_out, self.compiled.free_memo_steps)
        return self._memos[routine]

    def free_results(self, routine: s.Routine) -> dict[int, Any]:
        return self.memo(routine).free

    def setting(self, setting: s.Setting) -> object:
        return self.column(setting)[0]

    def results(self, routine: s.Routine) -> Table:
        return self._results.setdefault(routine, Table(self.room))

    def column(self, symbol: s.Field | s.Setting) -> Any:
        """A field's values by entry, or a setting's value at place 0."""
        if symbol in self._columns:
            return self._columns[symbol]
        started: set[int] = set()

        def work_out(entry: int) -> Any:
            if entry in started:
                raise FaultError(
                    f"`{symbol.name}` is worked out from itself; "
                    "in a variant, the value that it had before is `previous`"
                )
            started.add(entry)
            if isinstance(symbol, s.Setting):
                return self.evaluate(self.overrides.get(symbol, symbol.value))
            return self.evaluate(symbol.cells[entry], entry) if entry in symbol.cells else None

        self._columns[symbol] = _OnDemand(work_out)
        return self._columns[symbol]

    def runtime_type(self, checked: t.Type) -> p.RuntimeType:
        checked = checked.present
        if checked not in self._types:
            kind, is_plain = checked.kind, checked.kind not in (k.LIST, k.RECORD)
            made = p.RuntimeType(kind, has_cards=checked.mentions(k.CARD), is_plain=is_plain)
            self._types[checked] = made
            if kind is k.LIST:
                made.item = self.runtime_type(checked.item)
            elif kind is k.RECORD and checked.record:
                fields = checked.record.parameters
                made.fields = tuple((each.name, self.runtime_type(each.type)) for each in fields)
            elif kind is k.FACE:
                made.table = self.table(self.ruleset.faces)
            elif kind is k.ENTRY and checked.table:
                made.table = self.table(checked.table)
        return self._types[checked]

    def choice_point(self, choice: ir.Choice) -> p.ChoicePoint:
        item = choice.item and self.runtime_type(choice.item)
        point = p.ChoicePoint(item, choice.names, choice.optional, choice.may_repeat)
        point.is_secret, point.labels_read_faces = choice.is_secret, choice.labels_read_faces
        if item is None:
            point.ids = {**dict(enumerate(choice.names)), None: PASS}
        elif item.table:
            if item.table not in self._ids:
                self._ids[item.table] = {**dict(enumerate(item.table.ids)), None: PASS}
            point.ids = self._ids[item.table]
        return point
