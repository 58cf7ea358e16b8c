"""Which statements of each routine can run, and what those statements do."""

from __future__ import annotations

from attrs import Factory, define

from rulecore.diagnostics import Span
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir.effects import Effects
from rulecore.ir.signatures import (
    ENDS,
    Effect,
    Operation,
)


@define
class Flow:
    # Every expression that can be evaluated, however deep it lies.
    expressions: list[ir.Node] = Factory(list)
    assignments: list[ir.Assign] = Factory(list)
    # The first statement of each stretch that cannot run, and why not.
    dead: list[tuple[Span, str]] = Factory(list)
    # Each `end_game`, with the conditions of the `if` lines around it.
    endings: list[tuple[ir.Expr, ...]] = Factory(list)
    returns: bool = False
    _by_operation: dict[Operation, list[ir.Applied]] = Factory(dict)

    def note(self, *roots: ir.Expr | None) -> None:
        for part in ir.walk(*roots):
            if isinstance(part, ir.Apply):
                self._by_operation.setdefault(part.operation, []).append(part)
            self.expressions.append(part)

    def uses(self, *operations: Operation) -> list[ir.Applied]:
        found: list[ir.Applied] = []
        for operation in operations if self._by_operation else ():
            found += self._by_operation.get(operation, ())
        return found

    def has(self, effect: Effect) -> bool:
        return any(effect in operation.effects for operation in self._by_operation)

    def writes(self) -> set[s.StateVariable]:
        return {state for each in self.assignments if (state := state_of(each.target))}


def state_of(node: ir.Node | None) -> s.StateVariable | None:
    return node.subject if isinstance(node, ir.State) else None


def is_always(condition: s.Routine | None, outcome: bool) -> bool:
    """Whether a `when` is plainly true, as a missing one is, or plainly false."""
    if condition is None:
        return outcome
    known = condition.constant
    return known is not None and known.value is outcome


def trace(effects: Effects) -> dict[s.Routine, Flow]:
    """Scenarios are left out, since they are no part of the game."""
    flows: dict[s.Routine, Flow] = {}
    for routine in (each for each in effects.callees_first if each.mode != "scenario"):
        if constant := routine.constant:
            flows[routine] = Flow([constant], returns=True)
            continue
        tracer = _Tracer(flows)
        tracer.flow.returns = tracer.block(routine.body, ()) is None or tracer.flow.returns
        flows[routine] = tracer.flow
    return flows


class _Tracer:
    """Each method gives the reason that play cannot get past the code, or None if it can."""

    def __init__(self, callees: dict[s.Routine, Flow]) -> None:
        self._callees = callees
        self._has_break = False
        self.flow = Flow()

    def block(self, block: ir.Block, guards: tuple[ir.Expr, ...]) -> str | None:
        for place, statement in enumerate(block):
            if reason := self._statement(statement, guards):
                # One line can make several statements, and a procedure that gives a value needs
                # its `return` even after a call that never comes back.
                rest = [each for each in block[place + 1 :] if each.span.line > statement.span.line]
                is_needed = isinstance(statement, ir.Run) and statement.action.operation is ops.RUN
                if rest and not (is_needed and isinstance(rest[0], ir.Return)):
                    self._skip(rest, reason)
                return reason
        return None

    def _skip(self, block: ir.Block, reason: str) -> None:
        self.flow.dead += [(statement.span, reason) for statement in block[:1]]

    def _statement(self, statement: ir.Statement, guards: tuple[ir.Expr, ...]) -> str | None:
        line = statement.span.line
        match statement:
            case ir.Assign():
                self.flow.note(statement.target, statement.value)
                self.flow.assignments.append(statement)
            case ir.Run():
                return self._run(statement.action, guards)
            case ir.Return():
                self.flow.note(statement.value)
                self.flow.returns = True
                return f"it comes after the `return` on line {line}"
            case ir.Jump():
                self._has_break |= statement.word == "break"
                return f"it comes after the `{statement.word}` on line {line}"
            case ir.If():
                return self._branch(statement, guards)
            case ir.While(condition=ir.Const(value=False)):
                self._skip(statement.body, f"the test on line {line} is never true")
            case ir.While():
                self.flow.note(statement.condition)
                is_left = self._loop(statement.body, guards)
                if isinstance(statement.condition, ir.Const) and not is_left:
                    return f"the loop on line {line} has no `break`"
            case ir.For():
                self.flow.note(statement.source)
                self._loop(statement.body, guards)
        return None

    def _run(self, action: ir.Applied, guards: tuple[ir.Expr, ...]) -> str | None:
        self.flow.note(action)
        line = action.span.line
        if action.operation is ops.END_GAME:
            self.flow.endings.append(guards)
        if ENDS in action.operation.effects:
            return f"`{action.operation.name}` on line {line} stops everything"
        if isinstance(action, ir.Call) and action.operation is ops.RUN:
            callee = self._callees.get(action.subject)
            if callee and not callee.returns:
                return f"`{action.subject.name}`, on line {line}, never comes back"
        return None

    def _branch(self, statement: ir.If, guards: tuple[ir.Expr, ...]) -> str | None:
        test, line = statement.condition, statement.span.line
        if isinstance(test, ir.Const):
            ways = statement.body, statement.otherwise
            taken, skipped = ways if test.value else reversed(ways)
            self._skip(
                skipped, f"the test on line {line} is {'always' if test.value else 'never'} true"
            )
            return self.block(taken, guards)
        self.flow.note(test)
        reasons = (
            self.block(statement.body, (*guards, test)),
            self.block(statement.otherwise, guards),
        )
        return "none of the branches above it carries on" if all(reasons) else None

    def _loop(self, body: ir.Block, guards: tuple[ir.Expr, ...]) -> bool:
        """Whether a `break` can leave it."""
        outer, self._has_break = self._has_break, False
        self.block(body, guards)
        is_left, self._has_break = self._has_break, outer
        return is_left
