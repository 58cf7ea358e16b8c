"""All of a server's tables, found by their tokens."""

from __future__ import annotations

import asyncio
import contextlib
import secrets
import time
from collections import defaultdict
from collections.abc import Callable

from attrs import asdict, evolve, field, frozen, validators

import rulecore
from rulecore import Game, RulecoreError, SaveError, UsageError
from rulecore.api.languages import language_of, record_of, restore_translated
from rulecore.frontends.browser.actions import BEAT_RANGE
from rulecore.frontends.browser.catalog import Catalog, Json, Order
from rulecore.frontends.browser.position import Position
from rulecore.frontends.browser.record import Occupant, StoredTable, new_token
from rulecore.frontends.browser.scenes import summarise
from rulecore.frontends.browser.store import TableStore
from rulecore.frontends.browser.table import Table, deal
from rulecore.frontends.browser.threaded_host import ThreadedHost
from rulecore.frontends.shared.sanitize import sanitize

MOST_TABLES = 1000
LONGEST_NAME = 24


class DamagedError(Exception):
    """A link leads to a table whose file cannot be opened."""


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
        # Whether some file is damaged, in which case links to it may be unknown.
        self.has_lost_links = False
        self._store = store
        self._host = ThreadedHost(store, report)
        self._names: dict[str, str] = {}
        self._tables: dict[str, Table] = {}
        # The tables that nobody has opened in this run, less their saves.
        self._unopened: dict[str, StoredTable] = {}
        self._opening = defaultdict[str, asyncio.Lock](asyncio.Lock)
        for name in store.names():
            self._admit(name)

    def __len__(self) -> int:
        return len(set(self._names.values()))

    def knows(self, token: str) -> bool:
        return token in self._names

    async def find(self, token: str) -> tuple[Table, int | None]:
        """A table kept from an earlier run is restored when someone first comes back to it."""
        name = self._names[token]
        async with self._opening[name]:
            if name not in self._tables:
                try:
                    record, game = await asyncio.to_thread(self._restore, name)
                    self._tables[name] = Table(record, game, self._host)
                except RulecoreError as error:
                    self.report(f"table {name}: {error}")
                    raise DamagedError(
                        f"This table's file, {name}.json, is damaged or missing, so its game "
                        "cannot be opened. The host's console says more."
                    ) from None
        table = self._tables[name]
        # A damaged file may have been replaced by that of another table.
        return table, table.record.tokens.get(token)

    async def describe(self, token: str) -> Json | None:
        """What the start page lists for a link, or None if it leads nowhere."""
        if not self.knows(token):
            return None
        name = self._names[token]
        record = None if name in self._tables else self._unopened.get(name)
        summary = record.summary if record else None
        if record is None or summary is None:
            try:
                table, _ = await self.find(token)
                record, summary = table.record, table.summary
            except (DamagedError, RulecoreError):
                return {"is_damaged": True}
        played = None
        with contextlib.suppress(OSError):
            played = self._store.path(name).stat().st_mtime
        return {**asdict(summary), "names": record.names, "played": played}

    async def book(self, booking: Booking) -> StoredTable:
        if len(self) >= MOST_TABLES:
            self.report(f"no more tables can be opened; delete some from {self._store.folder}")
            raise UsageError(f"this server already keeps {MOST_TABLES} tables")
        record, game = await asyncio.to_thread(self._set_up, booking)
        self._tables[record.name] = Table(record, game, self._host)
        self._names |= dict.fromkeys(record.tokens, record.name)
        return record

    def close(self) -> None:
        for table in self._tables.values():
            table.close()

    def _set_up(self, booking: Booking) -> tuple[StoredTable, Game]:
        rules = self.catalog.load(booking.rules)
        stock_name = language_of(rules).player
        sitters = tuple(
            _occupant(guest, stock_name(seat)) for seat, guest in enumerate(booking.seats)
        )
        game = deal(rules, len(sitters))
        name = f"{time.strftime('%Y-%m-%d-%H%M')}-{secrets.token_hex(4)}"
        record = StoredTable(name, sitters, new_token(), booking.beat, booking.pause, game.save())
        summary = summarise(rules.describe(game.players), record.names, Position.of(game))
        record = evolve(record, summary=summary, translation=record_of(rules))
        self._store.write(record)
        return record, game

    def _restore(self, name: str) -> tuple[StoredTable, Game]:
        record, choices = self._store.read(name)
        game = restore_translated(record.save, record.translation)
        for seat, option in choices:
            game.choose(seat, option)
        if game.players != len(record.sitters):
            raise SaveError("its seats do not match its game")
        self._store.read(name, repair=True)
        return record, game

    def _admit(self, name: str) -> None:
        """A file that cannot be read is reported and left as it is."""
        try:
            record, _ = self._store.read(name)
        except SaveError as error:
            self.report(str(error))
            tokens = self._store.salvage_tokens(name)
            self.has_lost_links = True
        else:
            tokens = [*record.tokens]
            self._unopened[name] = evolve(record, save="")
        self._names |= dict.fromkeys(tokens, name)


def _occupant(guest: Guest, stock_name: str) -> Occupant:
    name = sanitize(guest.name).strip() or sanitize(stock_name)
    if guest.bot is None:
        return Occupant(name, token=new_token())
    rulecore.bot(guest.bot)  # An unknown bot is refused before anything is written.
    return Occupant(name, bot=guest.bot)
