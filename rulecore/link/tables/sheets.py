"""Reads CSV tables as entries. It runs once all files are in, since a cell may name any entry."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from rulecore.diagnostics import CompileError, Report, Span, span_of
from rulecore.link.tables.cell_values import ColumnReader
from rulecore.link.tables.grid import Cell, Row, column_letters, read_grid
from rulecore.link.tables.replacing import Doubt, Table
from rulecore.link.tables.row_ids import FreshIds, OldRows, as_name
from rulecore.link.tables.schema import TypeSchema, folded, schemas, title_of
from rulecore.spelling import did_you_mean
from rulecore.syntax import nodes as n
from rulecore.wording import quoted, with_article

if TYPE_CHECKING:
    from rulecore.link.layers import Layer

# Spreadsheets write semicolons between cells where the comma is the decimal mark.
_DECIMAL_MARKS = {",": ".", ";": ","}
# The names of columns that are for people, and are not read.
_NOTES = re.compile(r"#.*|(note|remark|comment)s?|athugasemd(ir)?", re.IGNORECASE | re.DOTALL)


def read_sheets(
    texts: Mapping[Table, str], tables: Sequence[Table], layers: Sequence[Layer], report: Report
) -> None:
    """Fills in the `rows` of each table that has a text."""
    declared = [node for layer in layers for node in layer.declarations]
    declared += [row for table in tables for row in table.rows]
    fresh = FreshIds({node.name.text for node in declared if isinstance(node, n.Definition)})
    for author in layers:
        own = [table for table in texts if table.author is author]
        if not own:
            continue
        known = schemas(layers, author)
        for table in tables:
            is_replaced = table.replaced_by and author.outranks(table.replaced_by.author)
            if author.outranks(table.author) and not is_replaced and table.of.text in known:
                for row in table.rows:
                    title = title_of(row) if isinstance(row, n.Composite) else None
                    known[table.of.text].add_entry(row.name.text, title)
        _read_layer({table: texts[table] for table in own}, known, fresh, report)


def _read_layer(
    texts: Mapping[Table, str], known: dict[str, TypeSchema], fresh: FreshIds, report: Report
) -> None:
    sheets = []
    olds: dict[str, OldRows] = {}
    for table, text in texts.items():
        name = table.of.text
        if table.replaces and name not in olds:
            olds[name] = OldRows([row for old in table.replaces for row in old.rows])
        try:
            old_rows = olds[name] if table.replaces else OldRows([])
            sheets.append(_Sheet(table, text, known, old_rows, report))
        except CompileError as error:
            report.add(error.diagnostic)
            report.mute("unknown-name", "removed-name", "missing-field")
    for sheet in sheets:
        fresh.taken.update(sheet.take_given_ids())
    for sheet in sheets:
        sheet.match_names()
    for sheet in sheets:
        sheet.give_other_ids(fresh)
    for sheet in sheets:
        sheet.finish()


class _Sheet:
    def __init__(
        self, table: Table, text: str, known: dict[str, TypeSchema], old: OldRows, report: Report
    ) -> None:
        self._table, self._known, self._old, self._report = table, known, old, report
        self._of = table.of.text
        if self._of not in known:
            message, hint = f"no type or deck is called `{self._of}`", did_you_mean(self._of, known)
            raise CompileError("unknown-name", table.of.span, message, hint)
        self._schema = known[self._of]
        self._id_column = self._schema.id_column
        self._names = [self._id_column, *self._schema.fields]
        self._columns = {folded(name): name for name in self._names}
        grid = read_grid(table.file, text, lambda words: folded(words) in self._columns)
        if grid is None or not grid.rows:
            raise self._no_rows(text, has_header=grid is not None)
        self._delimiter, self._header, self._rows = grid
        self._is_misspelt = False
        self._places = self._read_header()
        self._ids: dict[int, n.Name] = {}

    def _no_rows(self, text: str, *, has_header: bool) -> CompileError:
        message = "no row here names the columns"
        if has_header or not text.strip(',;" \t\n'):
            message = f"this table is empty: it has no row for any {self._of}"
        hint = f"start with a row of names from {quoted(self._names)}, and put each entry under it"
        return CompileError("table", Span(self._table.file), message, hint)

    def _read_header(self) -> dict[str, int]:
        """The place of each column, by its field."""
        places: dict[str, int] = {}
        number = self._header.number
        for place, (text, span) in self._header.cells.items():
            words = text.strip()
            name = words if words in self._schema.fields else self._columns.get(folded(words))
            if name and places.setdefault(name, place) != place:
                message = f"row {number}: two columns are called `{name}`"
                self._report.error("duplicate", span, message, "remove one of the two")
            elif not name and not _NOTES.fullmatch(words):
                self._is_misspelt = True
                hint = did_you_mean(words, self._names) or (
                    f"it has {quoted(self._names)}; start the name with # for a column of notes"
                )
                message = f"row {number}: {with_article(self._of)} has no `{words[:100]}`"
                self._report.error("unknown-name", span, message, hint)
        missing = [name for name in self._schema.required if name not in places]
        if missing and not self._is_misspelt:
            message = f"row {number}: the table needs a column for {quoted(missing)}"
            self._report.error("missing-field", self._header.span, message)
        return places

    def _cell(self, row: Row, column: str) -> Cell | None:
        return row.cells.get(self._places.get(column, -1))

    def _title(self, row: Row) -> str:
        cell = self._cell(row, "name")
        return cell.text.strip() if cell else ""

    # ---- Ids

    def _give(self, row: Row, name: str) -> None:
        cell = self._cell(row, self._id_column) or self._cell(row, "name")
        self._ids[row.number] = n.Name(cell.span if cell else row.span, name)
        self._schema.add_entry(name, self._title(row))

    def _nameless(self) -> list[Row]:
        return [row for row in self._rows if row.number not in self._ids]

    def take_given_ids(self) -> list[str]:
        first_rows: dict[str, int] = {}
        for row in self._rows:
            if cell := self._cell(row, self._id_column):
                words = cell.text.strip()
                name = self._old.with_id(words) or as_name(words, self._of)
                if first_rows.setdefault(name, row.number) == row.number:
                    self._give(row, name)
                else:
                    message = f"row {first_rows[name]} is `{name}` already"
                    hint = "clear this cell, since a row needs no id"
                    self._blame(
                        row, self._id_column, CompileError("duplicate", cell.span, message, hint)
                    )
        return list(first_rows)

    def match_names(self) -> None:
        for row in self._nameless():
            if self._title(row) and (name := self._old.with_title(self._title(row))):
                self._give(row, name)

    def give_other_ids(self, fresh: FreshIds) -> None:
        for row in self._nameless():
            name = self._old.with_cells(partial(self._peek, row))
            self._give(row, name or fresh.make(self._title(row), self._of, row.number))

    def _peek(self, row: Row, field: str) -> n.Expr | None:
        if (cell := self._cell(row, field)) and field in self._schema.fields:
            with suppress(CompileError):
                return ColumnReader(self._schema.fields[field], self._known).read(*cell)
        return None

    # ---- Values

    def finish(self) -> None:
        fields = {p: name for name, p in self._places.items() if name in self._schema.fields}
        readers = {
            name: ColumnReader(self._schema.fields[name], self._known) for name in fields.values()
        }
        unnamed = {place: row for row in reversed(self._rows) for place in row.cells}
        for place in sorted(unnamed.keys() - self._header.cells.keys()):
            row = unnamed[place]
            message = f"row {row.number}, column {column_letters(place)}: this column has no name"
            hint = f"name it in row {self._header.number}, or put quotes round a cell that has "
            hint += f"`{self._delimiter}` in it" if self._delimiter != "\t" else "a tab in it"
            self._report.error("table", row.cells[place].span, message, hint)
        self._table.rows = tuple(self._entry(row, fields, readers) for row in self._rows)
        for name, reader in readers.items():
            self._check_separators(name, reader)
        self._check_icons()

    def _entry(
        self, row: Row, fields: dict[int, str], readers: dict[str, ColumnReader]
    ) -> n.Definition:
        name = self._ids[row.number]
        values: dict[str, n.Expr] = {}
        for place, cell in row.cells.items():
            if field := fields.get(place):
                try:
                    values[field] = readers[field].read(*cell)
                except CompileError as error:
                    self._blame(row, field, error)
                    values[field] = n.Unreadable(cell.span)
        for field in self._schema.required:
            if field in values:
                continue
            if field not in self._places:
                return n.Broken(name.span, name)
            message = f"this cell is empty, and every {self._of} needs one"
            self._blame(row, field, CompileError("missing-field", row.span, message))
            values[field] = n.Unreadable(row.span)
        clauses = (n.Clause(v.span, "=", n.Name(v.span, field), v) for field, v in values.items())
        return n.Composite(name.span, name, "entry", tuple(clauses), self._table.of)

    def _blame(self, row: Row, column: str, error: CompileError) -> None:
        found = error.diagnostic
        message = f"row {row.number}, column `{column}`: {found.message}"
        self._report.error(found.code, span_of(found), message, found.hint)

    def _check_separators(self, column: str, reader: ColumnReader) -> None:
        """`20.000` is twenty thousand, unless the file suggests that it may be twenty."""
        for mark in dict.fromkeys(each.mark for each in reader.grouped):
            numbers = [each for each in reader.grouped if each.mark == mark]
            is_mixed = len(numbers) < len(reader.grouped) or mark in reader.decimal_marks
            is_proven = any(each.written.count(mark) > 1 for each in numbers)
            is_suspect = mark == _DECIMAL_MARKS.get(self._delimiter) and not is_proven
            if not (is_mixed or is_suspect):
                continue
            written, span, _ = numbers[0]
            row = next(row for row in reversed(self._rows) if row.span.line <= span.line)
            digits = written.replace(mark, "")
            hint = f"write {digits}, or format the column without separators"
            if is_mixed or not any(each.written.endswith("000") for each in numbers):
                message = f"the `{mark}` in `{written}` may separate thousands or decimals"
                self._blame(row, column, CompileError("number-format", span, message, hint))
                return
            message = f"row {row.number}, column `{column}`: `{written}` is read as {digits}"
            message += f", though `{mark}` may be this file's decimal mark"
            self._table.doubts.append(Doubt(span, message, hint))

    def _check_icons(self) -> None:
        """Saving as Windows-1252 turns each emoji into question marks."""
        for row in self._rows:
            if (cell := self._cell(row, "icon")) and cell.text.startswith("??"):
                message = f"row {row.number}, column `icon`: the icon was lost when this was saved"
                self._table.doubts.append(Doubt(cell.span, message, 'save as "CSV UTF-8"'))
                return
