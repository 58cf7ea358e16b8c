"""Compiles expressions. None of them can pause or change the game.

A query or an inlined function needs statements. They are added to the frame's `lead`, which runs
just before the expression that is given.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import assert_never

from rulecore import kinds as k
from rulecore.compile import calls, event_fields, inline, queries, runtime
from rulecore.compile.frame import Frame
from rulecore.compile.instance import Instance
from rulecore.engine.event_stack import BEFORE, FIELDS
from rulecore.engine.texts import has_long_text
from rulecore.ir import costs
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir.layout import ZONES_PER_DECK
from rulecore.ir.signatures import FAULTS, Cost, Operation

_GROWING = {ops.ADD, ops.SUBTRACT, ops.MULTIPLY}
# A number past the limit does no harm as an operand of these: it cannot get into the result, or the
# result is held to the limit itself.
_CONTAINS_OVERFLOW = {*ops.COMPARISONS, *_GROWING, ops.INDEX}
_RANKINGS = (ops.MOST, ops.LEAST, ops.SORTED)
# Python compares numbers fastest while they are smaller than this.
_SMALL_NUMBER = 2**30 - 1

Compile = Callable[[Frame, ir.Expr], ast.expr]


def value(frame: Frame, expr: ir.Expr, *, may_overflow: bool = False) -> ast.expr:
    py = frame.py
    if isinstance(expr, ir.Local):
        return frame.read(expr.variable)
    if isinstance(expr, ir.Const):
        is_long = has_long_text(expr.value)
        return frame.unit.refer(Instance.texts, expr.value) if is_long else py.const(expr.value)
    if expr in frame.invariants:
        return _once(frame, expr, may_overflow)
    if isinstance(expr, ir.Query):
        return _weighed(frame, queries.value(frame, expr), expr)
    outer_line, operation = py.line, expr.operation
    if FAULTS in operation.effects:
        frame.move_to(expr.span)
    compiled = _controlling(frame, expr) or _applied(frame, expr, arguments(frame, expr))
    if operation.cost is Cost.BUILDS:
        compiled = _weighed(frame, compiled, expr)
    elif _must_be_limited(frame, expr, may_overflow):
        compiled = limited(frame, compiled)
    py.line = outer_line
    return compiled


def test(frame: Frame, expr: ir.Expr) -> ast.expr:
    """An expression that is truthy if a test holds, or if a list has any item."""
    py = frame.py
    if expr in frame.invariants:
        return value(frame, expr)
    if isinstance(expr, ir.Query) and not expr.summary:
        if frame.compiled.safety.is_safe(expr.condition, expr.value):
            return queries.has_items(frame, expr)
    elif isinstance(expr, ir.Call):
        outer_line = py.line
        frame.move_to(expr.span)
        compiled, py.line = calls.value(frame, expr, arguments(frame, expr), test), outer_line
        return compiled
    elif isinstance(expr, ir.Op):
        if expr.operation is ops.HAS_ITEMS or expr.operation in _RANKINGS:
            return test(frame, expr.arguments[0])
        if expr.operation is ops.AND or expr.operation is ops.OR:
            return _logic(frame, expr, test)
        if expr.operation is ops.TAKE and isinstance(expr.arguments[0], ir.Local):
            items, amount = in_order(frame, expr.arguments, value)
            return py.both(py.compare(amount, ast.Gt(), py.const(0)), items)
    return value(frame, expr)


def arguments(frame: Frame, applied: ir.Applied) -> list[ast.expr]:
    operation, scanned = applied.operation, costs.scanned(applied)

    def argument(frame: Frame, expr: ir.Expr) -> ast.expr:
        is_dividend = operation is ops.REMAINDER and expr is applied.arguments[0]
        compiled = value(frame, expr, may_overflow=is_dividend or operation in _CONTAINS_OVERFLOW)
        return _scanned(frame, compiled, expr) if expr in scanned else compiled

    return in_order(frame, applied.arguments, argument)


def in_order(frame: Frame, operands: Sequence[ir.Expr], compile_one: Compile) -> list[ast.expr]:
    """Operands that come before one with a lead are worked out before that lead."""
    given: list[ast.expr] = []
    for operand in operands:
        start = len(frame.lead)
        compiled = compile_one(frame, operand)
        if given and (lead := frame.lead[start:]):
            del frame.lead[start:]
            given = [x if isinstance(x, ast.Constant) else frame.named(x) for x in given]
            frame.lead += lead
        given.append(compiled)
    return given


# ---- Operations that do not simply work out all their operands


def _controlling(frame: Frame, expr: ir.Applied) -> ast.expr | None:
    py, operation, operands = frame.py, expr.operation, expr.arguments
    if operation is ops.AND or operation is ops.OR:
        return _logic(frame, expr, value)
    if operation is ops.NOT:
        return py.negation(test(frame, operands[0]))
    if operation is ops.HAS_ITEMS:
        return py.choice(test(frame, operands[0]), py.const(True), py.const(False))
    if operation is ops.IF:
        return either(frame, test(frame, operands[0]), operands[1], operands[2])
    if operation is ops.OTHERWISE:
        computed, again = frame.temporary(value(frame, operands[0]))
        return either(frame, py.is_present(computed), again, operands[1])
    if operation is ops.FLATTEN and isinstance(operands[0], ir.Query):
        return queries.flattened(frame, operands[0])
    return None


def _once(frame: Frame, invariant: ir.Expr, may_overflow: bool) -> ast.expr:
    """Worked out in the first round that needs it, so that a fault comes when it would have."""
    py, kept = frame.py, frame.invariants.pop(invariant)
    with frame.apart() as lead:
        compiled = value(frame, invariant, may_overflow=may_overflow)
    if not lead:
        return py.choice(py.is_present(kept), kept, py.naming(kept.id, compiled))
    frame.lead.append(py.when(py.is_present(kept), [], [*lead, py.assign(kept.id, compiled)]))
    return kept


def either(frame: Frame, holds: ast.expr, *branches: ir.Expr | ast.expr) -> ast.expr:
    """The first branch if the test holds, or else the second. Only that one's lead runs."""
    py, leads, results = frame.py, [], []
    for branch in branches:
        with frame.apart() as lead:
            results.append(branch if isinstance(branch, ast.expr) else value(frame, branch))
        leads.append(lead)
    if not any(leads):
        return py.choice(holds, *results)
    name = frame.new_temporary()
    blocks = [[*lead, py.assign(name, each)] for lead, each in zip(leads, results, strict=True)]
    frame.lead.append(py.when(holds, *blocks))
    return py.name(name)


