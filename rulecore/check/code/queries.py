"""Checks queries, such as `p.points for p in players where p != me`."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulecore import kinds as k
from rulecore.check.budget import COMPOUND
from rulecore.check.code import narrowing
from rulecore.check.code.conversions import (
    fit,
)
from rulecore.diagnostics import CompileError
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import types as t
from rulecore.syntax import nodes as n

if TYPE_CHECKING:
    from rulecore.check.code.checker import RoutineChecker


def check(code: RoutineChecker, node: n.Query, *, is_ranked: bool = False) -> ir.Expr:
    """A ranked query gives pairs of rank and item, though its type names only the item."""
    if node.ranking and not is_ranked:
        message = "`by` belongs inside `most`, `least` or `sorted`"
        raise CompileError("arguments", node.ranking.span, message)
    source = code.items(node.source)
    if not (node.condition or node.value or node.ranking):
        return source
    code.context.budget.spend(node.span, COMPOUND)
    with code.scope.nested():
        variable = code.declare(node.variable, source.type.item)
        condition = code.value(node.condition, t.BOOL) if node.condition else None
        if condition:
            code.scope.learn(narrowing.implied(condition, True))
        value = code.value(node.value or node.variable)
        if node.ranking:
            rank = code.value(node.ranking)
            rank = fit(code, rank, t.list_of(t.NUMBER) if rank.type.kind is k.LIST else t.NUMBER)
            value = ir.tuple_of(value.type, node.span, [rank, ir.local(variable)])
    query = ir.Query(t.list_of(value.type), node.span, variable, source, condition, value)
    return code.apply(ops.FLATTEN, value.type, node.span, query) if node.is_outer else query
