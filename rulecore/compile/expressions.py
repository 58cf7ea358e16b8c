"""Compiles expressions. None of them can pause or change the game."""

from __future__ import annotations

import ast
from collections.abc import Callable
from typing import assert_never

from rulecore import kinds as k
from rulecore import limits
from rulecore.compile import event_fields, inline, runtime
from rulecore.compile.frame import Frame
from rulecore.compile.instance import Instance
from rulecore.engine.event_stack import BEFORE, FIELDS
from rulecore.engine.texts import has_long_text
from rulecore.ir import costs
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir.flow import free_variables
from rulecore.ir.layout import ZONES_PER_DECK
from rulecore.ir.signatures import FAULTS, Cost, Operation

# A number past the limit does no harm as an operand of these: it cannot get into the result, or the
# result is held to the limit itself.
_CONTAINS_OVERFLOW = {*ops.COMPARISONS, ops.ADD, ops.SUBTRACT, ops.MULTIPLY, ops.INDEX}
_QUERY_START = {ops.COUNT: 0, ops.SUM: 0, ops.ANY_OF: False, ops.ALL_OF: True, ops.FIRST: None}


def value(frame: Frame, expr: ir.Expr, *, may_overflow: bool = False) -> ast.expr:
    py = frame.py
    if isinstance(expr, ir.Local):
        return py.name(frame.local(expr.variable))
    if isinstance(expr, ir.Const):
        is_long = has_long_text(expr.value)
        return frame.unit.refer(Instance.texts, expr.value) if is_long else py.const(expr.value)
    if isinstance(expr, ir.Query):
        return _weighed(frame, _query(frame, expr), expr)
    outer_line, operation = py.line, expr.operation
    if FAULTS in operation.effects:
        py.move_to(expr.span, frame.routine_name)
    compiled = _applied(frame, expr, arguments(frame, expr))
    if operation.cost is Cost.BUILDS:
        compiled = _weighed(frame, compiled, expr)
    elif _must_be_limited(frame, expr, may_overflow):
        compiled = limited(frame, compiled)
    py.line = outer_line
    return compiled


def arguments(frame: Frame, applied: ir.Applied) -> list[ast.expr]:
    operation, scanned, given = applied.operation, costs.scanned(applied), []
    for place, argument in enumerate(applied.arguments):
        may_overflow = operation in _CONTAINS_OVERFLOW or (operation is ops.REMAINDER and not place)
        compiled = value(frame, argument, may_overflow=may_overflow)
        given.append(_scanned(frame, compiled, argument) if argument in scanned else compiled)
    return given


def runtime_call(frame: Frame, operation: Operation, *given: ast.expr) -> ast.expr:
    if operation.in_scenarios_only:
        assert operation.runtime is not None
        return frame.py.call(frame.py.attribute(frame.py.name("runner"), operation.runtime), *given)
    function = runtime.FUNCTIONS[operation]
    return frame.py.call(function.name, *[frame.game()] * function.takes_state, *given)


def _applied(frame: Frame, expr: ir.Applied, given: list[ast.expr]) -> ast.expr:
    py, unit, layout = frame.py, frame.unit, frame.compiled.layout
    match expr:
        case ir.Op() if expr.operation.runtime:
            return runtime_call(frame, expr.operation, *given)
        case ir.Op():
            return inline.EMITTERS[expr.operation](frame, expr, given)
        case ir.EventField():
            return event_fields.read(frame, expr, *given)
        case ir.State():
            return frame.slot(_place(frame, expr.subject, given, layout.strides(expr.subject)))
        case ir.Zone():
            stride = ZONES_PER_DECK if isinstance(expr.subject, s.Deck) else 1
            place = _place(frame, expr.subject, given, [stride])
            return py.binary(place, ast.Add(), py.const(expr.part)) if expr.part else place
        case ir.Call():
            return _call(frame, expr, given)
        case ir.Setting():
            return py.item(unit.refer(Instance.column, expr.subject), 0)
        case ir.Field():
            return py.item(unit.refer(Instance.column, expr.subject), *given)
        case ir.Phrase():
            return _phrase(frame, expr, given)
        case ir.Part():
            is_event = expr.arguments[0].type.kind is k.RESULT
            return py.item(given[0], expr.subject + FIELDS * is_event)
        case ir.EveryCard() if {ops.MAKE, ops.DESTROY} & frame.compiled.ruleset.actions:
            return py.call("every_card", frame.game(), unit.refer(Instance.deck, expr.subject))
        case ir.EveryCard():
            return unit.refer(Instance.cards, expr.subject)
        case ir.IsCard():
            return _is_among(frame, expr, given[0], _face_of, expr.subject)
        case ir.AmongEvents():
            numbers = frozenset(event.number for event in expr.subject)
            if expr.operation is ops.IS_EVENT:
                return _is_among(frame, expr, given[0], event_fields.number_of, numbers)
            return runtime_call(frame, expr.operation, py.const(numbers))
        case ir.NewEvent():
            return new_event(frame, expr, given)
        case ir.Menu():
            return _menu(frame, expr, given)
        case ir.TypeOf():
            return unit.refer(Instance.runtime_type, expr.subject)
        case ir.Perform() | ir.Choose():
            raise AssertionError("an action is compiled as a statement")
        case _:
            assert_never(expr)


