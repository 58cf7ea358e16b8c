"""Quotes a ruleset's own source, for those who need to see exactly what it says."""

from __future__ import annotations

import re
from itertools import accumulate, takewhile
from pathlib import Path

from rulecore import limits
from rulecore.diagnostics import CompileError, Span
from rulecore.errors import RulesetError
from rulecore.link.loaders import SourceLoader, too_large
from rulecore.syntax.decoding import decode, normalise, plain_spaces

_TEXT = re.compile(r'"(?:[^"\\]|\\.)*"')


class Excerpts:
    def __init__(self, loader: SourceLoader) -> None:
        self._lines = {
            loader.shown_as(address): plain_spaces(text).split("\n")
            for address, text in loader.texts.items()
        }

    def words(self, span: Span) -> str:
        """What a span covers, on one line."""
        lines = self._lines.get(span.file, [])[span.line - 1 : span.end_line]
        if lines:
            lines[-1] = lines[-1][: span.end_column - 1]
            lines[0] = lines[0][span.column - 1 :]
        return " ".join(line.strip() for line in lines)

    def expression(self, span: Span) -> str:
        """Like `words`, with the brackets that the span leaves off its ends."""
        words = self.words(span)
        steps = [(mark == "(") - (mark == ")") for mark in _TEXT.sub("", words)]
        missing = -min(accumulate(steps, initial=0))
        return "(" * missing + words + ")" * (missing + sum(steps))

    def comment(self, span: Span, depth: int = 0) -> str:
        """The comment that stands directly above a declaration, or a line indented that far."""
        lines = self._lines.get(span.file, [])
        above = (lines[place][depth:] for place in reversed(range(min(span.line - 1, len(lines)))))
        comments = takewhile(lambda line: line.startswith("#") and "---" not in line, above)
        return " ".join(line.lstrip("#").strip() for line in reversed(list(comments)))

    def clause(self, span: Span) -> str:
        """An indented line with the block under it, or else the whole declaration."""
        lines = self._lines.get(span.file, [])[span.line - 1 :]
        if not (lines and (depth := _depth(lines[0]))):
            return self.declaration(span)
        block = takewhile(lambda line: not line.strip() or _depth(line) > depth, lines[1:])
        return "\n".join(line[depth:] for line in (lines[0], *block)).rstrip()

    def declaration(self, span: Span) -> str:
        """The whole of the declaration that a span lies in."""
        lines = self._lines.get(span.file, [])
        first = last = span.line - 1
        if first >= len(lines):
            return ""
        while first > 0 and _is_inner(lines[first]):
            first -= 1
        while last + 1 < len(lines) and (last + 1 < span.end_line or _is_inner(lines[last + 1])):
            last += 1
        while not lines[last].strip() or lines[last].startswith("#"):
            last -= 1
        return "\n".join(lines[first : last + 1])


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())


def _is_inner(line: str) -> bool:
    return not line or line[0] in " \t#)]"


def decoded(file: str, data: bytes) -> str:
    """The text of a rule file or table, however it was saved. Raises RulesetError."""
    try:
        if len(data) > limits.FILE_BYTES:
            raise too_large(file)
        return decode(file, data)
    except CompileError as error:
        raise RulesetError([error.diagnostic]) from None


def source_lines(file: str) -> list[str]:
    """A file's lines as far as they can be read, to show beside a diagnostic."""
    try:
        if file.startswith("<") or not Path(file).is_file():
            return []
        with Path(file).open("rb") as stream:
            data = stream.read(limits.FILE_BYTES)
    except (OSError, ValueError):
        return []
    try:
        return decode(file, data).split("\n")
    except CompileError:
        return normalise(data.decode(errors="replace")).split("\n")
