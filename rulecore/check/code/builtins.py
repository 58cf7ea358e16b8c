"""Checks a call to a builtin against its entry in the table of operations.

Most need nothing more. The few in `_LOWERINGS` become another operation, or a node of their own.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from attrs import evolve

from rulecore import kinds as k
from rulecore.check.code import calls, options, queries, table, texts
from rulecore.check.code.conversions import (
    as_seats,
    choosable,
    mismatch,
    of_kind,
    unknown_value,
)
from rulecore.diagnostics import CompileError, Span
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import types as t
from rulecore.ir.signatures import Operation, Takes
from rulecore.syntax import nodes as n

if TYPE_CHECKING:
    from rulecore.check.code.checker import RoutineChecker


def check(code: RoutineChecker, operation: Operation, node: n.Call) -> ir.Expr:
    written = _positional(operation, node)
    if operation in _OF_TWO and len(written) == 2:
        operation = _OF_TWO[operation]
    takes = list(operation.parameters.values())
    takes += takes[-1:] * (len(written) - len(takes))
    given: list[ir.Expr] = []
    for taken, argument in zip(takes, written, strict=False):
        if taken is Takes.OPTION:
            given += options.check(code, argument)
        else:
            given.append(_argument(code, operation, taken, argument, given))
    return _LOWERINGS.get(operation, table.apply)(code, operation, node.span, given)


def _positional(operation: Operation, node: n.Call) -> list[n.Expr]:
    names, count = list(operation.parameters), len(node.arguments)
    needed = len(names) - operation.optional
    is_named = not operation.repeats and any(argument.name for argument in node.arguments)
    if is_named or count < needed or (count > len(names) and not operation.repeats):
        raise CompileError(
            "arguments",
            node.span,
            f"`{operation.name}` cannot be given these values",
            f"write `{operation.name}({', '.join(names[:needed])})`"
            + (", with no names; to compare two values write `==`" if is_named else ""),
        )
    return [argument.value for argument in node.arguments]


def _argument(
    code: RoutineChecker,
    operation: Operation,
    taken: t.Type | Takes,
    node: n.Expr,
    earlier: list[ir.Expr],
) -> ir.Expr:
    if isinstance(taken, t.Type):
        return texts.phrase(code, node) if taken is t.PHRASE else code.value(node, taken)
    match taken:
        case Takes.ANYTHING | Takes.OPTION:
            return code.value(node)
        case Takes.LIST:
            return code.items(node)
        case Takes.CHOICES:
            choosable(items := code.items(node))
            return items
        case Takes.ITEM:
            return code.value(node, earlier[0].type.item)
        case Takes.RANKING:
            return _ranking(code, operation.name, node)
        case Takes.SEATS:
            return as_seats(code, code.value(node))
        case Takes.SAME_DECK:
            zone, deck = code.value(node, t.ZONE), earlier[0].type.deck
            if deck and zone.type.deck and deck is not zone.type.deck:
                raise mismatch(zone, f"a zone of {deck.name}")
            return zone
        case Takes.ENTRY:
            return of_kind(code, code.value(node), k.ENTRY, "an entry with an effect")
        case Takes.EVENT:
            return of_kind(code, code.value(node), k.EVENT, "an event")
        case Takes.NEW_EVENT:
            if not isinstance(node, n.Call):
                hint = f"write it like `{operation.name}(pay(me, 5))`"
                raise CompileError("arguments", node.span, "this must raise an event", hint)
            return calls.new_event(code, node)
        case Takes.TRIGGER:
            return _trigger(code, node)


def _ranking(code: RoutineChecker, name: str, node: n.Expr) -> ir.Expr:
    if not isinstance(node, n.Query) or node.ranking is None:
        example = f"write it like `{name}(p in players by p.points)`"
        raise CompileError(
            "arguments", node.span, f"`{name}` needs to know what to go `by`", example
        )
    return queries.check(code, node, is_ranked=True)


def _trigger(code: RoutineChecker, node: n.Expr) -> ir.Expr:
    """The name as a text, with the type of the events that it stands for."""
    if not isinstance(node, n.Name):
        raise CompileError("arguments", node.span, "this must be the name of an event or a card")
    return ir.Const(t.event_of(code.context.types.trigger(node)), node.span, node.text)


# ---- Lowerings

_Given = Sequence[ir.Expr]


def _summary(code: RoutineChecker, operation: Operation, span: Span, given: _Given) -> ir.Expr:
    """Of a query, the summary is taken in the query's own loop, which may then stop early."""
    (items,) = given
    if isinstance(items, ir.Query) and items.summary is None:
        result = table.result_type(code, operation, given)
        return evolve(items, type=result, span=span, summary=operation)
    return table.apply(code, operation, span, given)


def _any(code: RoutineChecker, operation: Operation, span: Span, given: _Given) -> ir.Expr:
    (items,) = given
    if items.type.item is t.BOOL:
        return _summary(code, operation, span, given)
    if isinstance(items, ir.Query):
        found = ir.Const(t.BOOL, span, True)
        return evolve(items, type=t.BOOL, span=span, summary=operation, value=found)
    return table.apply(code, ops.HAS_ITEMS, span, given)


def _current(code: RoutineChecker, operation: Operation, span: Span, given: _Given) -> ir.Expr:
    event = given[0].type
    found = code.note(ir.AmongEvents(t.optional(event), span, (), event.events, ops.CURRENT))
    if operation is ops.CURRENT:
        return found
    return code.apply(ops.UNEQUAL, t.BOOL, span, found, ir.Const(t.NONE, span, None))


def _random(code: RoutineChecker, operation: Operation, span: Span, given: _Given) -> ir.Expr:
    (items,) = given
    item = items.type.item
    result = item if ir.is_op(items, ops.PLAYERS) else t.optional(item)
    return ir.Choose(result, span, (items,), ir.Choice(item), operation)


def _perform(code: RoutineChecker, operation: Operation, span: Span, given: _Given) -> ir.Expr:
    owner = given[1].type.table
    if owner is None:
        return unknown_value(span)
    code.context.budget.spend(span, members=len(owner.entries))
    for entry in owner.entries:
        if entry.effect:
            code.routine.calls.setdefault(entry.effect, span)
    return ir.Perform(t.VOID, span, tuple(given), owner)


def _happens(code: RoutineChecker, operation: Operation, span: Span, given: _Given) -> ir.Expr:
    (event,) = given
    assert isinstance(event, ir.NewEvent)
    return evolve(event, type=t.BOOL, span=span, operation=ops.RAISE)


def _wait_for(code: RoutineChecker, operation: Operation, span: Span, given: _Given) -> ir.Expr:
    numbers = ir.Const(t.VOID, span, frozenset(event.number for event in given[0].type.events))
    return table.apply(code, operation, span, [numbers, *given])


_OF_TWO = {ops.MIN: ops.LOWER, ops.MAX: ops.HIGHER}
_LOWERINGS: dict[Operation, Callable[[RoutineChecker, Operation, Span, _Given], ir.Expr]] = {
    **dict.fromkeys((ops.COUNT, ops.SUM, ops.ALL_OF, ops.FIRST), _summary),
    ops.ANY_OF: _any,
    ops.CURRENT: _current,
    ops.DURING: _current,
    ops.RANDOM: _random,
    ops.PERFORM: _perform,
    ops.HAPPENS: _happens,
    ops.WAIT_FOR: _wait_for,
}
