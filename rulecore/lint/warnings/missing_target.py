"""A change to a target that some of the possible plays lack, with no test that it is there.

A procedure that makes such a change to a play that it is given leaves the test to its callers.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from rulecore.ir import flow
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject

Names = frozenset[str]


def check(subject: Subject) -> Iterator[Finding]:
    ruleset, walker = subject.ruleset, _Walker()
    guards = {rule.body: [rule.condition] for rule in ruleset.all(s.Rule)}
    guards |= {x.body: [way.condition for way in x.answers] for x in ruleset.events if x.answers}
    for routine, traced in subject.flows.items():
        is_changing = any(isinstance(x.target, ir.EventField) for x in traced.assignments)
        if is_changing or any(x.subject in walker.needs for x in traced.uses(ops.RUN)):
            tests = (each.formula if each else None for each in guards.get(routine, [None]))
            ways = [walker.tested(test, True) for test in tests]
            walker.routine = routine
            walker.block(routine.body, frozenset.intersection(*ways))
    yield from walker.findings


def _fields_read(function: s.Routine) -> Names:
    """A function that reads a target is taken to test for it."""
    return frozenset(x.subject for x in ir.walk(*function.body) if isinstance(x, ir.EventField))


class _Walker:
    """`known` is the targets that have been tested for on the way to a statement."""

    def __init__(self) -> None:
        self.findings: list[Finding] = []
        # For each procedure, the targets that its callers must test for, by the parameter's place.
        self.needs: dict[object, set[tuple[int, str]]] = {}
        self.routine: s.Routine | None = None
        self._aliases: dict[ir.Variable, str] = {}
        self._fields_read = cache(_fields_read)

    def block(self, block: ir.Block, known: Names) -> None:
        for statement in block:
            match statement:
                case ir.Assign(target=ir.Local(variable=kept), value=ir.EventField(subject=name)):
                    self._aliases[kept] = name
                case ir.Assign(target=ir.EventField(arguments=(event,), subject=name) as target):
                    self._require(event, name, known, target)
                case ir.Run(action=ir.Call() as call):
                    for place, name in sorted(self.needs.get(call.subject, ())):
                        self._require(call.arguments[place], name, known, call)
                case ir.If(condition=test):
                    ways = [(statement.body, True), (statement.otherwise, False)]
                    for inner, outcome in ways:
                        self.block(inner, known | self.tested(test, outcome))
                    left = [self.tested(test, x) for inner, x in ways if flow.falls_through(inner)]
                    known |= left[0] if len(left) == 1 else frozenset()
                case ir.While():
                    self.block(statement.body, known | self.tested(statement.condition, True))
                case ir.For():
                    self.block(statement.body, known)

    def _require(self, event: ir.Expr, name: str, known: Names, use: ir.Expr) -> None:
        lacking = sorted(each.name for each in event.type.events if not each.parameter(name))
        if name in known or not lacking or self.routine is None:
            return
        given = self.routine.variables if self.routine.parameters else []
        if isinstance(event, ir.Local) and event.variable in given:
            self.needs.setdefault(self.routine, set()).add((given.index(event.variable), name))
        else:
            message = f"`{lacking[0]}` has no target `{name}` to change"
            self.findings.append(Finding(use.span, message, f"test `event.{name} != none` first"))

    def tested(self, test: ir.Expr | None, outcome: bool) -> Names:
        """The targets that must be there if the test comes out this way."""
        if not isinstance(test, ir.Apply):
            return frozenset()
        operation, parts = test.operation, test.arguments
        if operation is ops.NOT:
            return self.tested(parts[0], not outcome)
        if operation in (ops.AND, ops.OR):
            first, second = (self.tested(part, outcome) for part in parts)
            return first | second if outcome == (operation is ops.AND) else first & second
        if isinstance(test, ir.AmongEvents) and outcome and test.subject:
            fields = (frozenset(x.name for x in event.parameters) for event in test.subject)
            return frozenset.intersection(*fields)
        if isinstance(test, ir.Call):
            return self._fields_read(test.subject)
        if operation in (ops.EQUAL, ops.UNEQUAL, ops.IN):
            is_with_none = any(part.type is t.NONE for part in parts)
            if (outcome == (operation is not ops.UNEQUAL)) != is_with_none:
                return frozenset(filter(None, map(self._target_in, parts)))
        return frozenset()

    def _target_in(self, value: ir.Expr) -> str | None:
        if isinstance(value, ir.Local):
            return self._aliases.get(value.variable)
        return value.subject if isinstance(value, ir.EventField) else None
