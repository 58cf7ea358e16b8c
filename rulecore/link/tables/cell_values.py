"""Reads a spreadsheet's cell as the type of its column, and writes a value as such a cell."""

from __future__ import annotations

import json
import re
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from rulecore import limits
from rulecore.diagnostics import CompileError, Span
from rulecore.link.tables.schema import TypeSchema
from rulecore.spelling import did_you_mean
from rulecore.syntax import nodes as n
from rulecore.syntax import tokens
from rulecore.syntax.decoding import plain_spaces
from rulecore.wording import quoted

_TRUTHS = {
    **dict.fromkeys(["true", "yes", "y", "1", "satt", "já"], True),
    **dict.fromkeys(["false", "no", "n", "0", "ósatt", "nei"], False),
}
_NUMBER = re.compile(
    r"(?P<sign>[-+−]?)"
    r"(?P<whole>[1-9][0-9]{0,2}(?P<mark>[,. '’])[0-9]{3}(?:(?P=mark)[0-9]{3})*+(?![0-9])"
    r"|[0-9]++(?:_[0-9]++)*+)"
    r"(?:(?!(?P=mark))(?P<point>[,.])(?P<fraction>[0-9]++))?"
)
# What a spreadsheet would run as a formula, trim, or turn into a number, a date or a truth.
_NOT_KEPT_AS_TEXT = re.compile(
    r"|[-=+@'\s].*|# .*|.*\s|(?=.*[0-9])[-+0-9\s.,:/%$€£()e]+|true|false", re.DOTALL | re.IGNORECASE
)


class Marked(NamedTuple):
    """A number that was written with a separator, which the rest of its column may contradict."""

    written: str
    span: Span
    mark: str


class ColumnReader:
    def __init__(self, wanted: n.TypeName, schemas: Mapping[str, TypeSchema]) -> None:
        self._wanted = wanted
        self._schemas = schemas
        # The numbers so far with a point or comma between thousands, and the decimal marks so far.
        self.grouped: list[Marked] = []
        self.decimal_marks: set[str] = set()

    def read(self, text: str, span: Span) -> n.Expr:
        if len(text) > limits.TEXT_LENGTH:
            raise tokens.text_too_long(span)
        is_guarded = text[0] == "'" and _NOT_KEPT_AS_TEXT.fullmatch(text, 1)
        return self._value(text[1:] if is_guarded else text.strip(), span, self._wanted)

    def _value(self, text: str, span: Span, wanted: n.TypeName) -> n.Expr:
        kind = wanted.name.text
        if kind == "text":
            return n.Cell(span, text)
        text = plain_spaces(text).strip()
        if kind == "list" and wanted.item:
            items = _items(text, span, wanted.item.name.text == "number")
            return n.ListOf(span, tuple(self._value(item, span, wanted.item) for item in items))
        if kind == "face" and wanted.item:
            wanted = wanted.item
        schema = self._schemas.get(wanted.name.text)
        meanings = schema.meanings(text) if schema else []
        if wanted.optional and not meanings and text.lower() in ("none", "-", "–"):
            return n.Literal(span, None)
        if kind == "number":
            return n.Literal(span, self._number(text, span))
        if kind == "bool":
            if text.lower() not in _TRUTHS:
                message = f"this must be yes or no, but it is `{text[:40]}`"
                raise CompileError("type-mismatch", span, message)
            return n.Literal(span, _TRUTHS[text.lower()])
        if kind == "face" and not schema:
            decks = (each for each in self._schemas.values() if each.is_deck)
            meanings = [name for deck in decks for name in deck.meanings(text)]
        if len(meanings) > 1:
            message, hint = f"`{text}` is the name of several", f"write {quoted(meanings, 'or')}"
            raise CompileError("type-mismatch", span, message, hint)
        if schema and not meanings and not schema.is_deck:
            known = schema.entries
            hint = did_you_mean(text, [*known.values(), *known]) or (
                f"choose from {quoted(known.values(), 'or')}" if known else "there are none"
            )
            raise CompileError("unknown-name", span, f"no {kind} is called `{text[:100]}`", hint)
        return n.Cell(span, meanings[0] if meanings else text)

    def _number(self, text: str, span: Span) -> int:
        found = _NUMBER.fullmatch(text)
        if found is None:
            raise _not_a_number(text, span)
        if len(text) > limits.NAME_LENGTH:
            raise tokens.number_too_large(span)
        if found["point"]:
            self.decimal_marks.add(found["point"])
            if found["fraction"].strip("0"):
                message = f"numbers are whole, and `{text}` has decimals"
                raise CompileError("number-format", span, message)
        elif found["mark"] in (",", "."):
            self.grouped.append(Marked(text, span, found["mark"]))
        number = int(re.sub("[^0-9]", "", found["whole"]))
        if number > limits.NUMBER:
            raise tokens.number_too_large(span)
        return -number if found["sign"] in ("-", "−") else number


