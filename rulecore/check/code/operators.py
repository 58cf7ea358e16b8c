"""Checks operators. Several mean different operations for different types."""

from __future__ import annotations

from typing import TYPE_CHECKING

from attrs import evolve

from rulecore import kinds as k
from rulecore.check.budget import COMPOUND
from rulecore.check.code import hints, members, narrowing
from rulecore.check.code.conversions import (
    as_face,
    as_list,
    fit,
    mismatch,
    unknown_value,
    widened,
)
from rulecore.check.errors import AlreadyReportedError
from rulecore.diagnostics import CompileError, Span
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.signatures import Operation
from rulecore.syntax import nodes as n

if TYPE_CHECKING:
    from rulecore.check.code.checker import RoutineChecker


def check(code: RoutineChecker, node: n.Operation, wanted: t.Type | None) -> ir.Expr:
    operation, operands, span = ops.OPERATORS[node.operator], node.operands, node.span
    match operation:
        case ops.EQUAL | ops.UNEQUAL:
            return _equality(code, operation, *map(code.value, operands), span=span)
        case ops.AND | ops.OR:
            return _connective(code, node, operation)
        case ops.ADD | ops.SUBTRACT:
            return add(code, operation, *map(code.value, operands), span=span)
        case ops.IF:
            return _conditional(code, node, wanted)
        case ops.INDEX:
            return _index(code, node)
        case ops.IN:
            return _membership(code, code.value(operands[0]), code.items(operands[1]), span)
        case ops.OTHERWISE:
            return otherwise(code, code.value(operands[0]), operands[1], span)
    types = [each for each in operation.parameters.values() if isinstance(each, t.Type)]
    assert isinstance(operation.result, t.Type)
    return code.apply(operation, operation.result, span, *map(code.value, operands, types))


def _connective(code: RoutineChecker, node: n.Operation, operation: Operation) -> ir.Expr:
    last = node.operands[1]
    named = isinstance(last, n.Name) and not code.scope.get(last.text) and code.symbols.find(last)
    if isinstance(named, s.Entry) or (isinstance(last, n.Literal) and type(last.value) is int):
        message = f"each side of `{node.operator}` must be a whole test, and this is a value"
        raise CompileError("type-mismatch", last.span, message, hints.half_a_test(node))
    first = code.value(node.operands[0], t.BOOL)
    with code.scope.nested(narrowing.implied(first, operation is ops.AND)):
        return code.apply(operation, t.BOOL, node.span, first, code.value(last, t.BOOL))


def is_test(code: RoutineChecker, node: n.IsTest) -> ir.Expr:
    tested, context, span = code.value(node.subject), code.context, node.span
    kind = tested.type.present.kind
    if kind is k.UNKNOWN:
        raise AlreadyReportedError
    if kind is k.EVENT:
        events = context.types.trigger(node.name)
        return code.note(ir.AmongEvents(t.BOOL, span, (tested,), events, ops.IS_EVENT))
    deck = None if code.scope.get(node.name.text) else code.symbols.find(node.name)
    if kind is k.CARD and isinstance(deck, s.Deck):
        faces = frozenset(face.number for face in context.index.use(node.name, deck).entries)
        context.budget.spend(span, members=len(faces))
        return code.note(ir.IsCard(t.BOOL, span, (tested,), faces, deck))
    return _equality(code, ops.EQUAL, tested, code.value(node.name), span=span)


def _equality(
    code: RoutineChecker, operation: Operation, left: ir.Expr, right: ir.Expr, *, span: Span
) -> ir.Expr:
    if left.type.kind is k.FACE and right.type.present.kind is k.CARD:
        left, right = right, left
    if left.type.present.kind is k.CARD and right.type.kind is k.FACE:
        if isinstance(right, ir.Const) and isinstance(right.value, int) and right.type.deck:
            faces = frozenset([right.value])
            same = code.note(ir.IsCard(t.BOOL, span, (left,), faces, right.type.deck))
            return same if operation is ops.EQUAL else code.apply(ops.NOT, t.BOOL, span, same)
        left = as_face(code, fit(code, left, t.CARD))
    if t.common(left.type, right.type) is None:
        raise CompileError(
            "type-mismatch",
            span,
            f"{t.spoken(left.type)} can never be the same as {t.spoken(right.type)}",
            hints.equality(code, left, right) or hints.equality(code, right, left),
        )
    return code.apply(operation, t.BOOL, span, left, right)


def otherwise(code: RoutineChecker, first: ir.Expr, node: n.Expr, span: Span) -> ir.Expr:
    fallback = code.value(node)
    return code.apply(ops.OTHERWISE, widened(first.type.present, fallback), span, first, fallback)


def _conditional(code: RoutineChecker, node: n.Operation, wanted: t.Type | None) -> ir.Expr:
    condition = code.value(node.operands[0], t.BOOL)
    branches = []
    for branch, outcome in zip(node.operands[1:], (True, False), strict=True):
        with code.scope.nested(narrowing.implied(condition, outcome)):
            branches.append(code.value(branch, wanted))
    result = widened(branches[0].type, branches[1])
    return code.apply(ops.IF, result, node.span, condition, *branches)


def add(
    code: RoutineChecker, operation: Operation, left: ir.Expr, right: ir.Expr, *, span: Span
) -> ir.Expr:
    """Adds or subtracts numbers, or joins to or takes from a list: one item, or a list."""
    if t.UNKNOWN in (left.type, right.type):
        return unknown_value(span)
    if left.type.kind not in (k.LIST, k.ZONE):
        if left.type.present.kind in (k.LIST, k.ZONE):
            raise code.scope.unchecked(left)
        if left.type is t.TEXT:
            raise mismatch(left, "a number or a list", 'to join texts, write "{this}{that}"')
        numbers = fit(code, left, t.NUMBER), fit(code, right, t.NUMBER)
        return code.apply(operation, t.NUMBER, span, *numbers)
    left = as_list(code, left)
    if right.type.kind is k.ZONE and left.type.item.kind is not k.ZONE:
        right = as_list(code, right)
    if right.type.kind is not k.LIST or t.common(left.type, right.type) is None:
        widened(left.type.item, right)
        right = ir.tuple_of(t.list_of(right.type), right.span, [right])
    if operation is ops.ADD:
        return code.apply(ops.JOIN, widened(left.type, right), span, left, right)
    return code.apply(ops.WITHOUT, left.type, span, left, right)


def _membership(code: RoutineChecker, item: ir.Expr, items: ir.Expr, span: Span) -> ir.Expr:
    if item.type.kind is k.FACE and items.type.item.kind is k.CARD:
        return code.apply(ops.HAS_FACE, t.BOOL, span, items, item)
    if t.common(item.type, items.type.item) is None:
        raise mismatch(item, f"{t.spoken(items.type.item)}, like the items of the list")
    return code.apply(ops.IN, t.BOOL, span, item, items)


def _index(code: RoutineChecker, node: n.Operation) -> ir.Expr:
    """An item of a list, or the second key of state that is `per` two things."""
    owner, key = node.operands
    code.context.budget.spend(node.span, COMPOUND)
    if isinstance(owner, n.Member):
        found = members.check(code, code.value(owner.owner), owner.name, owner.span)
        if isinstance(found, ir.State) and members.lacks_key(found):
            keys = (*found.arguments, code.value(key, found.subject.keys[1]))
            return evolve(found, span=node.span, arguments=keys)
        items = as_list(code, code.narrowed(found))
    else:
        items = code.items(owner)
    return code.apply(ops.INDEX, items.type.item, node.span, items, code.value(key, t.NUMBER))
