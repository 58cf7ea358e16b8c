"""Finds where each key and value stands in TOML, which `tomllib` does not tell."""

from __future__ import annotations

import re
import tomllib
from collections.abc import Iterator

# Each kind of text, and a comment. One that is never closed matches too, so that scans stay linear.
TEXT = (
    r'"""(?:[^"\\]++|\\(?s:.)|"(?!""))*+(?:"{3,5})?'
    r"|'''(?:[^']++|'(?!''))*+(?:'{3,5})?"
    r'|"(?:[^"\\\n]++|\\.)*+"?'
    r"|'[^'\n]*+'?"
)
COMMENT = r"#.*"
_TOKEN = re.compile(rf"{COMMENT}|({TEXT}|[\[\]{{}}=,.\n]|[^\s\[\]{{}}=,.#\"']++)")

# The keys and list positions that lead to a value.
Path = tuple[str | int, ...]
Extent = tuple[int, int]


class Places:
    """The text must be valid TOML. `keys` has the first mention of each."""

    def __init__(self, text: str) -> None:
        self.keys: dict[Path, Extent] = {}
        self.values: dict[Path, Extent] = {}
        self._tokens = _tokens(text)
        self._word, self._extent = next(self._tokens)
        table: Path = ()
        while self._skip("\n"):
            if self._word == "[":
                self._skip("[")
                table = self._key(())
                self._skip("]")
            else:
                self._pair(table)

    def _take(self) -> Extent:
        taken = self._extent
        self._word, self._extent = next(self._tokens)
        return taken

    def _skip(self, *words: str) -> bool:
        """Whether any token is left."""
        while self._word in words:
            self._take()
        return bool(self._word)

    def _key(self, path: Path) -> Path:
        while self._word not in ("=", "]"):
            is_quoted = self._word[0] in "\"'"
            path = (*path, tomllib.loads(f"k={self._word}")["k"] if is_quoted else self._word)
            self.keys.setdefault(path, self._take())
            self._skip(".")
        return path

    def _pair(self, table: Path) -> None:
        path = self._key(table)
        self._take()
        self._value(path)

    def _value(self, path: Path) -> None:
        opener = self._word
        start, stop = self._take()
        if opener in ("[", "{"):
            count = 0
            while self._skip(",", "\n") and self._word not in ("]", "}"):
                if opener == "[":
                    self._value((*path, count))
                else:
                    self._pair(path)
                count += 1
            _, stop = self._take()
        else:
            # A decimal or a date is several tokens.
            while self._word not in (",", "]", "}", "\n", ""):
                _, stop = self._take()
        self.values[path] = start, stop


def _tokens(text: str) -> Iterator[tuple[str, Extent]]:
    yield from ((found[1], found.span()) for found in _TOKEN.finditer(text) if found[1])
    yield "", (len(text), len(text))
