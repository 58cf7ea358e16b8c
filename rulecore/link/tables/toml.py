"""Reads a TOML table as entries, keeping the true position of every key and value."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from itertools import pairwise, takewhile
from typing import NamedTuple

from rulecore import limits
from rulecore.diagnostics import CompileError, Diagnostic, Span
from rulecore.link.tables.toml_errors import explain
from rulecore.link.tables.toml_places import COMMENT, TEXT, Path, Places
from rulecore.syntax import nodes as n
from rulecore.syntax import tokens
from rulecore.syntax.decoding import plain_spaces
from rulecore.syntax.grammar import grammar
from rulecore.syntax.parser import remembered
from rulecore.syntax.tokens import GROUPED_DIGITS, WORD

# Texts and comments are matched only to be stepped over.
_TEXTS = f"{TEXT}|{COMMENT}"
_LAYOUT = re.compile(rf"{_TEXTS}|(?P<outside>[^#\"']++)")
_BARE_KEY = re.compile(rf"{_TEXTS}|(?P<key>[\w-]++)(?P<ends>[ \t]*[=\].])?")
_DOTTED_KEY = re.compile(rf"{_TEXTS}|(?P<dot>\.)|(?P<ends>[\n=,])")
_HEADER = re.compile(rf'^[ \t]*+\[++[ \t]*+"?({WORD})[^,\n#]*+(?:#.*)?$', re.MULTILINE)
_FIELD = re.compile(rf'^[ \t]*+"?({WORD})"?[ \t]*+=', re.MULTILINE)


class ParsedTable(NamedTuple):
    entries: tuple[n.Definition, ...]
    diagnostics: tuple[Diagnostic, ...]
    size: int
    # False if a part could not even be named, after which any name may be the one that is missing.
    is_whole: bool


@remembered
def parse_table(file: str, text: str, of: n.Name, _: Span) -> ParsedTable:
    """Names are equal wherever they stand, so the span of `of` is given too, for the cache."""
    reader = _TableReader(file, text)
    entries = tuple(reader.entries(of))
    return ParsedTable(entries, tuple(reader.diagnostics), reader.size, reader.is_whole)


class _TableReader:
    """`size` is how many keys and values have been read."""

    def __init__(self, file: str, text: str) -> None:
        self._file = file
        self.diagnostics: list[Diagnostic] = []
        self.is_whole = True
        self._text = text if text.isascii() else _LAYOUT.sub(_with_plain_spaces, text)
        self._places = Places("")
        self._line_starts = [0, *(newline.end() for newline in re.finditer("\n", text))]
        # The stretch being read: where it starts, and where quotes have been put into it.
        self._start = 0
        self._added: list[int] = []
        self.size = 0

    def entries(self, of: n.Name) -> list[n.Definition]:
        if self._text.count(",") > limits.TOKENS:
            raise tokens.too_many_tokens(Span(self._file))
        try:
            return self._read(of, 0, len(self._text))
        except CompileError:
            # The library stops at its first error, so each entry is given to it separately.
            parts = takewhile(lambda _: len(self.diagnostics) <= limits.ERRORS, self._parts())
            return [entry for part in parts for entry in self._attempt(of, *part)]

    def _parts(self) -> Iterator[tuple[int, int]]:
        starts = [header.start() for header in _HEADER.finditer(self._text)]
        first = starts[0] if starts else len(self._text)
        starts += [field.start() for field in _FIELD.finditer(self._text, 0, first)]
        return pairwise(sorted({0, *starts, len(self._text)}))

    def _attempt(self, of: n.Name, start: int, stop: int) -> list[n.Definition]:
        try:
            return self._read(of, start, stop)
        except CompileError as error:
            self.diagnostics.append(error.diagnostic)
        named = _HEADER.match(self._text, start) or _FIELD.match(self._text, start)
        if named is None:
            self.is_whole = False
        span = Span(self._file, *self._position(start), *self._position(start))
        return [n.Broken(span, n.Name(span, named[1]))] if named else []

    def _read(self, of: n.Name, start: int, stop: int) -> list[n.Definition]:
        text = self._with_quoted_keys(start, stop)
        self._refuse_long_keys(text)
        try:
            rows = tomllib.loads(text)
            self._places = Places(text)
        except RecursionError:
            raise self._too_deep(self._at(0, 0)) from None
        except ValueError as error:
            raise self._unreadable(error, text) from None
        return [self._entry(of, key, row) for key, row in rows.items()]

    def _with_quoted_keys(self, start: int, stop: int) -> str:
        """TOML wants quotes round a key with letters beyond English ones. Authors need none."""
        self._start, self._added = start, []

        def quote(found: re.Match[str]) -> str:
            if not found["ends"] or found["key"].isascii():
                return found[0]
            begin, end = (place + len(self._added) for place in found.span("key"))
            self._added += [begin, end + 1]
            return f'"{found["key"]}"{found["ends"]}'

        text = self._text[start:stop]
        return text if text.isascii() else _BARE_KEY.sub(quote, text)

    def _refuse_long_keys(self, text: str) -> None:
        """The library takes quadratic time and memory over a key like `a.b.c.d`."""
        dots = 0
        for found in _DOTTED_KEY.finditer(text) if text.count(".") > limits.BLOCK_DEPTH else ():
            dots = 0 if found["ends"] else dots + bool(found["dot"])
            if dots > limits.BLOCK_DEPTH:
                raise self._too_deep(self._at(*found.span()))

    def _too_deep(self, span: Span) -> CompileError:
        return CompileError("limit", span, f"this is nested more than {limits.BLOCK_DEPTH} deep")

    def _entry(self, of: n.Name, key: str, row: object) -> n.Definition:
        name = self._name((key,))
        clauses = []
        try:
            _check_entry(name, row)
        except CompileError as error:
            self.diagnostics.append(error.diagnostic)
            return n.Broken(name.span, name)
        assert isinstance(row, dict)
        for field, value in row.items():
            label = self._name((key, field))
            try:
                cell = self._value(value, (key, field), label.span)
                clauses.append(n.Clause(label.span, "=", label, cell))
            except CompileError as error:
                self.diagnostics.append(error.diagnostic)
                clauses.append(n.Clause(label.span, "=", label, n.Unreadable(label.span)))
        return n.Composite(name.span, name, "entry", tuple(clauses), of)

    def _value(self, value: object, path: Path, key: Span) -> n.Expr:
        start, stop = self._places.values.get(path, (0, 0))
        span = self._at(start, stop) if stop else key
        self.size += 1
        if isinstance(value, int):
            if abs(value) > limits.NUMBER:
                raise tokens.number_too_large(span)
            return n.Literal(span, value)
        if isinstance(value, str):
            if len(value) > limits.TEXT_LENGTH:
                raise tokens.text_too_long(span)
            return n.Cell(span, unicodedata.normalize("NFC", value))
        written = self._text[self._offset(start) : self._offset(stop)]
        if isinstance(value, list):
            if len(path) - 2 >= limits.BLOCK_DEPTH:
                raise self._too_deep(span)
            items = tuple(
                self._value(item, (*path, place), key) for place, item in enumerate(value)
            )
            _refuse_grouped_digits(items, written)
            return n.ListOf(span, items)
        if isinstance(value, float):
            if GROUPED_DIGITS.fullmatch(written.lstrip("-")):
                raise tokens.grouped_number(written, span)
            raise CompileError("number-format", span, "numbers are whole, with no decimal point")
        raise CompileError("table", span, "a value is a number, a text, true, false or a list")

    def _name(self, path: Path) -> n.Name:
        self.size += 1
        return n.Name(self._at(*self._places.keys[path]), str(path[-1]))

    def _offset(self, place: int) -> int:
        """Where a place in the stretch being read lies in the file."""
        return self._start + place - bisect_left(self._added, place)

    def _at(self, start: int, stop: int) -> Span:
        first, last = self._position(self._offset(start)), self._position(self._offset(stop))
        return Span(self._file, *first, *last)

    def _position(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._line_starts, offset)
        return line, offset - self._line_starts[line - 1] + 1

    def _unreadable(self, error: ValueError, text: str) -> CompileError:
        reason, _, where = str(error).rpartition(" (at ")
        if not isinstance(error, tomllib.TOMLDecodeError):
            digits = re.search(r"[0-9_]{100}", text)
            return tokens.number_too_large(self._at(*digits.span() if digits else (0, 0)))
        place = len(text.rstrip())
        if numbers := re.fullmatch(r"line (\d+), column (\d+)\)", where):
            above = text.split("\n")[: int(numbers[1]) - 1]
            place = sum(map(len, above)) + len(above) + int(numbers[2]) - 1
        line, column = self._position(self._offset(place))
        start = self._line_starts[line - 1]
        written = self._text[start : start + column + 1_000].partition("\n")[0]
        return explain(reason, written, Span(self._file, line, column, line, column + 1))


def _with_plain_spaces(found: re.Match[str]) -> str:
    return plain_spaces(found[0]) if found["outside"] else found[0]


def _check_entry(name: n.Name, row: object) -> None:
    if isinstance(row, list) and row and isinstance(row[0], dict):
        message = f"`[[{name.text}]]` gives its entries no names"
        hint = "start each entry with its own name in single brackets, like `[car]`"
        raise CompileError("table", name.span, message, hint)
    if not isinstance(row, dict):
        hint = "start each entry with its name in brackets, like `[car]`"
        raise CompileError("table", name.span, f"`{name.text}` is not inside an entry", hint)
    if len(name.text) > limits.NAME_LENGTH:
        raise tokens.name_too_long(name.span)
    if not grammar().patterns["NAME"].fullmatch(name.text):
        hint = "use letters, digits and `_`, starting with a letter"
        raise CompileError("table", name.span, f"`{name.text}` cannot be a name", hint)


def _refuse_grouped_digits(items: tuple[n.Expr, ...], written: str) -> None:
    """`[1,500, 2,500]` is good TOML, but its spaces show that it was meant as two numbers."""
    if not re.search(r",\s+[^\s\]]", written):
        return
    for first, second in pairwise(items):
        if isinstance(first, n.Literal) and isinstance(second, n.Literal):
            joined, span = f"{first.value},{second.value}", first.span.to(second.span)
            is_tight = span.line == span.end_line and span.end_column - span.column == len(joined)
            if is_tight and GROUPED_DIGITS.fullmatch(joined.lstrip("-")):
                raise tokens.grouped_number(joined, span)
