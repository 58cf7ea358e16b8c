"""Checks expressions. The simple kinds are here; the others are handed on."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulecore import kinds as k
from rulecore import limits
from rulecore.check.code import calls, members, names, operators, queries, texts
from rulecore.check.code.cells import read_cell
from rulecore.check.code.conversions import (
    widened,
)
from rulecore.check.errors import AlreadyReportedError
from rulecore.diagnostics import CompileError
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import types as t
from rulecore.syntax import nodes as n

if TYPE_CHECKING:
    from rulecore.check.code.checker import RoutineChecker


def check(code: RoutineChecker, node: n.Expr, wanted: t.Type | None) -> ir.Expr:
    """`wanted` guides what cannot be read without it. The caller makes the result fit."""
    match node:
        case n.Name():
            return names.check(code, node)
        case n.Member():
            owner = code.value(node.owner)
            return members.complete(members.check(code, owner, node.name, node.span))
        case n.Call():
            return calls.as_value(code, node)
        case n.Operation():
            return operators.check(code, node, wanted)
        case n.Literal(value=value):
            result = t.NONE if value is None else t.BOOL if isinstance(value, bool) else t.NUMBER
            return ir.Const(result, node.span, value)
        case n.Text() if node.holes:
            return code.apply(ops.RENDER, t.TEXT, node.span, texts.phrase(code, node))
        case n.Text():
            return ir.Const(t.TEXT, node.span, node.pieces[0])
        case n.Cell():
            return read_cell(code.context, node, wanted or t.TEXT)
        case n.ListOf():
            return _list(code, node, wanted)
        case n.Every():
            return _every(code, node)
        case n.IsTest():
            return operators.is_test(code, node)
        case n.Query():
            return queries.check(code, node)
        case n.Can():
            return calls.can(code, node)
    assert isinstance(node, n.Unreadable)
    raise AlreadyReportedError


def _list(code: RoutineChecker, node: n.ListOf, wanted: t.Type | None) -> ir.Expr:
    if len(node.items) > limits.LIST_LENGTH:
        raise CompileError("limit", node.span, f"a list holds up to {limits.LIST_LENGTH:,} items")
    each = wanted.item if wanted and wanted.kind is k.LIST else None
    items = [code.value(item, each) for item in node.items]
    joined = t.NOTHING_YET
    for item in items:
        joined = widened(joined, item)
    return ir.tuple_of(t.list_of(joined), node.span, items)


def _every(code: RoutineChecker, node: n.Every) -> ir.Expr:
    item = code.context.types.named(node.type_name)
    result = t.list_of(item)
    if item.kind in (k.ENTRY, k.FACE):
        entries = (item.table or code.context.ruleset.faces).entries
        code.context.budget.spend(node.span, members=len(entries))
        return ir.Const(result, node.span, tuple(range(len(entries))))
    if item.kind is k.CARD:
        return code.note(ir.EveryCard(result, node.span, (), item.deck))
    if item is t.PLAYER:
        return code.apply(ops.PLAYERS, result, node.span)
    hint = "after `every` comes `player`, a type or a deck"
    raise CompileError("type-mismatch", node.span, f"`every {item}` cannot be listed", hint)
