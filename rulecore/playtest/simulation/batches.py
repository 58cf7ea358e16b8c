"""Plays a batch of games. This is all that a worker does, in a pool or on a cluster."""

from __future__ import annotations

import time
from collections.abc import Sequence
from random import Random
from typing import NamedTuple

from attrs import evolve

from rulecore.api import saves
from rulecore.api.decision import Decision
from rulecore.api.faults import error_from
from rulecore.api.game import Game
from rulecore.api.loading import Build
from rulecore.compile.faults import FAULTS
from rulecore.engine import driver
from rulecore.engine.state import GameState
from rulecore.errors import RuleError, SaveError
from rulecore.playtest.bots import bot
from rulecore.playtest.simulation.plans import Plan, Sources
from rulecore.playtest.simulation.totals import Totals, Trouble
from rulecore.playtest.simulation.watching import Watcher, listen_for_tallies
from rulecore.wording import player_name

# A worker on a cluster outlives many runs, and keeps the builds of only the latest.
_MOST_BUILDS = 8
_builds: dict[Sources, Build] = {}


class Batch(NamedTuple):
    # One for each plan.
    totals: tuple[Totals, ...]
    seconds: float


def adopt(built: Build) -> Sources:
    """Takes a build over for simulation, which spares this process and its forks another."""
    sources = Sources.of(built)
    _keep(sources, built)
    return sources


def _keep(sources: Sources, built: Build) -> Build:
    built.sound()
    for program in built.programs.values():
        listen_for_tallies(program)
    for stale in list(_builds)[:-_MOST_BUILDS]:
        _builds.pop(stale, None)
    _builds[sources] = built
    return built


def play_batch(plans: Sequence[Plan], numbers: range) -> Batch:
    builds = [_builds.get(p.sources) or _keep(p.sources, p.sources.build()) for p in plans]
    started = time.perf_counter()
    all_totals = tuple(Totals() for _ in plans)
    for plan, built, totals in zip(plans, builds, all_totals, strict=True):
        for number in numbers:
            _play_game(plan, built, number, totals)
    return Batch(all_totals, time.perf_counter() - started)


def _play_game(plan: Plan, built: Build, number: int, totals: Totals) -> None:
    seed = plan.seed_for(number, "chance")
    state = GameState(built.programs[plan.players], seed, False, False)
    watcher = Watcher(state)
    play = _play_out if set(plan.bots) == {"random"} else _play_with_bots
    totals.games += 1
    game = None
    try:
        game = Game(built, state)
        play(plan, number, game, watcher)
        if state.ending:
            watcher.add_to(totals, plan.seating(number))
            return
        place: tuple[object, ...] = ()
        kind, message = "endless", f"still going after {plan.limit:,} decisions"
    except (RuleError, *FAULTS) as fault:
        error = fault if isinstance(fault, RuleError) else error_from(built, fault, state)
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

    def rollout_rng() -> float:
        look()
        return fraction()

    try:
        driver.play_out(game._state, rollout_rng, plan.limit)
    except FAULTS as fault:
        record = game._state.history[:]
        try:
            game._recover(fault, max(0, len(record) - 1))
        except RuleError as error:
            if record:
                question, index = driver.recorded_question(game._state, record[-1])
                decision = next(each for each in game.pending if each.seat == question.seat)
                _blame(error, decision, decision.options[index])
            raise


def _play_with_bots(plan: Plan, number: int, game: Game, watcher: Watcher) -> None:
    seating = enumerate(plan.seating(number))
    bots = [bot(name, seed=plan.seed_for(number, seat)) for seat, name in seating]
    for _ in range(plan.limit):
        if not game.pending:
            return
        watcher.before_decision()
        decision = game.pending[0]
        option = bots[decision.seat].pick(game, decision)
        try:
            game.choose(decision.seat, option)
        except RuleError as error:
            _blame(error, decision, option)
            raise


def _blame(error: RuleError, decision: Decision, option: str) -> None:
    """The save stops short of this choice, so whoever opens it must be told."""
    error.add_note(f"when {player_name(decision.seat)} chose `{option}`")
