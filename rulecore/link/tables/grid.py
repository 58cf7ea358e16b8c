"""Cuts a CSV file into rows and cells, and finds the row that names the columns."""

from __future__ import annotations

import csv
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import NamedTuple

from rulecore import limits
from rulecore.diagnostics import CompileError, Span

_DELIMITERS = (",", ";", "\t")
# Excel's way of naming the delimiter, on a line of its own that is not a row.
_SEP_LINE = re.compile(r'"?sep=(.)"?[,;\t ]*\n', re.IGNORECASE)
_ROWS_SEARCHED = 200


class Cell(NamedTuple):
    text: str
    span: Span


class Row(NamedTuple):
    """`number` is as a spreadsheet shows it. `cells` has those with something in them, by place."""

    number: int
    cells: dict[int, Cell]

    @property
    def span(self) -> Span:
        first, *_ = cells = list(self.cells.values())
        return first.span.to(cells[-1].span)


class Grid(NamedTuple):
    delimiter: str
    header: Row
    rows: list[Row]


def read_grid(file: str, text: str, is_column: Callable[[str], bool]) -> Grid | None:
    """The header is the row that names the most columns. None if no row names any."""
    stated = _SEP_LINE.match(text)
    lines = [f"{line}\n" for line in text.split("\n")]
    first = int(bool(stated))
    best = 0, "", 0
    for delimiter in [stated[1]] if stated and stated[1] in ",;\t|" else _DELIMITERS:
        reader = csv.reader(lines[first:], delimiter=delimiter, skipinitialspace=True)
        with suppress(csv.Error):
            for number, texts in enumerate(islice(reader, _ROWS_SEARCHED), 1):
                score = sum(map(is_column, set(texts)))
                best = max(best, (score, delimiter, number), key=lambda each: each[0])
    score, delimiter, number = best
    if not score:
        return None
    filled = (row for row in _rows(file, lines, first, delimiter) if row.cells)
    rows = list(islice(filled, number + limits.DECLARATIONS))
    if surplus := next(filled, None):
        message = f"row {surplus.number}: a ruleset has up to {limits.DECLARATIONS:,} declarations"
        raise CompileError("limit", surplus.span, message)
    header = next(row for row in rows if row.number == number)
    for row in rows[: rows.index(header)]:
        if len(row.cells) > max(2, len(header.cells) // 2) and not _is_remark(row):
            message = f"row {row.number} looks like an entry, but stands above the columns' names"
            raise CompileError("table", row.span, message, f"move row {number} to the top")
    body = [row for row in rows if row.number > number and not _is_remark(row)]
    return Grid(delimiter, header, body)


def _is_remark(row: Row) -> bool:
    return next(iter(row.cells.values())).text.startswith("# ")


def _rows(file: str, lines: list[str], first: int, delimiter: str) -> Iterator[Row]:
    mark = re.escape(delimiter)
    # A cell as it is written, to learn where it stands, and whether its quotes are closed.
    written = re.compile(rf' *+(?:("(?:[^"]++|"")*+") *+|(?!")([^{mark}\n]*+))[{mark}\n]')
    reader = csv.reader(lines[first:], delimiter=delimiter, skipinitialspace=True)
    number, start = 1, first
    try:
        for texts in reader:
            source, line = "".join(lines[start : first + reader.line_num]), start + 1
            cells, offset, margin = {}, 0, 0
            for place, text in enumerate(texts):
                found = written.match(source, offset)
                if found is None:
                    raise _unclosed(number, place, Span(file, line, offset - margin + 1, line))
                begin, end = found.span(found.lastindex or 0)
                opening = line, begin - margin + 1
                if "\n" in text:
                    line, margin = line + text.count("\n"), source.rindex("\n", 0, end) + 1
                if text.strip():
                    cells[place] = Cell(text, Span(file, *opening, line, end - margin + 1))
                offset = found.end()
            yield Row(number, cells)
            number, start = number + 1, first + reader.line_num
    except csv.Error:
        message = f"row {number} has a cell that is far too long, or a quote that is never closed"
        raise CompileError("table", Span(file, start + 1, 1, start + 1, 2), message) from None


def _unclosed(number: int, place: int, span: Span) -> CompileError:
    return CompileError(
        "table",
        span._replace(end_column=span.column + 1),
        f"row {number}, column {column_letters(place)}: this cell's quotes do not close at its end",
        'a cell that starts with " ends with one, and has "" for each one inside it',
    )


def column_letters(place: int) -> str:
    """A to Z, then AA."""
    return (column_letters(place // 26 - 1) if place >= 26 else "") + chr(ord("A") + place % 26)
