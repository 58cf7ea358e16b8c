"""Plays a batch of games. This is all that a worker does, in a pool or on a cluster."""

from __future__ import annotations

import time
from collections.abc import Sequence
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
from rulecore.playtest.simulation.totals import Totals, Trouble
from rulecore.playtest.simulation.watching import Watcher
from rulecore.playtest.types import ProblemKind


class Batch(NamedTuple):
    # One for each plan.
    totals: tuple[Totals, ...]
    seconds: float


def play_batch(plans: Sequence[Plan], numbers: range) -> Batch:
    builds = [plan.sources.build() for plan in plans]
    started = time.perf_counter()
    all_totals = tuple(Totals() for _ in plans)
    for plan, built, totals in zip(plans, builds, all_totals, strict=True):
        for number in numbers:
            _play_game(plan, built, number, totals)
    return Batch(all_totals, time.perf_counter() - started)


def _play_game(plan: Plan, built: Build, number: int, totals: Totals) -> None:
    seed = plan.seed_for(number, "chance")
    watcher = Watcher(built.program(plan.players))
    play = _play_out if set(plan.bots) == {"random"} else _play_with_bots
    totals.games += 1
    game = None
    kind: ProblemKind
    try:
        game = observing.new_game(built, plan.players, seed, watcher)
        play(plan, number, game, watcher)
        if game.outcome:
            watcher.add_to(totals, plan.seating(number))
            return
        place: tuple[object, ...] = ()
        kind, message = "endless", f"still going after {plan.limit:,} decisions"
    except (RuleError, *FAULTS) as fault:
        error = fault if isinstance(fault, RuleError) else error_from(built, fault, watcher.state)
        place, kind = (error.file, error.line, error.column), "faulty"
        message = "\n  ".join([str(error), *getattr(error, "__notes__", ())])
    if known := totals.troubles.get(place):
        totals.troubles[place] = evolve(known, games=known.games + 1)
        return
    try:
        save = game.save() if game else saves.write_unstarted(built, plan.players, seed)
    except SaveError as refusal:
        save, message = None, f"{message}\n{refusal}"
    totals.troubles[place] = Trouble(number, kind, message, save)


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
