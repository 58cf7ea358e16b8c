"""Spares a bot from weighing the same cards at every roll, when it keeps deciding to hold them."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple


class _Rest(NamedTuple):
    # Counted in the seat's own decisions.
    start: int
    length: int


class Rests:
    """Each pass in a row over the same offer doubles the time until the next look at it.

    A window that seldom opens is thus looked at every time, and so is any that offers a new card.
    """

    def __init__(self, longest: int) -> None:
        self._longest = longest
        self._rests: dict[Hashable, _Rest] = {}

    def is_resting(self, offer: Hashable, now: int) -> bool:
        rest = self._rests.get(offer)
        return rest is not None and rest.start < now < rest.start + rest.length

    def lengthen(self, offer: Hashable, now: int) -> None:
        rest = self._rests.get(offer)
        # The count goes back after an undo, or in another game.
        length = 2 * rest.length if rest and rest.start < now else 4
        self._rests[offer] = _Rest(now, min(length, self._longest))

    def end(self, offer: Hashable) -> None:
        self._rests.pop(offer, None)
