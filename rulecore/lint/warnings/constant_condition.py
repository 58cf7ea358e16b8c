"""A test that comes out the same whatever happens in play.

A plain `true` or `false` is taken to be meant, and so is a test of a setting, which can be changed.
"""

from __future__ import annotations

import operator
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import cache, partial
from typing import Any

from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.flow import access_path
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject

_RELATIONS: dict[str, Callable[[Any, Any], bool]] = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_MIRRORED = {"==": "==", "!=": "!=", "<": ">", "<=": ">=", ">": "<", ">=": "<="}
# Trying each bound against each test takes the square of their number.
_MOST_TESTS = 20


def check(subject: Subject) -> Iterator[Finding]:
    names_of = cache(partial(_names_of, subject))
    for flow in subject.flows.values():
        inner: set[ir.Expr] = set()
        for chain in flow.uses(ops.AND, ops.OR):
            if chain not in inner:
                yield from _check_chain(chain, inner)
        for test in flow.uses(*ops.COMPARISONS):
            if verdict := _verdict(test, names_of):
                outcome, why = verdict
                yield Finding(test.span, f"this is {_always(outcome)}: {why}")
        for test in flow.uses(ops.IS_EVENT):
            possible = test.arguments[0].type.present.events
            if isinstance(test, ir.AmongEvents) and possible.isdisjoint(test.subject):
                hint = "the event that it happens inside is `event.cause`"
                yield Finding(test.span, "this is never true: it cannot be that event here", hint)


def _always(outcome: bool) -> str:
    return "always true" if outcome else "never true"


def _verdict(
    test: ir.Applied, names_of: Callable[[s.EntryType | None], set[str]]
) -> tuple[bool, str] | None:
    left, right = test.arguments
    holds = _RELATIONS[test.operation.name]
    if t.UNKNOWN in (left.type, right.type):
        return None
    if isinstance(left, ir.Const) and isinstance(right, ir.Const):
        return holds(left.value, right.value), "both sides are fixed"
    if (path := access_path(left)) is not None and path == access_path(right):
        return holds(0, 0), "both sides are the same"
    if (bound := _bound(test)) is None:
        return None
    tested, relation, value = bound
    is_count = ir.is_op(tested, ops.COUNT) or getattr(tested, "summary", None) is ops.COUNT
    if is_count and isinstance(value, int):
        outcomes = {_RELATIONS[relation](max(each, 0), value) for each in (0, value, value + 1)}
        return (outcomes.pop(), "a count is never below 0") if len(outcomes) == 1 else None
    if isinstance(value, str) and isinstance(tested, ir.Field) and tested.subject.name == "name":
        names = names_of(tested.arguments[0].type.table)
        if names and value not in names:
            alike = min(names & {value.capitalize(), value.lower()}, default=None)
            though = f', though one is called "{alike}"' if alike else ""
            return relation == "!=", f'none is called "{value}"{though}'
    return None


def _names_of(subject: Subject, owner: s.EntryType | None) -> set[str]:
    tables = (table for program in subject.programs for table in program.tables)
    own = (table for table in tables if owner and table.name == owner.id)
    return {name for table in own for name in table.columns["name"].values}


def _bound(test: ir.Expr) -> tuple[ir.Expr, str, ir.Constant] | None:
    """A comparison with a constant, turned so that the constant is on the right."""
    if not (isinstance(test, ir.Op) and test.operation in ops.COMPARISONS):
        return None
    (left, right), relation = test.arguments, test.operation.name
    if isinstance(left, ir.Const):
        left, right, relation = right, left, _MIRRORED[relation]
    if isinstance(left, ir.Const) or not isinstance(right, ir.Const) or right.type is t.UNKNOWN:
        return None
    return left, relation, right.value


def _check_chain(chain: ir.Applied, inner: set[ir.Expr]) -> Iterator[Finding]:
    """Finds tests of one value that no value passes all of, or that every value passes one of."""
    bounds: dict[Hashable, list[tuple[str, int]]] = defaultdict(list)
    waiting: list[ir.Expr] = [chain]
    while waiting:
        part = waiting.pop()
        if isinstance(part, ir.Op) and part.operation is chain.operation:
            inner.add(part)
            waiting += part.arguments
        elif (bound := _bound(part)) and isinstance(value := bound[2], int):
            bounds[access_path(bound[0])].append((bound[1], value))
    bounds.pop(None, None)
    is_or = chain.operation is ops.OR
    for tests in (each for each in bounds.values() if 1 < len(each) <= _MOST_TESTS):
        tried = {value + step for _, value in tests for step in (-1, 0, 1)}
        results = ([_RELATIONS[relation](x, value) for relation, value in tests] for x in tried)
        if all(any(each) if is_or else not all(each) for each in results):
            why = "every value passes one of these" if is_or else "no value passes all of these"
            hint = f"did you mean `{'and' if is_or else 'or'}`?"
            yield Finding(chain.span, f"this is {_always(is_or)}: {why} tests", hint)
            return
