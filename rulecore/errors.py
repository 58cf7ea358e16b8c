"""Every error that rulecore raises on purpose. Each class says whose fault it is."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rulecore.diagnostics import Diagnostic


def one_line(text: object) -> str:
    """A ruleset's words may be a stranger's, so none of them may start a line of a message."""
    return " ".join(str(text).splitlines())


class RulecoreError(Exception):
    """The base of all of rulecore's errors. Any other exception is a bug in rulecore."""


class RulesetError(RulecoreError):
    """The rule files, or the settings given for them, cannot be loaded."""

    def __init__(self, diagnostics: Sequence[Diagnostic]) -> None:
        self.diagnostics = list(diagnostics)
        super().__init__("\n".join(map(one_line, self.diagnostics)))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.diagnostics,)


class RuleError(RulecoreError):
    """The rules went wrong in play. `causes` lists what led there, nearest first."""

    def __init__(
        self, message: str, file: str, line: int, column: int, causes: Sequence[str] = ()
    ) -> None:
        self.message = message
        self.file = file
        self.line = line
        self.column = column
        self.causes = tuple(causes)
        lines = [f"{file}:{line}:{column}: {message}", *self.causes]
        super().__init__("\n  ".join(map(one_line, lines)))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.message, self.file, self.line, self.column, self.causes)


class UsageError(RulecoreError, ValueError):
    """The caller passed something that makes no sense, such as a seat that is not at the table."""


class IllegalChoice(RulecoreError):  # noqa: N818 - reads as the thing that it reports
    """The seat may not make that choice now. The game is unchanged."""


class SaveError(RulecoreError):
    """A saved game cannot be written or restored."""
