"""Gives every zone and piece of state its place in a game's one list of slots.

Room is left for the largest number of players, so that one compilation serves every table size.
"""

from __future__ import annotations

from math import prod

from rulecore import limits
from rulecore.check import symbols as s
from rulecore.check import types as t
from rulecore.check.world import World
from rulecore.diagnostics import CompileError

ZONES_PER_DECK = 3


class Layout:
    def __init__(self, world: World) -> None:
        seats = [len(scenario.node.seats) for scenario in world.scenarios]
        self.seats = max([*world.linked.player_counts, *seats])
        self.slot: dict[s.Symbol, int] = {}
        self.size = self.seats
        for deck in world.all(s.Deck):
            self._reserve(deck, ZONES_PER_DECK)
        for zone in world.all(s.Zone):
            self._reserve(zone, self.room(zone.owner) if zone.owner else 1)
        self.bag_offset = self.size - self.seats
        self.size += self.bag_offset
        self.marks: list[s.StateVariable] = []
        for variable in world.all(s.StateVariable):
            if variable.keys and variable.keys[0].kind == "card":
                self.marks.append(variable)
            else:
                self._reserve(variable, prod(map(self.room, variable.keys)))
        # State per card comes last, because the number of cards may depend on the players.
        for place, variable in enumerate(self.marks):
            self.slot[variable] = self.size + place

    def _reserve(self, symbol: s.Symbol, count: int) -> None:
        self.slot[symbol] = self.size
        self.size += count
        if self.size > limits.STATE_SLOTS:
            raise too_much_state(symbol)

    def room(self, owner: t.Type) -> int:
        return self.seats if owner is t.PLAYER else len(owner.of.entries)

    def strides(self, variable: s.StateVariable) -> list[int]:
        if variable.keys and variable.keys[0].kind == "card":
            return [len(self.marks)]
        return [prod(map(self.room, variable.keys[i + 1 :])) for i in range(len(variable.keys))]


def too_much_state(symbol: s.Symbol) -> CompileError:
    return CompileError("limit", symbol.span, f"a game holds up to {limits.STATE_SLOTS:,} values")
