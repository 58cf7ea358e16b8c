"""Keeps users' work in files. One is replaced whole or not at all, and reading never writes."""

from __future__ import annotations

import contextlib
import os
import re
import stat
import sys
import tempfile
import time
from collections.abc import Collection, Iterator
from functools import lru_cache
from pathlib import Path

from rulecore.api.decoding import plain_text
from rulecore.api.save_format import MOST_CHARACTERS
from rulecore.errors import SaveError

File = str | os.PathLike[str]

MOST_BYTES = 4 * MOST_CHARACTERS
_LOCK_SECONDS = 2
# Where folders cannot be locked, a draft this old is taken to have no writer.
_STALE_SECONDS = 60


class ChangedError(SaveError):
    """Someone else has written the file since it was last seen."""


def write_atomically(
    path: File, text: str, over: Collection[bytes | None] | None = None, mode: int = 0o600
) -> None:
    """After a crash the file holds the old text or the new. By default it is its owner's alone.

    With `over`, a file that is there must hold one of those, or it raises ChangedError.
    """
    try:
        # A link keeps pointing at the file, rather than being replaced by it.
        target = Path(os.path.realpath(path))
        with contextlib.suppress(FileNotFoundError):
            _require_plain_file(target.stat())
        with _locked(target.parent) as is_locked:
            _clear_drafts(target, is_locked)
            with _draft(target, text.encode()) as draft:
                if over is not None and contents(target) not in (None, *over):
                    raise ChangedError(f"{path} has been changed since it was opened here")
                draft.chmod(mode)
                draft.replace(target)
        _sync_folder(target.parent)
    except (OSError, ValueError) as error:
        raise SaveError(f"cannot write {path}: {_reason(error, 'folder')}") from None


def remove_if_unchanged(path: Path, known: Collection[bytes | None]) -> None:
    with contextlib.suppress(OSError), _locked(path.parent):
        if contents(path) in known:
            path.unlink()


def contents(path: File) -> bytes | None:
    """None if there is no such file, and nothing if it cannot be read."""
    try:
        return _read_bytes(path)
    except FileNotFoundError:
        return None
    except (OSError, ValueError):
        return b""


def read_text(path: File) -> str:
    try:
        return _decode(_read_bytes(path))
    except (OSError, ValueError) as error:
        raise SaveError(f"cannot open {path}: {_reason(error, 'file')}") from None


def _read_bytes(path: File) -> bytes:
    # Checked before opening, since opening a pipe waits for ever.
    _require_plain_file(Path(path).stat())
    with Path(path).open("rb") as file:
        return file.read(MOST_BYTES + 1)


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[bool]:
    """Keeps our other writers out of the folder, if the system can. A kill lets go of the lock."""
    with contextlib.ExitStack() as stack:
        is_locked, deadline = False, time.monotonic() + _LOCK_SECONDS
        if sys.platform != "win32":
            import fcntl

            with contextlib.suppress(OSError):
                descriptor = os.open(folder, os.O_RDONLY)
                stack.callback(os.close, descriptor)
                while not is_locked and time.monotonic() < deadline:
                    try:
                        fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                        is_locked = True
                    except BlockingIOError:
                        time.sleep(0.002)
        yield is_locked


def _draft_prefix(target: Path) -> str:
    return f".{target.name[:40]}."


@contextlib.contextmanager
def _draft(target: Path, data: bytes) -> Iterator[Path]:
    descriptor, name = tempfile.mkstemp(".tmp", _draft_prefix(target), target.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            file.write(data)
            file.flush()
            os.fsync(descriptor)
        yield Path(name)
    except BaseException:
        Path(name).unlink(missing_ok=True)
        raise


@lru_cache(maxsize=1024)
def _clear_drafts(target: Path, is_locked: bool) -> None:
    """Removes what killed writers of this file left. Once is enough, so it is remembered."""
    ours = re.compile(re.escape(_draft_prefix(target)) + r"[a-z0-9_]{8}\.tmp")
    with contextlib.suppress(OSError):
        for path in target.parent.iterdir():
            if ours.fullmatch(path.name) and (
                is_locked or time.time() - path.stat().st_mtime > _STALE_SECONDS
            ):
                path.unlink()


def _sync_folder(folder: Path) -> None:
    """Makes a new name last. Windows and some file systems cannot do it."""
    with contextlib.suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _require_plain_file(status: os.stat_result) -> None:
    if stat.S_ISDIR(status.st_mode):
        raise ValueError("it is a folder, not a file")
    if not stat.S_ISREG(status.st_mode):
        raise ValueError("it is a device or a pipe, not a file")


def _decode(data: bytes) -> str:
    if len(data) > MOST_BYTES:
        raise ValueError("it is too large to be a saved game")
    if (text := plain_text(data)) is None:
        raise ValueError("it is not plain text, so it is not a whole saved game")
    return text


def _reason(error: Exception, missing: str) -> str:
    if isinstance(error, FileNotFoundError):
        return f"there is no such {missing}"
    reason = str(getattr(error, "strerror", None) or error)
    return reason[:1].lower() + reason[1:]
