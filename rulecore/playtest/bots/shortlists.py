"""Cuts a long list of options down to as many as there is time to weigh."""

from __future__ import annotations

from collections.abc import Callable, Sequence

# Longer than this, a run of numbers is searched from coarse to fine.
_MOST_NUMBERS = 16
_MOST_OPTIONS = 400


def spread(indexes: Sequence[int], most: int) -> Sequence[int]:
    """At most that many, evenly spaced. Both ends are kept, and so is an option that declines."""
    if len(indexes) <= most:
        return indexes
    if most < 3:
        return [indexes[0], indexes[-1]][-most:]
    last = len(indexes) - 2
    return [*(indexes[last * place // (most - 2)] for place in range(most - 1)), indexes[-1]]


def narrow(
    values: Sequence[int | None] | None,
    indexes: Sequence[int],
    best_of: Callable[[Sequence[int]], int],
) -> int:
    """The best index. Among many numbers, it closes in on the best of a spread of them."""
    if values is None or len(indexes) <= _MOST_NUMBERS:
        return best_of(spread(indexes, _MOST_OPTIONS))
    numbers = sorted((i for i in indexes if values[i] is not None), key=lambda i: values[i] or 0)
    declining = [index for index in indexes if values[index] is None]
    while True:
        tried = spread(numbers, _MOST_NUMBERS)
        best = best_of([*tried, *declining])
        if best in declining or len(tried) == len(numbers):
            return best
        place = tried.index(best)
        low, high = tried[max(place - 1, 0)], tried[min(place + 1, len(tried) - 1)]
        numbers = numbers[numbers.index(low) : numbers.index(high) + 1]
