"""Keeps each table in a file of its own, so that a server that is killed loses nothing."""

from __future__ import annotations

import json
import secrets
import sqlite3
from collections.abc import Callable, Iterator
from pathlib import Path

import cattrs
from attrs import field, frozen, validators

from rulecore import SaveError
from rulecore.frontends.shared.savefiles import read_text, write_atomically

FORMAT = 1


def new_token() -> str:
    return secrets.token_urlsafe(18)


@frozen
class Occupant:
    """Whoever has a seat: a person, who has a token, or a bot."""

    name: str
    token: str | None = None
    bot: str | None = None
    every_window: bool = False


@frozen
class StoredTable:
    name: str
    sitters: tuple[Occupant, ...]
    watch_token: str
    # The seconds that bots leave for each thing that happens, and that people get to answer.
    beat: float
    pause: float
    save: str
    windows_closed: int = 0
    # By ticket, the options that people have chosen and the game has yet to be given.
    answers: dict[str, str] = field(factory=dict)
    format: int = field(default=FORMAT, validator=validators.in_([FORMAT]))

    @property
    def tokens(self) -> dict[str, int | None]:
        """The seat that each token opens. None is a spectator."""
        seats = {each.token: seat for seat, each in enumerate(self.sitters) if each.token}
        return {self.watch_token: None, **seats}


class TableStore:
    """A folder of tables, which only its owner may read and only one server may use."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        # SQLite has the one lock in the standard library that works on every system. It goes
        # when the process does, however that ends.
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            self._lock = sqlite3.connect(folder / "lock", timeout=0, check_same_thread=False)
        except (OSError, sqlite3.Error) as error:
            reason = getattr(error, "strerror", None) or error
            raise SaveError(f"cannot keep tables in {folder}: {reason}") from None
        try:
            self._lock.execute("BEGIN EXCLUSIVE")
        except sqlite3.Error as error:
            self.close()
            is_busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
            reason = "another server is using it" if is_busy else error
            raise SaveError(f"cannot keep tables in {folder}: {reason}") from None

    def close(self) -> None:
        self._lock.close()

    def path(self, name: str) -> Path:
        return self.folder / f"{name}.json"

    def write(self, record: StoredTable) -> None:
        write_atomically(self.path(record.name), json.dumps(cattrs.unstructure(record), indent=1))

    def read(self, name: str) -> StoredTable:
        path = self.path(name)
        try:
            return cattrs.structure({**json.loads(read_text(path)), "name": name}, StoredTable)
        except (ValueError, TypeError, RecursionError, cattrs.BaseValidationError):
            raise SaveError(
                f"cannot open {path}: it is damaged, or a newer rulecore wrote it"
            ) from None

    def read_all(self, report: Callable[[str], None]) -> Iterator[StoredTable]:
        """A file that cannot be read is reported and left as it is."""
        for path in sorted(self.folder.glob("*.json")):
            try:
                yield self.read(path.stem)
            except SaveError as error:
                report(str(error))