def _not_a_number(text: str, span: Span) -> CompileError:
    message, hint = f"this must be a whole number, but it is `{text[:40]}`", None
    if re.fullmatch(r"[-+]?[0-9][.,]?[0-9]*+e[-+]?[0-9]+", text, re.IGNORECASE):
        hint = "the spreadsheet has shortened it; format the column as a number with no decimals"
    elif found := re.fullmatch(r"([^-0-9]*+)-?[0-9][0-9,. ]*+([^0-9]*+)", text):
        if unit := found[1].strip() or found[2].strip():
            hint = f"leave out the `{unit[:20]}`, or format the column as plain numbers"
    elif re.fullmatch(r"[0-9]+([-/.])\w+(\1[0-9]+)?", text):
        hint = "the spreadsheet may have taken it for a date"
    return CompileError("type-mismatch", span, message, hint)


def _items(text: str, span: Span, are_numbers: bool) -> list[str]:
    if text[:1] + text[-1:] == "[]":
        with suppress(ValueError, RecursionError):
            if not (are_numbers and ", " in text and re.search(",[0-9]", text)):
                return [_as_text(item) for item in json.loads(text)]
        text = text[1:-1].strip()
    if are_numbers and not re.search(r"[;\n]|,\s", text):
        if re.search(r"(?<![0-9])[0-9]{1,3}[, ][0-9]{3}(?![0-9])", text):
            message = f"`{text[:40]}` may be several numbers, or have a thousands separator"
            hint = "put a comma and a space between numbers, and nothing inside one"
            raise CompileError("number-format", span, message, hint)
        return text.replace(",", " ").split()
    items = re.split(r"[;\n]|,\s" if are_numbers else r"[;\n,]", text)
    return [item.strip().removesuffix(",") for item in items if item.strip()]


def _as_text(item: object) -> str:
    if isinstance(item, str):
        return unicodedata.normalize("NFC", item.encode(errors="replace").decode())
    return "none" if item is None else json.dumps(item)


def as_cell(value: n.Expr | None, wanted: n.TypeName) -> str:
    """A text that a spreadsheet would alter or run gets an apostrophe in front."""
    data = _data(value)
    if isinstance(data, bool):
        return "yes" if data else "no"
    if isinstance(data, str):
        return f"'{data}" if _NOT_KEPT_AS_TEXT.fullmatch(data) else data
    if not isinstance(data, list):
        return "none" if data is None else str(data)
    if wanted.item and wanted.item.name.text not in ("text", "list"):
        items = ["none" if item is None else str(item) for item in data]
        if items and all(re.fullmatch(r"\w+", item) for item in items):
            return ", ".join(items)
    return json.dumps(data, ensure_ascii=False)


def _data(value: n.Expr | None) -> object:
    if isinstance(value, n.ListOf):
        return [_data(item) for item in value.items]
    assert isinstance(value, n.Cell | n.Literal)
    return value.text if isinstance(value, n.Cell) else value.value
