"""Positions in rule files, and what is reported about them."""

from __future__ import annotations

import difflib
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from attrs import frozen


class Span(NamedTuple):
    """A stretch of a file. Lines and columns start at 1; the end column is one past the last."""

    file: str
    line: int = 1
    column: int = 1
    end_line: int = 1
    end_column: int = 1

    def to(self, last: Span) -> Span:
        return Span(self.file, self.line, self.column, last.end_line, last.end_column)

    def __str__(self) -> str:
        return f"{self.file}:{self.line}:{self.column}"


@frozen
class Diagnostic:
    """One error or warning about a ruleset."""

    code: str
    severity: str
    message: str
    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    hint: str | None = None

    def __str__(self) -> str:
        place = f"{self.file}:{self.line}:{self.column}"
        hint = f" ({self.hint})" if self.hint else ""
        return f"{place}: {self.severity}[{self.code}]: {self.message}{hint}"


class MistakeError(Exception):
    """Abandons a piece of work whose caller reports the mistake and carries on."""

    def __init__(self, code: str, span: Span, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic(code, "error", message, *span, hint)


class Report:
    """Collects the diagnostics of one run, each once."""

    def __init__(self) -> None:
        self._found: dict[Diagnostic, None] = {}

    def add(self, diagnostic: Diagnostic) -> None:
        self._found[diagnostic] = None

    def error(self, code: str, span: Span, message: str, hint: str | None = None) -> None:
        self.add(Diagnostic(code, "error", message, *span, hint))

    def warning(self, code: str, span: Span, message: str, hint: str | None = None) -> None:
        self.add(Diagnostic(code, "warning", message, *span, hint))

    @property
    def failed(self) -> bool:
        return any(found.severity == "error" for found in self._found)

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return sorted(self._found, key=lambda found: (found.file, found.line, found.column))


def nearest(word: str, known: Iterable[str]) -> str | None:
    """The known word that `word` is most likely a misspelling of."""
    by_lower_case = {name.lower(): name for name in known}
    close = difflib.get_close_matches(word.lower(), by_lower_case, n=1, cutoff=0.65)
    return by_lower_case[close[0]] if close else None


def did_you_mean(word: str, known: Iterable[str]) -> str | None:
    guess = nearest(word, known)
    if guess is None or guess == word:
        return None
    if guess.lower() == word.lower():
        return f"did you mean `{guess}`? Capital and small letters differ"
    return f"did you mean `{guess}`?"


def in_words(items: Sequence[str], conjunction: str = "and") -> str:
    """Joins items as a sentence would: "a, b and c"."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def quoted(names: Iterable[str], conjunction: str = "and") -> str:
    return in_words([f"`{name}`" for name in names], conjunction)
