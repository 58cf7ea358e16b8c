"""What is pushed to one open page."""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncIterator, Mapping
from typing import Any

from rulecore import Game

MOST_WAITING = 200
LOG_LINES_ON_ARRIVAL = 400
KEEP_ALIVE_SECONDS = 15


class Stream:
    """A page is told only when what it may see has changed, so a message is never a hint."""

    def __init__(self, seat: int | None) -> None:
        self.seat = seat
        self._queue: asyncio.Queue[str | None] = asyncio.Queue()
        self._shown: dict[str, Any] | None = None
        self._logged = 0

    def send(self, event: str, data: Mapping[str, object]) -> None:
        # A page that has fallen this far behind is cut off, and starts afresh when it reconnects.
        if self._queue.qsize() < MOST_WAITING:
            self._queue.put_nowait(f"event: {event}\ndata: {json.dumps(data)}\n\n")
        elif self._queue.qsize() == MOST_WAITING:
            self.close()

    def show(self, scene: dict[str, Any], game: Game) -> None:
        news = game.log(self.seat, since=self._logged)
        if news or scene != self._shown:
            self._shown = scene
            self._logged += len(news)
            self.send("scene", {**scene, "log": news[-LOG_LINES_ON_ARRIVAL:]})

    def close(self) -> None:
        self._queue.put_nowait(None)

    async def events(self) -> AsyncIterator[str]:
        """The text of a server-sent event stream."""
        yield "retry: 1000\n\n"
        while True:
            try:
                async with asyncio.timeout(KEEP_ALIVE_SECONDS):
                    message = await self._queue.get()
            except TimeoutError:
                message = ":\n\n"
            if message is None:
                return
            yield message
