"""Compiles a checked ruleset once, for every number of players."""

from __future__ import annotations

import ast
from types import CodeType
from typing import Any

from attrs import frozen

from rulecore.check import ir
from rulecore.check import symbols as s
from rulecore.check.world import World
from rulecore.compile.layout import Layout
from rulecore.compile.pytree import Source
from rulecore.compile.statements import compile_routine
from rulecore.compile.unit import Unit
from rulecore.diagnostics import CompileError


@frozen
class Compiled:
    world: World
    layout: Layout
    code: CodeType
    names: dict[s.Routine, str]
    globals: dict[tuple[str, Any], str]
    sources: list[Source]


def compile_world(world: World, *, scenarios: bool = False) -> Compiled:
    unit = Unit(world)
    try:
        for routine in unit.order:
            # Most cells of a table are plain values, which need no code.
            is_plain = routine.mode == "constant" and ir.constant_result(routine)
            if not is_plain and (scenarios or routine.mode != "scenario"):
                compile_routine(unit, routine)
        code = compile(ast.Module(unit.functions, []), "<rules>", "exec", dont_inherit=True)
    except (RecursionError, SyntaxError):
        span = unit.tree.sources[-1][0]
        raise CompileError("limit", span, "this is too intricate to run", "split it up") from None
    return Compiled(world, unit.layout, code, unit.names, unit.globals, unit.tree.sources)