# ---- Limits


def _must_be_limited(frame: Frame, expr: ir.Applied, may_overflow: bool) -> bool:
    """Adding a literal cannot run away, so such a sum is tested only where it could be kept."""
    if expr.operation is not ops.ADD and expr.operation is not ops.SUBTRACT:
        return expr.operation is ops.MULTIPLY
    if not any(isinstance(operand, ir.Const) for operand in expr.arguments):
        return True
    return frame.compiled.semantics.limits_every_sum and not may_overflow


def limited(frame: Frame, number: ast.expr) -> ast.expr:
    py = frame.py
    computed, again = frame.temporary(number)
    ends = [computed, py.const(limits.NUMBER)]
    is_within = py.node(ast.Compare, py.const(-limits.NUMBER), [ast.LtE(), ast.LtE()], ends)
    return py.choice(is_within, again, py.call("number_too_large"))


def _weighed(frame: Frame, compiled: ast.expr, expr: ir.Expr) -> ast.expr:
    """Charges for a value with lists in it."""
    if not expr.type.holds_lists:
        return compiled
    return frame.py.call("spend_deeply", frame.game(), compiled)


def _scanned(frame: Frame, compiled: ast.expr, items: ir.Expr) -> ast.expr:
    """Charges for a pass over a list, unless making the list has paid for one."""
    if width := costs.record_width(items):
        compiled = frame.py.call("spend_widely", frame.game(), compiled, frame.py.const(width))
    if items.type.present.holds_lists:
        return frame.py.call("spend_deeply", frame.game(), compiled)
    if isinstance(items, ir.Const | ir.Query):
        return compiled
    return frame.py.call("spend", frame.game(), compiled)


# ---- Nodes that hold more than their arguments


def _place(frame: Frame, symbol: s.Symbol, keys: list[ast.expr], strides: list[int]) -> ast.expr:
    py = frame.py
    place = py.const(frame.compiled.layout.slot[symbol])
    for key, stride in zip(keys, strides, strict=False):
        offset = key if stride == 1 else py.binary(key, ast.Mult(), py.const(stride))
        place = py.binary(place, ast.Add(), offset)
    return place


def _call(frame: Frame, call: ir.Call, given: list[ast.expr]) -> ast.expr:
    py, compiled, callee = frame.py, frame.compiled, call.subject
    if compiled.effects.is_memoized(callee):
        free, memo = (frame.unit.refer(x, callee) for x in (Instance.free_results, Instance.memo))
        computed, key = frame.temporary(given[0] if given else py.const(0))
        recalled = py.call("recall", frame.game(), memo, key)
        return py.choice(py.compare(computed, ast.In(), free), py.item(free, key), recalled)
    if formula := compiled.effects.inlined(call):
        names = [name.id for name in given if isinstance(name, ast.Name)]
        outer, frame.locals = frame.locals, dict(zip(callee.variables, names, strict=True))
        inlined, frame.locals = value(frame, formula), outer
        return inlined
    if callee in compiled.effects.recursive:
        return py.call("recurse", frame.game(), py.name(compiled.names[callee]), *given)
    return py.call(compiled.names[callee], frame.game(), *given)


