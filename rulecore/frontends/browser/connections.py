"""Carries streams to pages over HTTP, and notices when a page has fallen silent.

A page is normally sent server-sent events, and replies to each `ping`. A browser allows only six
connections to a server, so its further pages poll instead.
"""

from __future__ import annotations

import asyncio
import json
from collections.abc import AsyncIterator

from attrs import define, field, frozen, validators

from rulecore import UsageError
from rulecore.frontends.browser.streams import Stream
from rulecore.frontends.browser.table import Table

PING_SECONDS = 3.0
SILENCE_SECONDS = 10.0
MOST_STREAMS_PER_BROWSER = 3
MOST_PAGES = 5000


@frozen
class Caller:
    """A page's own account of itself."""

    # Random ids that the page makes up: one for this connection, and one for its browser.
    page: str = field(default="", validator=validators.max_len(64))
    browser: str = field(default="", validator=validators.max_len(64))
    # The game that it has been shown so far, and how many lines of that game's log.
    rematches: int = 0
    logged: int = field(default=0, validator=validators.ge(0))


@define(eq=False)
class Connection:
    table: Table
    stream: Stream
    caller: Caller
    is_polled: bool
    silence: asyncio.TimerHandle | None = None


class Connections:
    def __init__(self) -> None:
        self._open: dict[tuple[str, str], Connection] = {}

    def has_room_to_stream(self, caller: Caller) -> bool:
        browsers = [each.caller.browser for each in self._open.values() if not each.is_polled]
        return not caller.browser or browsers.count(caller.browser) < MOST_STREAMS_PER_BROWSER

    def open(
        self, token: str, table: Table, seat: int | None, caller: Caller, *, is_polled: bool
    ) -> Connection:
        """A caller with no id cannot reply to pings, so only a closed socket ends its stay."""
        if len(self._open) >= MOST_PAGES:
            raise UsageError("This server has too many pages open.")
        stream = table.join(seat, caller.rematches, caller.logged)
        connection = Connection(table, stream, caller, is_polled)
        if caller.page:
            if earlier := self._open.get((token, caller.page)):
                self.close(token, earlier)
            self._open[token, caller.page] = connection
            self.hear(token, caller)
        return connection

    def hear(self, token: str, caller: Caller) -> Connection | None:
        """Notes that a page is alive. Gives its connection, unless that has been given up."""
        connection = self._open.get((token, caller.page))
        if connection and connection.stream.is_closed:
            self.close(token, connection)
            return None
        if connection:
            if connection.silence:
                connection.silence.cancel()
            loop = asyncio.get_running_loop()
            connection.silence = loop.call_later(SILENCE_SECONDS, self.close, token, connection)
        return connection

    def close(self, token: str, connection: Connection) -> None:
        if connection.silence:
            connection.silence.cancel()
        if self._open.get((token, connection.caller.page)) is connection:
            del self._open[token, connection.caller.page]
        connection.table.leave(connection.stream)


async def server_sent_events(stream: Stream) -> AsyncIterator[str]:
    yield "retry: 1000\n\n"
    loop = asyncio.get_running_loop()
    # Pings keep their own time, so that their spacing says nothing about the game.
    next_ping = loop.time() + PING_SECONDS
    while True:
        try:
            async with asyncio.timeout_at(next_ping):
                messages = await stream.receive()
        except TimeoutError:
            messages = []
        if loop.time() >= next_ping:
            messages.append(("ping", {}))
            next_ping = loop.time() + PING_SECONDS
        for event, data in messages:
            yield f"event: {event}\ndata: {json.dumps(data)}\n\n"
        if stream.is_closed:
            return
