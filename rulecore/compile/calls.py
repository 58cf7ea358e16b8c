"""Compiles a call of a function: to a remembered result, the function's own code, or a real call.

A small function is inlined, and a larger one too where it is called in a loop or only tested. Its
lines keep their places in the source, each with the call's, so a fault reads the same either way.
"""

from __future__ import annotations

import ast
from math import inf
from typing import TYPE_CHECKING

from rulecore import kinds as k
from rulecore.compile import expressions, statements
from rulecore.compile.frame import Frame
from rulecore.compile.instance import Instance
from rulecore.compile.pytree import Block, Tree
from rulecore.ir import nodes as ir

if TYPE_CHECKING:
    from rulecore.compile.expressions import Compile

# In nodes, those of the functions that it calls included.
_SMALL = 24
# Inlining stops this deep in loops, so that a function's own loops still fit within Python's limit.
_DEEPEST_LOOP = 8


def value(frame: Frame, call: ir.Call, given: list[ast.expr], result: Compile) -> ast.expr:
    """`result` compiles what an inlined function gives: as a value, or only as a test."""
    py, compiled, callee = frame.py, frame.compiled, call.subject
    if callee.constant and not given:
        return _opaque(frame, expressions.value(frame, callee.constant))
    if compiled.effects.is_memoized(callee):
        free, memo = (frame.unit.refer(x, callee) for x in (Instance.free_results, Instance.memo))
        computed, key = frame.temporary(given[0] if given else py.const(0))
        recalled = py.call("recall", frame.game(), memo, key)
        return py.choice(py.compare(computed, ast.In(), free), py.item(free, key), recalled)
    function = py.name(compiled.names[callee])
    if callee in compiled.inlining.tabulated:
        table = frame.unit.refer(Instance.results, callee)
        return py.call("look_up", frame.game(), table, function, py.tuple(given))
    size = compiled.inlining.sizes.get(callee, inf)
    may_stop_early = result is expressions.test and call.type.kind is k.LIST
    is_worthwhile = size <= _SMALL or frame.loops or may_stop_early
    if is_worthwhile and size <= frame.unit.room_to_inline and frame.loops <= _DEEPEST_LOOP:
        frame.unit.room_to_inline -= size
        return _inlined(frame, call, given, result)
    if callee in compiled.effects.recursive:
        return py.call("recurse", frame.game(), function, *given)
    return py.call(function, frame.game(), *given)


def _inlined(frame: Frame, call: ir.Call, given: list[ast.expr], result: Compile) -> ast.expr:
    py, callee, changed = frame.py, call.subject, frame.compiled.inlining.changed
    names = {
        variable: (frame.hold(each) if variable in changed else frame.named(each)).id
        for variable, each in zip(callee.variables, given, strict=True)
    }
    with frame.inside(callee, names):
        if formula := callee.formula:
            frame.move_to(callee.body[0].span)
            return _opaque(frame, result(frame, formula))
        name = frame.new_temporary()
        frame.lead += _without_returns(py, statements.function_body(frame, callee, result), name)
        return py.name(name)


def _opaque(frame: Frame, result: ast.expr) -> ast.expr:
    """Python warns of taking a part of a literal `None`, even in code that is never reached."""
    may_hold_none = isinstance(result, ast.Constant) and not isinstance(result.value, int | str)
    return frame.hold(result) if may_hold_none or isinstance(result, ast.Tuple) else result


def _without_returns(py: Tree, block: Block, result: str, *, in_loop: bool = False) -> Block:
    """Each `return` sets `result`, and what follows it moves to where it is then skipped.

    `ir/inlining.py` admits only the functions for which that can be done.
    """
    for place, statement in enumerate(block):
        rest = block[place + 1 :]
        if isinstance(statement, ast.Return):
            assert statement.value is not None
            leaving = [py.node(ast.Break)] if in_loop else []
            return [*block[:place], py.assign(result, statement.value), *leaving]
        if not (isinstance(statement, ast.If | ast.For) and _returns([statement])):
            continue
        is_loop = isinstance(statement, ast.For)
        if not in_loop:
            goes_on = statement.orelse if is_loop or _ends(statement.body) else statement.body
            goes_on += rest
        statement.body = _without_returns(py, statement.body, result, in_loop=in_loop or is_loop)
        statement.orelse = _without_returns(py, statement.orelse, result, in_loop=in_loop)
        if not in_loop:
            return block[: place + 1]
    return block


def _returns(block: Block) -> bool:
    return any(
        isinstance(each, ast.Return)
        or (isinstance(each, ast.If | ast.For) and _returns(each.body + each.orelse))
        for each in block
    )


def _ends(block: Block) -> bool:
    return bool(block) and isinstance(block[-1], ast.Return)