def _logic(frame: Frame, expr: ir.Applied, compile_one: Compile) -> ast.expr:
    py, is_and = frame.py, expr.operation is ops.AND
    left = compile_one(frame, expr.arguments[0])
    with frame.apart() as lead:
        right = compile_one(frame, expr.arguments[1])
    if not lead:
        return py.node(ast.BoolOp, ast.And() if is_and else ast.Or(), [left, right])
    result = frame.hold(left)
    is_open = result if is_and else py.negation(result)
    frame.lead.append(py.when(is_open, [*lead, py.assign(result.id, right)]))
    return result


# ---- Operations that are given their operands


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
            return calls.value(frame, expr, given, value)
        case ir.Setting() if unit.has_constants:
            return unit.refer(Instance.setting, expr.subject)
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
    if expr.operation is ops.SUM:
        return True
    if expr.operation not in _GROWING or frame.compiled.safety.is_within_limit(expr):
        return False
    if expr.operation is ops.MULTIPLY or not any(isinstance(x, ir.Const) for x in expr.arguments):
        return True
    return frame.compiled.semantics.limits_every_sum and not may_overflow


def limited(frame: Frame, number: ast.expr) -> ast.expr:
    py = frame.py
    computed, again = frame.temporary(number)
    below = py.compare(computed, ast.Lt(), py.const(_SMALL_NUMBER))
    above = py.compare(again, ast.Gt(), py.const(-_SMALL_NUMBER))
    return py.choice(py.both(below, above), again, py.call("within_limit", again))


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
    return inline.unless_short(frame, compiled, "spend")


# ---- Nodes that hold more than their arguments


def _place(frame: Frame, symbol: s.Symbol, keys: list[ast.expr], strides: list[int]) -> ast.expr:
    py = frame.py
    place = py.const(frame.compiled.layout.slot[symbol])
    for key, stride in zip(keys, strides, strict=False):
        offset = key if stride == 1 else py.binary(key, ast.Mult(), py.const(stride))
        place = py.binary(place, ast.Add(), offset)
    return place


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
    operator, wanted = (ast.Eq(), min(members)) if len(members) == 1 else (ast.In(), members)
    if test.arguments[0].type.kind is not k.OPTIONAL:
        return py.compare(key(frame, tested), operator, py.const(wanted))
    computed, again = frame.temporary(tested)
    is_member = py.compare(key(frame, again), operator, py.const(wanted))
    return py.both(py.is_present(computed), is_member)


def new_event(frame: Frame, event: ir.NewEvent, fields: list[ast.expr]) -> ast.expr:
    py = frame.py
    header = [frame.unit.refer(Instance.kind, event.subject), *map(py.const, (BEFORE, 0, 0, None))]
    return py.node(ast.List, [*header, *fields], ast.Load())


def _phrase(frame: Frame, phrase: ir.Phrase, holes: list[ast.expr]) -> ast.expr:
    types = tuple(hole.type for hole in phrase.arguments)
    for place, hole in enumerate(types):
        if hole.kind is k.CARD:
            computed, card = frame.temporary(holes[place])
            seen = frame.py.item(frame.game("seen"), card)
            holes[place] = frame.py.tuple([_face_of(frame, computed), seen])
        elif hole.mentions(k.CARD):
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
