"""Finds the code that cannot go wrong, other than by running out of steps.

A sum that is sure to be small needs no test against the number limit. Code that cannot go wrong may
be left out where its result is not needed, and no game can tell.
"""

from __future__ import annotations

from math import inf

from rulecore import limits
from rulecore.ir import flow
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir.signatures import FAULTS

# No list is longer than this, and a seat's number is smaller.
_LONGEST_LIST = limits.RULESET_BYTES
_LENGTHS = (ops.COUNT, ops.POSITION, ops.SEAT, ops.PLAYER_COUNT)
_SUMS = (ops.ADD, ops.SUBTRACT)
# A counter moves by at most a stride at a time, so the steps run out long before it gets this far.
_COUNTER_STRIDE = 100
_COUNTER_REACH = limits.NUMBER // 10


class Safety:
    """`study` each routine after those that it calls."""

    def __init__(self) -> None:
        self._counters: set[ir.Variable] = set()
        self._magnitudes: dict[ir.Expr, float] = {}
        self._safe: set[s.Routine] = set()

    def study(self, routine: s.Routine) -> None:
        if routine.mode == "function":
            self._counters |= _counters(routine)
            if self.is_safe(*routine.body):
                self._safe.add(routine)

    def is_safe(self, *code: ir.Node | None) -> bool:
        return all(map(self._is_safe_itself, ir.walk(*code)))

    def is_within_limit(self, number: ir.Expr) -> bool:
        return self._magnitude(number) <= limits.NUMBER

    def _is_safe_itself(self, node: ir.Node) -> bool:
        if isinstance(node, ir.Query):
            return node.summary is not ops.SUM
        if not isinstance(node, ir.Apply):
            return not isinstance(node, ir.While)
        if isinstance(node, ir.Call):
            return node.subject in self._safe
        if node.operation in (*_SUMS, ops.MULTIPLY):
            return self.is_within_limit(node)
        if node.operation in (ops.DIVIDE, ops.REMAINDER):
            return isinstance(node.arguments[1], ir.Const) and node.arguments[1].value != 0
        # A zone that is no one player's may have no discards of its own.
        return not (FAULTS in node.operation.effects or ir.is_op(node, ops.DISCARDS, ops.IN_PLAY))

    def _magnitude(self, number: ir.Expr) -> float:
        """How far from 0 it can be."""
        if isinstance(number, ir.Const):
            return abs(number.value) if isinstance(number.value, int) else inf
        if isinstance(number, ir.Local):
            return _COUNTER_REACH if number.variable in self._counters else inf
        if isinstance(number, ir.Query):
            return _LONGEST_LIST if number.summary is ops.COUNT else inf
        if number not in self._magnitudes:
            self._magnitudes[number] = self._magnitude_of_result(number)
        return self._magnitudes[number]

    def _magnitude_of_result(self, number: ir.Applied) -> float:
        operation, operands = number.operation, number.arguments
        if operation in _LENGTHS:
            return _LONGEST_LIST
        if operation is ops.REMAINDER:
            return self._magnitude(operands[1])
        if operation in _SUMS:
            return self._magnitude(operands[0]) + self._magnitude(operands[1])
        if operation is ops.MULTIPLY:
            return (self._magnitude(operands[0]) or 1) * (self._magnitude(operands[1]) or 1)
        return inf


def _counters(function: s.Routine) -> set[ir.Variable]:
    """The variables that are only ever set to a small literal, or moved by one."""
    counters, others = set[ir.Variable](), set(function.variables)
    for statement, _ in flow.statements(function.body):
        if isinstance(statement, ir.For):
            others.add(statement.variable)
        elif isinstance(statement, ir.Assign) and isinstance(statement.target, ir.Local):
            variable, stride = statement.target.variable, statement.value
            if isinstance(stride, ir.Op) and stride.operation in _SUMS:
                start = stride.arguments[0]
                if isinstance(start, ir.Local) and start.variable is variable:
                    stride = stride.arguments[1]
            literal = stride.value if isinstance(stride, ir.Const) else None
            is_small = isinstance(literal, int) and abs(literal) <= _COUNTER_STRIDE
            (counters if is_small else others).add(variable)
    return counters - others
