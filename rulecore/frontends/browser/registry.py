"""All of a server's tables, found by their tokens."""

from __future__ import annotations

import asyncio
import secrets
import time
from collections.abc import Callable

from attrs import field, frozen, validators

import rulecore
from rulecore import UsageError
from rulecore.frontends.browser.catalog import Catalog, Order
from rulecore.frontends.browser.store import Occupant, StoredTable, TableStore, new_token
from rulecore.frontends.browser.table import Table
from rulecore.frontends.shared.sanitize import sanitize

MOST_TABLES = 1000
LONGEST_NAME = 24
BEAT_RANGE = [validators.ge(0.0), validators.le(5.0)]


@frozen
class Guest:
    name: str = field(default="", validator=validators.max_len(LONGEST_NAME))
    bot: str | None = None


@frozen
class Booking:
    """The table that a page asks for."""

    rules: Order
    seats: tuple[Guest, ...]
    beat: float = field(default=0.8, validator=BEAT_RANGE)
    pause: float = field(default=3.0, validator=[validators.ge(0.0), validators.le(600.0)])


class TableRegistry:
    def __init__(self, catalog: Catalog, store: TableStore, report: Callable[[str], None]) -> None:
        self.catalog = catalog
        self.report = report
        self._store = store
        self._seats: dict[str, tuple[str, int | None]] = {}
        self._tables: dict[str, Table] = {}
        self._opening = asyncio.Lock()
        for record in store.read_all(report):
            self._admit(record)

    def __len__(self) -> int:
        return len({name for name, _ in self._seats.values()})

    def knows(self, token: str) -> bool:
        return token in self._seats

    async def find(self, token: str) -> tuple[Table, int | None]:
        """A table kept from an earlier run is restored when someone first comes back to it."""
        name, seat = self._seats[token]
        if name not in self._tables:
            async with self._opening:
                if name not in self._tables:
                    record = self._store.read(name)
                    game = await asyncio.to_thread(rulecore.restore, record.save)
                    self._tables[name] = Table(record, game, self._store, self.report)
        return self._tables[name], seat

    async def book(self, booking: Booking) -> StoredTable:
        if len(self) >= MOST_TABLES:
            self.report(f"no more tables can be opened; delete some from {self._store.folder}")
            raise UsageError(f"this server already keeps {MOST_TABLES} tables")
        sitters = tuple(_sitter(seat, guest) for seat, guest in enumerate(booking.seats))
        rules = await asyncio.to_thread(self.catalog.load, booking.rules)
        # Were only holders asked, the pause for a window would give away bots' cards too.
        game = await asyncio.to_thread(rules.new_game, len(sitters), windows="everyone")
        name = f"{time.strftime('%Y-%m-%d-%H%M')}-{secrets.token_hex(4)}"
        record = StoredTable(name, sitters, new_token(), booking.beat, booking.pause, game.save())
        await asyncio.to_thread(self._store.write, record)
        self._tables[name] = Table(record, game, self._store, self.report)
        self._admit(record)
        return record

    def close(self) -> None:
        for table in self._tables.values():
            table.close()

    def _admit(self, record: StoredTable) -> None:
        self._seats |= {token: (record.name, seat) for token, seat in record.tokens.items()}


def _sitter(seat: int, guest: Guest) -> Occupant:
    name = sanitize(guest.name).strip() or f"Player {seat + 1}"
    if guest.bot is None:
        return Occupant(name, token=new_token())
    rulecore.bot(guest.bot)  # An unknown bot is refused before anything is written.
    return Occupant(name, bot=guest.bot)
