"""A `let` whose value is never read, or that was meant to change state of the same name."""

from __future__ import annotations

from collections.abc import Iterator

from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.lint.flow import Flow, state_of
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject


def check(subject: Subject) -> Iterator[Finding]:
    for routine, flow in subject.flows.items():
        if subject.reporter.is_named(routine.span):
            yield from _in_routine(flow)


def _in_routine(flow: Flow) -> Iterator[Finding]:
    lets: dict[ir.Variable, ir.Expr] = {}
    updates: set[ir.Node] = set()
    for assignment in flow.assignments:
        if (variable := _variable(assignment.target)) and variable.is_from_let:
            lets.setdefault(variable, assignment.value)
            updates.update(each for each in ir.walk(assignment) if _variable(each) is variable)
    if not lets:
        return
    read = {_variable(each) for each in flow.expressions if each not in updates}
    for variable, value in lets.items():
        name = variable.name
        is_sum = ir.is_op(value, ops.ADD, ops.SUBTRACT, ops.MULTIPLY, ops.JOIN)
        used = map(state_of, ir.children(value) if is_sum else ())
        if any(state and state.name == name and not state.keys for state in used):
            message = f"this makes a new `{name}`, and leaves the game's `{name}` as it was"
            yield Finding(variable.span, message, "to change it, leave out `let`")
        elif variable not in read and not name.startswith("_"):
            hint = "`let` makes a copy: to change the game, change its state directly"
            yield Finding(variable.span, f"`{name}` is never read", hint)


def _variable(node: ir.Node) -> ir.Variable | None:
    return node.variable if isinstance(node, ir.Local) else None
