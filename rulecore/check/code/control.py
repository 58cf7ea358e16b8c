"""Checks branches and loops, and follows what is known about values through them."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING

from rulecore import kinds as k
from rulecore.check.code import narrowing, queries
from rulecore.diagnostics import CompileError, Span
from rulecore.ir import nodes as ir
from rulecore.ir import types as t
from rulecore.ir.signatures import PAUSES, WRITES
from rulecore.syntax import nodes as n

if TYPE_CHECKING:
    from rulecore.check.code.checker import RoutineChecker


def branch(
    code: RoutineChecker, condition: ir.Expr, body: n.Block, otherwise: n.Block, span: Span
) -> None:
    if_so, if_not = narrowing.implied(condition, True), narrowing.implied(condition, False)
    blocks = code.alternatives([(if_so, body), (if_not, otherwise)])
    code.out.append(ir.If(span, condition, *blocks))


def while_loop(code: RoutineChecker, node: n.While) -> None:
    forget_for_loop(code, node.body)
    condition = code.value(node.condition, t.BOOL)
    body = loop_body(code, node.body, narrowing.implied(condition, True))
    code.out.append(ir.While(node.span, condition, body))


def for_loop(code: RoutineChecker, node: n.For) -> None:
    source = queries.check(code, node.query)
    if code.is_scenario and source.type.mentions(k.EVENT):
        message = "a scenario cannot loop over events, which may be over by its next line"
        raise CompileError("type-mismatch", source.span, message, "use `all(...)` or `any(...)`")
    forget_for_loop(code, node.body)
    with code.scope.nested():
        variable = code.declare(node.query.variable, source.type.item)
        code.out.append(ir.For(node.span, variable, source, loop_body(code, node.body, {})))


def jump(code: RoutineChecker, node: n.Jump) -> None:
    if not code.loop_depth:
        raise CompileError("misplaced", node.span, f"`{node.word}` belongs inside a loop")
    code.out.append(ir.Jump(node.span, "break" if node.word == "break" else "continue"))


def forget_for_loop(code: RoutineChecker, body: n.Block) -> None:
    """A later round of a loop may have changed what an earlier test found."""
    if not code.scope.facts:
        return
    changed: list[Hashable] = [] if code.routine.mode == "function" else [WRITES, PAUSES]
    for part in (part for statement in body for part in n.walk(statement)):
        if isinstance(part, n.Assign) and isinstance(part.target, n.Name):
            target = code.scope.get(part.target.text)
            changed += [target.variable] if isinstance(target, ir.Local) else []
    code.scope.forget(*changed)


def loop_body(code: RoutineChecker, body: n.Block, known: narrowing.Facts) -> ir.Block:
    code.loop_depth += 1
    with code.scope.nested(known):
        checked = code.block(body)
    code.loop_depth -= 1
    return checked
