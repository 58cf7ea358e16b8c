"""Checks the statements that only a scenario has."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulecore.check.code import calls, narrowing, options, table
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import types as t
from rulecore.syntax import nodes as n

if TYPE_CHECKING:
    from rulecore.check.code.checker import RoutineChecker


def picks(code: RoutineChecker, node: n.Picks) -> None:
    seat = code.value(node.seat, t.PLAYER)
    for option in node.options:
        code.run(table.apply(code, ops.PICK, node.span, [seat, *options.check(code, option)]))


def expect(code: RoutineChecker, node: n.Expect) -> None:
    """Each side of an `and` is tested alone, and a comparison hands its two values over too."""
    span = node.span
    called = (calls.callee(code, part.name) for part in n.walk(node) if isinstance(part, n.Call))
    if not (node.now or ops.OFFERED in called):
        code.run(table.apply(code, ops.SETTLE, span, []))
    waiting = [code.value(node.condition, t.BOOL)]
    while waiting:
        condition = waiting.pop()
        if isinstance(condition, ir.Op) and condition.operation is ops.AND:
            waiting += reversed(condition.arguments)
            continue
        sides: list[ir.Expr] = []
        operator = ""
        if isinstance(condition, ir.Op) and condition.operation in (*ops.COMPARISONS, ops.IN):
            operator = condition.operation.name
            sides = [part for side in condition.arguments for part in options.with_type(side)]
        compared = ir.tuple_of(t.VOID, span, [ir.Const(t.TEXT, span, operator), *sides])
        code.run(table.apply(code, ops.EXPECT, span, [condition, compared]))
        code.scope.learn(narrowing.implied(condition, True))
