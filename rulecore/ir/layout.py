"""Gives every zone and piece of state its place in a game's one list of slots.

The slots are, in order: each seat's count of decisions; the zones; for each zone, how many of its
cards are shuffled; the state; and last the marks, which are the state `per` card. Room is left for
the largest number of players, so that one compilation serves every number.
"""

from __future__ import annotations

from math import prod

from rulecore import kinds as k
from rulecore import limits
from rulecore.diagnostics import CompileError
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.ruleset import CheckedRuleset, owner_count

# A draw pile, discards, and cards in play.
ZONES_PER_DECK = 3


class Layout:
    def __init__(self, ruleset: CheckedRuleset) -> None:
        seats = [len(scenario.seats) for scenario in ruleset.scenarios]
        self.seats = max([*ruleset.player_counts, *seats])
        self.slot: dict[s.Symbol, int] = {}
        self.size = self.seats
        for deck in ruleset.all(s.Deck):
            self._reserve(deck, ZONES_PER_DECK * (self.seats if deck.is_per_player else 1))
        for zone in ruleset.all(s.Zone):
            self._reserve(zone, self.room(zone.owner) if zone.owner else 1)
        # Each deck has a zone for its destroyed cards, in a game that destroys any.
        self.destroyed = self.size
        self.size += len(ruleset.all(s.Deck)) * (ops.DESTROY in ruleset.actions)
        self.bag_offset = self.size - self.seats
        self.size += self.bag_offset
        self.marks: list[s.StateVariable] = []
        for variable in ruleset.all(s.StateVariable):
            if variable.keys and variable.keys[0].kind is k.CARD:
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
        return owner_count(owner, self.seats)

    def strides(self, variable: s.StateVariable) -> list[int]:
        if variable.keys and variable.keys[0].kind is k.CARD:
            return [len(self.marks)]
        return [prod(map(self.room, variable.keys[i + 1 :])) for i in range(len(variable.keys))]


def too_much_state(symbol: s.Symbol) -> CompileError:
    return CompileError("limit", symbol.span, f"a game holds up to {limits.STATE_SLOTS:,} values")
