"""Plays seeded games, and keeps the shortest that shows each mistake.

Most are played by random choices. A few are played by the default bot, which gets to positions that
take some skill to reach.
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Iterable
from random import Random
from typing import NamedTuple

from attrs import evolve, frozen

from rulecore.api import observing
from rulecore.api.decision import Decision
from rulecore.api.game import Game
from rulecore.api.inspection import as_diagnostic, flaws, readout_budget, steps_just_taken
from rulecore.api.linting import subject_of
from rulecore.api.loading import Build
from rulecore.api.types import Seat
from rulecore.diagnostics import Diagnostic
from rulecore.errors import RuleError
from rulecore.playtest.bots import BOTS, DEFAULT_BOT
from rulecore.playtest.probing.firings import Firings
from rulecore.wording import quoted

DECISIONS = 10_000
# For one game's play and all that is read of it: so many steps, and more for each decision made.
GAME_STEPS, STEPS_PER_DECISION = 5_000_000, 3_000
# After this many games that do not end, more would only waste time.
_PATIENCE = 2
_RECENT = 200
# The bot plays these games, counting from 0. They are few, and late, since it is slow.
_BOT_GAMES = (4, 9, 14)
# In the bots' units, for one game. After that much thought, or a quarter of the decisions, the
# rest is played at random, so that bots that stall are not taken for rules that never end.
_BOT_WORK = 60_000
_OPTIONS_TRIED = 4
# Each gets a save, and a folder full of them would help nobody.
_MOST_FINDINGS = 20


@frozen
class Mishap:
    """`game` is None if it went wrong before anyone chose. `choice` is the one that goes wrong."""

    diagnostic: Diagnostic
    players: int
    seed: int
    decisions: int
    game: Game | None
    steps: int = 0
    choice: tuple[Seat, str] | None = None


class Trial(NamedTuple):
    # Each mistake, with how many games showed it.
    findings: list[tuple[Mishap, int]]
    played: int
    was_interrupted: bool
    firings: Firings


def probe(built: Build, seeds: Iterable[int]) -> Trial:
    """Ctrl-C ends it with what has been found so far.

    Rules that never fired go straight to the build's report.
    """
    subject, firings = subject_of(built), Firings()
    span = subject.reporter.or_variant_line(subject.ruleset.main_span)
    message = f"a game had not ended after {DECISIONS:,} decisions"
    unfinished = Diagnostic("unfinished-game", "warning", message, *span)
    counts = subject.ruleset.player_counts
    shortest: dict[tuple[str, str, int], Mishap] = {}
    times: dict[tuple[str, str, int], int] = {}
    played = endless = 0
    was_interrupted = False
    try:
        for seed in seeds:
            players, has_bots = counts[played % len(counts)], played in _BOT_GAMES
            findings = _play(built, firings, players, seed, has_bots, unfinished)
            played += 1
            for finding in findings:
                found = finding.diagnostic
                key = found.code, found.file, found.line
                endless += found.code == unfinished.code
                times[key] = times.get(key, 0) + 1
                if key not in shortest or finding.decisions < shortest[key].decisions:
                    shortest[key] = finding
            # A game that was slow to go wrong would be as slow again.
            if endless == _PATIENCE or any(each.steps > GAME_STEPS for each in findings):
                break
    except KeyboardInterrupt:
        was_interrupted = True
    if subject.reporter.is_silenced(unfinished.code, span):
        shortest.pop((unfinished.code, span.file, span.line), None)
    # Games that go wrong say little about what would have fired otherwise.
    if not (shortest or was_interrupted):
        firings.warn_of_idle(played, subject)
    counted = [(finding, times[key]) for key, finding in shortest.items()]
    return Trial(counted[:_MOST_FINDINGS], played, was_interrupted, firings)


def _play(
    built: Build, firings: Firings, players: int, seed: int, has_bots: bool, unfinished: Diagnostic
) -> list[Mishap]:
    try:
        game = observing.new_game(built, players, seed, firings)
    except RuleError as error:
        return [Mishap(as_diagnostic(error), players, seed, 0, None)]
    chooser = Random(seed)
    bots = [BOTS[DEFAULT_BOT](seed * players + seat) for seat in range(players * has_bots)]
    recent: deque[str] = deque(maxlen=_RECENT)
    steps = 0
    for made in range(DECISIONS + 1):
        budget = readout_budget()
        steps += steps_just_taken(game)
        found = flaws(game, budget)
        steps += budget.spent
        if steps > GAME_STEPS + STEPS_PER_DECISION * made and game.pending and not found:
            message = f"a game was given up: {made:,} decisions had taken {steps:,} steps"
            found.append(evolve(unfinished, message=message))
        elif made == DECISIONS and game.pending:
            found.append(evolve(unfinished, message=unfinished.message + _habit(recent)))
        if found or not game.pending:
            break
        decision = chooser.choice(game.pending)
        if bots and made < DECISIONS // 4 and sum(each.work for each in bots) < _BOT_WORK:
            assert isinstance(decision.seat, int)
            pick = bots[decision.seat].pick(game, decision)
            option = _faulty_option(game, decision, chooser) or pick
        else:
            option = chooser.choice(decision.options)
        choice = decision.seat, option
        recent.append(choice[1])
        try:
            game.choose(*choice)
        except RuleError as error:
            return [Mishap(as_diagnostic(error), players, seed, made, game, steps, choice)]
    return [Mishap(each, players, seed, made, game, steps) for each in found]


def _faulty_option(game: Game, decision: Decision, chooser: Random) -> str | None:
    """A bot steers round the faults that it foresees, so a few options are tried on copies."""
    options = decision.options
    for option in chooser.sample(options, min(len(options), _OPTIONS_TRIED)):
        try:
            game.clone().choose(decision.seat, option)
        except RuleError:
            return option
    return None


def _habit(recent: Iterable[str]) -> str:
    counts = Counter(option for option in recent if option != "pass")
    common = [option for option, _ in counts.most_common(3)]
    return f"; its last choices were mostly {quoted(common)}" if common else ""
