"""Tries each option, lets what is under way play out, and takes the one that scores best."""

from __future__ import annotations

from collections.abc import Sequence
from math import sqrt

from attrs import frozen

from rulecore.api.decision import Decision
from rulecore.api.game import Game
from rulecore.playtest.bots.base import ThinkingBot
from rulecore.playtest.bots.determinization import Determinization, Meter, Question, is_window
from rulecore.playtest.bots.judging import LOSS, lead, results, standings
from rulecore.playtest.bots.shortlists import spread

# What winning is worth beside the ruleset's score.
_STAKE = 1e9
_MOST_GUESSES = 24
# With no score to go by, it plays to the end at random, which takes more work to trust.
_PLAYOUT_BUDGETS = 12


@frozen
class _Plan:
    """How far to follow an option. The others pass in windows, and otherwise pick at random."""

    # How many of its own further choices the bot plans, and over how many lines of play in all.
    choices: int
    lines: int
    # Whether it counts on playing more answers of its own.
    is_desperate: bool = False
    # Whether it waits to see what the others choose, until it is asked again.
    is_patient: bool = False

    def follow(
        self,
        world: Determinization,
        question: Question | None,
        index: int,
        choices: int,
        lines: int,
    ) -> float:
        """Takes the option in this world, plays on until things come to rest, and judges them."""
        is_quiet = not self.is_desperate
        if question:
            world.answer(question, index, is_quiet=is_quiet)
        for _ in range(_MOST_GUESSES):
            question = world.question
            if question is None or world.is_at_rest(question, is_patient=self.is_patient):
                break
            is_mine = question.seat == world.seat and len(question.options) > 1
            if is_window(question):
                is_mine = is_mine and self.is_desperate and question.stop
            if is_mine and choices and lines > 1 and world.has_score:
                return self._choose(world, question, choices - 1, lines)
            if is_mine and not choices and question.kind == "action" and not question.chosen:
                break
            world.guess(question, is_quiet=is_quiet)
        if not world.has_score:
            world.drift()
        return results(world)[world.seat] * _STAKE + lead(standings(world), world.seat)

    def _choose(
        self, world: Determinization, question: Question, choices: int, lines: int
    ) -> float:
        """A later choice is made without knowing the dice that it is then judged by."""
        indexes = spread(range(len(question.options)), lines)
        lines //= len(indexes)
        rehearsal = world.with_other_luck()
        tries = []
        for index in indexes:
            tried = rehearsal.fork()
            value = self.follow(tried, question, index, choices, lines)
            tries.append((value, index, tried.luck != rehearsal.luck))
        value, index, was_lucky = max(tries)
        return self.follow(world, question, index, choices, lines) if was_lucky else value


_USUAL = _Plan(choices=3, lines=300)
_DESPERATE = _Plan(choices=6, lines=1_200, is_desperate=True)
_PATIENT = _Plan(choices=0, lines=0, is_patient=True)


class GreedyBot(ThinkingBot):
    _usual_budget = 160

    def _best_of(self, game: Game, decision: Decision, indexes: Sequence[int]) -> int:
        best, value = self._race(game, decision, indexes, _USUAL)
        if decision.kind == "reaction" and value < LOSS * _STAKE * 0.99:
            # No one answer saves the game, but several in a row might.
            best, _ = self._race(game, decision, indexes, _DESPERATE)
        elif decision.kind == "action" and len(best) > 1:
            # They may differ only in what the others make of them, as bids do.
            best, _ = self._race(game, decision, best, _PATIENT)
        return self._break_tie(decision, best)

    def _race(
        self, game: Game, decision: Decision, indexes: Sequence[int], plan: _Plan
    ) -> tuple[list[int], float]:
        """Tries the options in one world after another, dropping those that fall behind.

        Gives those that tie for the best, and their mean value.
        """
        meter = Meter()
        values: dict[int, list[float]] = {index: [] for index in indexes}
        lines = plan.lines // len(indexes)
        assert isinstance(decision.seat, int)
        while True:
            world = Determinization(game, decision.seat, self._random.getrandbits(64), meter)
            budget = self._budget * (1 if world.has_score else _PLAYOUT_BUDGETS)
            for index, found in values.items():
                found.append(plan.follow(world.fork(), world.question, index, plan.choices, lines))
            best = max(values.values(), key=sum)
            if len(best) > 1 and meter.spent >= budget // 6:
                values = {i: found for i, found in values.items() if not _trails(found, best)}
                if meter.spent >= budget or all(found == best for found in values.values()):
                    break
            elif meter.spent >= budget * 4:
                break
        return [i for i, found in values.items() if sum(found) == sum(best)], sum(best) / len(best)


def _trails(values: Sequence[float], best: Sequence[float]) -> bool:
    """Whether the gap, world for world, is too steady to be luck."""
    gaps = [ahead - behind for ahead, behind in zip(best, values, strict=True)]
    count = len(gaps)
    mean = sum(gaps) / count
    error = sqrt(sum((gap - mean) ** 2 for gap in gaps) / (count - 1) / count)
    return mean > (2 + 4 / count) * error
