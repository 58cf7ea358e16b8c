"""Checks a scenario: its seats, the settings that it changes, and its code."""

from __future__ import annotations

from rulecore.check.code.checker import RoutineChecker
from rulecore.check.context import Context
from rulecore.check.declarations import building
from rulecore.check.declarations.clauses import plain_text
from rulecore.ir import nodes as ir
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.link.conflicts import wraps
from rulecore.syntax import nodes as n


def check_scenario(context: Context, node: n.Scenario) -> None:
    ruleset, title = context.ruleset, plain_text(context, node.title) or ""
    code = RoutineChecker(context, ruleset.new_routine(title, node.span, "scenario"))
    most = max(ruleset.player_counts)
    if len(node.seats) > most:
        message = f"this game has up to {most} players"
        context.errors.error("out-of-range", node.seats[most].span, message)
    for seat, name in enumerate(node.seats):
        if name.text in code.scope.names:
            context.errors.error("duplicate", name.span, f"`{name.text}` is listed twice")
        code.scope.names[name.text] = ir.Const(t.PLAYER, name.span, seat)
    seats = tuple(name.text for name in node.seats)
    scenario = s.Scenario(title, node.span, seats, {}, code.routine)
    body = list(node.body)
    while body and isinstance(line := body[0], n.Set):
        context.errors.attempt(_override, context, scenario, line)
        del body[0]
    code.routine.body = code.block(tuple(body))
    ruleset.scenarios.append(scenario)


def _override(context: Context, scenario: s.Scenario, node: n.Set) -> None:
    setting = context.symbols.find(node.name)
    if not isinstance(setting, s.Setting):
        known = [setting.name for setting in context.ruleset.all(s.Setting)]
        raise context.symbols.unknown(node.name, f"no setting is called `{node.name.text}`", known)
    context.index.use(node.name, setting)
    earlier = setting.value if wraps(node) else None
    value = building.revised(context, setting.name, [node], setting.type, earlier=earlier)
    assert value is not None
    scenario.settings[setting] = value
