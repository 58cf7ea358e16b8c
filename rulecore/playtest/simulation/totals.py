"""All that is remembered of any number of games.

Only whole numbers are added up, so totals come out the same however games are split into batches,
and in whatever order the batches are merged. Their size depends on the ruleset alone.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from itertools import repeat
from operator import add
from typing import Any, NamedTuple

from attrs import Factory, define, evolve, frozen

from rulecore.playtest.types import ProblemKind

# A measure with more different values than this keeps the lowest.
MOST_VALUES = 1_000
_BY_VALUE = ("tallies", "traits", "outcomes")
_SIGNIFICANT_DIGITS = 3

# A figure's section, its name there, and the seat or value that it is about, if any.
Key = tuple[str, str, Any]
# What one finished game gave each figure: some `x` out of `y`.
Reading = Mapping[Key, tuple[int, int]]


class Sums(NamedTuple):
    """Over the games that gave a figure some `x` out of `y`: enough for its ratio and spread."""

    games: int = 0
    x: int = 0
    y: int = 0
    xx: int = 0
    xy: int = 0
    yy: int = 0


class Products(NamedTuple):
    """Over the games that both sides finished: the base's `x` and `y` times the variant's."""

    xx: int = 0
    xy: int = 0
    yx: int = 0
    yy: int = 0


@frozen(order=True)
class Trouble:
    """One way in which games failed to finish, and the first game that did so."""

    number: int
    kind: ProblemKind
    message: str
    # The game up to its last sound decision. None if it cannot be saved.
    save: str | None
    games: int = 1


@define
class Totals:
    games: int = 0
    finished: int = 0
    sums: dict[Key, list[int]] = Factory(dict)
    # For the figures that have a median: how many games gave each value, roughly.
    spreads: dict[Key, Counter[int]] = Factory(dict)
    # By the place of the fault; endless games have none.
    troubles: dict[tuple[object, ...], Trouble] = Factory(dict)
    # The most decisions that a game had reached when a time limit dropped it.
    longest_dropped: int = 0

    def add(self, key: Key, x: int, y: int = 1) -> None:
        """Adds one game's part in a figure. A game must not add to the same figure twice."""
        sums = self.sums.get(key)
        if sums is None:
            sums = self.sums[key] = [*Sums()]
        sums[0] += 1
        sums[1] += x
        sums[2] += y
        sums[3] += x * x
        sums[4] += x * y
        sums[5] += y * y

    def add_to_spread(self, key: Key, x: int) -> None:
        if key not in self.spreads:
            self.spreads[key] = Counter()
        self.spreads[key][round(x, _SIGNIFICANT_DIGITS - len(str(abs(x))))] += 1

    def merged(self, other: Totals) -> Totals:
        """Leaves both as they are, so that an interrupt cannot catch either half changed."""
        spreads = dict(self.spreads)
        for key, spread in other.spreads.items():
            spreads[key] = spreads.get(key, Counter()) + spread
        troubles = dict(self.troubles)
        for place, trouble in other.troubles.items():
            if known := troubles.get(place):
                trouble = evolve(min(known, trouble), games=known.games + trouble.games)
            troubles[place] = trouble
        games, finished = self.games + other.games, self.finished + other.finished
        dropped = max(self.longest_dropped, other.longest_dropped)
        return Totals(games, finished, _added(self.sums, other.sums), spreads, troubles, dropped)


@define
class Pairing:
    """How each figure went together on the two sides of a comparison, game for game."""

    # Games that both sides finished.
    games: int = 0
    # The four `Products`, and then the sum of each side's `x`.
    sums: dict[Key, list[int]] = Factory(dict)

    def add(self, base: Reading, variant: Reading) -> None:
        self.games += 1
        for key in base.keys() | variant.keys():
            (x, y), (other_x, other_y) = base.get(key, (0, 0)), variant.get(key, (0, 0))
            more = x * other_x, x * other_y, y * other_x, y * other_y, x, other_x
            self.sums[key] = list(map(add, self.sums.get(key) or repeat(0), more))

    def products(self, key: Key, is_in_all_games: bool) -> Products | None:
        """A figure that is in all games counts as 0 out of 1 wherever a reading left it out."""
        if key not in self.sums:
            return None
        xx, xy, yx, yy, x, other_x = self.sums[key]
        return Products(xx, x, other_x, self.games) if is_in_all_games else Products(xx, xy, yx, yy)

    def merged(self, other: Pairing) -> Pairing:
        return Pairing(self.games + other.games, _added(self.sums, other.sums))


def _added(first: Mapping[Key, list[int]], second: Mapping[Key, list[int]]) -> dict[Key, list[int]]:
    sums = dict(first)
    for key, more in second.items():
        sums[key] = list(map(add, sums.get(key) or repeat(0), more))
    return _capped(sums)


def _capped(sums: Mapping[Key, list[int]]) -> dict[Key, list[int]]:
    """A value among the lowest of all is among the lowest of any batch, so none of it is lost."""
    kept = dict(sums)
    for group, size in Counter(key[:2] for key in sums).items():
        if size > MOST_VALUES and group[0] in _BY_VALUE:
            keys = sorted((key for key in sums if key[:2] == group), key=_by_value)
            for key in keys[MOST_VALUES:]:
                del kept[key]
    return kept


def _by_value(key: Key) -> tuple[object, ...]:
    """Numbers come before texts, since a variant may change a measure's type."""
    parts = key[2] if isinstance(key[2], tuple) else (key[2],)
    return tuple((type(part).__name__, part) for part in parts)
