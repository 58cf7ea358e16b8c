"""Decides what running code draws from the step budget, and where.

Code is measured in operations, about one for each node. Short stretches run uncharged and count
towards whatever encloses them. Steps are charged at three places only: on entering a long or
recursive routine, for each round of a `while`, and before a `for` or a query that is not plainly
short. Work that grows with a list is charged as it happens, by the operation's `Cost`.

Saves must stay within the budget that they were played in, so no charge here may ever go up. A new
charge goes through the engine's `charge_or_waive`, which spares games of earlier semantics.
"""

from __future__ import annotations

from itertools import islice
from typing import assert_never

from rulecore import kinds as k
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir.effects import Effects
from rulecore.ir.signatures import CALLS, FAULTS, Cost

OPERATIONS_PER_STEP = 32
# Code that takes no more operations than this runs uncharged.
FREE_OPERATIONS = 600
# A record with more parts than this takes longer to compare than a list is charged for an item.
_NARROW_RECORD = 8
_TINY_FORMULA = 12

_SCANNED = {
    Cost.SCANS_FIRST: slice(1),
    Cost.SCANS_LAST: slice(-1, None),
    Cost.SCANS_ALL: slice(None),
}


def scanned(applied: ir.Applied) -> list[ir.Expr]:
    """The arguments that are charged for by their length."""
    if applied.operation.cost is Cost.FLAT or applied.operation.cost is Cost.BUILDS:
        return []
    arguments = applied.arguments[_SCANNED[applied.operation.cost]]
    if isinstance(applied, ir.Phrase):
        # Taking snapshots of cards has a charge of its own.
        return [a for a in arguments if a.type.kind is k.LIST and not a.type.mentions(k.CARD)]
    return [a for a in arguments if a.type.kind is k.LIST or a.type.present.holds_lists]


def record_width(items: ir.Expr) -> int:
    """For a list of wide records, the parts in each. Otherwise 0."""
    listed = items.type.present
    parts = listed.item.parts if listed.kind is k.LIST and not listed.holds_lists else 0
    return parts if parts > _NARROW_RECORD else 0


class Costs:
    """`measure` each routine after those that it calls."""

    def __init__(self, effects: Effects, seats: int) -> None:
        self._effects = effects
        self._seats = seats
        # The steps for entering a routine, and for one round of a loop. Most have none.
        self.steps: dict[s.Routine | ir.While | ir.For | ir.Query, int] = {}
        # The operations that a call adds to its caller.
        self._uncharged: dict[s.Routine, int] = {}

    def measure(self, routine: s.Routine) -> None:
        if routine in self._uncharged:
            return
        operations = 1 + self._block(routine.body)
        if operations > FREE_OPERATIONS or routine in self._effects.recursive:
            self.steps[routine], operations = _in_steps(operations), 1
        self._uncharged[routine] = operations

    def _block(self, block: ir.Block) -> int:
        operations = len(block)
        for statement in block:
            operations += self._statement(statement)
        return operations

    def _statement(self, statement: ir.Statement) -> int:
        match statement:
            case ir.Run():
                return self._action(statement.action)
            case ir.Assign():
                is_field = isinstance(statement.target, ir.EventField)
                return self._value(statement.value) + self._value(statement.target) - is_field
            case ir.If():
                branches = self._block(statement.body) + self._block(statement.otherwise)
                return self._value(statement.condition) + branches
            case ir.While():
                each = self._value(statement.condition) + self._block(statement.body)
                self.steps[statement] = _in_steps(each)
                return 1
            case ir.For():
                each = 1 + self._block(statement.body)
                return self._value(statement.source) + self._loop(statement, each)
            case ir.Return():
                return self._value(statement.value)
            case ir.Jump():
                return 0
            case _:
                assert_never(statement)

    def _action(self, action: ir.Applied) -> int:
        operations = sum(map(self._value, action.arguments))
        if isinstance(action, ir.Perform):
            return operations + FREE_OPERATIONS // 2
        if isinstance(action, ir.Call) and action.operation is ops.RUN:
            return operations + self._uncharged.get(action.subject, 1)
        return operations

    def _loop(self, loop: ir.For | ir.Query, each: int) -> int:
        """The operations of all the rounds if they are plainly few. If not, it is charged."""
        rounds = FREE_OPERATIONS + 1
        if isinstance(loop.source, ir.Const) and isinstance(loop.source.value, tuple):
            rounds = len(loop.source.value)
        elif ir.is_op(loop.source, ops.PLAYERS):
            rounds = self._seats
        if rounds * each <= FREE_OPERATIONS:
            return rounds * each
        self.steps[loop] = _in_steps(each)
        return 0

    def _value(self, expr: ir.Expr | None) -> int:
        if isinstance(expr, ir.Query):
            each = 1 + self._value(expr.value) + self._value(expr.condition)
            return 2 + self._loop(expr, each) + self._value(expr.source)
        if not isinstance(expr, ir.Apply):
            return expr is not None
        operations = 1 + sum(map(self._value, expr.arguments))
        if isinstance(expr, ir.Call) and not self._effects.is_memoized(expr.subject):
            formula = _tiny_formula(expr)
            operations += self._value(formula) if formula else self._uncharged.get(expr.subject, 1)
        elif isinstance(expr, ir.Menu):
            operations -= sum(map(is_always_offered, expr.arguments))
        for items in scanned(expr):
            if isinstance(items, ir.Const) and not items.type.present.holds_lists:
                operations += len(items.value) if isinstance(items.value, tuple) else 0
        return operations


def is_always_offered(condition: ir.Expr) -> bool:
    return isinstance(condition, ir.Const) and bool(condition.value)


def _tiny_formula(call: ir.Call) -> ir.Expr | None:
    """A tiny formula of plain names, which cannot go wrong, counts as if it stood for its call."""
    formula = call.subject.formula
    if not (isinstance(formula, ir.Apply) and all(map(_is_a_name, call.arguments))):
        return None
    parts = list(islice(ir.walk(formula), _TINY_FORMULA + 1))
    is_plain = not any(
        isinstance(part, ir.Query)
        or (isinstance(part, ir.Apply) and part.operation.effects & {FAULTS, CALLS})
        for part in parts
    )
    return formula if is_plain and len(parts) <= _TINY_FORMULA else None


def _is_a_name(argument: ir.Expr) -> bool:
    if isinstance(argument, ir.Op) and argument.operation is ops.SEAT:
        return _is_a_name(argument.arguments[0])
    return isinstance(argument, ir.Local) or ir.is_op(argument, ops.PLAYERS, ops.PLAYER_COUNT)


def _in_steps(operations: int) -> int:
    return 1 + operations // OPERATIONS_PER_STEP
