"""Information-set Monte Carlo tree search.

The bot's own options race by sequential halving: every round tries each survivor in the same
worlds, with the same dice. Beneath them grows one tree for all the worlds, where each seat chooses
by UCB at a node that stands for what that seat knows.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from contextlib import suppress
from itertools import cycle, islice
from math import ceil, inf, log, log2, sqrt
from random import Random

from attrs import Factory, define

from rulecore.api.decision import Decision
from rulecore.api.game import Game
from rulecore.playtest.bots.base import ThinkingBot
from rulecore.playtest.bots.determinization import (
    Determinization,
    Meter,
    OverworkError,
    Question,
    is_window,
)
from rulecore.playtest.bots.judging import Sides
from rulecore.playtest.bots.shortlists import spread
from rulecore.playtest.bots.solving import soundest

_EXPLORATION = 0.7
# An exact answer is worth more work, and its steps are cheap: nothing is scored.
_SOLVING_BUDGETS = 6
_MOST_BRANCHES = 48
_DEEPEST = 200
# With a score to go by, a line is judged after this many choices for each seat.
_HORIZON = 2
_SCALE_LINES = 6
# The score's share in a reward. Winning always outweighs it.
_WEIGHT_IN_PLAY = 0.5
_WEIGHT_AT_THE_END = 0.1

Rewards = Sequence[float]


@define(eq=False)
class _Edge:
    """An option at a node. `total` is its chooser's reward over all the visits."""

    seat: int
    visits: int = 0
    offers: int = 0
    total: float = 0
    # The choices that come next, by what their chooser knows, and then by option.
    nodes: dict[Hashable, dict[Hashable, _Edge]] = Factory(dict)

    def promise(self) -> float:
        if not self.visits:
            return inf
        return self.total / self.visits + _EXPLORATION * sqrt(log(self.offers) / self.visits)


class SearchBot(ThinkingBot):
    _usual_budget = 2_000

    def _best_of(self, game: Game, decision: Decision, indexes: Sequence[int], meter: Meter) -> int:
        totals = dict.fromkeys(indexes, 0.0)
        with suppress(OverworkError):
            budget, world = self._budget, self._world(game, decision, meter)
            if sound := soundest(world, indexes, meter.spent + budget * _SOLVING_BUDGETS):
                # All that is left to find is which gives the others most room to go wrong.
                totals, budget = dict.fromkeys(sound, 0.0), budget // 10
            for so_far in self._race(game, decision, list(totals), budget, meter):
                totals = so_far
        best = max(totals.values())
        return self._break_tie(decision, [i for i, total in totals.items() if total == best])

    def _race(
        self, game: Game, decision: Decision, indexes: Sequence[int], budget: int, meter: Meter
    ) -> Iterator[dict[int, float]]:
        """Yields the surviving options' rewards after each world."""
        if len(indexes) == 1:
            return
        start, world = meter.spent, self._world(game, decision, meter)
        tree = _Tree(_Judge(world, indexes), self._random)
        edges = {index: _Edge(world.seat) for index in indexes}
        totals = dict.fromkeys(indexes, 0.0)
        rounds, weight = ceil(log2(len(indexes))), 0
        for number in range(1, rounds + 1):
            while True:
                world = self._world(game, decision, meter)
                # Later lines count for more, since the tree has learnt what to follow up with.
                weight += 1
                totals = {
                    index: total + weight * tree.explore(world.fork(), index, edges[index])
                    for index, total in totals.items()
                }
                yield totals
                if meter.spent - start >= budget * number // rounds:
                    break
            least = sorted(totals.values())[len(totals) // 2]
            totals = {index: total for index, total in totals.items() if total >= least}


class _Tree:
    def __init__(self, judge: _Judge, random: Random) -> None:
        self._judge = judge
        self._random = random
        self._before_root = _Edge(0)

    def explore(self, world: Determinization, index: int, root: _Edge) -> float:
        """Follows one line from an option of the bot's, and credits every choice on the way."""
        path, forced = [root], 0
        # Others cannot answer a sealed choice, so theirs hang from the last open one.
        last_open = self._before_root if world.is_sealed else root
        if question := world.question:
            world.answer(question, index, is_quiet=False)
        for _ in range(_DEEPEST):
            question = world.question
            if question is None or not path[-1].visits or forced > _HORIZON * world.players:
                break
            indexes = spread(world.worth_weighing(question), _MOST_BRANCHES)
            index = indexes[0]
            if len(indexes) > 1:
                is_blind = world.is_sealed and question.seat != world.seat
                above = last_open if is_blind else path[-1]
                index, edge = self._select(world, question, indexes, above)
                path.append(edge)
                last_open = last_open if world.is_sealed else edge
            else:
                forced += not is_window(question)
            world.answer(question, index, is_quiet=False)
        rewards = self._judge.play_on(world, len(path) + forced)
        for edge in path:
            edge.visits += 1
            edge.total += rewards[edge.seat]
        return rewards[root.seat]

    def _select(
        self, world: Determinization, question: Question, indexes: Sequence[int], above: _Edge
    ) -> tuple[int, _Edge]:
        node = above.nodes.setdefault(world.knowledge(question), {})
        names = [world.name(question, index) for index in indexes]
        edges = [node.get(name) or node.setdefault(name, _Edge(question.seat)) for name in names]
        for edge in edges:
            edge.offers += 1
        promises = [edge.promise() for edge in edges]
        best = max(promises)
        tied = [place for place, promise in enumerate(promises) if promise == best]
        place = tied[-1] if is_window(question) else self._random.choice(tied)
        return indexes[place], edges[place]


class _Judge:
    """Turns results and scores into rewards. A few random lines give it the score's scale."""

    def __init__(self, world: Determinization, indexes: Sequence[int]) -> None:
        self._seats = range(world.players)
        self._sides, self._samples = Sides(world.players), []
        for index in islice(cycle(spread(indexes, _SCALE_LINES)), _SCALE_LINES):
            world = world.with_other_luck()
            line = world.fork()
            if question := line.question:
                line.answer(question, index)
            self._run(line, 1)
            self._samples.append(self._sides.judge(line))
        self._find_scale()

    def _find_scale(self) -> None:
        samples = [[self._sides.lead(each, seat) for seat in self._seats] for each in self._samples]
        self._usual = [sum(leads) / len(leads) for leads in zip(*samples, strict=True)]
        gaps = [abs(leads[seat] - self._usual[seat]) for leads in samples for seat in self._seats]
        self._scale = 4 * sum(gaps) / len(gaps) or 1

    def play_on(self, world: Determinization, made: int) -> Rewards:
        self._run(world, made)
        sides, known = self._sides, self._sides.count
        found = sides.judge(world)
        if sides.count > known:
            self._find_scale()
        weight = _WEIGHT_IN_PLAY if world.question else _WEIGHT_AT_THE_END
        gains = [sides.lead(found, seat) - self._usual[seat] for seat in self._seats]
        return [
            sides.result(found, seat) + weight * gain / (abs(gain) + self._scale)
            for seat, gain in enumerate(gains)
        ]

    def _run(self, world: Determinization, made: int) -> None:
        if not world.has_score:
            world.drift()
            return
        for _ in range(_DEEPEST):
            question = world.question
            if question is None or (
                made >= _HORIZON * world.players and world.is_at_rest(question)
            ):
                break
            made += not is_window(question)
            world.guess(question)
