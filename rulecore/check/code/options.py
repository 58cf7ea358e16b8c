"""Checks how a scenario names an option: by its value, by its name, or by its id as a text."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from rulecore.check.code import names
from rulecore.check.code.conversions import (
    has_id,
    mismatch,
)
from rulecore.diagnostics import Span
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.syntax import nodes as n

if TYPE_CHECKING:
    from rulecore.check.code.checker import RoutineChecker


def with_type(value: ir.Expr) -> tuple[ir.Expr, ir.Expr]:
    """A scenario's runner words values, so each is passed after its runtime type."""
    return ir.TypeOf(t.VOID, value.span, (), value.type), value


def check(code: RoutineChecker, node: n.Expr) -> tuple[ir.Expr, ir.Expr]:
    if isinstance(node, n.Name) and (option_id := _named_id(code, node)):
        return with_type(ir.Const(t.TEXT, node.span, option_id))
    if isinstance(node, n.Text) and not node.holes:
        _check_id(code, node.pieces[0], node.span)
    value = code.value(node)
    if not (has_id(value.type.present) or value.type.present is t.TEXT):
        raise mismatch(value, "something that can be chosen")
    return with_type(value)


def _is_action(symbol: s.Symbol | None) -> bool:
    return isinstance(symbol, s.Event) and symbol.is_play


def _named_id(code: RoutineChecker, node: n.Name) -> str | None:
    """The id of the action or the menu's option with this name. None if it names a value."""
    if code.scope.get(node.text):
        return None
    symbol, options, file = code.symbols.find(node), code.context.option_names, node.span.file
    if symbol and _is_action(symbol):
        return code.context.index.use(node, symbol).id
    if node.text in options:
        return node.text
    if names.is_value(symbol) or node.text == ops.WINNERS.name:
        return None
    known = [*sorted(options), *code.symbols.visible(file, _is_action), *names.known(code, file)]
    raise code.symbols.unknown(node, f"no option is called `{node.text}`", known)


def _check_id(code: RoutineChecker, written: str, span: Span) -> None:
    """An id that nothing could have would make `not offered(...)` true for no good reason."""
    stem, options = n.Name(span, re.split(r"[:#.,]", written)[0]), code.context.option_names
    is_plain = re.fullmatch(r"-?\d+|seat|yes|no", stem.text)
    if not (is_plain or stem.text in options or code.symbols.find(stem)):
        known = [*sorted(options), *names.known(code, span.file)]
        hint = "an option goes by its name, not by its label"
        raise code.symbols.unknown(stem, f"no option has the id `{written}`", known, hint)
