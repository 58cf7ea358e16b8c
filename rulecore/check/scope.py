"""The names and facts in force while one routine is checked, and how values are made to fit."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from rulecore.check import ir, narrowing
from rulecore.check import symbols as s
from rulecore.check import types as t
from rulecore.check.budget import COMPOUND
from rulecore.check.world import AlreadyReportedError, World
from rulecore.diagnostics import CompileError, Span
from rulecore.syntax import nodes as n

_UNCHECKED_HINT = "test it first with `if ... != none`, or give a fallback with `otherwise`"
_LAPSED_HINT = "it may have changed since it was tested; keep it with `let`, and test that"


def unknown_value(span: Span) -> ir.Expr:
    return ir.Const(t.UNKNOWN, span, None)


def local(variable: ir.Variable, span: Span | None = None) -> ir.Local:
    return ir.Local(variable.type, span or variable.span, variable)


def tuple_of(result: t.Type, span: Span, items: list[ir.Expr]) -> ir.Expr:
    constants = [item.value for item in items if isinstance(item, ir.Const)]
    if len(constants) == len(items):
        return ir.Const(result, span, tuple(constants))
    return ir.Op(result, span, "tuple", tuple(items))


def mismatch(value: ir.Expr, wanted: str, hint: str | None = None) -> CompileError:
    message = f"this must be {wanted}, but it is {t.spoken(value.type)}"
    return CompileError("type-mismatch", value.span, message, hint)


class Scope:
    def __init__(self, world: World, routine: s.Routine) -> None:
        self.world = world
        self.routine = routine
        # A name stands for a variable, or for something like a field of the event in hand.
        self.names: ChainMap[str, ir.Expr] = ChainMap()
        self.facts: narrowing.Facts = {}
        self._lapsed: set[Hashable] = set()
        # Code that can pause saves every variable at every pause, so the two multiply.
        self._variables = self._actions = 0
        # What `previous` calls, and the arguments that it is given without saying.
        self.previous: tuple[s.Routine, tuple[ir.Expr, ...]] | None = None
        # The event that is past changing or cancelling here, and whether its fields still can be.
        self.settled: ir.Variable | None = None
        self.may_set_results = False

    def parameter(self, name: str, kind: t.Type, span: Span | None = None) -> ir.Local:
        variable = ir.Variable(name, kind, span or self.routine.span, span is not None)
        self.routine.variables.append(variable)
        self.names[name] = local(variable)
        return local(variable)

    def declare(self, name: n.Name, kind: t.Type) -> ir.Variable:
        variable = ir.Variable(name.text, kind, name.span)
        self.names[name.text] = local(variable)
        self.count(name.span, variables=1)
        return variable

    def count(self, span: Span, *, variables: int = 0, actions: int = 0) -> None:
        pairs = variables * self._actions + actions * self._variables
        self._variables += variables
        self._actions += actions
        if self.routine.mode == "procedure":
            self.world.budget.spend(span, COMPOUND * actions, pairs * 5)

    def forget(self, *changed: object) -> None:
        """Drops what was known about anything that rests on these."""
        if self.facts:
            kept = narrowing.without(self.facts, *changed)
            self._lapsed |= self.facts.keys() - kept.keys()
            self.facts = kept

    def unchecked(self, value: ir.Expr) -> Exception:
        if narrowing.is_doubtful(self.facts):
            return AlreadyReportedError()
        message = f"this may be `none` rather than {t.spoken(value.type.present)}"
        hint = _LAPSED_HINT if narrowing.path(value) in self._lapsed else _UNCHECKED_HINT
        return CompileError("unchecked-optional", value.span, message, hint)

    @contextmanager
    def nested(self, facts: narrowing.Facts | None = None) -> Iterator[None]:
        outer = self.names, self.facts
        self.names = self.names.new_child()
        self.facts = {**self.facts, **(facts or {})}
        try:
            yield
        finally:
            self.names, self.facts = outer

    def reads_play(self, span: Span) -> None:
        self.routine.reads_play_at = self.routine.reads_play_at or span

    def call_to(self, callee: s.Routine, arguments: tuple[ir.Expr, ...], span: Span) -> ir.Op:
        self.routine.calls.setdefault(callee, span)
        return ir.Op(callee.result, span, "call", arguments, callee)

    def fit(self, value: ir.Expr, wanted: t.Type) -> ir.Expr:
        """The value as the wanted type. A zone will do for the list of its cards."""
        if value.type.kind == "zone" and wanted.present.kind == "list":
            value = self.as_list(value)
        if t.fits(value.type, wanted):
            return value
        if value.type.kind == "optional" and t.fits(value.type.item, wanted):
            raise self.unchecked(value)
        hint = None
        if wanted is t.BOOL and value.type.kind in ("optional", "list", "zone", "number"):
            test = {"optional": "... != none", "number": "... > 0"}.get(value.type.kind, "any(...)")
            hint = f"write `{test}`"
        elif wanted.present.kind == "card" and value.type.kind == "face":
            hint = "a card's name is only its face; take a real card from a zone"
        elif wanted.present.kind == "card" and value.type.kind in ("zone", "list"):
            hint = "take one card with `...[0]`, or each in turn with `for card in ...`"
        elif wanted.present.kind == "face" and value.type.kind == "card":
            hint = "write `.face` after it"
        elif wanted.kind == "list" and t.fits(value.type, wanted.item):
            hint = "for a list of one, write it in square brackets"
        elif wanted is t.TEXT and value.type.kind in ("number", "player", "entry"):
            hint = 'put it in a text, like "{this}"'
        elif isinstance(value, ir.Const) and value.type is t.TEXT and wanted.kind != "list":
            hint = "only text goes in double quotes"
        raise mismatch(value, t.spoken(wanted), hint)

    def as_list(self, value: ir.Expr) -> ir.Expr:
        if value.type.kind == "optional" and value.type.item.kind == "zone":
            raise self.unchecked(value)
        if value.type.kind == "zone":
            self.reads_play(value.span)
            return ir.Op(t.list_of(t.Type("card", value.type.of)), value.span, "cards", (value,))
        return self.of_kind(value, "a list", "list")

    def of_kind(self, value: ir.Expr, wanted: str, *kinds: str) -> ir.Expr:
        if value.type.kind in kinds or value.type is t.UNKNOWN:
            return value
        if value.type.present.kind in kinds:
            raise self.unchecked(value)
        raise mismatch(value, wanted)
