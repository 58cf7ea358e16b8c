"""Checks that settings are in range, where plain numbers show it before anything is run."""

from __future__ import annotations

from rulecore.check.context import Context
from rulecore.ir import nodes as ir
from rulecore.ir import symbols as s
from rulecore.ir.ruleset import Overrides, require_in_range


def check_ranges(context: Context) -> None:
    """What depends on the number of players, or on a sum, is checked when it is worked out."""
    for setting in context.ruleset.all(s.Setting):
        _check(context, setting, {})
    for scenario in context.ruleset.scenarios:
        for setting in scenario.settings:
            _check(context, setting, scenario.settings)


def _check(context: Context, setting: s.Setting, overrides: Overrides) -> None:
    code = overrides.get(setting, setting.value)
    match setting.bounds and setting.bounds.formula:
        case ir.Const(value=(low, high)):
            pass
        case ir.Op(arguments=ends):
            low, high = (_known(end, overrides) for end in ends)
        case _:
            return
    value = _known(code.formula, overrides) if code else None
    if code and value is not None and isinstance(low, int) and isinstance(high, int):
        context.errors.attempt(require_in_range, setting.name, value, (low, high), code.span)


def _known(expr: ir.Expr | None, overrides: Overrides) -> int | None:
    if isinstance(expr, ir.Setting):
        code = overrides.get(expr.subject, expr.subject.value)
        expr = code.formula if code else None
    return expr.value if isinstance(expr, ir.Const) and type(expr.value) is int else None
