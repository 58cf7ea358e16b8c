"""Rules that set each other off for ever.

Most circles are meant, and have a test that ends them. So a rule is followed through only what is
sure to happen once it fires, and is reported if that brings it back to the very same position.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from operator import eq, ge, gt, le, lt, ne
from typing import Any, NamedTuple

from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.lint.flow import state_of
from rulecore.lint.reachability import Reachability
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject

NEEDS_WHOLE_GAME = True

# The statements followed for one rule, and the calls and events that they may be nested in.
_STEPS = 400
_DEPTH = 40
# A rule that may lead to more routines and events than this is taken to change all state.
_CONSEQUENCES = 500
_COMPARISONS = {
    ops.EQUAL: eq, ops.UNEQUAL: ne, ops.LESS: lt, ops.AT_MOST: le, ops.MORE: gt, ops.AT_LEAST: ge,
}  # fmt: skip


class _Known(NamedTuple):
    value: Any


class _Raised(NamedTuple):
    event: s.Event
    fields: tuple[Hashable, ...]


# A `_Known`, a `_Raised`, some other label that is equal for equal values, or None for anything.
Value = Hashable
Values = dict[ir.Variable, Value]


def check(subject: Subject) -> Iterator[Finding]:
    yield from _circles(subject)
    for routine in subject.flows:
        if routine in routine.calls:
            yield from _endless_recursion(routine)


def _endless_recursion(routine: s.Routine) -> Iterator[Finding]:
    for statement in routine.body:
        match statement:
            case ir.Run(action=ir.Call(subject=callee)) if callee is routine:
                hint = "in a `replace`, the earlier version is called `previous`"
                yield Finding(statement.span, f"`{routine.name}` always calls itself", hint)
                return
            case ir.If() | ir.While() | ir.For() | ir.Return():
                return


def _circles(subject: Subject) -> Iterator[Finding]:
    reach = subject.reach
    reported: set[s.Rule] = set()
    for rule in reach.ruleset.all(s.Rule):
        events = sorted(rule.events & reach.events, key=lambda event: event.number)
        # Nothing but a player's choice brings a card back, so no circle runs through a play.
        if (
            rule in reported
            or not events
            or rule.rows
            or events[0].is_play
            or not subject.reporter.is_named(rule.span)
        ):
            continue
        circle = _Follower(reach).circle(rule, events[0])
        if circle:
            rules = [step for step in circle if isinstance(step, s.Rule)]
            reported.update(rules)
            who = "this rule sets itself" if len(set(rules)) == 1 else "these rules set each other"
            chain = " -> ".join(f"`{step.name}`" for step in [*circle, rule])
            hint = "add a `when` that stops being true, or change the state directly"
            if rule.timing == "before":
                hint = "change the event's fields, or write `replace event with ...`"
            yield Finding(rule.span, f"{who} off for ever: {chain}", hint)


class _Follower:
    def __init__(self, reach: Reachability) -> None:
        self._reach = reach
        self._steps = _STEPS
        self._depth = 0
        self._assumed: dict[Value, bool] = {}
        self._path: list[tuple[s.Rule | s.Event, Value]] = []
        self._first: s.Rule | None = None
        self._may_change: set[s.StateVariable] | None = None
        self._changes_all = False

    def circle(self, rule: s.Rule, event: s.Event) -> list[s.Symbol] | None:
        self._first = rule
        raised = _Raised(event, tuple(event.parameters))
        for other in self._reach.rules[event]:
            test = other.condition and other.condition.formula
            if other.condition and test and (other is rule or other.timing == "forbids"):
                self._assume(test, _given(other.condition, raised), other is rule)
        return next(self._fire(rule, raised), None)

    def _assume(self, test: ir.Expr, values: Values, outcome: bool) -> None:
        if isinstance(test, ir.Op) and test.operation is ops.NOT:
            self._assume(test.arguments[0], values, not outcome)
        elif isinstance(test, ir.Op) and test.operation is (ops.AND if outcome else ops.OR):
            for part in test.arguments:
                self._assume(part, values, outcome)
        elif (label := self._value(test, values)) is not None:
            self._assumed[label] = outcome

    def _fire(self, rule: s.Rule, raised: _Raised) -> Iterator[list[s.Symbol]]:
        if (rule, raised) in self._path:
            circle: list[s.Symbol] = [
                step for step, _ in self._path[self._path.index((rule, raised)) :]
            ]
            if self._first in circle:
                start = circle.index(self._first)
                yield circle[start:] + circle[:start]
            return
        self._path.append((rule, raised))
        if rule.body:
            yield from self._block(rule.body.body, _given(rule.body, raised))
        self._path.pop()

    def _raise(self, raised: _Raised) -> Iterator[list[s.Symbol]]:
        event, flows = raised.event, self._reach.flows
        rules = self._reach.rules[event]
        self._path.append((event, None))
        for rule in sorted(rules, key=lambda rule: rule.timing != "forbids"):
            applies = None if rule.rows else self._holds(rule.condition, raised)
            if rule.timing == "after" or applies is False or not rule.body:
                continue
            if applies:
                yield from self._fire(rule, raised)
            if rule.timing == "forbids" or flows[rule.body].uses(ops.CANCEL):
                break
            raised = self._after_running(rule.body, raised)
        else:
            if event.body:
                yield from self._block(event.body.body, _given(event.body, raised))
                raised = self._after_running(event.body, raised)
            for rule in rules:
                if rule.timing == "after" and not rule.rows and self._holds(rule.condition, raised):
                    yield from self._fire(rule, raised)
        self._path.pop()

    def _after_running(self, routine: s.Routine, raised: _Raised) -> _Raised:
        targets = [each.target for each in self._reach.flows[routine].assignments]
        changed = {each.subject for each in targets if isinstance(each, ir.EventField)}
        fields = zip(raised.event.parameters, raised.fields, strict=True)
        return _Raised(raised.event, tuple(None if f.name in changed else v for f, v in fields))

    def _block(self, block: ir.Block, values: Values) -> Iterator[list[s.Symbol]]:
        self._depth += 1
        for statement in block:
            self._steps -= 1
            if self._steps < 0 or self._depth > _DEPTH:
                break
            if isinstance(statement, ir.Assign) and isinstance(statement.target, ir.Local):
                values[statement.target.variable] = self._value(statement.value, values)
                continue
            parts = list(ir.walk(statement))
            for part in parts:
                if isinstance(part, ir.Assign):
                    _forget(part.target, values)
            yield from self._statement(statement, values)
            if any(_may_leave(part, statement) for part in parts):
                break
        self._depth -= 1

    def _statement(self, statement: ir.Statement, values: Values) -> Iterator[list[s.Symbol]]:
        match statement:
            case ir.Run(action=ir.NewEvent(subject=event, arguments=given)):
                yield from self._raise(_Raised(event, self._values(given, values)))
            case ir.Run(action=ir.Call(operation=ops.RUN, subject=callee, arguments=given)):
                yield from self._block(callee.body, _given(callee, *self._values(given, values)))
            case ir.If() if (outcome := self._test(statement.condition, values)) is not None:
                taken = statement.body if outcome else statement.otherwise
                yield from self._block(taken, dict(values))
            case ir.For(source=ir.Op(operation=ops.PLAYERS)):
                yield from self._block(statement.body, dict(values))

    def _holds(self, condition: s.Routine | None, raised: _Raised) -> bool | None:
        if condition is None:
            return True
        test = condition.formula
        return self._test(test, _given(condition, raised)) if test else None

    def _test(self, test: ir.Expr, values: Values) -> bool | None:
        if isinstance(test, ir.Op) and test.operation in (ops.AND, ops.OR, ops.NOT):
            parts = [self._test(part, values) for part in test.arguments]
            if test.operation is ops.NOT:
                return None if parts[0] is None else not parts[0]
            decisive = test.operation is ops.OR
            return decisive if decisive in parts else None if None in parts else not decisive
        value = self._value(test, values)
        return bool(value.value) if isinstance(value, _Known) else self._assumed.get(value)

    def _value(self, expression: ir.Expr, values: Values) -> Value:
        if isinstance(expression, ir.Const):
            return _Known(expression.value)
        if isinstance(expression, ir.Local):
            return values.get(expression.variable)
        if isinstance(expression, ir.Query):
            return None
        operation, parts = expression.operation, self._values(expression.arguments, values)
        if isinstance(expression, ir.EventField) and isinstance(raised := parts[0], _Raised):
            names = [field.name for field in raised.event.parameters]
            return dict(zip(names, raised.fields, strict=True)).get(expression.subject)
        state = state_of(expression)
        if not (operation.is_pure or state) or None in parts or self._changes(state):
            return None
        known = [part.value for part in parts if isinstance(part, _Known)]
        if operation in _COMPARISONS and len(known) == 2:
            return _Known(_COMPARISONS[operation](*known))
        return (operation, expression.subject, *parts)

    def _values(self, expressions: Sequence[ir.Expr], values: Values) -> tuple[Value, ...]:
        return tuple(self._value(expression, values) for expression in expressions)

    def _changes(self, state: s.StateVariable | None) -> bool:
        """Whether anything that the first rule might lead to changes this state."""
        if state is None:
            return False
        if self._may_change is None:
            self._may_change = set()
            seen: set[s.Symbol] = set()
            waiting: list[s.Routine | s.Event | None] = [self._first.body if self._first else None]
            while waiting and len(seen) < _CONSEQUENCES:
                if (symbol := waiting.pop()) and symbol not in seen:
                    seen.add(symbol)
                    waiting += self._reach.consequences(symbol)
                    if isinstance(symbol, s.Routine):
                        self._may_change |= self._reach.flows[symbol].writes()
            self._changes_all = bool(waiting)
        return self._changes_all or state in self._may_change


def _given(routine: s.Routine, *arguments: Value) -> Values:
    return dict(zip(routine.variables, arguments, strict=False))


def _forget(target: ir.Expr, values: Values) -> None:
    if isinstance(target, ir.EventField):
        target = target.arguments[0]
    if isinstance(target, ir.Local):
        values.pop(target.variable, None)


def _may_leave(part: ir.Node, statement: ir.Statement) -> bool:
    if isinstance(part, ir.Jump):
        return not isinstance(statement, ir.While | ir.For)
    return isinstance(part, ir.Return) or ir.is_op(part, ops.END_GAME)
