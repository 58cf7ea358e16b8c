"""Positions in rule files, and what is reported about them."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple, NoReturn

from attrs import frozen

from rulecore import limits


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


# The place of what no file declares.
BUILT_IN = Span("<built in>")


# In a hint's `new`, this stands for the text that it replaces.
OLD = "\0"


class Hint(str):
    """A hint that an editor can carry out, by writing `new` in the place of `old`.

    `old` lies within `span`, or else within the diagnostic's own. Left empty, it is all of that.
    To everything but an editor this is the hint's plain text.
    """

    old = ""
    new = ""
    span: Span | None = None


def fixing(text: str, new: str, *, old: str = "", span: Span | None = None) -> Hint:
    hint = Hint(text)
    hint.old, hint.new, hint.span = old, new, span
    return hint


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


def span_of(found: Diagnostic) -> Span:
    return Span(found.file, found.line, found.column, found.end_line, found.end_column)


class CompileError(Exception):
    """Abandons a piece of work whose caller reports the mistake and carries on."""

    def __init__(self, code: str, span: Span, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.diagnostic = Diagnostic(code, "error", message, *span, hint)


class GiveUpError(Exception):
    """Stops all work on a ruleset. The report already says so."""


class Report:
    """Collects the diagnostics of one run, each once."""

    def __init__(self, earlier: Iterable[Diagnostic] = ()) -> None:
        self._found = dict.fromkeys(earlier)
        self._errors = sum(each.severity == "error" for each in self._found)
        self._muted: set[str] = set()

    def mute(self, *codes: str) -> None:
        """From here on these would only be echoes of an error that has been reported."""
        self._muted.update(codes if self.failed else ())

    def add(self, diagnostic: Diagnostic) -> None:
        if diagnostic in self._found or diagnostic.code in self._muted:
            return
        self._errors += diagnostic.severity == "error"
        if self._errors > limits.ERRORS:
            message = f"checking stopped here, after {limits.ERRORS} errors"
            self.give_up(span_of(diagnostic), message, "mend those first")
        self._found[diagnostic] = None

    def give_up(self, span: Span, message: str, hint: str) -> NoReturn:
        """Reports a limit past which going on would take too long."""
        self._found[Diagnostic("limit", "error", message, *span, hint)] = None
        self._errors += 1
        raise GiveUpError

    def error(self, code: str, span: Span, message: str, hint: str | None = None) -> None:
        self.add(Diagnostic(code, "error", message, *span, hint))

    def warning(self, code: str, span: Span, message: str, hint: str | None = None) -> None:
        self.add(Diagnostic(code, "warning", message, *span, hint))

    @property
    def failed(self) -> bool:
        return self._errors > 0

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return sorted(self._found, key=lambda found: (found.file, found.line, found.column))
