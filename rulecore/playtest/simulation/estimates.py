"""Estimates and their intervals.

Games are the independent units. The seats and events within one game are not independent of each
other, so every spread here is worked out from how whole games differ.
"""

from __future__ import annotations

import math
from collections.abc import Mapping
from statistics import NormalDist
from typing import Protocol

from attrs import frozen

from rulecore.playtest.simulation.totals import Key, Pairing, Sums

Interval = tuple[float, float]
# How often an interval may miss the truth.
RISK = 0.05


class Estimate(Protocol):
    @property
    def games(self) -> int: ...

    @property
    def value(self) -> float: ...

    def interval(self, risk: float = RISK) -> Interval | None:
        """None if there are too few games to give one."""


def _normal(risk: float) -> float:
    return -NormalDist().inv_cdf(risk / 2)


def _student(risk: float, games: int) -> float:
    """Wallace's approximation of the t quantile, which errs on the wide side for few games."""
    freedom = games - 1
    z = _normal(risk) * (8 * freedom + 3) / (8 * freedom + 1)
    return math.sqrt(freedom * math.expm1(z * z / freedom))


@frozen
class Mean:
    """The ratio of two sums, like points over pairs played, with the delta method's interval."""

    sums: Sums
    # Where the sums came from, and whether a game that lacks the key counts as 0 out of 1.
    key: Key | None = None
    is_in_all_games: bool = False

    @property
    def games(self) -> int:
        return self.sums.games

    @property
    def value(self) -> float:
        return self.sums.x / self.sums.y

    @property
    def residue(self) -> int:
        """The games' squared errors, times `y` squared so that nothing is lost to rounding."""
        _, x, y, xx, xy, yy = self.sums
        return xx * y * y - 2 * x * y * xy + x * x * yy

    @property
    def variance(self) -> float:
        games = self.games
        return self.residue * games / ((games - 1) * self.sums.y**4) if games > 1 else 0.0

    def interval(self, risk: float = RISK) -> Interval | None:
        if self.games < 2:
            return None
        reach = _student(risk, self.games) * math.sqrt(self.variance)
        return self.value - reach, self.value + reach


@frozen
class Share(Mean):
    """A mean from 0 to 1, with Wilson's interval for as many trials as its spread is worth."""

    def interval(self, risk: float = RISK) -> Interval | None:
        share, z = self.value, _normal(risk)
        trials: float = self.games
        if self.sums.y > self.games and self.variance:
            trials = min(share * (1 - share) / self.variance, self.sums.y)
        centre = (share + z * z / (2 * trials)) / (1 + z * z / trials)
        reach = z * math.sqrt(share * (1 - share) * trials + z * z / 4) / (trials + z * z)
        return max(0.0, min(share, centre - reach)), min(1.0, max(share, centre + reach))


@frozen
class Rate(Mean):
    """How often something happens in a game, with a score interval for a count of its own spread.

    Unlike a mean's, it stays above 0, and leaves room for what has not happened yet.
    """

    def interval(self, risk: float = RISK) -> Interval | None:
        if self.games < 2:
            return None
        rate = self.value
        if not rate:
            return 0.0, _normal(risk) ** 2 / self.games
        pull = _student(risk, self.games) ** 2 * self.variance / rate / 2
        high = rate + pull + math.sqrt(pull * (2 * rate + pull))
        return min(rate, rate * rate / high), high


@frozen
class Median:
    """With an interval between two of the games' values, which assumes nothing of their shape."""

    spread: Mapping[int, int]

    @property
    def games(self) -> int:
        return sum(self.spread.values())

    @property
    def value(self) -> float:
        return (self._ranked((self.games + 1) // 2) + self._ranked(self.games // 2 + 1)) / 2

    def interval(self, risk: float = RISK) -> Interval | None:
        games = self.games
        rank = math.floor((games + 1 - _normal(risk) * math.sqrt(games)) / 2)
        return (self._ranked(rank), self._ranked(games + 1 - rank)) if rank >= 1 else None

    def _ranked(self, rank: int) -> int:
        for value in sorted(self.spread):
            rank -= self.spread[value]
            if rank <= 0:
                break
        return value


def correlation(before: Estimate, after: Estimate, pairing: Pairing) -> float:
    """How closely two estimates move together for having met the same luck. 0 if not known."""
    if not (isinstance(before, Mean) and isinstance(after, Mean) and before.key):
        return 0.0
    if (before.key, before.is_in_all_games) != (after.key, after.is_in_all_games):
        return 0.0
    products = pairing.products(before.key, before.is_in_all_games)
    scale = before.residue * after.residue
    if not (products and scale):
        return 0.0
    a, b = before.sums, after.sums
    xx, xy, yx, yy = products
    shared = xx * a.y * b.y - xy * a.y * b.x - yx * a.x * b.y + yy * a.x * b.x
    return math.sqrt(min(1.0, shared * shared / scale)) * (1 if shared > 0 else -1)


def difference(
    before: Estimate, after: Estimate, correlation: float, risk: float = RISK
) -> Interval | None:
    """An interval for `after` less `before`, put together from theirs as Newcombe does.

    The correlation is diluted by z squared games that share nothing. So sides that have agreed in
    every game so far still leave room for a rare game in which they would not.
    """
    old, new = before.interval(risk), after.interval(risk)
    if old is None or new is None:
        return None
    games = min(before.games, after.games)
    apart = 1 - correlation * games / (games + _normal(risk) ** 2)

    def reach(first: float, second: float) -> float:
        return math.sqrt((first - second) ** 2 + 2 * apart * first * second)

    change = after.value - before.value
    return (
        change - reach(after.value - new[0], old[1] - before.value),
        change + reach(new[1] - after.value, before.value - old[0]),
    )
