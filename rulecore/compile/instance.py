"""Runs the compiled code in its own namespace, with the constants for one number of players."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

from rulecore import limits
from rulecore.check import ir
from rulecore.check import symbols as s
from rulecore.check import types as t
from rulecore.compile import runtime
from rulecore.compile.compiler import Compiled
from rulecore.compile.faults import SOURCES
from rulecore.engine import program as p
from rulecore.engine.options import PASS
from rulecore.engine.state import FaultError, GameState


class OnDemand(dict[int, Any]):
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
    def __init__(
        self, compiled: Compiled, program: p.Program, overrides: Mapping[s.Setting, s.Routine]
    ) -> None:
        self.compiled = compiled
        self.program = program
        self.overrides = overrides
        # Constants read no state, but they need a budget and somewhere to keep it.
        self.scratch = GameState(program, 0, False, False)
        self.scratch.fuel = limits.SETUP_STEPS // len(compiled.world.linked.player_counts)
        self.kinds = {
            event: p.EventKind(event.number, event.name) for event in compiled.world.events
        }
        self.tables: dict[s.EntryType, p.EntryTable] = {}
        self.columns: dict[s.Symbol, Any] = {}
        self._ids: dict[p.EntryTable, dict[Any, str]] = {}
        self._shapes: dict[t.Type, p.RuntimeType] = {}
        self._namespace = {**runtime.namespace(), SOURCES: compiled.sources}
        exec(compiled.code, self._namespace)  # noqa: S102 - trees built by this package alone
        self.bind_globals(lambda sort: sort != "every_card")

    def bind_globals(self, is_wanted: Callable[[str], bool]) -> None:
        for (sort, subject), name in self.compiled.globals.items():
            if is_wanted(sort):
                self._namespace[name] = self._global(sort, subject)

    def _global(self, sort: str, subject: Any) -> Any:
        program = self.program
        match sort:
            case "players":
                return tuple(range(program.players))
            case "player_count":
                return program.players
            case "kind":
                return self.kinds[subject]
            case "column":
                return self.column(subject)
            case "results":
                count = len(subject.variables)
                return OnDemand(lambda key: self._tabulate(subject, *[key][:count]))
            case "effects":
                return tuple(self.code(entry.effect) or _no_effect for entry in subject.entries)
            case "shape":
                return self.runtime_type(subject)
            case "template":
                return p.Template(subject[0], tuple(map(self.runtime_type, subject[1])))
            case "site":
                return self.choice_point(subject)
        faces = {face.number for face in (subject or self.compiled.world.faces).entries}
        return tuple(card for card, face in enumerate(program.faces) if face in faces)

    def code(self, routine: s.Routine | None) -> Any:
        return routine and self._namespace[self.compiled.names[routine]]

    def evaluate(self, routine: s.Routine | None, *arguments: Any) -> Any:
        assert routine is not None
        known = ir.constant_result(routine)
        return known.value if known else self.code(routine)(self.scratch, *arguments)

    def _tabulate(self, routine: s.Routine, *arguments: Any) -> Any:
        """The budget is shared by every game, so a failed attempt must not use it up."""
        scratch = self.scratch
        fuel, depth = scratch.fuel, scratch.depth
        try:
            return self.evaluate(routine, *arguments)
        except BaseException:
            scratch.fuel, scratch.depth = fuel, depth
            raise

    def column(self, symbol: s.Field | s.Setting) -> Any:
        """A field's values by entry, or a setting's value at place 0."""
        if symbol in self.columns:
            return self.columns[symbol]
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

        self.columns[symbol] = OnDemand(work_out)
        return self.columns[symbol]

    def settle(self, symbol: s.Field | s.Setting, count: int) -> tuple[Any, ...]:
        """Works out a whole column, which is quicker to read as a tuple."""
        column = self.column(symbol)
        values = self.columns[symbol] = tuple(column[entry] for entry in range(count))
        return values

    def fields(self, owner: s.EntryType) -> dict[str, s.Field]:
        """The table of faces also has each deck's own fields, as `deck.field`."""
        world = self.compiled.world
        decks = world.all(s.Deck) if owner is world.faces else []
        own = {
            f"{deck.name}.{name}": field for deck in decks for name, field in deck.fields.items()
        }
        return {**owner.fields, **own}

    def table(self, owner: s.EntryType) -> p.EntryTable:
        if owner not in self.tables:
            table = self.tables[owner] = p.EntryTable(
                owner.name, tuple(e.name for e in owner.entries)
            )
            for name, field in self.fields(owner).items():
                table.columns[name] = p.Column(self.runtime_type(field.type), self.column(field))
        return self.tables[owner]

    def runtime_type(self, kind: t.Type) -> p.RuntimeType:
        kind = kind.present
        if kind not in self._shapes:
            value_type = self._shapes[kind] = p.RuntimeType(
                kind.kind, has_cards=kind.mentions("card")
            )
            if kind.kind == "list":
                value_type.item = self.runtime_type(kind.item)
            elif kind.kind == "record":
                value_type.fields = tuple(
                    (part.name, self.runtime_type(part.type)) for part in kind.of.parameters
                )
            elif kind.kind in ("entry", "face"):
                value_type.table = self.table(
                    kind.of if kind.kind == "entry" else self.compiled.world.faces
                )
        return self._shapes[kind]

    def choice_point(self, choice: ir.Choice) -> p.ChoicePoint:
        value_type = choice.item and self.runtime_type(choice.item)
        point = p.ChoicePoint(value_type, choice.names, choice.optional, choice.may_repeat)
        if value_type is None:
            point.ids = dict(enumerate(choice.names))
        elif value_type.table:
            if value_type.table not in self._ids:
                self._ids[value_type.table] = {**dict(enumerate(value_type.table.ids)), None: PASS}
            point.ids = self._ids[value_type.table]
        return point
