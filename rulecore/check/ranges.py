"""Checks that settings are in range, where plain numbers show it before anything is run."""

from __future__ import annotations

from collections.abc import Mapping

from rulecore.check import ir
from rulecore.check import symbols as s
from rulecore.check.world import World
from rulecore.diagnostics import CompileError, Span

Overrides = Mapping[s.Setting, s.Routine]


def out_of_range(name: str, value: int, bounds: tuple[int, int], span: Span) -> CompileError:
    message = f"`{name}` must be from {bounds[0]:,} to {bounds[1]:,}, not {value:,}"
    return CompileError("out-of-range", span, message)


def check_ranges(world: World) -> None:
    """What depends on the number of players, or on a sum, is checked when it is worked out."""
    for setting in world.all(s.Setting):
        _check(world, setting, {})
    for scenario in world.scenarios:
        for setting in scenario.settings:
            _check(world, setting, scenario.settings)


def _check(world: World, setting: s.Setting, overrides: Overrides) -> None:
    code = overrides.get(setting, setting.value)
    match _given(setting.bounds):
        case ir.Const(value=(low, high)):
            pass
        case ir.Op(arguments=ends):
            low, high = (_known(end, overrides) for end in ends)
        case _:
            return
    value = _known(_given(code), overrides)
    if code and value is not None and None not in (low, high) and not low <= value <= high:
        world.report.add(out_of_range(setting.name, value, (low, high), code.span).diagnostic)


def _given(routine: s.Routine | None) -> ir.Expr | None:
    match routine and routine.body:
        case [ir.Return(value=value)]:
            return value
    return None


def _known(expr: ir.Expr | None, overrides: Overrides) -> int | None:
    if isinstance(expr, ir.Op) and expr.name == "setting":
        expr = _given(overrides.get(expr.subject, expr.subject.value))
    return expr.value if isinstance(expr, ir.Const) and type(expr.value) is int else None
