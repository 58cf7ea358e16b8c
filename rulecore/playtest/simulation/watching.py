"""Watches one game, and reads off what it gives each figure."""

from __future__ import annotations

import time
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

from rulecore.engine import driver
from rulecore.engine.budget import SharedBudget
from rulecore.engine.event_stack import KIND
from rulecore.engine.observer import Observer
from rulecore.engine.program import Code, EventKind, Program, Readout, Rule
from rulecore.engine.state import GameState
from rulecore.playtest.simulation.measures import is_number, is_per_player, measures, values_of
from rulecore.playtest.simulation.totals import Key, Reading


def standing_of(program: Program) -> Code | None:
    """What the lead is judged by: the score that tables show, or else the one that bots use."""
    shown = (readout.read for readout in program.readouts if readout.role == "score")
    return next(shown, program.score)


def _read_measure(
    state: GameState, readout: Readout, owner: int | None
) -> tuple[Any, list[int | str]]:
    reading = readout.read(state, owner)
    return reading, values_of(state, readout.type, reading)


class OutOfTimeError(Exception):
    """The run's time limit passed in the middle of a game."""


class Watcher(Observer):
    def __init__(self, program: Program, deadline: float) -> None:
        self._deadline = deadline
        self._seats = range(program.players)
        self._standing = standing_of(program)
        self._tallies: defaultdict[EventKind, list[Readout]] = defaultdict(list)
        for readout in measures(program):
            for kind in readout.tallied:
                self._tallies[kind].append(readout)
        self._counts: defaultdict[Key, int] = defaultdict(int)
        # For each tally of numbers, and each trait: an amount, and what it is out of.
        self._ratios: defaultdict[Key, list[int]] = defaultdict(lambda: [0, 0])
        # The figures that have a median.
        self.numbers: dict[Key, int] = {}
        self._leader: int | None = None
        self._lead_changes = 0
        self.decisions = 0
        self._fired: set[int] = set()

    def started(self, state: GameState) -> None:
        self.state = state

    def event_happened(self, state: GameState, handle: int) -> None:
        for readout in self._tallies.get(state.events[handle][KIND], ()):
            reading = readout.read(state, handle)
            for value in values_of(state, readout.type, reading):
                self._counts["tallies", readout.name, value] += 1
                if is_number(readout):
                    self._add_ratio(("means", readout.name, None), reading)

    def rule_fired(self, state: GameState, rule: Rule, handle: int) -> None:
        self._fired.add(rule.bit)

    def play_announced(self, state: GameState, play: EventKind) -> None:
        self._counts["cards", "played", play.name] += 1

    def play_countered(self, state: GameState, play: EventKind) -> None:
        self._counts["cards", "countered", play.name] += 1

    def card_drawn(self, state: GameState, card: int) -> None:
        face = state.faces[card]
        if state.where[card] == state.homes[card].pile:
            self._counts["cards", "drawn", state.program.face_table.ids[face]] += 1

    def _add_ratio(self, key: Key, amount: int) -> None:
        ratio = self._ratios[key]
        ratio[0] += amount
        ratio[1] += 1

    def before_decision(self) -> None:
        if time.monotonic() > self._deadline:
            raise OutOfTimeError
        self.decisions += 1
        if self._standing:
            standings = driver.reading(self.state, self._read_standings)
            if standings and standings.count(best := max(standings)) == 1:
                self._lead_is(standings.index(best))

    def _read_standings(self, state: GameState) -> list[int]:
        assert self._standing is not None
        standings = [self._standing(state, seat) for seat in self._seats]
        return [] if None in standings else standings

    def _lead_is(self, seat: int) -> None:
        if self._leader is not None and seat != self._leader:
            self._lead_changes += 1
        self._leader = seat

    def reading(self, bots: Sequence[str]) -> Reading:
        """For a finished game. Raises a fault if a measure goes wrong."""
        state, counts = self.state, self._counts
        assert state.ending is not None
        winners, scores, _ = state.ending
        budget = SharedBudget("the measures")
        for readout in measures(state.program):
            if not readout.tallied:
                self._measure(readout, winners, budget)
        for seat in self._seats:
            self._add_ratio(("bots", "wins", bots[seat]), seat in winners)
            counts["seats", "score", seat] = scores[seat]
        for seat in winners:
            counts["seats", "wins", seat] = 1
        if len(winners) == 1:
            self._lead_is(winners[0])
        else:
            counts["endings", "shared" if winners else "drawn", None] = 1
        self.numbers["course", "decisions", None] = self.decisions
        if self._standing:
            self.numbers["course", "lead_changes", None] = self._lead_changes
        for bit in self._fired:
            counts["rules", "applied", bit.bit_length() - 1] = 1
        reading = {key: (x, 1) for key, x in (counts | self.numbers).items()}
        return reading | {key: (x, y) for key, (x, y) in self._ratios.items()}

    def _measure(self, readout: Readout, winners: Sequence[int], budget: SharedBudget) -> None:
        state, name = self.state, readout.name
        for owner in readout.each_owner:
            reading, values = budget.reading(state, _read_measure, readout, owner)
            if not is_number(readout):
                for value in set(values):
                    if is_per_player(readout):
                        self._add_ratio(("traits", name, value), owner in winners)
                    else:
                        self._counts["outcomes", name, (owner, value)] = 1
            elif reading is not None and owner is None:
                self.numbers["means", name, None] = reading
            elif reading is not None:
                self._add_ratio(("means", name, None), reading)
                self._add_ratio(("owners", name, owner), reading)
