"""Keeps each table in a file of its own, so that a server that is killed loses nothing.

A file is one JSON object, the table's record, followed by a line of JSON for each change: the
fields that differ, and any `choices` made. So keeping a move costs the same however long the game
is. Format 1 had the record alone.
"""

from __future__ import annotations

import contextlib
import json
import os
import re
import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import cattrs
import click
import platformdirs

from rulecore import SaveError
from rulecore.frontends.browser.record import Choice, StoredTable
from rulecore.frontends.shared.files import read_text, write_atomically

_TOKEN = re.compile(rb'token": "([\w-]+)"')


class TableStore:
    """A folder of tables, which only its owner may read and only one server may use.

    Tables that lie in `earlier` are kept there, and new ones go in `folder`.
    """

    def __init__(self, folder: Path, earlier: Path | None = None) -> None:
        self.folder = folder
        self._earlier = {path.stem: path for path in earlier.glob("*.json")} if earlier else {}
        with contextlib.ExitStack() as locks:
            locks.callback(_lock(folder).close)
            if earlier and self._earlier and not earlier.samefile(folder):
                locks.callback(_lock(earlier).close)
            self._locks = locks.pop_all()

    def close(self) -> None:
        self._locks.close()

    def path(self, name: str) -> Path:
        return self._earlier.get(name) or self.folder / f"{name}.json"

    def names(self) -> list[str]:
        return sorted({*self._earlier, *(path.stem for path in self.folder.glob("*.json"))})

    def write(self, record: StoredTable) -> None:
        write_atomically(self.path(record.name), json.dumps(cattrs.unstructure(record), indent=1))

    def append(self, before: StoredTable, after: StoredTable, choices: Sequence[Choice]) -> None:
        old, new = cattrs.unstructure(before), cattrs.unstructure(after)
        change = {key: value for key, value in new.items() if value != old[key]}
        line = json.dumps({**change, "choices": choices} if choices else change)
        path = self.path(after.name)
        try:
            with path.open("r+b", buffering=0) as file:
                _append_durably(file.fileno(), f"\n{line}".encode())
        except OSError as error:
            raise SaveError(f"cannot write {path}: {error.strerror or error}") from None

    def read(self, name: str, *, repair: bool = False) -> tuple[StoredTable, list[Choice]]:
        """The record as it now stands, and the choices made since its save.

        A crash can cut the last line short, before anyone was shown that change. The line is
        ignored, and `repair` removes it so that others can follow.
        """
        path = self.path(name)
        text = read_text(path).lstrip()
        try:
            fields, end = json.JSONDecoder().raw_decode(text)
            lines = [line for line in text[end:].splitlines() if line.strip()]
            is_torn = bool(lines) and not _is_json(lines[-1])
            choices: list[Any] = []
            for line in lines[: len(lines) - is_torn]:
                change = {**json.loads(line)}
                if "rematches" in change:
                    choices = []
                choices += change.pop("choices", [])
                fields |= change
            record = cattrs.structure({**fields, "name": name}, StoredTable)
            made = [(int(seat), str(option)) for seat, option in choices]
        except (ValueError, TypeError, RecursionError, cattrs.BaseValidationError):
            raise SaveError(
                f"cannot open {path}: it is damaged, or a newer rulecore wrote it"
            ) from None
        if repair:
            whole = text[: text.rindex(lines[-1])].rstrip() if is_torn else text
            # An editor may have saved the file in an encoding that new lines would not match.
            if len(whole.encode()) != path.stat().st_size:
                write_atomically(path, whole)
        return record, made

    def salvage_tokens(self, name: str) -> list[str]:
        """The tokens that can still be made out in a damaged file."""
        path = self.path(name)
        try:
            found = _TOKEN.findall(path.read_bytes()) if path.is_file() else []
        except OSError:
            return []
        return [token.decode() for token in found]


def usual_store(port: int) -> TableStore:
    """Links hold the port, so each port has its own tables and two servers can run at once."""
    folder = platformdirs.user_data_path("rulecore", appauthor=False)
    # The first release kept its tables among the user's settings.
    earlier = Path(click.get_app_dir("rulecore"))
    return TableStore(folder / "tables" / str(port), earlier / "tables" / str(port))


def _lock(folder: Path) -> sqlite3.Connection:
    # SQLite has the one lock in the standard library that works on every system. It goes when the
    # process does, however that ends.
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = sqlite3.connect(folder / "lock", timeout=0, check_same_thread=False)
    except (OSError, sqlite3.Error) as error:
        reason = getattr(error, "strerror", None) or error
        raise SaveError(f"cannot keep tables in {folder}: {reason}") from None
    try:
        lock.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        lock.close()
        is_busy = error.sqlite_errorcode == sqlite3.SQLITE_BUSY
        reason = "another server is using it" if is_busy else error
        raise SaveError(f"cannot keep tables in {folder}: {reason}") from None
    return lock


def _is_json(line: str) -> bool:
    try:
        json.loads(line)
    except ValueError:
        return False
    return True


def _append_durably(descriptor: int, data: bytes) -> None:
    """If the disk fills up part of the way through, the file is left as it was."""
    length = os.lseek(descriptor, 0, os.SEEK_END)
    try:
        while data:
            data = data[os.write(descriptor, data) :]
        os.fsync(descriptor)
    except OSError:
        os.ftruncate(descriptor, length)
        raise
