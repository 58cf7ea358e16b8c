"""The server's host: tables are kept on disk, and people come before tables of bots alone."""

from __future__ import annotations

import asyncio
import contextlib
import time
from collections.abc import AsyncIterator, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from rulecore.frontends.browser.host import Host
from rulecore.frontends.browser.record import Choice, StoredTable
from rulecore.frontends.browser.store import TableStore

# Threads share one interpreter lock, so each further thinker slows every click.
ATTENDED_THINKERS = 3
# For this long after a person's table has moved, unattended tables rest between their steps.
BUSY_SECONDS = 5.0
LONGEST_REST_SECONDS = 0.1


class ThreadedHost(Host):
    def __init__(self, store: TableStore, report: Callable[[str], None]) -> None:
        super().__init__(report)
        self._store = store
        # Bots have threads of their own, so that a write to disk never queues behind one.
        self._thinkers = {True: ThreadPoolExecutor(ATTENDED_THINKERS), False: ThreadPoolExecutor(1)}
        self._unattended = asyncio.Lock()
        self._busy_until = 0.0

    async def keep(
        self, before: StoredTable, after: StoredTable, choices: Sequence[Choice] = ()
    ) -> None:
        await asyncio.to_thread(self._store.append, before, after, choices)

    async def think(self, pick: Callable[[], str], *, is_attended: bool) -> str:
        async with self.turn(is_attended=is_attended):
            loop = asyncio.get_running_loop()
            return await loop.run_in_executor(self._thinkers[is_attended], pick)

    @contextlib.asynccontextmanager
    async def turn(self, *, is_attended: bool) -> AsyncIterator[None]:
        """Unattended tables take their steps one at a time, however many there are."""
        if is_attended:
            self._busy_until = time.monotonic() + BUSY_SECONDS
            yield
            return
        async with self._unattended:
            began = time.monotonic()
            yield
            if (now := time.monotonic()) < self._busy_until:
                await asyncio.sleep(min(now - began, LONGEST_REST_SECONDS))
