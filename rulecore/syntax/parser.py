"""Parses a file one declaration at a time, and puts stand-ins where one cannot be read."""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import lru_cache
from typing import Concatenate, ParamSpec, TypeVar

from attrs import frozen

from rulecore import limits
from rulecore.diagnostics import CompileError, Diagnostic, Span
from rulecore.spelling import nearest
from rulecore.syntax import nodes as n
from rulecore.syntax import syntax_errors
from rulecore.syntax.feeding import ParseError, parse_declaration
from rulecore.syntax.scanner import Line, doubtful_join, scan_declaration, split_declarations
from rulecore.syntax.syntax_errors import DECLARING, INNER, LINKING
from rulecore.syntax.tokens import WORD

_WORD = re.compile(WORD)
_ACTS_ON_A_NAME = re.compile(rf"\s*{WORD}\s*(?:[-+]?=|[.(:])|\s*\W")
_MOST_DOUBTFUL_JOINS = 8
_FILES_KEPT = 128
_MOST_CHARACTERS_KEPT = 30_000
_TAKES_A_BLOCK = (n.Composite, n.Routine, n.Rule, n.Scenario, n.Change, n.Replace, n.Header)


More = ParamSpec("More")
Parsed = TypeVar("Parsed")


@frozen
class ParsedFile:
    declarations: tuple[n.Node, ...]
    diagnostics: tuple[Diagnostic, ...]
    size: int


def remembered(
    parse: Callable[Concatenate[str, str, More], Parsed],
) -> Callable[Concatenate[str, str, More], Parsed]:
    """Keeps what is made of a file's name and text, unless the text is huge."""
    cached: Callable[..., Parsed] = lru_cache(maxsize=_FILES_KEPT)(parse)

    def choose(file: str, text: str, /, *more: More.args, **named: More.kwargs) -> Parsed:
        return (cached if len(text) < _MOST_CHARACTERS_KEPT else parse)(file, text, *more, **named)

    return choose


@remembered
def parse_file(file: str, text: str) -> ParsedFile:
    parser = _FileParser(file)
    for lines in split_declarations(text):
        parser.read(lines)
        if parser.size > limits.TOKENS or len(parser.diagnostics) > limits.ERRORS:
            break
    return ParsedFile(tuple(parser.declarations), tuple(parser.diagnostics), parser.size)


class _FileParser:
    def __init__(self, file: str) -> None:
        self._file = file
        self.declarations: list[n.Node] = []
        self.diagnostics: list[Diagnostic] = []
        self.size = 0
        self._last_lines: list[Line] = []
        self._is_adrift = False

    def read(self, lines: list[Line]) -> None:
        if self._is_stray(lines[0][1]):
            self._stray(lines)
            return
        self._last_lines, self._is_adrift = lines, True
        try:
            found, size = _parse_lines(self._file, lines)
            self._is_adrift = False
        except (CompileError, ParseError) as failure:
            error, mended = (
                syntax_errors.explain(failure)
                if isinstance(failure, ParseError)
                else (failure, None)
            )
            self.diagnostics.append(error.diagnostic)
            found = mended or _stand_ins(self._file, lines[0])
            size = min(sum(len(text) for _, text in lines) // 4, limits.TOKENS)
        self.declarations += found
        self.size += size

    def _is_stray(self, line: str) -> bool:
        """Whether a line on the margin reads as one from inside a declaration."""
        word = _WORD.match(line.lstrip())
        if word is None:
            return self._is_adrift
        if word[0] in DECLARING:
            return False
        if word[0] in INNER and not _is_entry_like(word[0], line):
            return True
        return _ACTS_ON_A_NAME.match(line) is not None

    def _stray(self, lines: list[Line]) -> None:
        if self._is_adrift:
            return
        span = _span_of(self._file, lines[0])
        has_owner = bool(self.declarations) and isinstance(self.declarations[-1], _TAKES_A_BLOCK)
        self.diagnostics.append(syntax_errors.stray_line(lines[0][1], span, has_owner).diagnostic)
        if has_owner:
            self.declarations[-1:] = _stand_ins(self._file, self._last_lines[0])
        self._is_adrift = has_owner


def _parse_lines(file: str, lines: list[Line]) -> tuple[list[n.Node], int]:
    """Where a joined line does not parse, it is tried again as a line of its own."""
    unjoined: list[int] = []
    failure: ParseError | None = None
    while True:
        try:
            return parse_declaration(scan_declaration(file, lines, unjoined))
        except CompileError:
            if failure is None:
                raise
            raise failure from None
        except ParseError as error:
            if failure and error.tokens[error.index].span.end_line <= unjoined[-1]:
                raise failure from None
            failure, line = error, doubtful_join(error.tokens, error.index)
            if line is None or len(unjoined) == _MOST_DOUBTFUL_JOINS:
                raise
            unjoined.append(line)


def _is_entry_like(word: str, line: str) -> bool:
    """A type may be called `target` or `option`, and `target bull "Bull"` is then its entry."""
    entry = rf'\s*\w+\s+{WORD}\s*(?:".*")?\s*(?:(?:before|after)\s+\w+\s*)?(?:#.*)?'
    return word not in ("if", "else") and re.fullmatch(entry, line[:1_000]) is not None


def _span_of(file: str, line: Line) -> Span:
    number, text = line
    return Span(file, number, len(text) - len(text.lstrip()) + 1, number, len(text.rstrip()) + 1)


def _stand_ins(file: str, line: Line) -> list[n.Node]:
    span = _span_of(file, line)
    first, *words = _WORD.findall(line[1].partition("#")[0]) or [""]
    first = first if first in DECLARING else nearest(first, DECLARING) or first
    if first == "replace" and words[:1] == ["table"]:
        first = "table"
    if first in ("game", "variant", "include", "table", *LINKING):
        return [n.Gap(span, first)]
    if first in ("set", "remove", "scenario"):
        return []
    is_type = first == "type" or (first in ("change", "replace") and words[:1] == ["type"])
    is_edit = first in ("change", "replace")
    if first == "replace" or (is_edit and is_type):
        words = words[1:]
    names = words if first == "enum" else words[:1]
    return [n.Broken(span, n.Name(span, name), is_edit, is_type) for name in names]
