"""Plays a batch of games. This is all that a worker does, in a pool or on a cluster."""

from __future__ import annotations

import time
from collections.abc import Mapping, Sequence
from math import inf
from random import Random
from typing import NamedTuple

from attrs import evolve

from rulecore.api import observing, saves
from rulecore.api.faults import error_from
from rulecore.api.game import Game
from rulecore.api.loading import Build
from rulecore.compile.faults import FAULTS
from rulecore.errors import RuleError, SaveError
from rulecore.playtest.bots import bot
from rulecore.playtest.simulation.plans import Plan
from rulecore.playtest.simulation.totals import Key, Pairing, Reading, Totals, Trouble
from rulecore.playtest.simulation.watching import OutOfTimeError, Watcher
from rulecore.playtest.types import ProblemKind


class Batch(NamedTuple):
    """All that is remembered of some games, each played under every plan."""

    # One for each plan.
    totals: tuple[Totals, ...]
    # Empty unless there are two plans.
    pairing: Pairing
    # How long the games took to play.
    seconds: float

    @classmethod
    def empty(cls, plans: int) -> Batch:
        return cls(tuple(Totals() for _ in range(plans)), Pairing(), 0.0)

    @property
    def games(self) -> int:
        return self.totals[0].games

    def merged(self, other: Batch) -> Batch:
        """Leaves both as they are. The figures do not depend on the order of merging."""
        totals = tuple(map(Totals.merged, self.totals, other.totals))
        return Batch(totals, self.pairing.merged(other.pairing), self.seconds + other.seconds)


class _Finished(NamedTuple):
    reading: Reading
    numbers: Mapping[Key, int]


class _Unfinished(NamedTuple):
    # Where the fault was. An endless game has no place.
    place: tuple[object, ...]
    kind: ProblemKind
    message: str
    game: Game | None


def play_batch(plans: Sequence[Plan], numbers: range, seconds: float = inf) -> Batch:
    """Plays the games with those numbers, in order, until that many seconds have passed.

    The game that the time cuts short is dropped under every plan, so the sides stay in pairs.
    """
    deadline = time.monotonic() + seconds
    builds = [plan.sources.build() for plan in plans]
    programs = [built.program(plan.players) for plan, built in zip(plans, builds, strict=True)]
    started, batch = time.monotonic(), Batch.empty(len(plans))
    sides = list(zip(plans, builds, programs, batch.totals, strict=True))
    try:
        for number in numbers:
            ends = []
            for plan, built, program, totals in sides:  # noqa: B007
                watcher = Watcher(program, deadline)
                ends.append(_play_game(plan, built, number, watcher))
            for (plan, built, _, totals), end in zip(sides, ends, strict=True):
                _count(totals, plan, built, number, end)
            if len(ends) == 2 and isinstance(ends[0], _Finished) and isinstance(ends[1], _Finished):
                batch.pairing.add(ends[0].reading, ends[1].reading)
            if time.monotonic() > deadline:
                break
    except OutOfTimeError:
        totals.longest_dropped = watcher.decisions
    return batch._replace(seconds=time.monotonic() - started)


def _play_game(plan: Plan, built: Build, number: int, watcher: Watcher) -> _Finished | _Unfinished:
    play = _play_out if set(plan.bots) == {"random"} else _play_with_bots
    game = None
    try:
        game = observing.new_game(built, plan.players, plan.seed_for(number, "chance"), watcher)
        play(plan, number, game, watcher)
        if game.outcome:
            return _Finished(watcher.reading(plan.seating(number)), watcher.numbers)
    except (RuleError, *FAULTS) as fault:
        error = fault if isinstance(fault, RuleError) else error_from(built, fault, watcher.state)
        message = "\n  ".join([str(error), *getattr(error, "__notes__", ())])
        return _Unfinished((error.file, error.line, error.column), "faulty", message, game)
    return _Unfinished((), "endless", f"still going after {plan.limit:,} decisions", game)


def _count(
    totals: Totals, plan: Plan, built: Build, number: int, end: _Finished | _Unfinished
) -> None:
    totals.games += 1
    if isinstance(end, _Finished):
        totals.finished += 1
        for key, ratio in end.reading.items():
            totals.add(key, *ratio)
        for key, value in end.numbers.items():
            totals.add_to_spread(key, value)
    elif known := totals.troubles.get(end.place):
        totals.troubles[end.place] = evolve(known, games=known.games + 1)
    else:
        seed, message = plan.seed_for(number, "chance"), end.message
        try:
            save = end.game.save() if end.game else saves.write_unstarted(built, plan.players, seed)
        except SaveError as refusal:
            save, message = None, f"{message}\n{refusal}"
        totals.troubles[end.place] = Trouble(number, end.kind, message, save)


def _play_out(plan: Plan, number: int, game: Game, watcher: Watcher) -> None:
    fraction, look = Random(plan.seed_for(number, "choices")).random, watcher.before_decision

    def looking_first() -> float:
        look()
        return fraction()

    observing.roll_out(game, looking_first, plan.limit)


def _play_with_bots(plan: Plan, number: int, game: Game, watcher: Watcher) -> None:
    seating = enumerate(plan.seating(number))
    bots = [bot(name, seed=plan.seed_for(number, seat)) for seat, name in seating]
    for _ in range(plan.limit):
        if not game.pending:
            return
        watcher.before_decision()
        decision = game.pending[0]
        assert isinstance(decision.seat, int)
        option = bots[decision.seat].pick(game, decision)
        try:
            game.choose(decision.seat, option)
        except RuleError as error:
            observing.blame(error, decision, option)
            raise
