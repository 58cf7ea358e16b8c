"""Compiles reading and writing the fields of an event in progress.

An event is a list on the stack `E`, so `event.amount` is `E[handle][6]`. Where the possible events
keep the field at different places, the place is looked up by the event's number.
"""

from __future__ import annotations

import ast

from rulecore import kinds as k
from rulecore.compile.frame import Frame
from rulecore.compile.instance import Instance
from rulecore.engine.event_stack import FIELDS, KIND
from rulecore.ir import nodes as ir
from rulecore.ir import symbols as s


def number_of(frame: Frame, handle: ast.expr) -> ast.expr:
    return frame.py.attribute(frame.py.item(frame.event(handle), KIND), "number")


def read(frame: Frame, field: ir.EventField, event: ast.expr) -> ast.expr:
    py, name, events = frame.py, field.subject, field.arguments[0].type.events
    if len(places := _places(field)) < len(events):
        return py.call("target_of", frame.game(), event, py.const(name))
    handle, again = frame.temporary(event)
    value = _item(frame, places, frame.event(handle), again)
    is_target = name not in ("player", "card") and any(each.is_play for each in events)
    if not is_target or field.type.kind is k.OPTIONAL:
        return value
    # While a play is only being considered, rules can see it before its targets are chosen.
    computed, target = frame.temporary(value)
    return py.choice(py.is_present(computed), target, py.call("not_chosen", py.const(name)))


def write(frame: Frame, field: ir.EventField, event: ast.expr, value: ast.expr) -> ast.stmt:
    py = frame.py
    handle, again = frame.temporary(event)
    events = field.arguments[0].type.events
    is_target = field.subject != "player" and any(each.is_play for each in events)
    if len(places := _places(field)) < len(events) or is_target:
        return py.do(py.call("retarget", frame.game(), handle, py.const(field.subject), value))
    return py.assign(
        _item(frame, places, py.call("changeable", frame.game(), handle), again), value
    )


def result(frame: Frame, event: s.Event, raised: ast.Name) -> ast.expr:
    """A finished event as a value. One that was replaced by another kind did not happen."""
    py, kind = frame.py, frame.unit.refer(Instance.kind, event)
    happened = py.both(py.is_present(raised), py.compare(py.item(raised, KIND), ast.Is(), kind))
    fields = [py.item(raised, FIELDS + place) for place in range(len(event.parameters))]
    return py.choice(
        happened, py.tuple([kind, *[py.const(None)] * (FIELDS - 1), *fields]), py.const(None)
    )


def _places(field: ir.EventField) -> dict[int, int]:
    """By event number. A target that only some of the possible plays have leaves gaps."""
    return {
        event.number: FIELDS + event.parameters.index(parameter)
        for event in field.arguments[0].type.events
        if (parameter := event.parameter(field.subject))
    }


def _item(frame: Frame, places: dict[int, int], event: ast.expr, handle: ast.expr) -> ast.expr:
    py = frame.py
    if len(set(places.values())) == 1:
        return py.item(event, max(places.values()))
    by_number = tuple(places.get(number) for number in range(max(places) + 1))
    return py.item(event, py.item(py.const(by_number), number_of(frame, handle)))