def _face_of(frame: Frame, card: ast.expr) -> ast.expr:
    return frame.py.item(frame.game("faces"), card)


def _is_among(
    frame: Frame,
    test: ir.Applied,
    tested: ast.expr,
    key: Callable[[Frame, ast.expr], ast.expr],
    members: frozenset[int],
) -> ast.expr:
    py = frame.py
    if test.arguments[0].type.kind is not k.OPTIONAL:
        return py.compare(key(frame, tested), ast.In(), py.const(members))
    computed, again = frame.temporary(tested)
    is_member = py.compare(key(frame, again), ast.In(), py.const(members))
    return py.node(ast.BoolOp, ast.And(), [py.is_present(computed), is_member])


def new_event(frame: Frame, event: ir.NewEvent, fields: list[ast.expr]) -> ast.expr:
    py = frame.py
    header = [frame.unit.refer(Instance.kind, event.subject), *map(py.const, (BEFORE, 0, 0, None))]
    return py.node(ast.List, [*header, *fields], ast.Load())


def _phrase(frame: Frame, phrase: ir.Phrase, holes: list[ast.expr]) -> ast.expr:
    types = tuple(hole.type for hole in phrase.arguments)
    for place, hole in enumerate(types):
        if hole.mentions(k.CARD):
            runtime_type = frame.unit.refer(Instance.runtime_type, hole)
            holes[place] = frame.py.call("snapshot", frame.game(), runtime_type, holes[place])
    return frame.py.tuple([frame.unit.refer(Instance.template, (phrase.subject, types)), *holes])


def _menu(frame: Frame, menu: ir.Menu, conditions: list[ast.expr]) -> ast.expr:
    """The numbers of the options on offer. To be able only to decline is to have no choice."""
    py, offered = frame.py, None
    for place, condition in enumerate(conditions):
        option = py.const((place,))
        if not costs.is_always_offered(menu.arguments[place]):
            option = py.choice(condition, option, py.const(()))
        offered = py.binary(offered, ast.Add(), option) if offered else option
    assert offered is not None
    if menu.subject is None:
        return offered
    computed, again = frame.temporary(offered)
    has_more = py.compare(computed, ast.NotEq(), py.const((menu.subject,)))
    return py.choice(has_more, again, py.const(()))


# ---- Queries


def _query(frame: Frame, query: ir.Query) -> ast.expr:
    """A query becomes a function of its own, with a plain loop that can stop early."""
    py, unit = frame.py, frame.unit
    captured = free_variables([query.condition, query.value], query.variable)
    inner = Frame(unit, frame.routine_name, captured)
    step = _query_step(inner, query)
    if query.condition:
        step = py.when(value(inner, query.condition), [step])
    loop = py.node(ast.For, py.target(inner.local(query.variable)), py.name("items"), [step], [])
    start: ast.expr
    result = py.name("result")
    if query.summary is None:
        start, result = py.node(ast.List, [], ast.Load()), py.call("tuple", result)
    else:
        start = py.const(_QUERY_START[query.summary])
        result = limited(inner, result) if query.summary is ops.SUM else result
    body = [*inner.charge_for_rounds(query, "items"), py.assign("result", start), loop]
    name, parameters = unit.new_name("q"), ["g", "items", *inner.parameters]
    unit.functions.append(
        py.function(name, parameters, [], [*inner.prologue(), *body, py.give(result)])
    )
    given = [py.name(frame.local(variable)) for variable in captured]
    return py.call(name, frame.game(), value(frame, query.source), *given)


def _query_step(frame: Frame, query: ir.Query) -> ast.stmt:
    py, each = frame.py, value(frame, query.value)
    match query.summary:
        case None:
            return py.do(py.call(py.attribute(py.name("result"), "append"), each))
        case ops.FIRST:
            return py.give(each)
        case ops.COUNT:
            return py.update(py.name("result"), ast.Add(), py.const(1))
        case ops.SUM:
            return py.update(py.name("result"), ast.Add(), each)
    is_any = query.summary is ops.ANY_OF
    return py.when(each if is_any else py.negation(each), [py.give(py.const(is_any))])
