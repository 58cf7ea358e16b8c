"""Reads a string from a table, or from the command line, as the type that is wanted."""

from __future__ import annotations

import json
import re
from contextlib import suppress

from rulecore import kinds as k
from rulecore import limits
from rulecore.check.code.conversions import mismatch, unknown_value
from rulecore.check.context import Context
from rulecore.diagnostics import CompileError
from rulecore.ir import nodes as ir
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.spelling import did_you_mean
from rulecore.syntax import nodes as n
from rulecore.syntax.decoding import normalise, plain_spaces
from rulecore.syntax.tokens import GROUPED_DIGITS, grouped_number, number_too_large
from rulecore.wording import quoted

_TRUTHS = {"true": True, "yes": True, "false": False, "no": False}


def read_cell(context: Context, node: n.Cell, wanted: t.Type) -> ir.Expr:
    kind, span = wanted.present, node.span
    if kind is t.UNKNOWN:
        return unknown_value(span)
    if wanted is not kind and kind is not t.TEXT and node.text == "none":
        return ir.Const(t.NONE, span, None)
    if kind.kind is k.LIST:
        items = [read_cell(context, n.Cell(span, text), kind.item) for text in _items(node)]
        for item in items:
            if not t.fits(item.type, kind.item):
                raise mismatch(item, t.spoken(kind.item))
        return ir.tuple_of(kind, span, items)
    if kind.kind in (k.ENTRY, k.FACE):
        return _entry(context, n.Name(span, node.text.strip()), kind)
    if kind is t.NUMBER:
        return ir.Const(t.NUMBER, span, _number(node))
    if kind is not t.BOOL:
        return ir.Const(t.TEXT, span, node.text)
    if (truth := _TRUTHS.get(node.text.strip().lower())) is None:
        message = f"this must be true or false, but it is `{node.text[:40]}`"
        raise CompileError("type-mismatch", span, message, did_you_mean(node.text, _TRUTHS))
    return ir.Const(t.BOOL, span, truth)


def _items(node: n.Cell) -> list[str]:
    """Of a list in JSON, or of one whose items are bare words and numbers."""
    with suppress(ValueError, RecursionError):
        if isinstance(items := json.loads(plain_spaces(node.text)), list):
            return [*map(_as_text, items)]
    inside = re.fullmatch(r'\[([^\[\]"]*)\]', node.text.strip())
    if inside is None:
        message = f"this must be a list, but it is `{node.text[:40]}`"
        raise CompileError("type-mismatch", node.span, message, "write it like `[1, 2]`")
    if re.search(r"[0-9],0[0-9]", inside[1]):
        message = "a comma here separates the items of the list"
        raise CompileError("number-format", node.span, message, "write `15_000` for 15,000")
    return [item.strip() for item in inside[1].split(",")]


def _as_text(item: object) -> str:
    if isinstance(item, str):
        return normalise(item.encode(errors="replace").decode())
    return "none" if item is None else json.dumps(item)


def _entry(context: Context, name: n.Name, kind: t.Type) -> ir.Expr:
    entry = context.symbols.find(name)
    if isinstance(entry, s.Entry) and t.fits(entry.type, kind):
        return ir.Const(entry.type, name.span, context.index.use(name, entry).number)
    known = [entry.name for entry in (kind.table or context.ruleset.faces).entries]
    hint = f"choose from {quoted(known, 'or')}" if known else None
    raise context.symbols.unknown(name, f"no {kind} is called `{name.text[:100]}`", known, hint)


def _number(node: n.Cell) -> int:
    text = plain_spaces(node.text).strip()
    if GROUPED_DIGITS.fullmatch(text.lstrip("-")):
        raise grouped_number(text, node.span)
    if not re.fullmatch(r"[-+]?[0-9]++(?:_[0-9]++)*+", text):
        message = f"this must be a whole number, but it is `{text[:40]}`"
        raise CompileError("type-mismatch", node.span, message)
    if len(text) > limits.NAME_LENGTH or abs(int(text)) > limits.NUMBER:
        raise number_too_large(node.span)
    return int(text)
