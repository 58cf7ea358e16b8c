"""Compiles a query to a plain loop, which runs before the expression that uses its result.

`first(p in players where p.points > 3)` is `t1`, after:

    t1 = None
    for w1 in c0:
        if S[2 + w1] > 3:
            t1 = w1
            break
"""

from __future__ import annotations

import ast
from collections.abc import Iterator
from contextlib import contextmanager

from rulecore import limits
from rulecore.compile import expressions
from rulecore.compile.frame import Frame
from rulecore.compile.pytree import Block
from rulecore.ir import flow
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops

_START = {ops.COUNT: 0, ops.SUM: 0, ops.ANY_OF: False, ops.ALL_OF: True, ops.FIRST: None}
# Python allows 20 loops inside one another.
_DEEPEST_LOOP = 18


def value(frame: Frame, query: ir.Query) -> ast.expr:
    py = frame.py
    if frame.loops >= _DEEPEST_LOOP:
        return _in_own_function(frame, query)
    if query.summary is None:
        return _listed(frame, query, is_flattened=False)
    result = frame.hold(py.const(_START[query.summary]))
    with _loop(frame, query, result) as step:
        step += _summarising(frame, query, result)
    return expressions.limited(frame, result) if query.summary is ops.SUM else result


def flattened(frame: Frame, query: ir.Query) -> ast.expr | None:
    """A query with several `for`s fills one list. None if it must be made in parts."""
    if query.value.type.holds_lists or frame.loops >= _DEEPEST_LOOP - 1:
        return None
    return _listed(frame, query, is_flattened=True)


def has_items(frame: Frame, query: ir.Query) -> ast.expr:
    """Stops at the first item, so nothing in the condition or the value may be able to go wrong."""
    py = frame.py
    if query.condition is None:
        return expressions.test(frame, query.source)
    if frame.loops >= _DEEPEST_LOOP:
        return _in_own_function(frame, query)
    result = frame.hold(py.const(False))
    with _loop(frame, query) as step:
        step += _stop_with(frame, result, py.const(True))
    return result


def _listed(frame: Frame, query: ir.Query, *, is_flattened: bool) -> ast.expr:
    py = frame.py
    result = frame.hold(py.node(ast.List, [], ast.Load()))
    (_extend if is_flattened else _append)(frame, query, result)
    return py.call("tuple", result)


def _append(frame: Frame, query: ir.Query, result: ast.Name) -> None:
    py = frame.py
    with _loop(frame, query) as step:
        item = expressions.value(frame, query.value)
        step.append(py.do(py.call(py.attribute(result, "append"), item)))


def _extend(frame: Frame, query: ir.Query, result: ast.Name) -> None:
    py, inner = frame.py, query.value
    with _loop(frame, query) as step:
        if not isinstance(inner, ir.Query):
            step += _adding(frame, result, expressions.value(frame, inner))
        elif _is_its_source(inner):
            items = frame.named(expressions.value(frame, inner.source))
            charge = frame.charge_for_rounds(inner, items)
            step.append(py.when(items, charge + _adding(frame, result, items)))
        else:
            _append(frame, inner, result)
            step.append(_bounding(frame, result))


def _adding(frame: Frame, result: ast.Name, items: ast.expr) -> Block:
    return [frame.py.update(frame.py.name(result.id), ast.Add(), items), _bounding(frame, result)]


def _bounding(frame: Frame, result: ast.Name) -> ast.stmt:
    py = frame.py
    is_long = py.compare(py.call("len", result), ast.Gt(), py.const(limits.LIST_LENGTH))
    return py.when(is_long, [py.do(py.call("list_too_long"))])


def _is_its_source(query: ir.Query) -> bool:
    is_each_item = isinstance(query.value, ir.Local) and query.value.variable is query.variable
    return is_each_item and query.condition is None


def _summarising(frame: Frame, query: ir.Query, result: ast.Name) -> Block:
    py = frame.py
    if query.summary in (ops.ANY_OF, ops.ALL_OF):
        is_any, holds = query.summary is ops.ANY_OF, expressions.test(frame, query.value)
        stop = _stop_with(frame, result, py.const(is_any))
        return [py.when(holds if is_any else py.negation(holds), stop)]
    if query.summary is ops.COUNT:
        return [py.update(py.name(result.id), ast.Add(), py.const(1))]
    each = expressions.value(frame, query.value)
    if query.summary is ops.FIRST:
        return _stop_with(frame, result, each)
    return [py.update(py.name(result.id), ast.Add(), each)]


def _stop_with(frame: Frame, result: ast.Name, found: ast.expr) -> Block:
    return [frame.py.assign(result.id, found), frame.py.node(ast.Break)]


@contextmanager
def _loop(frame: Frame, query: ir.Query, result: ast.Name | None = None) -> Iterator[Block]:
    """Gives the block to fill with the step that is taken for each item that passes."""
    py = frame.py
    hoisted = [each for each in flow.invariants(query) if each not in frame.invariants]
    frame.invariants.update({each: frame.hold(py.const(None)) for each in hoisted})
    with frame.apart(query) as step:
        yield step
    for condition in reversed(_conjuncts(query.condition)):
        with frame.apart(query) as guarded:
            passes = expressions.test(frame, condition)
            guarded.append(py.when(passes, step))
        step = guarded
    for each in hoisted:
        frame.invariants.pop(each, None)
    items = frame.named(expressions.value(frame, query.source))
    variable = py.target(frame.local(query.variable))
    loop = [*frame.charge_for_rounds(query, items), py.node(ast.For, variable, items, step, [])]
    is_plain = not query.condition and not hoisted and flow.is_short(query.value)
    if result and query.summary is ops.ALL_OF and is_plain:
        # Most lines of a board fail at their first cell, so that is tried before a loop is started.
        with frame.standing_for(query.variable, py.item(items, 0)):
            fails = py.both(items, py.negation(expressions.test(frame, query.value)))
        loop = [py.when(fails, [py.assign(result.id, py.const(False))], loop)]
    frame.lead += loop


def _conjuncts(condition: ir.Expr | None) -> list[ir.Expr]:
    found = []
    while isinstance(condition, ir.Op) and condition.operation is ops.AND:
        condition, last = condition.arguments
        found.append(last)
    return [condition, *reversed(found)] if condition else []


def _in_own_function(frame: Frame, query: ir.Query) -> ast.expr:
    py, unit, captured = frame.py, frame.unit, flow.free_variables([query])
    inner, name = Frame(unit, frame.routine_name, captured), unit.new_name("q")
    inner.define(name, value(inner, query))
    return py.call(name, frame.game(), *(py.name(frame.local(each)) for each in captured))
