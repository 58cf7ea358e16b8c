"""The real files that the local host edits. Nothing outside the folder is read or written."""

from __future__ import annotations

import hashlib
import os
import stat
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import TypedDict

from rulecore import RulesetError, SaveError, UsageError
from rulecore.api.analysis.discovery import files_read
from rulecore.api.analysis.excerpts import decoded
from rulecore.api.analysis.watching import Watcher
from rulecore.api.analysis.workspace import is_sheet, real
from rulecore.frontends.shared.files import ChangedError, contents, write_atomically
from rulecore.frontends.studio.project import is_file_name, require_file_name

_ENTRIES = ("*.rules", "*/game.rules", "variants/*.rules", "*/variants/*.rules")
_MOST_ENTRIES = 200


class Version(TypedDict):
    """`text` is left out where the page already has that version."""

    version: str
    text: str | None


class Folder:
    def __init__(self, root: Path) -> None:
        self.root = real(root)
        self._paths: list[Path] | None = None
        self._watcher = Watcher()

    def scan(self, known: Mapping[str, str]) -> dict[str, Version]:
        """The folder's rulesets, the files that they read, and those `known`, if they are text."""
        found: dict[str, Version] = {}
        asked = filter(self._is_editable, (self.root / x for x in known if is_file_name(x)))
        for path in dict.fromkeys([*self._listed(), *asked]):
            name = path.relative_to(self.root).as_posix()
            if (data := contents(path)) is not None:
                version = _version(data)
                with suppress(RulesetError):
                    text = None if known.get(name) == version else decoded(name, data)
                    found[name] = {"version": version, "text": text}
        return found

    def write(self, name: str, text: str | None, over: str | None) -> str | None:
        """None removes the file. Raises ChangedError unless `over` is its version on disk."""
        path = self._inside(name)
        before = contents(path)
        if before is not None and _version(before) != over:
            raise ChangedError(f"{name} has been changed by another program")
        try:
            if text is None:
                path.unlink(missing_ok=True)
                return None
            path.parent.mkdir(parents=True, exist_ok=True)
            mode = stat.S_IMODE(path.stat().st_mode) if before is not None else 0o644
        except OSError as error:
            raise SaveError(f"cannot write {name}: {error.strerror}") from None
        if before is not None and not os.access(path, os.W_OK):
            raise SaveError(f"cannot write {name}: it is read-only")
        text = text.replace("\n", "\r\n") if b"\r\n" in (before or b"") else text
        # Excel takes a file for UTF-8 only if it has a byte-order mark.
        text = "\ufeff" * is_sheet(path) + text.lstrip("\ufeff")
        write_atomically(path, text, [before], mode)
        return _version(text.encode())

    def _inside(self, name: str) -> Path:
        path = self.root / require_file_name(name)
        if real(path) != path:
            raise UsageError(f"{name} is reached by a link, which the studio does not follow")
        return path

    def _listed(self) -> list[Path]:
        if self._paths is None or self._watcher.has_changed():
            started, self._watcher = time.time_ns(), Watcher()
            entries = [each for pattern in _ENTRIES for each in sorted(self.root.glob(pattern))]
            entries = [each for each in entries if self._is_editable(each)][:_MOST_ENTRIES]
            read = {path for each in entries for path in files_read(each, {})}
            read.update(path for each in entries for path in each.parent.glob("*.po"))
            self._paths = sorted(filter(self._is_editable, {*entries, *read}))
            folders = {self.root, *(path.parent for path in self._paths)}
            self._watcher.watch([*self._paths, *folders], started)
        return self._paths

    def _is_editable(self, path: Path) -> bool:
        is_inside = path.is_relative_to(self.root) and real(path) == path
        return is_inside and is_file_name(path.relative_to(self.root).as_posix())


def _version(data: bytes) -> str:
    return hashlib.blake2b(data, digest_size=12).hexdigest()
