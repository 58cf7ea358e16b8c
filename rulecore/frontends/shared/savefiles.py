"""Keeps saved games in files. A file is replaced whole or not at all, and reading never writes."""

from __future__ import annotations

import codecs
import contextlib
import os
import stat
import tempfile
from pathlib import Path

from rulecore.api.game import Game, restore
from rulecore.api.save_format import MOST_CHARACTERS
from rulecore.errors import SaveError

File = str | os.PathLike[str]

MOST_BYTES = 4 * MOST_CHARACTERS


def write_save(path: File, game: Game) -> None:
    write_atomically(path, game.save())


def read_save(path: File) -> Game:
    text = read_text(path)
    try:
        return restore(text)
    except SaveError as error:
        raise SaveError(f"cannot open {path}: {error}") from None


def write_atomically(path: File, text: str) -> None:
    """After a crash the file holds the old text or the new. Only its owner may read it."""
    try:
        # A link keeps pointing at the save, rather than being replaced by it.
        target = Path(os.path.realpath(path))
        with contextlib.suppress(FileNotFoundError):
            _require_plain_file(target.stat())
        _replace(target, text.encode())
    except (OSError, ValueError) as error:
        raise SaveError(f"cannot write {path}: {_reason(error, 'folder')}") from None


def read_text(path: File) -> str:
    try:
        # Checked before opening, since opening a pipe waits for ever.
        _require_plain_file(Path(path).stat())
        with Path(path).open("rb") as file:
            data = file.read(MOST_BYTES + 1)
        return _decode(data)
    except (OSError, ValueError) as error:
        raise SaveError(f"cannot open {path}: {_reason(error, 'file')}") from None


def _replace(target: Path, data: bytes) -> None:
    descriptor, name = tempfile.mkstemp(".tmp", f".{target.name[:40]}.", target.parent)
    draft = Path(name)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        draft.replace(target)
    except BaseException:
        draft.unlink(missing_ok=True)
        raise
    # This makes the new name last too. Windows and some file systems cannot sync a folder.
    with contextlib.suppress(OSError):
        folder = os.open(target.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


def _require_plain_file(status: os.stat_result) -> None:
    if stat.S_ISDIR(status.st_mode):
        raise ValueError("it is a folder, not a file")
    if not stat.S_ISREG(status.st_mode):
        raise ValueError("it is a device or a pipe, not a file")


def _decode(data: bytes) -> str:
    if len(data) > MOST_BYTES:
        raise ValueError("it is too large to be a saved game")
    is_wide = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    with contextlib.suppress(UnicodeDecodeError):
        text = data.decode("utf-16" if is_wide else "utf-8-sig")
        if "\0" not in text:
            return text
    raise ValueError("it is not UTF-8 text, so it is not a whole saved game")


def _reason(error: Exception, missing: str) -> str:
    if isinstance(error, FileNotFoundError):
        return f"there is no such {missing}"
    reason = str(getattr(error, "strerror", None) or error)
    return reason[:1].lower() + reason[1:]
