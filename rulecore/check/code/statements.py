"""Checks statements. The simple kinds are here; the others are handed on."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulecore import kinds as k
from rulecore.check.code import (
    asking,
    assignments,
    calls,
    control,
    lasting,
    scenarios,
    table,
    texts,
)
from rulecore.check.code.conversions import (
    as_seats,
    of_kind,
    widened,
)
from rulecore.diagnostics import CompileError
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import types as t
from rulecore.syntax import nodes as n

if TYPE_CHECKING:
    from rulecore.check.code.checker import RoutineChecker


def check(code: RoutineChecker, node: n.Statement) -> None:
    """Writes what the statement comes to into `code.out`."""
    match node:
        case n.Do():
            _do(code, node)
        case n.Assign():
            assignments.assign(code, node)
        case n.Let():
            assignments.let(code, node)
        case n.If():
            condition = code.value(node.condition, t.BOOL)
            control.branch(code, condition, node.body, node.otherwise, node.span)
        case n.While():
            control.while_loop(code, node)
        case n.For():
            (asking.together if node.together else control.for_loop)(code, node)
        case n.Jump():
            control.jump(code, node)
        case n.Return():
            _return(code, node)
        case n.Log():
            line = [texts.phrase(code, node.text)]
            viewers = [as_seats(code, code.value(node.viewers))] if node.viewers else []
            _act(
                code,
                table.apply(code, ops.LOG_FOR if viewers else ops.LOG, node.span, line + viewers),
            )
        case n.Until():
            lasting.until(code, node)
        case n.Cancel():
            _cancel(code, node)
        case n.Ask():
            asking.ask(code, node)
        case n.Menu():
            asking.menu(code, node)
        case _ if not code.is_scenario:
            raise CompileError("misplaced", node.span, "this line belongs in a scenario")
        case n.Expect():
            scenarios.expect(code, node)
        case n.Picks():
            scenarios.picks(code, node)
        case _:
            raise CompileError("misplaced", node.span, "`set` goes at the top of the scenario")


def _act(code: RoutineChecker, action: ir.Applied) -> None:
    code.require_effects(action.span)
    code.run(action)


def _do(code: RoutineChecker, node: n.Do) -> None:
    call = node.call
    if isinstance(call, n.Name) and not code.scope.get(call.text):
        call = n.Call(call.span, call, ())
    found = calls.check(code, call) if isinstance(call, n.Call) else code.value(call)
    if isinstance(found, ir.Apply) and found.operation.is_action:
        _act(code, found)
    elif found.type is not t.UNKNOWN:
        message = "this works something out and then does nothing with it"
        raise CompileError("misplaced", node.span, message, "keep it with `let`, or store it")


def _return(code: RoutineChecker, node: n.Return) -> None:
    routine, value = code.routine, None
    if node.value and code.infers_result:
        value = code.value(node.value)
        routine.result = widened(routine.result, value)
    elif node.value and routine.result is not t.VOID:
        value = assignments.right_side(code, node.value, routine.result)
    code.out.append(ir.Return(node.span, value))
    if node.value and routine.result is t.VOID:
        message = "nothing is waiting for a value here"
        raise CompileError("type-mismatch", node.span, message, assignments.NO_VALUE_HINT)
    if not node.value and routine.result is not t.VOID:
        raise CompileError("type-mismatch", node.span, "this `return` needs a value")


def _cancel(code: RoutineChecker, node: n.Cancel) -> None:
    event, verb = code.value(node.event), "replaced" if node.replacement else "cancelled"
    if event.type.present.kind is k.RESULT:
        raise assignments.already_happened(verb, node.span)
    event = of_kind(code, event, k.EVENT, "an event")
    if code.may_set_results and assignments.is_settled(code, event) and not node.replacement:
        _act(code, table.apply(code, ops.ABANDON, node.span, [event]))
        return
    replacement = [calls.new_event(code, node.replacement)] if node.replacement else []
    assignments.require_pending(code, event, verb, node.span)
    _act(code, table.apply(code, ops.CANCEL, node.span, [event, *replacement]))
