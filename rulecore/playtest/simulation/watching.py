"""Watches one game, and adds what happened in it to the totals."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from typing import Any

from rulecore.engine import driver
from rulecore.engine.program import Code, Program, Readout, Rule
from rulecore.engine.state import GameState
from rulecore.playtest.simulation.measures import is_number, is_per_player, measures, values_of
from rulecore.playtest.simulation.totals import Key, Totals


def listen_for_tallies(program: Program) -> None:
    """Has the program's tallied events tell the onlooker. A bot's look-ahead has none to tell."""
    for readout in measures(program):
        for kind in readout.tallied:
            kind.after = (Rule(readout.name, None, 0, partial(_tell, readout), None), *kind.after)


def _tell(readout: Readout, state: GameState, handle: int) -> bool:
    if state.onlooker:
        state.onlooker("tallied", (readout, readout.read(state, handle)))
    return False


def standing_of(program: Program) -> Code | None:
    """What the lead is judged by: the score that tables show, or else the one that bots use."""
    shown = (readout.read for readout in program.readouts if readout.role == "score")
    return next(shown, program.score)


class Watcher:
    def __init__(self, state: GameState) -> None:
        self._state = state
        self._seats = range(state.program.players)
        self._standing = standing_of(state.program)
        self._counts: defaultdict[Key, int] = defaultdict(int)
        # For each tally of numbers, and each trait: an amount, and what it is out of.
        self._ratios: defaultdict[Key, list[int]] = defaultdict(lambda: [0, 0])
        self._numbers: dict[Key, int] = {}
        self._leader: int | None = None
        self._lead_changes = 0
        self._decisions = 0
        state.onlooker = self._notice

    def _notice(self, what: str, subject: Any) -> None:
        state = self._state
        if what == "tallied":
            readout, reading = subject
            for value in values_of(state, readout.type, reading):
                self._counts["tallies", readout.name, value] += 1
                if is_number(readout):
                    self._add_ratio(("means", readout.name, None), reading)
        elif what != "drawn":
            self._counts["cards", what, subject.name] += 1
        else:
            face = state.faces[subject]
            if state.where[subject] == state.program.face_decks[face].pile:
                self._counts["cards", what, state.program.face_table.ids[face]] += 1

    def _add_ratio(self, key: Key, amount: int) -> None:
        ratio = self._ratios[key]
        ratio[0] += amount
        ratio[1] += 1

    def before_decision(self) -> None:
        self._decisions += 1
        if self._standing:
            standings = driver.reading(self._state, self._read_standings)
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

    def add_to(self, totals: Totals, bots: Sequence[str]) -> None:
        """For a finished game. If a measure goes wrong, the totals are left as they were."""
        state = self._state
        assert state.ending is not None
        winners, scores, _ = state.ending
        for readout in measures(state.program):
            if not readout.tallied:
                self._measure(readout, winners)
        for seat in self._seats:
            self._add_ratio(("bots", "wins", bots[seat]), seat in winners)
            totals.add(("seats", "score", seat), scores[seat])
        for seat in winners:
            totals.add(("seats", "wins", seat), 1)
        if len(winners) == 1:
            self._lead_is(winners[0])
        else:
            totals.add(("endings", "shared" if winners else "drawn", None), 1)
        self._numbers["course", "decisions", None] = self._decisions
        if self._standing:
            self._numbers["course", "lead_changes", None] = self._lead_changes
        for key, count in self._counts.items():
            totals.add(key, count)
        for key, ratio in self._ratios.items():
            totals.add(key, *ratio)
        for key, number in self._numbers.items():
            totals.add_with_spread(key, number)
        totals.finished += 1

    def _measure(self, readout: Readout, winners: Sequence[int]) -> None:
        state, name = self._state, readout.name
        for owner in range(readout.owners) if readout.per else [None]:
            reading = driver.reading(state, readout.read, owner)
            if not is_number(readout):
                for value in set(values_of(state, readout.type, reading)):
                    if is_per_player(readout):
                        self._add_ratio(("traits", name, value), owner in winners)
                    else:
                        self._counts["outcomes", name, (owner, value)] = 1
            elif reading is not None and owner is None:
                self._numbers["means", name, None] = reading
            elif reading is not None:
                self._add_ratio(("means", name, None), reading)
                self._add_ratio(("owners", name, owner), reading)
