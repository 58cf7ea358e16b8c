"""What the tests on the way to a place in the code have established about values there."""

from __future__ import annotations

from collections.abc import Hashable
from typing import NamedTuple

from rulecore.check import ir
from rulecore.check import types as t


class Fact(NamedTuple):
    type: t.Type
    # The variables and state that the value is read from, and PLAY if play can change it.
    rests_on: frozenset[object]


Facts = dict[Hashable, Fact]
PLAY = "play"
CALL = "call"
# A bot that imagines the game redraws the faces it has not seen, whenever play pauses.
PAUSE = "pause"
# Holds after a test that has a mistake in it, and so might have been meant to establish anything.
DOUBT: Facts = {"doubt": Fact(t.UNKNOWN, frozenset())}
# Cancelling and showing change what these give, and little else.
_WATCHED = ("current", "stack", "has_seen")
_FIXED_OPERATIONS = frozenset(["field", "setting", "part", "cause", "beneath", "[]"])


def path(expr: ir.Expr) -> Hashable | None:
    """Equal for two expressions that read the same thing."""
    if isinstance(expr, ir.Local):
        return expr.variable
    if isinstance(expr, ir.Const):
        return (expr.value,)
    if isinstance(expr, ir.Op):
        steps = [path(argument) for argument in expr.arguments]
        return None if None in steps else (expr.name, expr.subject, *steps)
    return None


def fact(expr: ir.Expr, known: t.Type) -> Facts:
    key = path(expr)
    if key is None:
        return {}
    rests_on: set[object] = set()
    for part in ir.walk(expr):
        if isinstance(part, ir.Local):
            rests_on.add(part.variable)
        elif not isinstance(part, ir.Op) or part.name in _FIXED_OPERATIONS:
            continue
        elif part.name == "face":
            rests_on.add(PAUSE)
        elif not _is_of_finished_event(part):
            rests_on |= {PLAY, part.subject, part.name if part.name in _WATCHED else PLAY}
            if part.name in ("call", "can", "can_play"):
                rests_on |= {CALL, PAUSE}
    return {key: Fact(known, frozenset(rests_on))}


def _is_of_finished_event(op: ir.Op) -> bool:
    event = op.arguments[0] if op.name == "event_field" else None
    return isinstance(event, ir.Local) and event.variable.is_finished_event


def is_doubtful(facts: Facts) -> bool:
    return "doubt" in facts


def without(facts: Facts, *changed: object) -> Facts:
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
    if not isinstance(condition, ir.Op):
        return dict(DOUBT) if condition.type is t.UNKNOWN else {}
    name, operands = condition.name, condition.arguments
    if name == "not":
        return implied(operands[0], not outcome)
    if name in ("and", "or"):
        first, second = (implied(operand, outcome) for operand in operands)
        return {**first, **second} if outcome == (name == "and") else either(first, second)
    if name in ("==", "!="):
        if any(operand.type is t.UNKNOWN for operand in operands):
            return dict(DOUBT)
        equal = outcome == (name == "==")
        for tested, other in (operands, operands[::-1]):
            is_there = (
                other.type.kind not in ("none", "optional") if equal else other.type is t.NONE
            )
            if tested.type.kind == "optional" and is_there:
                return fact(tested, tested.type.item)
    elif name == "is_event":
        tested = operands[0]
        if outcome:
            return fact(tested, t.Type("event", condition.subject))
        if tested.type.kind == "event" and (rest := tested.type.of - condition.subject):
            return fact(tested, t.Type("event", rest))
    elif name == "is_card" and outcome:
        return fact(operands[0], t.Type("card", condition.subject.deck))
    return {}
