"""What the tests on the way to a place in the code have established about values there."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from rulecore import kinds as k
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import types as t
from rulecore.ir.flow import access_path
from rulecore.ir.signatures import (
    CALLS,
    CANCELS,
    PAUSES,
    READS_FACE,
    READS_SEEN,
    READS_STACK,
    SELECTS,
    SHOWS,
    WRITES,
    Effect,
)


class Fact(NamedTuple):
    type: t.Type
    # The variables, state and event fields that the value is read from, and effects that undo it.
    rests_on: frozenset[Hashable]


# By `access_path`.
Facts = dict[Hashable, Fact]
# Holds after a test that has a mistake in it, and so might have been meant to establish anything.
DOUBT: Facts = {"doubt": Fact(t.UNKNOWN, frozenset())}
# A pause undoes what is known of a face, since a bot may go on with unseen faces drawn afresh.
_DISTURBED = {
    WRITES: (WRITES,),
    PAUSES: (PAUSES,),
    SHOWS: (READS_SEEN, CALLS),
    CANCELS: (READS_STACK, CALLS),
}


def disturbed_by(effects: frozenset[Effect]) -> list[Effect]:
    """What a fact must not rest on if it is to outlast an action."""
    return [each for effect in effects for each in _DISTURBED.get(effect, ())]


def fact(expr: ir.Expr, known: t.Type) -> Facts:
    key = access_path(expr)
    if key is None:
        return {}
    return {key: Fact(known, frozenset(each for part in ir.walk(expr) for each in _rests_on(part)))}


def _rests_on(part: ir.Node) -> list[Hashable]:
    if isinstance(part, ir.Local):
        return [part.variable]
    if not isinstance(part, ir.Apply) or _is_of_finished_event(part):
        return []
    effects = part.operation.effects
    if SELECTS in effects:
        return [PAUSES] if READS_FACE in effects else []
    stored = [part.subject] if isinstance(part, ir.State | ir.EventField) else []
    called = [CALLS, PAUSES] if CALLS in effects else []
    return [WRITES, *stored, *called, *effects.intersection((READS_SEEN, READS_STACK))]


def _is_of_finished_event(part: ir.Apply) -> bool:
    event = part.arguments[0] if isinstance(part, ir.EventField) else None
    return isinstance(event, ir.Local) and event.variable.is_finished_event


def is_doubtful(facts: Facts) -> bool:
    return "doubt" in facts


def without(facts: Facts, *changed: Hashable) -> Facts:
    return {key: known for key, known in facts.items() if known.rests_on.isdisjoint(changed)}


def either(first: Facts, second: Facts) -> Facts:
    """What holds whichever of two ways was taken."""
    shared = dict(DOUBT) if is_doubtful(first) or is_doubtful(second) else {}
    for key in first.keys() & second.keys():
        if joined := t.common(first[key].type, second[key].type):
            shared[key] = Fact(joined, first[key].rests_on)
    return shared


def implied(condition: ir.Expr, outcome: bool) -> Facts:
    """What is known when the condition comes out this way."""
    if not isinstance(condition, ir.Apply):
        return dict(DOUBT) if condition.type is t.UNKNOWN else {}
    operation, operands = condition.operation, condition.arguments
    if operation is ops.NOT:
        return implied(operands[0], not outcome)
    if operation is ops.AND or operation is ops.OR:
        first, second = (implied(operand, outcome) for operand in operands)
        return {**first, **second} if outcome == (operation is ops.AND) else either(first, second)
    if operation is ops.EQUAL or operation is ops.UNEQUAL:
        return _compared(operands, outcome == (operation is ops.EQUAL))
    if isinstance(condition, ir.AmongEvents) and operation is ops.IS_EVENT:
        rest = condition.subject if outcome else operands[0].type.events - condition.subject
        return fact(operands[0], t.event_of(rest)) if rest else {}
    if isinstance(condition, ir.IsCard) and outcome:
        return fact(operands[0], t.card_of(condition.deck))
    return {}


def _compared(sides: tuple[ir.Expr, ...], are_equal: bool) -> Facts:
    if any(side.type is t.UNKNOWN for side in sides):
        return dict(DOUBT)
    for tested, other in (sides, sides[::-1]):
        is_there = (
            other.type.kind not in (k.NONE, k.OPTIONAL) if are_equal else other.type is t.NONE
        )
        if tested.type.kind is k.OPTIONAL and is_there:
            return fact(tested, tested.type.item)
    return {}
