"""Builds the routines that have no name: conditions, effects, first values and the like."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

from attrs import evolve

from rulecore import kinds as k
from rulecore.check.code.checker import Previous, RoutineChecker
from rulecore.check.code.conversions import as_seats
from rulecore.check.context import Context
from rulecore.check.errors import FAILURES
from rulecore.diagnostics import BUILT_IN, Span
from rulecore.ir import nodes as ir
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.syntax import nodes as n

# Declares the parameters and other names that a piece of code is given.
Binder = Callable[[RoutineChecker], object]
Version = TypeVar("Version", n.Clause, n.Setting)


def formula(
    context: Context,
    name: str,
    span: Span,
    bind: Binder | None,
    build: Callable[[RoutineChecker], ir.Expr],
    mode: s.Mode = "function",
) -> s.Routine:
    """A routine that gives one value."""
    routine = context.ruleset.new_routine(name, span, mode)
    routine.result = t.UNKNOWN
    code = RoutineChecker(context, routine)
    try:
        if bind:
            bind(code)
        value = build(code)
        routine.body, routine.result = [ir.Return(span, value)], value.type
    except FAILURES as failure:
        context.errors.add(failure)
    return routine


def constant(
    context: Context, name: str, node: n.Expr, wanted: t.Type | None, bind: Binder | None = None
) -> s.Routine:
    return formula(context, name, node.span, bind, lambda c: c.value(node, wanted), "constant")


def fixed(result: t.Type, value: ir.Constant) -> s.Routine:
    """A constant that no file states."""
    return s.Routine("", BUILT_IN, body=[ir.Return(BUILT_IN, ir.Const(result, BUILT_IN, value))])


def condition(context: Context, name: str, node: n.Expr | None, bind: Binder) -> s.Routine | None:
    if node is None:
        return None
    return formula(context, name, node.span, bind, lambda code: code.value(node, t.BOOL))


def viewers(
    context: Context, of: s.Symbol, owner: t.Type | None, node: n.Expr, mode: s.Mode = "function"
) -> s.Routine:
    """What follows `seen by`. It is given whose zone or value it is, as `owner`."""
    bind = owner_binder(owner)
    return formula(context, of.name, node.span, bind, lambda c: as_seats(c, c.value(node)), mode)


def owner_binder(owner: t.Type | None) -> Binder:
    return lambda code: code.parameter("owner" if owner else "<owner>", owner or t.NONE)


def procedure(context: Context, routine: s.Routine, clause: n.Clause, bind: Binder) -> s.Routine:
    """An `effect` or `cost`, and behind it any earlier ones that it wraps."""
    code = RoutineChecker(context, routine)
    bind(code)
    if clause.previous:
        earlier = context.ruleset.new_routine(routine.name, clause.previous.span, "procedure")
        given = tuple(ir.local(each, clause.span) for each in routine.variables)
        code.previous = Previous(procedure(context, earlier, clause.previous, bind), given)
    routine.body = code.block(clause.body)
    return routine


def revised(
    context: Context,
    name: str,
    lines: Iterable[n.Clause | n.Setting | n.Set],
    wanted: t.Type,
    bind: Binder | None = None,
    earlier: s.Routine | None = None,
) -> s.Routine | None:
    """The last of some constants, each of which knows the one before it as `previous`."""

    def bind_previous(code: RoutineChecker) -> None:
        if bind:
            bind(code)
        if earlier:
            span = code.routine.span
            given = tuple(ir.local(each, span) for each in code.routine.variables)
            known = earlier.constant or code.call(earlier, given, span)
            code.scope.names["previous"] = evolve(known, type=wanted)

    for value in filter(None, (line.value for line in lines)):
        if earlier and wanted.kind is k.LIST and wanted.item is t.NUMBER:
            _refuse_ambiguous_sum(context, value)
        earlier = constant(context, name, value, wanted, bind_previous)
    return earlier


def _refuse_ambiguous_sum(context: Context, value: n.Expr) -> None:
    match value:
        case n.Operation(operator="+" | "-", operands=(n.Name(text="previous"), n.Literal())):
            sign = value.operator
            context.errors.error(
                "type-mismatch",
                value.span,
                "`previous` is a list of numbers, so this could mean two things",
                f"to change each, write `n {sign} 1 for n in previous`; "
                f"to change what is in the list, `previous {sign} [1]`",
            )


def versions(latest: Version | None) -> list[Version]:
    """A value, after the earlier ones that it builds on."""
    found = []
    while latest:
        found.append(latest)
        latest = latest.previous
    return found[::-1]
