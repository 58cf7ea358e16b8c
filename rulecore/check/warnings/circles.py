"""Rules that set each other off for ever.

Most circles are meant, and have a test that ends them. So a rule is followed through only what is
sure to happen once it fires, and is reported if that brings it back to the very same position.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from operator import eq, ge, gt, le, lt, ne
from typing import Any, NamedTuple

from rulecore.check import ir
from rulecore.check import symbols as s
from rulecore.check.warnings.flow import state_of
from rulecore.check.warnings.reach import Reach
from rulecore.check.warnings.reporting import Warner

# The statements followed for one rule, and the calls and events that they may be nested in.
_STEPS = 400
_DEPTH = 40
# A rule that may lead to more routines and events than this is taken to change all state.
_CONSEQUENCES = 500
_COMPARISONS = {"==": eq, "!=": ne, "<": lt, "<=": le, ">": gt, ">=": ge}
_STEADY = frozenset(["setting", "field", "state", "in", "player_count", "same", *_COMPARISONS])


class _Known(NamedTuple):
    value: Any


class _Raised(NamedTuple):
    event: s.Event
    fields: tuple[Hashable, ...]


# A `_Known`, a `_Raised`, some other label that is equal for equal values, or None for anything.
Value = Hashable
Values = dict[ir.Variable, Value]


def warn_of_circles(reach: Reach, warner: Warner) -> None:
    reported: set[s.Rule] = set()
    for rule in reach.world.all(s.Rule):
        events = sorted(rule.events & reach.events, key=lambda event: event.number)
        # Nothing but a player's choice brings a card back, so no circle runs through a play.
        if rule in reported or not events or events[0].is_play or not warner.is_named(rule.span):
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
            warner.warn("rule-circle", rule.span, f"{who} off for ever: {chain}", hint)


class _Follower:
    def __init__(self, reach: Reach) -> None:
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
            if other.condition and (other is rule or other.timing == "forbids"):
                for test in _results(other.condition):
                    self._assume(test, _given(other.condition, raised), other is rule)
        return next(self._fire(rule, raised), None)

    def _assume(self, test: ir.Expr, values: Values, outcome: bool) -> None:
        if isinstance(test, ir.Op) and test.name == "not":
            self._assume(test.arguments[0], values, not outcome)
        elif isinstance(test, ir.Op) and test.name == ("and" if outcome else "or"):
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
            applies = self._holds(rule.condition, raised)
            if rule.timing == "after" or applies is False or not rule.body:
                continue
            if applies:
                yield from self._fire(rule, raised)
            if rule.timing == "forbids" or flows[rule.body].operations("cancel"):
                break
            raised = self._after_running(rule.body, raised)
        else:
            if event.body:
                yield from self._block(event.body.body, _given(event.body, raised))
                raised = self._after_running(event.body, raised)
            for rule in rules:
                if rule.timing == "after" and self._holds(rule.condition, raised):
                    yield from self._fire(rule, raised)
        self._path.pop()

    def _after_running(self, routine: s.Routine, raised: _Raised) -> _Raised:
        targets = [each.target for each in self._reach.flows[routine].assignments]
        changed = {each.subject for each in targets if isinstance(each, ir.Op)}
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
            case ir.Run(action=ir.Op(name="raise" | "call" as name, arguments=given, subject=what)):
                arguments = tuple(self._value(argument, values) for argument in given)
                if name == "raise":
                    yield from self._raise(_Raised(what, arguments))
                else:
                    yield from self._block(what.body, _given(what, *arguments))
            case ir.If() if (outcome := self._test(statement.condition, values)) is not None:
                taken = statement.body if outcome else statement.otherwise
                yield from self._block(taken, dict(values))
            case ir.For(source=ir.Op(name="players")):
                yield from self._block(statement.body, dict(values))

    def _holds(self, condition: s.Routine | None, raised: _Raised) -> bool | None:
        if condition is None:
            return True
        return next(
            (self._test(test, _given(condition, raised)) for test in _results(condition)), None
        )

    def _test(self, test: ir.Expr, values: Values) -> bool | None:
        if isinstance(test, ir.Op) and test.name in ("and", "or", "not"):
            parts = [self._test(part, values) for part in test.arguments]
            if test.name == "not":
                return None if parts[0] is None else not parts[0]
            decisive = test.name == "or"
            return decisive if decisive in parts else None if None in parts else not decisive
        value = self._value(test, values)
        return bool(value.value) if isinstance(value, _Known) else self._assumed.get(value)

    def _value(self, expression: ir.Expr, values: Values) -> Value:
        if isinstance(expression, ir.Const):
            return _Known(expression.value)
        if isinstance(expression, ir.Local):
            return values.get(expression.variable)
        if not isinstance(expression, ir.Op):
            return None
        name, subject = expression.name, expression.subject
        parts = [self._value(argument, values) for argument in expression.arguments]
        if name == "event_field" and isinstance(raised := parts[0], _Raised):
            names = [field.name for field in raised.event.parameters]
            return raised.fields[names.index(subject)] if subject in names else None
        if name not in _STEADY or None in parts or self._changes(state_of(expression)):
            return None
        known = [part.value for part in parts if isinstance(part, _Known)]
        if name in _COMPARISONS and len(known) == 2:
            return _Known(_COMPARISONS[name](*known))
        return (name, subject, *parts)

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


def _results(condition: s.Routine) -> list[ir.Expr]:
    return [each.value for each in condition.body if isinstance(each, ir.Return) and each.value]


def _given(routine: s.Routine, *arguments: Value) -> Values:
    return dict(zip(routine.variables, arguments, strict=False))


def _forget(target: ir.Expr, values: Values) -> None:
    if isinstance(target, ir.Op) and target.name == "event_field":
        target = target.arguments[0]
    if isinstance(target, ir.Local):
        values.pop(target.variable, None)


def _may_leave(part: ir.Expr | ir.Statement, statement: ir.Statement) -> bool:
    if isinstance(part, ir.Jump):
        return not isinstance(statement, ir.While | ir.For)
    return isinstance(part, ir.Return) or (isinstance(part, ir.Op) and part.name == "end_game")
