"""A whole checked ruleset: what the checker gives, and all that the later stages are given."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping
from typing import Literal, TypeVar, cast

from attrs import Factory, define

from rulecore import kinds as k
from rulecore.diagnostics import BUILT_IN, CompileError, Span
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.signatures import Operation

Declared = TypeVar("Declared", bound=s.Symbol)
# Settings' values for one scenario.
Overrides = Mapping[s.Setting, s.Routine]
# The routines that the engine looks for by name.
EntryPoint = Literal["setup", "main", "scenario_setup", "score"]


@define(eq=False, repr=False)
class CheckedRuleset:
    # The start of the game's own file.
    span: Span
    player_counts: tuple[int, ...]
    # The faces of all decks' cards, numbered as one type.
    faces: s.EntryType = Factory(lambda: s.EntryType("face", BUILT_IN))
    # By number: the declared events, and the play of each card and action.
    events: list[s.Event] = Factory(list)
    # All code, with the conditions, effects and first values that have no name of their own.
    routines: list[s.Routine] = Factory(list)
    readouts: list[s.Readout] = Factory(list)
    scenarios: list[s.Scenario] = Factory(list)
    entry_points: dict[EntryPoint, s.Routine] = Factory(dict)
    # The standard event for a card that changes zones, if the ruleset includes it.
    moved: s.Event | None = None
    # Every operation that its procedures use as an action.
    actions: set[Operation] = Factory(set)
    _declared: defaultdict[type, list[s.Symbol]] = Factory(lambda: defaultdict(list))
    # Where code was left out because of an error. Only warnings look at such a ruleset.
    gaps: list[Span] = Factory(list)

    def add(self, symbol: s.Symbol) -> None:
        self._declared[type(symbol)].append(symbol)

    def all(self, sort: type[Declared]) -> list[Declared]:
        """The declarations of exactly this class, in order."""
        return cast("list[Declared]", self._declared.get(sort, []))

    def new_routine(self, name: str, span: Span, mode: s.Mode) -> s.Routine:
        self.routines.append(s.Routine(name, span, mode=mode))
        return self.routines[-1]

    def fields_of(self, owner: t.Type) -> dict[str, s.Field]:
        """The fields of an entry, a face or a card."""
        own = owner.table.fields if owner.table else {}
        return own if owner.kind is k.ENTRY else {**self.faces.fields, **own}

    @property
    def main_span(self) -> Span:
        """Where to report a fault that belongs to no line."""
        return self.entry_points["main"].span if "main" in self.entry_points else self.span


def owner_of(symbol: s.Symbol | None) -> t.Type | None:
    """The type that state or a zone is declared `per`."""
    if isinstance(symbol, s.StateVariable) and symbol.keys:
        return symbol.keys[0]
    if isinstance(symbol, s.Deck) and symbol.is_per_player:
        return t.PLAYER
    return symbol.owner if isinstance(symbol, s.Zone) else None


def owner_count(owner: t.Type, players: int) -> int:
    """How many there are of what something is declared `per`."""
    return len(owner.table.entries) if owner.table else players


def require_in_range(name: str, value: int, bounds: tuple[int, int], span: Span) -> None:
    if not bounds[0] <= value <= bounds[1]:
        message = f"`{name}` must be from {bounds[0]:,} to {bounds[1]:,}, not {value:,}"
        raise CompileError("out-of-range", span, message)
