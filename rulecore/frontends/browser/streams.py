"""What is pushed to one open page."""

from __future__ import annotations

import asyncio
from collections.abc import Mapping
from typing import Any

from rulecore import Game

MOST_WAITING = 200

# An event's name, and its data.
Message = tuple[str, Mapping[str, object]]


class Stream:
    """A page is told only when what it may see has changed, so a message is never a hint."""

    def __init__(self, seat: int | None) -> None:
        self.seat = seat
        self.is_closed = False
        self._waiting: list[Message] = []
        self._ready = asyncio.Event()
        self._shown: dict[str, Any] | None = None
        self._logged = 0

    def begin(self, rules: Mapping[str, object], logged: int = 0) -> None:
        """Starts a game, for a page that already has that many lines of its log."""
        self._shown, self._logged = None, logged
        self.send("rules", rules)

    def send(self, event: str, data: Mapping[str, object]) -> None:
        # A page that has fallen this far behind is cut off, and catches up when it reconnects.
        if len(self._waiting) >= MOST_WAITING:
            self.close()
        elif not self.is_closed:
            self._waiting.append((event, data))
            self._ready.set()

    def show(self, scene: dict[str, Any], game: Game) -> None:
        news = game.log(self.seat, since=self._logged)
        if news or scene != self._shown:
            self._shown = scene
            self.send("scene", {**scene, "log": news, "log_start": self._logged})
            self._logged += len(news)

    def close(self) -> None:
        self.is_closed = True
        self._ready.set()

    def take(self) -> list[Message]:
        messages, self._waiting = self._waiting, []
        self._ready.clear()
        return messages

    async def receive(self) -> list[Message]:
        """Waits for messages. Gives none once the stream is closed."""
        if not self.is_closed:
            await self._ready.wait()
        return self.take()
