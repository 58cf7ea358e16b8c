"""Checks `let` and assignments."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulecore import kinds as k
from rulecore.check.code import calls, expressions, hints, narrowing, operators
from rulecore.check.code.conversions import (
    fit,
    storable,
    unknown_value,
)
from rulecore.check.errors import FAILURES
from rulecore.diagnostics import CompileError, Span, fixing
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import types as t
from rulecore.ir.signatures import CALLS
from rulecore.syntax import nodes as n

if TYPE_CHECKING:
    from rulecore.check.code.checker import RoutineChecker

NO_VALUE_HINT = "a procedure that gives a value says so, like `gives number`"
_MOVE_HINT = "move cards with `put` or `draw`"
_COPY_HINT = "a list or record never changes; make a new one and store that"
_READ_ONLY_HINTS = {
    ops.SETTING: "a setting is fixed for the whole game; declare `state` for what changes",
    ops.FIELD: "a field is fixed for the whole game; declare `state ... per ...` instead",
    ops.ZONE: _MOVE_HINT,
    ops.ZONE_OF: _MOVE_HINT,
    ops.PART: _COPY_HINT,
    ops.INDEX: _COPY_HINT,
}
_Target = ir.Local | ir.State | ir.EventField


def right_side(code: RoutineChecker, node: n.Expr, wanted: t.Type | None) -> ir.Expr:
    """What follows `=` or `return`, which may be an action with an `otherwise` after it."""
    call, fallback = node, None
    if isinstance(node, n.Operation) and node.operator == "otherwise":
        call, fallback = node.operands
    if not (isinstance(call, n.Call) and calls.is_action(code, call)):
        return code.value(node, wanted)
    try:
        result = _result_of(code, calls.check(code, call))
        result = operators.otherwise(code, result, fallback, node.span) if fallback else result
        return fit(code, result, wanted) if wanted else result
    except FAILURES as failure:
        code.errors.add(failure)
        return unknown_value(node.span)


def _result_of(code: RoutineChecker, action: ir.Expr) -> ir.Expr:
    if not isinstance(action, ir.Apply):
        return action
    code.require_effects(action.span)
    if action.type is t.VOID:
        raise CompileError("type-mismatch", action.span, "this gives no value", NO_VALUE_HINT)
    result = ir.Variable("result", action.type, action.span)
    code.run(action, result)
    return ir.local(result)


def let(code: RoutineChecker, node: n.Let) -> None:
    stated = code.context.types.written(node.type) if node.type else None
    value = right_side(code, node.value, stated)
    is_duplicate = node.name.text in code.scope.names.maps[0]
    variable = code.declare(node.name, stated or t.UNKNOWN)
    if is_duplicate:
        message = f"`{node.name.text}` already has a value here"
        raise CompileError("duplicate", node.name.span, message, "to change it, leave out `let`")
    kept = stated or storable(value.type, value.span)
    if code.is_scenario and kept.mentions(k.EVENT):
        message = "a scenario cannot keep an event, which may be over by its next line"
        raise CompileError("type-mismatch", value.span, message, "keep one of its fields")
    variable.type, variable.is_from_let = kept, True
    code.scope.names[node.name.text] = target = ir.local(variable)
    _store(code, target, value, node.span)


def assign(code: RoutineChecker, node: n.Assign) -> None:
    try:
        target = _target(code, node.target)
    except FAILURES:
        right_side(code, node.value, None)
        code.scope.learn(narrowing.DOUBT)
        raise
    if node.operator == "=":
        known = code.scope.facts
        value = right_side(code, node.value, target.type)
        if code.scope.facts is not known:
            # The place is found after the call, which may have undone what was tested.
            target = _target(code, node.target)
    else:
        change, item = right_side(code, node.value, None), target.type.present.item
        is_unchecked = change.type.kind is k.OPTIONAL and item.kind is not k.OPTIONAL
        if node.operator == "+=" and is_unchecked and t.fits(change.type.item, item):
            raise code.scope.unchecked(change)
        operation = ops.OPERATORS[node.operator[0]]
        value = operators.add(code, operation, code.value(node.target), change, span=node.span)
    if isinstance(target, ir.EventField):
        for event in sorted(target.arguments[0].type.events, key=lambda event: event.number):
            if field := event.parameter(target.subject):
                fit(code, value, field.type)
    _store(code, target, fit(code, value, target.type), node.span)


def _target(code: RoutineChecker, node: n.Expr) -> _Target:
    target = expressions.check(code, node, None)
    match target:
        case ir.Local() if target.variable.is_assignable:
            return target
        case ir.State():
            code.require_effects(target.span)
            return target
        case ir.EventField(arguments=(event,)):
            code.require_effects(target.span)
            if not code.may_set_results:
                require_pending(code, event, "changed", target.span)
            if target.subject != "card" or not any(each.is_play for each in event.type.events):
                return target
        case ir.Part(arguments=(owner,)) if owner.type.kind is k.RESULT:
            raise already_happened("changed", target.span)
    hint = _READ_ONLY_HINTS.get(target.operation) if isinstance(target, ir.Apply) else None
    if isinstance(target, ir.Field) and hints.event_has(code, name := target.subject.name):
        hint = fixing(f"to change it this once, write `event.{name}`", f"event.{name}")
    raise CompileError("read-only", target.span, "this cannot be changed", hint)


def _store(code: RoutineChecker, target: _Target, value: ir.Expr, span: Span) -> None:
    code.out.append(ir.Assign(span, target, value))
    if isinstance(target, ir.Local):
        code.scope.forget(target.variable)
    else:
        code.scope.forget(target.subject, CALLS)
    is_narrower = isinstance(target, ir.Local) and value.type != target.type
    if value.type is t.UNKNOWN and target.type.kind is k.OPTIONAL:
        code.scope.learn(narrowing.DOUBT)
    elif is_narrower and value.type.kind not in (k.NONE, k.UNKNOWN, k.LIST, k.NOTHING_YET):
        code.scope.learn(narrowing.fact(target, value.type))


def is_settled(code: RoutineChecker, event: ir.Expr) -> bool:
    return isinstance(event, ir.Local) and event.variable is code.settled


def require_pending(code: RoutineChecker, event: ir.Expr, verb: str, span: Span) -> None:
    if is_settled(code, event):
        raise already_happened(verb, span)


def already_happened(verb: str, span: Span) -> CompileError:
    return CompileError(
        "already-happened",
        span,
        f"by now the event has happened, so it cannot be {verb}",
        "do this in a `before` rule, or in a card that answers it",
    )
