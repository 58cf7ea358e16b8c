"""Reads rules from texts that the caller gives. Only the bundled files come from the disk."""

from __future__ import annotations

import posixpath
import unicodedata
from collections.abc import Mapping
from pathlib import Path

from rulecore import limits
from rulecore.diagnostics import CompileError, Span
from rulecore.errors import UsageError
from rulecore.link.loaders import BUNDLED, ENTRY_FILE, DiskLoader, matches, too_large
from rulecore.spelling import did_you_mean
from rulecore.syntax.decoding import decode, normalise

Files = Mapping[str, str] | Mapping[str, bytes] | Mapping[str, str | bytes]


def _tidied(name: str) -> str:
    """One spelling for `a/b`, `./a/b`, `/a/b` and the same with backslashes."""
    return unicodedata.normalize("NFC", posixpath.normpath(name.replace("\\", "/")).lstrip("/"))


def _is_bundled(address: str) -> bool:
    return address.partition("/")[0] == BUNDLED


class GivenFilesLoader(DiskLoader):
    """The files stand in one folder, as if the caller had named it."""

    def __init__(self, files: Files) -> None:
        super().__init__()
        if not isinstance(files, Mapping):
            raise UsageError("`files` maps the names of files to their texts")
        names: dict[str, str] = {}
        for name, text in files.items():
            if not (isinstance(name, str) and isinstance(text, str | bytes)):
                raise UsageError("`files` maps the names of files to their texts")
            tidy = _tidied(name)
            if tidy.partition("/")[0] in ("", ".", ".."):
                raise UsageError(f"{name[:100]!r} cannot be the name of one of the `files`")
            if names.setdefault(tidy, name) != name:
                raise UsageError(f"{names[tidy][:100]!r} and {name[:100]!r} name the same file")
        # A game is called after the folder of its entry file.
        self._root = "1/game" if ENTRY_FILE in names else "1"
        self._names = {f"{self._root}/{tidy}": name for tidy, name in names.items()}
        self._files = files

    def admit(self, path: Path) -> str:
        named = posixpath.normpath(f"{self._root}/{_tidied(str(path))}")
        for address in (named, f"{named}/{ENTRY_FILE}"):
            if address in self._names:
                return address
        hint = did_you_mean(str(path), self._names.values())
        raise CompileError("missing-file", Span(str(path)), "this is not among the `files`", hint)

    def can_admit(self, name: str) -> bool:
        named = f"{self._root}/{_tidied(name)}"
        return named in self._names or f"{named}/{ENTRY_FILE}" in self._names

    def exists(self, address: str) -> bool:
        return super().exists(address) if _is_bundled(address) else address in self._names

    def matching(self, root: str, pattern: str) -> list[str]:
        if _is_bundled(root):
            return super().matching(root, pattern)
        found = matches(self._names, root, pattern)
        return [each for each in found if not posixpath.basename(each).startswith(".")]

    def shown_as(self, address: str) -> str:
        if _is_bundled(address):
            return super().shown_as(address)
        return self._names.get(address, address.removeprefix(f"{self._root}/"))

    def _fetch(self, address: str, wanted_at: Span) -> str:
        if _is_bundled(address):
            return super()._fetch(address, wanted_at)
        name = self.shown_as(address)
        if address not in self._names:
            hint = did_you_mean(name, self._names.values())
            raise CompileError(
                "missing-file", wanted_at, f"`{name}` is not among the `files`", hint
            )
        given = self._files[name]
        data = given if isinstance(given, bytes) else given.encode(errors="replace")
        if len(data) > limits.FILE_BYTES:
            raise too_large(name)
        return decode(name, data) if isinstance(given, bytes) else normalise(data.decode())
