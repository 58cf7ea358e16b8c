"""Tries each option, lets what is under way play out, and takes the one that scores best."""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt

from rulecore.api.decision import Decision
from rulecore.api.game import Game
from rulecore.playtest.bots.base import ThinkingBot
from rulecore.playtest.bots.judging import LOSS, lead, results, standings
from rulecore.playtest.bots.shortlists import spread
from rulecore.playtest.bots.worlds import Meter, Question, World, is_window

# What winning is worth beside the ruleset's score.
_STAKE = 1e9
# How many of its own further choices the bot plans, and over how many lines of play in all.
_PLANNED_CHOICES = 3
_PLANNED_LINES = 300
_MOST_GUESSES = 24
# With no score to go by, it plays to the end at random, which takes more work to trust.
_PLAYOUT_BUDGETS = 12


class GreedyBot(ThinkingBot):
    usual_budget = 160

    def _best_of(self, game: Game, decision: Decision, indexes: Sequence[int]) -> int:
        best, value = self._race(game, decision, indexes, is_desperate=False)
        if decision.kind == "reaction" and value < LOSS * _STAKE * 0.99:
            # No one answer saves the game, but several in a row might.
            best, _ = self._race(game, decision, indexes, is_desperate=True)
        return best

    def _race(
        self, game: Game, decision: Decision, indexes: Sequence[int], *, is_desperate: bool
    ) -> tuple[int, float]:
        """Tries all the options in one world after another, dropping those that fall behind."""
        meter = Meter()
        values: dict[int, list[float]] = {index: [] for index in indexes}
        lines = _PLANNED_LINES * (4 if is_desperate else 1) // len(indexes)
        choices = _PLANNED_CHOICES * (2 if is_desperate else 1)
        while True:
            world = World(game, decision.seat, self._random.getrandbits(64), meter)
            budget = self._budget * (1 if world.has_score else _PLAYOUT_BUDGETS)
            question = world.question
            for index, found in values.items():
                found.append(_Plan(is_desperate).after(world, question, index, choices, lines))
            best = max(values.values(), key=sum)
            if len(best) > 1 and meter.spent >= budget // 6:
                values = {i: found for i, found in values.items() if not _trails(found, best)}
                if meter.spent >= budget or all(found == best for found in values.values()):
                    break
            elif meter.spent >= budget * 4:
                break
        tied = [index for index, found in values.items() if sum(found) == sum(best)]
        return self._break_tie(decision, tied), sum(best) / len(best)


def _trails(values: Sequence[float], best: Sequence[float]) -> bool:
    """Whether the gap, world for world, is too steady to be luck."""
    gaps = [ahead - behind for ahead, behind in zip(best, values, strict=True)]
    count = len(gaps)
    mean = sum(gaps) / count
    error = sqrt(sum((gap - mean) ** 2 for gap in gaps) / (count - 1) / count)
    return mean > (2 + 4 / count) * error


class _Plan:
    """Follows one option until play comes to rest. The others pass in every window."""

    def __init__(self, is_desperate: bool) -> None:
        self._is_desperate = is_desperate

    def after(
        self, world: World, question: Question | None, index: int, choices: int, lines: int
    ) -> float:
        return self._follow(world.fork(), question, index, choices, lines)

    def _follow(
        self, world: World, question: Question | None, index: int, choices: int, lines: int
    ) -> float:
        is_quiet = not self._is_desperate
        if question:
            world.answer(question, index, is_quiet=is_quiet)
        for _ in range(_MOST_GUESSES):
            question = world.question
            if question is None or world.is_at_rest(question):
                break
            is_mine = question.seat == world.seat and len(question.options) > 1
            if is_window(question) and not (is_mine and self._is_desperate and question.stop):
                world.guess(question, is_quiet=is_quiet)
            elif is_mine and choices and lines > 1 and world.has_score:
                return self._choose(world, question, choices - 1, lines)
            elif is_mine and not choices and question.kind == "action" and not question.chosen:
                break
            else:
                world.guess(question, is_quiet=is_quiet)
        if not world.has_score:
            world.drift()
        return results(world)[world.seat] * _STAKE + lead(standings(world), world.seat)

    def _choose(self, world: World, question: Question, choices: int, lines: int) -> float:
        """A later choice is made without knowing the dice that it is then judged by."""
        indexes = spread(range(len(question.options)), lines)
        lines //= len(indexes)
        rehearsal = world.with_other_luck()
        tries = []
        for index in indexes:
            tried = rehearsal.fork()
            value = self._follow(tried, question, index, choices, lines)
            tries.append((value, index, tried.luck != rehearsal.luck))
        value, index, was_lucky = max(tries)
        return self._follow(world, question, index, choices, lines) if was_lucky else value
