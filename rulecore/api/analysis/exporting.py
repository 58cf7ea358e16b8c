"""Writes a ruleset's tables as CSV, with the variant that puts them in force."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Iterable
from pathlib import PurePath
from typing import TypedDict

from rulecore.api.analysis.layers import layers
from rulecore.api.analysis.value_formatting import settings_in_words
from rulecore.api.loading import Build
from rulecore.errors import UsageError
from rulecore.link.loaders import ENTRY_FILE
from rulecore.link.tables.cell_values import as_cell
from rulecore.link.tables.replacing import Table
from rulecore.link.tables.schema import TypeSchema, schemas
from rulecore.syntax import nodes as n
from rulecore.wording import text_as_source

_VARIANT = """\
{relations}

variant {title}
  text "Played with the tables of our own box."

# Edit each file in a spreadsheet, and save it under the same name as "CSV UTF-8".
# Rows count in the order that they stand, and a new row needs no id.
{lines}
"""


class Sheet(TypedDict):
    type: str
    text: str


def exported_tables(built: Build, delimiter: str = ",") -> dict[str, Sheet]:
    """Each table as CSV, by a file name. A variant's `change` still applies, so no row has it."""
    stack = built.sound().linked.layers
    sheets: dict[str, Sheet] = {}
    for table in (table for layer in stack for table in layer.tables):
        if table.rows and not table.of.text.startswith("_"):
            text = _sheet(table, schemas(stack, table.author)[table.of.text], delimiter)
            name = _free_name(PurePath(table.file).stem, sheets)
            sheets[name] = {"type": table.of.text, "text": text}
    return sheets


def exported_files(built: Build, title: str, delimiter: str = ",") -> dict[str, str]:
    """The text of each table's file and of the variant's, by name."""
    sheets = exported_tables(built, delimiter)
    if not sheets:
        name = layers(built)[-1].name
        raise UsageError(f"`{name}` has no tables to export; `rulecore new` starts a variant of it")
    files = {name: sheet["text"] for name, sheet in sheets.items()}
    lines = [
        f"replace table {sheet['type']} from {text_as_source(name)}"
        for name, sheet in sheets.items()
    ]
    variant = _VARIANT.format(
        relations="\n".join(_relations(built)),
        title=text_as_source(title),
        lines="\n".join([*lines, *_settings(built)]),
    )
    return {ENTRY_FILE: variant, **files}


def as_variant(built: Build) -> str:
    """The text of a variant that is this ruleset, with the settings that it was loaded with."""
    return "\n".join([*_relations(built), *_settings(built), ""])


def _relations(built: Build) -> list[str]:
    named = [_reference(layer.name) for layer in layers(built) if layer.is_named]
    return [f"extends {named[0]}", *(f"requires {name}" for name in named[1:])]


def _settings(built: Build) -> list[str]:
    values = settings_in_words(built, as_source=True)
    return [""] * bool(built.settings) + [f"set {name} = {values[name]}" for name in built.settings]


def _reference(name: str) -> str:
    return name if re.fullmatch(r"[\w-]+", name) else f'"{name}"'


def _free_name(stem: str, taken: Iterable[str]) -> str:
    name = f"{stem}.csv"
    return _free_name(f"{stem}-2", taken) if name.lower() in map(str.lower, taken) else name


def _sheet(table: Table, schema: TypeSchema, delimiter: str) -> str:
    rows = {
        row.name.text: {clause.key[1]: clause.value for clause in row.clauses}
        for row in table.rows
        if isinstance(row, n.Composite)
    }
    used = [field for cells in rows.values() for field in cells]
    # `origin` and the like are offered even where no row has yet needed them.
    offered = [field for field in schema.own_fields if not field.startswith("_")]
    columns = list(dict.fromkeys(["name", *used, *offered]))
    # Excel takes a file for UTF-8 only if it has a byte-order mark.
    text = io.StringIO()
    text.write("\ufeff")
    writer = csv.writer(text, delimiter=delimiter)
    writer.writerow([schema.id_column, *columns])
    for name, cells in rows.items():
        values = (as_cell(cells[c], schema.fields[c]) if c in cells else "" for c in columns)
        writer.writerow([name, *values])
    return text.getvalue()
