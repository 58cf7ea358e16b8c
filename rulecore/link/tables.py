"""Reads a TOML table as entries, keeping the true position of every key and value."""

from __future__ import annotations

import re
from bisect import bisect_right
from typing import Any

import spanned_toml

from rulecore import limits
from rulecore.diagnostics import MistakeError, Report, Span
from rulecore.syntax import nodes as n


class TableReader:
    def __init__(self, file: str, text: str, report: Report) -> None:
        self._file = file
        self._text = text
        self._report = report
        self._line_starts = [0, *(newline.end() for newline in re.finditer("\n", text))]

    def entries(self, of: n.Name) -> list[n.Definition]:
        try:
            rows = spanned_toml.loads(self._text)
        except (spanned_toml.TOMLDecodeError, ValueError, RecursionError) as error:
            raise self._unreadable(error) from None
        return [self._entry(of, key, row.inner()) for key, row in rows.items()]

    def _entry(self, of: n.Name, key: Any, row: object) -> n.Definition:
        name = self._name(key)
        try:
            if not isinstance(row, dict):
                raise MistakeError(
                    "table",
                    name.span,
                    f"`{name.text}` is not inside an entry",
                    "start each entry with its name in brackets, like `[car]`",
                )
            if not re.fullmatch(r"[^\W\d]\w*", name.text):
                raise MistakeError(
                    "table",
                    name.span,
                    f"`{name.text}` cannot be a name",
                    "use letters, digits and `_`, starting with a letter",
                )
            clauses = tuple(
                n.Clause(self._span(field), "=", self._name(field), self._value(value, field))
                for field, value in row.items()
            )
        except MistakeError as mistake:
            self._report.add(mistake.diagnostic)
            return n.Broken(name.span, name)
        return n.Composite(name.span, name, "entry", clauses, of)

    def _value(self, spanned: Any, key: Any, depth: int = 0) -> n.Expr:
        value = spanned.inner()
        span = self._span(spanned if spanned.span().stop else key)
        if isinstance(value, int):
            if abs(value) > limits.NUMBER:
                raise MistakeError("limit", span, f"numbers go up to {limits.NUMBER:,}")
            return n.Literal(span, value)
        if isinstance(value, str):
            return n.Cell(span, value)
        if isinstance(value, list) and depth < limits.BLOCK_DEPTH:
            return n.ListOf(span, tuple(self._value(item, key, depth + 1) for item in value))
        if isinstance(value, float):
            raise MistakeError(
                "number-format", span, "numbers are whole", "write fifteen thousand as `15_000`"
            )
        raise MistakeError("table", span, "a value is a number, a text, true, false or a list")

    def _name(self, key: Any) -> n.Name:
        return n.Name(self._span(key), key.inner())

    def _span(self, spanned: Any) -> Span:
        extent = spanned.span()
        return Span(self._file, *self._position(extent.start), *self._position(extent.stop))

    def _position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def _unreadable(self, error: Exception) -> MistakeError:
        reason, _, place = str(error).partition(" (at ")
        numbers = [int(digits) for digits in re.findall(r"\d+", place)]
        line, column = numbers if len(numbers) == 2 else self._position(len(self._text))
        span = Span(self._file, line, column, line, column + 1)
        return MistakeError("table", span, f"this is not valid TOML: {reason}")
