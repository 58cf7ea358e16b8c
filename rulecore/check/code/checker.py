"""The state of checking one routine, and the steps that all kinds of code share.

The other modules here are functions of a `RoutineChecker`, one module for each kind of code. They
come back through `value` and `block` for whatever is nested in theirs.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, TypeVar

from attrs import evolve

from rulecore import kinds as k
from rulecore import limits
from rulecore.check.budget import COMPOUND, too_many_parts
from rulecore.check.code import expressions, narrowing, statements
from rulecore.check.code.conversions import as_list, fit, unknown_value
from rulecore.check.code.scope import Scope
from rulecore.check.context import Context
from rulecore.check.errors import FAILURES
from rulecore.diagnostics import CompileError, Span
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.flow import access_path, falls_through
from rulecore.ir.signatures import MOVES, PAUSES, READS, Operation
from rulecore.syntax import nodes as n

Applied = TypeVar("Applied", bound=ir.Apply)
_NARROWABLE = (k.OPTIONAL, k.EVENT, k.CARD)


class Previous(NamedTuple):
    """What `previous` calls, and the arguments that it is given without saying."""

    routine: s.Routine
    arguments: tuple[ir.Expr, ...] = ()


class RoutineChecker:
    def __init__(self, context: Context, routine: s.Routine) -> None:
        self.context = context
        self.symbols = context.symbols
        self.errors = context.errors
        self.routine = routine
        self.scope = Scope()
        # The block being written.
        self.out: ir.Block = []
        self.loop_depth = 0
        self.previous: Previous | None = None
        # Whether the routine's result is still being inferred from its `return`s.
        self.infers_result = False
        # The event that is past cancelling here, and whether its fields can still be changed.
        self.settled: ir.Variable | None = None
        self.may_set_results = False
        self._variables = self._pauses = 0

    @property
    def is_scenario(self) -> bool:
        return self.routine.mode == "scenario"

    # ---- Names

    def parameter(self, name: str, of_type: t.Type, span: Span | None = None) -> ir.Local:
        """One that the author declared has a span, and can be assigned to."""
        variable = ir.Variable(name, of_type, span or self.routine.span, span is not None)
        self.routine.variables.append(variable)
        self.scope.names[name] = found = ir.local(variable)
        return found

    def declare(self, name: n.Name, of_type: t.Type) -> ir.Variable:
        variable = ir.Variable(name.text, of_type, name.span)
        self.scope.names[name.text] = ir.local(variable)
        self._count(name.span, variables=1)
        return variable

    def _count(self, span: Span, *, variables: int = 0, pauses: int = 0) -> None:
        """Compiled code saves every variable at every pause, so the two multiply."""
        pairs = variables * self._pauses + pauses * self._variables
        self._variables += variables
        self._pauses += pauses
        if self.routine.mode == "procedure":
            self.context.budget.spend(span, COMPOUND * pauses, pairs * 5)

    # ---- Expressions

    def value(self, node: n.Expr, wanted: t.Type | None = None) -> ir.Expr:
        """Checks an expression, reporting any mistake in it rather than raising."""
        try:
            self.context.budget.spend(node.span, 1)
            found = self.narrowed(expressions.check(self, node, wanted))
            if found.type.inner and found.type.parts > limits.PARTS:
                raise too_many_parts(node.span, "parts")
            if found.type is t.UNKNOWN:
                self.context.ruleset.gaps.append(node.span)
            return fit(self, found, wanted) if wanted else found
        except FAILURES as failure:
            self.context.ruleset.gaps.append(node.span)
            self.errors.add(failure)
            return unknown_value(node.span)

    def items(self, node: n.Expr) -> ir.Expr:
        """Like `value`, for a list of anything."""
        return self.errors.attempt(as_list, self, self.value(node)) or unknown_value(node.span)

    def narrowed(self, found: ir.Expr) -> ir.Expr:
        facts = self.scope.facts
        known = facts and found.type.kind in _NARROWABLE and facts.get(access_path(found))
        return evolve(found, type=known.type) if known else found

    def apply(self, operation: Operation, result: t.Type, span: Span, *given: ir.Expr) -> ir.Op:
        return self.note(ir.Op(result, span, given, operation))

    def note(self, applied: Applied) -> Applied:
        """Takes an operation's effects into account for the routine."""
        if READS in applied.operation.effects:
            self.reads_play(applied.span)
        return applied

    def reads_play(self, span: Span) -> None:
        self.routine.reads_play_at = self.routine.reads_play_at or span

    def call(self, callee: s.Routine, arguments: tuple[ir.Expr, ...], span: Span) -> ir.Call:
        self.routine.calls.setdefault(callee, span)
        operation = ops.RUN if callee.mode == "procedure" else ops.CALL
        return ir.Call(callee.result, span, arguments, callee, operation)

    # ---- Statements

    def block(self, nodes: n.Block) -> ir.Block:
        with self.writing() as checked:
            outer, self.scope.names = self.scope.names, self.scope.names.new_child()
            for node in nodes:
                try:
                    self.context.budget.spend(node.span, 1, len(self.scope.facts))
                    statements.check(self, node)
                except FAILURES as failure:
                    self.context.ruleset.gaps.append(node.span)
                    self.errors.add(failure)
                    if isinstance(node, n.Do | n.Return):
                        # The faulty line may have been meant to leave the block, so assume that.
                        checked.append(ir.Return(node.span, None))
            self.scope.names = outer
        return checked

    @contextmanager
    def writing(self) -> Iterator[ir.Block]:
        """Sends statements to a new block."""
        outer, self.out = self.out, []
        try:
            yield self.out
        finally:
            self.out = outer

    def alternatives(self, ways: list[tuple[narrowing.Facts, n.Block]]) -> list[ir.Block]:
        """Checks blocks of which exactly one runs, each with what is known on entering it."""
        scope, before, blocks = self.scope, self.scope.facts, []
        after: narrowing.Facts | None = None
        for known, nodes in ways:
            scope.facts = {**before, **known}
            blocks.append(self.block(nodes))
            if falls_through(blocks[-1]):
                after = scope.facts if after is None else narrowing.either(after, scope.facts)
        scope.facts = before if after is None else after
        return blocks

    def run(self, action: ir.Applied, result: ir.Variable | None = None) -> None:
        """Writes an action as a statement, and forgets what it may have changed."""
        self.out.append(ir.Run(action.span, result, action))
        effects = action.operation.effects
        self._count(action.span, variables=result is not None, pauses=PAUSES in effects)
        self.scope.forget(*narrowing.disturbed_by(effects))
        self.context.ruleset.actions.add(action.operation)
        if MOVES in effects and self.context.ruleset.moved:
            self.run(ir.op(ops.ANNOUNCE_MOVES, t.VOID, action.span))

    def require_effects(self, span: Span) -> None:
        if self.routine.mode not in ("procedure", "scenario"):
            raise CompileError(
                "effect-in-function",
                span,
                "a function only works something out: it cannot change the game, roll or ask",
                f"declare `{self.routine.name}` with `procedure` instead",
            )
