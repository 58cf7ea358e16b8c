"""Declares rules."""

from __future__ import annotations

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
    context.code_pass.add(_check_rule, context, rule, node)
    return rule


def _check_rule(context: Context, rule: s.Rule, node: n.Rule) -> None:
    rule.label = plain_text(context, node.label)
    events = context.errors.attempt(context.types.trigger, node.trigger) or frozenset()
    rule.events = possible(events)
    rule.body = context.ruleset.new_routine(rule.name, node.span, "procedure")
    body = RoutineChecker(context, rule.body)
    event = body.parameter("event", t.event_of(events))
    if node.timing == "after":
        body.settled, event.variable.is_finished_event = event.variable, True

    def bind(code: RoutineChecker) -> None:
        # The same variable as the body's, so that what the condition finds is known there.
        code.routine.variables, code.scope.names["event"] = [event.variable], event

    rule.condition = building.condition(context, rule.name, node.condition, bind)
    if rule.condition and (test := rule.condition.formula):
        body.scope.learn(narrowing.implied(test, True))
    rule.body.body = body.block(node.body)
    if bool(node.body) == (node.timing == "forbids"):
        message = "a `forbids` rule has no block" if node.body else "this rule does nothing"
        hint = "say when with `when ...`" if node.body else "indent what it does under it"
        context.errors.error("bad-clause", node.span, message, hint)
