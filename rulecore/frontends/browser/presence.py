"""Which of a table's people are at it, and for whom a bot is standing in."""

from __future__ import annotations

import asyncio
from collections import Counter
from collections.abc import Callable, Iterable

# How long someone must be away before the others may give the seat to a bot.
PATIENCE_SECONDS = 10.0


class Presence:
    def __init__(self, people: Iterable[int], on_change: Callable[[], None]) -> None:
        self.stand_ins: set[int] = set()
        # The seats that have been away for long enough to be given to a bot.
        self.overdue: set[int] = set()
        self._on_change = on_change
        self._pages = Counter[int]()
        self._timers: dict[int, asyncio.TimerHandle] = {}
        for seat in people:
            self._wait_for(seat)

    def is_here(self, seat: int) -> bool:
        return self._pages[seat] > 0

    @property
    def here(self) -> set[int]:
        return set(+self._pages)

    def arrive(self, seat: int) -> None:
        self._pages[seat] += 1
        self._timers[seat].cancel()
        self.overdue.discard(seat)
        self.stand_ins.discard(seat)

    def depart(self, seat: int) -> None:
        self._pages[seat] -= 1
        if not self.is_here(seat):
            self._wait_for(seat)

    def _wait_for(self, seat: int) -> None:
        def give_up() -> None:
            self.overdue.add(seat)
            self._on_change()

        self._timers[seat] = asyncio.get_running_loop().call_later(PATIENCE_SECONDS, give_up)
