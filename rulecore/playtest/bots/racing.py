"""Tries a decision's options in one world after another, dropping those that fall behind."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from itertools import groupby
from math import sqrt

from rulecore.playtest.bots.determinization import Determinization
from rulecore.playtest.bots.lines import Line, Planner

# A field this large is cut down to a few finalists, if its first world was costly.
_CROWD = 16
_FINALISTS = 3
_ROUNDING = 1e-6


class Race:
    """`cards` are the options that spend a card in a window, where the last option passes."""

    def __init__(
        self, planner: Planner, indexes: Sequence[int], cards: Collection[int], is_answer: bool
    ) -> None:
        self._planner = planner
        self._cards = cards
        self._passing = indexes[-1]
        self._is_answer = is_answer
        # For each option that is still in the race, its value in each world so far.
        self._values: dict[int, list[float]] = {index: [] for index in indexes}
        # Each option's line in the latest world that it was tried in.
        self._lines: dict[int, Line] = {}

    def leaders(self) -> tuple[list[int], float]:
        """The options that tie for the best, and their mean value."""
        values = self._values
        if not any(values.values()):
            # The work ran out in the first world.
            tried = {index: [self._planner.value(line)] for index, line in self._lines.items()}
            values = tried or {index: [0.0] for index in values}
        best = max(values.values(), key=sum)
        return [i for i, found in values.items() if sum(found) == sum(best)], sum(best) / len(best)

    def run_in(self, world: Determinization) -> None:
        self._planner.enter(world)
        for index in self._values:
            self._lines[index] = self._planner.line(index)
        for index, found in self._values.items():
            found.append(self._planner.value(self._lines[index]))
        if self._cards and world.has_score and self._passing in self._values:
            # A card that is kept by mistake can be played later, so one setback will do.
            kept = sum(self._values[self._passing])
            self._keep(
                [i for i, x in self._values.items() if i not in self._cards or sum(x) > kept]
            )

    def cut_to_finalists(self) -> bool:
        """Keeps the best few after one world, and gives whether that dropped any.

        Options that tie are likely to be alike, so one stands for them all. The best that owes
        nothing to luck is kept too, in case the others were only lucky.
        """
        values = self._values
        ranked = sorted(values, key=values.__getitem__, reverse=True)
        unlike = [next(tied) for _, tied in groupby(ranked, values.__getitem__)]
        if len(values) < _CROWD or len(unlike) == 1:
            return False
        sure = [index for index in ranked if self._planner.is_sure(self._lines[index])]
        best_sure = [index for index in sure if values[index] == values[sure[0]]]
        self._keep(sorted({*unlike[:_FINALISTS], *best_sure}))
        return True

    def is_settled(self, spent: float) -> bool:
        """Drops what is clearly behind. `spent` is the share of the budget that has gone."""
        values, lines = self._values, self._lines
        leader = max(values, key=lambda index: sum(values[index]))
        best = values[leader]
        if len(values) == 1 or spent >= (4 if len(best) == 1 else 1):
            return True
        if all(self._planner.is_sure(lines[index]) for index in values):
            # The score may still read a secret, so a move is looked at in a second world.
            is_confirmed = len(best) > 1 or self._is_answer
            return is_confirmed and best[-1] == max(found[-1] for found in values.values())
        if len(best) == 1 or (spent < 1 / 6 and not self._is_answer):
            return False
        kept = []
        for index, found in values.items():
            gap, error = _gap(found, best)
            # A gamble looks like a steady loss until it first comes off.
            is_gamble = error < _ROUNDING and lines[index].world.luck != lines[leader].world.luck
            if gap <= (2 + 4 / len(best)) * error or (is_gamble and spent < 2 / 3):
                kept.append(index)
        self._keep(kept)
        return all(values[index] == best for index in kept)

    def _keep(self, indexes: Sequence[int]) -> None:
        self._values = {index: self._values[index] for index in indexes}


def _gap(values: Sequence[float], best: Sequence[float]) -> tuple[float, float]:
    """How far an option trails, world for world, and the standard error of that."""
    gaps = [ahead - behind for ahead, behind in zip(best, values, strict=True)]
    count = len(gaps)
    mean = sum(gaps) / count
    return mean, sqrt(sum((gap - mean) ** 2 for gap in gaps) / (count - 1) / count)
