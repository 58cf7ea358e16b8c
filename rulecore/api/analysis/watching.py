"""Notices when files or folders change on disk."""

from __future__ import annotations

import time
from collections.abc import Iterable
from pathlib import Path

from rulecore.api.analysis.holders import is_table

# What is known of a file that was written while it was being read. No file matches it.
_UNSETTLED = (-1,)


class Watcher:
    def __init__(self) -> None:
        self._stamps: dict[Path, tuple[int, ...]] = {}

    def watch(self, paths: Iterable[Path], read_since: int) -> None:
        """`read_since` is the `time.time_ns()` at which the reading of these began."""
        for path in paths:
            if path not in self._stamps:
                stamp = _stamp(path)
                is_unsettled = stamp and read_since <= stamp[0] <= time.time_ns()
                self._stamps[path] = _UNSETTLED if is_unsettled else stamp

    def has_changed(self) -> bool:
        return any(_stamp(path) != stamp for path, stamp in self._stamps.items())


def _stamp(path: Path) -> tuple[int, ...]:
    """A folder goes by its names, since an editor's swap files keep changing its time."""
    try:
        if path.is_dir():
            return 0, hash(frozenset(filter(_matters, path.iterdir())))
        status = path.stat()
    except (OSError, ValueError):
        return ()
    return status.st_mtime_ns, status.st_ctime_ns, status.st_size


def _matters(path: Path) -> bool:
    return path.suffix in ("", ".rules", ".po") or is_table(path.name)
