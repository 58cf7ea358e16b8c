"""Declares rules."""

from __future__ import annotations

from collections.abc import Sequence

from rulecore.check.code import narrowing
from rulecore.check.code.checker import RoutineChecker
from rulecore.check.context import Context
from rulecore.check.declarations import building
from rulecore.check.declarations.clauses import plain_text
from rulecore.check.type_names import possible
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.syntax import nodes as n


def declare_rule(context: Context, node: n.Rule) -> s.Symbol:
    rule = s.Rule(node.name.text, node.name.span, timing=node.timing)
    context.code_pass.add(check_rule, context, rule, node)
    return rule


def check_rule(
    context: Context, rule: s.Rule, node: n.Rule, columns: Sequence[s.Parameter] = ()
) -> None:
    """`columns` are what it is given besides the event."""
    rule.label = plain_text(context, node.label)
    events = context.errors.attempt(context.types.trigger, node.trigger) or frozenset()
    rule.events = possible(events)
    rule.body = context.ruleset.new_routine(rule.name, node.span, "procedure")
    body = RoutineChecker(context, rule.body)
    event = body.parameter("event", t.event_of(events))
    for column in columns:
        body.parameter(column.name, column.type)
    given = dict(body.scope.names)
    if node.timing != "after" and context.ruleset.moved in events:
        message = "a card has moved by the time that `moved` is raised"
        context.errors.error("already-happened", node.span, message, "write `after moved`")
    if node.timing == "after":
        body.settled, event.variable.is_finished_event = event.variable, True

    def bind(code: RoutineChecker) -> None:
        # The same variables as the body's, so that what the condition finds is known there.
        code.routine.variables = body.routine.variables
        code.scope.names.update(given)

    rule.condition = building.condition(context, rule.name, node.condition, bind)
    if rule.condition and (test := rule.condition.formula):
        body.scope.learn(narrowing.implied(test, True))
    rule.body.body = body.block(node.body)
    if bool(node.body) == (node.timing == "forbids"):
        message = "a `forbids` rule has no block" if node.body else "this rule does nothing"
        hint = "say when with `when ...`" if node.body else "indent what it does under it"
        context.errors.error("bad-clause", node.span, message, hint)
