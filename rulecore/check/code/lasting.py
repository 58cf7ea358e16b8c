"""Checks `until`, the statement that puts rules and adjustments in force for a while.

It adds a row to a private piece of state, with the values that its block uses. What is in the block
is checked later, by `declarations/lasting.py`, and applies once for each row.
"""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulecore import kinds as k
from rulecore import limits
from rulecore.check.budget import too_many_parts
from rulecore.check.context import Lasting
from rulecore.diagnostics import CompileError
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.signatures import CALLS
from rulecore.syntax import nodes as n
from rulecore.wording import humanised

if TYPE_CHECKING:
    from rulecore.check.code.checker import RoutineChecker


def until(code: RoutineChecker, node: n.Until) -> None:
    context, span, name = code.context, node.span, code.routine.name
    if code.is_scenario:
        raise CompileError("misplaced", span, "a scenario cannot add rules with `until`")
    code.require_effects(span)
    captured = _captured(code, node)
    columns = [s.Parameter(each, span, value.type) for each, value in captured.items()]
    row = s.Record(name, span, columns, sum(column.type.parts for column in columns))
    if row.parts >= limits.PARTS:
        raise too_many_parts(span, "values to keep")
    rows_type = t.list_of(t.record_of(row))
    store = s.StateVariable(
        f"_{name}.until.{len(context.lasting)}", span, humanised(name).capitalize(), (), rows_type
    )
    store.initial = s.Routine(name, span, body=[ir.Return(span, ir.Const(rows_type, span, ()))])
    context.ruleset.add(store)

    rows = context.ruleset.new_routine(name, span, "function")
    held = ir.State(rows_type, span, (), store)
    rows.body, rows.result, rows.reads_play_at = [ir.Return(span, held)], rows_type, span
    context.lasting.append(Lasting(name, node.items, rows, columns, node))
    added = ir.tuple_of(rows_type, span, [ir.tuple_of(rows_type.item, span, [*captured.values()])])
    code.out.append(ir.Assign(span, held, code.apply(ops.JOIN, rows_type, span, held, added)))
    # An adjustment changes what functions give, so earlier tests of their results no longer hold.
    code.scope.forget(CALLS)


def _captured(code: RoutineChecker, node: n.Until) -> dict[str, ir.Expr]:
    """The names from outside that the block uses, but for events, which will be over by then."""
    names = {each.text: each for each in n.walk(node) if isinstance(each, n.Name)}
    values = {
        text: code.value(name)
        for text, name in names.items()
        if text not in ("event", "previous") and code.scope.get(text)
    }
    return {text: x for text, x in values.items() if not x.type.mentions(k.EVENT, k.RESULT)}
