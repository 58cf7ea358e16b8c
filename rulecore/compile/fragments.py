"""Compiles a part of a condition by itself, so that a tool can find out which part is false."""

from __future__ import annotations

import ast

from rulecore.compile import expressions
from rulecore.compile.compiler import Module
from rulecore.compile.frame import Frame
from rulecore.compile.instance import Instance
from rulecore.compile.unit import Unit
from rulecore.engine.program import Code
from rulecore.ir import nodes as ir
from rulecore.ir import symbols as s


def compile_fragment(instance: Instance, routine: s.Routine, part: ir.Expr) -> Code:
    """Code that takes what the routine takes. The instance's program must be complete."""
    compiled = instance.compiled
    with compiled.lock:
        unit = Unit(compiled)
        frame, name = Frame(unit, routine.name, routine.variables), unit.new_name("f")
        frame.move_to(part.span)
        frame.define(name, expressions.value(frame, part))
        tree = ast.Module(unit.functions, [])
        instance.load(Module(compile(tree, "<rules>", "exec", dont_inherit=True), unit.globals))
    code: Code = instance.namespace[name]
    return code
