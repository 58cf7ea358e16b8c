"""Collects the checker's errors, so that one mistake hides no other and is reported once."""

from __future__ import annotations

from collections.abc import Callable
from typing import ParamSpec, TypeVar

from rulecore.diagnostics import CompileError, Report

Given = ParamSpec("Given")
Result = TypeVar("Result")


class AlreadyReportedError(Exception):
    """Abandons code that depends on a mistake reported elsewhere."""


FAILURES = (CompileError, AlreadyReportedError)


class ErrorSink:
    def __init__(self, report: Report) -> None:
        self._report = report
        self.error = report.error
        self.give_up = report.give_up

    def add(self, failure: Exception) -> None:
        if isinstance(failure, CompileError):
            self._report.add(failure.diagnostic)

    def attempt(
        self, work: Callable[Given, Result], *arguments: Given.args, **named: Given.kwargs
    ) -> Result | None:
        """The result of the work, or None once its failure has been reported."""
        try:
            return work(*arguments, **named)
        except FAILURES as failure:
            self.add(failure)
            return None
