"""Follows one option until things come to rest, planning the bot's own next choices."""

from __future__ import annotations

from typing import Any, NamedTuple

from attrs import frozen

from rulecore.playtest.bots.determinization import Determinization, Question, is_window
from rulecore.playtest.bots.judging import Sides, Standing
from rulecore.playtest.bots.shortlists import spread

# What winning is worth beside the ruleset's score.
STAKE = 1e9
# Of two lines that end alike, the one that comes back to the same menu less often is the better.
_PRICE_OF_A_LAP = 1e-3
_PRICE_OF_IDLING = STAKE / 4
_MOST_GUESSES = 24


@frozen
class Reach:
    """How far to follow an option. The others pass in windows, and otherwise pick at random."""

    # How many of its own further choices the bot plans, and over how many lines of play in all.
    choices: int
    lines: int
    # Whether it counts on playing more answers of its own.
    is_desperate: bool = False
    # Whether it waits to see what the others choose, until it is asked again.
    is_patient: bool = False


class Line(NamedTuple):
    end: Standing
    # How often it came back to the choice that it began at.
    laps: int
    # Whether it was cut off there, with the turn still to finish.
    is_open: bool
    # Whether chance or a guess had a say in it.
    was_lucky: bool
    world: Determinization


class _Plan(NamedTuple):
    """A later choice of the bot's, and what each option that it tried was worth."""

    options: tuple[Any, ...]
    totals: dict[int, float]

    @property
    def best(self) -> int:
        """Of equals, the last, which is where an option that declines is."""
        return max(reversed(self.totals), key=self.totals.__getitem__)


class Planner:
    """Follows the options of one decision, in one world after another."""

    def __init__(self, reach: Reach, seat: int, sides: Sides, options: int) -> None:
        self._reach = reach
        self._seat = seat
        self._sides = sides
        self._lines = reach.lines // options
        # A choice that follows others with no luck between, like a target, is planned only once.
        self._plans: dict[tuple[int, ...], _Plan] = {}

    def enter(self, world: Determinization) -> None:
        self._world, self._asked, self._luck = world, world.question, world.luck
        self._start: Standing | None = None

    def line(self, index: int) -> Line:
        return self._follow(
            self._world.fork(), self._asked, (index,), self._reach.choices, self._lines, 0
        )

    def value(self, line: Line) -> float:
        """For a line in the present world. Follow all that it is compared with first."""
        sides, seat = self._sides, self._seat
        lead = sides.lead(line.end, seat) - line.laps * _PRICE_OF_A_LAP
        return sides.result(line.end, seat) * STAKE + lead

    def is_sure(self, line: Line) -> bool:
        """Whether it would have gone the same way in any world, as far as can be told."""
        # An ending may turn on cards that nobody is shown. An answer seldom does.
        is_move = self._asked is None or self._asked.kind == "action"
        if line.was_lucky or (is_move and line.end.winners is not None):
            return False
        return not line.world.has_touched_secrets(self._world)

    def _preference(self, line: Line) -> float:
        """An open line has not paid whatever ending the turn costs, so it must show a gain."""
        if not line.is_open:
            return self.value(line)
        sides, seat = self._sides, self._seat
        self._start = self._start or sides.judge(self._world)
        is_idle = sides.lead(line.end, seat) <= sides.lead(self._start, seat)
        return self.value(line) - is_idle * _PRICE_OF_IDLING

    def _follow(
        self,
        world: Determinization,
        question: Question | None,
        path: tuple[int, ...],
        choices: int,
        lines: int,
        laps: int,
    ) -> Line:
        """Takes the last option of the path, and plays on until things come to rest."""
        reach, luck, is_open = self._reach, world.luck, False
        is_quiet = not reach.is_desperate
        if question:
            world.answer(question, path[-1], is_quiet=is_quiet)
        for _ in range(_MOST_GUESSES):
            question = world.question
            if question is None or world.is_at_rest(question, is_patient=reach.is_patient):
                break
            is_mine = question.seat == self._seat and len(question.options) > 1
            if is_window(question):
                is_mine = is_mine and reach.is_desperate and question.stop
            is_move = is_mine and question.kind == "action" and not question.chosen
            is_lap = is_move and self._asked is not None and question.point is self._asked.point
            if is_mine and choices and lines > 1 and world.has_score:
                line = self._choose(world, question, path, choices - 1, lines, laps + is_lap)
                return line._replace(was_lucky=line.was_lucky or world.luck != luck)
            if is_move and not choices:
                is_open = is_lap
                break
            laps += is_lap
            world.guess(question, is_quiet=is_quiet)
        if not world.has_score:
            world.drift()
        return Line(self._sides.judge(world), laps, is_open, world.luck != luck, world)

    def _choose(
        self,
        world: Determinization,
        question: Question,
        path: tuple[int, ...],
        choices: int,
        lines: int,
        laps: int,
    ) -> Line:
        """A later choice is made without knowing the dice that it is then judged by."""
        indexes = spread(range(len(question.options)), lines)
        lines //= len(indexes)
        known = self._plans.get(path) if world.luck == self._luck else None
        is_known = known is not None and known.options == question.options
        plan = known if known and is_known else _Plan(question.options, dict.fromkeys(indexes, 0.0))
        # Which unseen card is best in one world says little, so that is averaged over them all.
        if is_known and not world.offers_unseen_cards(question):
            return self._follow(world, question, (*path, plan.best), choices, lines, laps)
        rehearsal = world.with_other_luck()
        tries = {
            index: self._follow(rehearsal.fork(), question, (*path, index), choices, lines, laps)
            for index in plan.totals
        }
        for index, line in tries.items():
            plan.totals[index] += self._preference(line)
        if world.luck == self._luck:
            self._plans[path] = plan
        best = plan.best
        if not tries[best].was_lucky:
            return tries[best]
        return self._follow(world, question, (*path, best), choices, lines, laps)
