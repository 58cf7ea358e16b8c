"""Checks scenarios: ordinary statements, and a few that steer the game and judge it."""

from __future__ import annotations

import re

from rulecore.check import ir, narrowing
from rulecore.check import symbols as s
from rulecore.check import types as t
from rulecore.check.asking import Asking
from rulecore.check.members import is_value
from rulecore.check.scope import mismatch, tuple_of
from rulecore.check.world import World
from rulecore.diagnostics import CompileError, Span
from rulecore.syntax import nodes as n

_STEERING = ("dice", "draws", "wait_for", "everyone_passes")
_OBSERVING = ("offered", "asked", "logged")
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=", "in")


class Script(Asking):
    """A `script` operation calls the method of that name on whatever runs the scenario."""

    def __init__(self, world: World, routine: s.Routine) -> None:
        super().__init__(world, routine)
        self._runner = self.parameter("<runner>", t.VOID)

    def _ask_runner(self, result: t.Type, span: Span, method: str, *values: ir.Expr) -> ir.Op:
        return ir.Op(result, span, "script", (self._runner, *values), method)

    def _tell_runner(self, span: Span, method: str, *values: ir.Expr) -> None:
        self.run(self._ask_runner(t.VOID, span, method, *values))

    def statement(self, node: n.Statement) -> None:
        match node:
            case n.Expect():
                self._expect(node)
            case n.Picks():
                seat = self.value(node.seat, t.PLAYER)
                for option in node.options:
                    self._tell_runner(node.span, "pick", seat, *self._option(option))
            case n.Set():
                raise CompileError("misplaced", node.span, "`set` goes at the top of the scenario")
            case _:
                super().statement(node)

    def may_ask(self, span: Span) -> None:
        raise CompileError("misplaced", span, "a scenario answers with `picks`; it does not `ask`")

    def name(self, node: n.Name) -> ir.Expr:
        if node.text == "winners" and not (node.text in self.names or self.world.find(node)):
            return self._ask_runner(t.list_of(t.PLAYER), node.span, "winners")
        return super().name(node)

    def value_names(self, file: str) -> list[str]:
        return [*super().value_names(file), "winners"]

    def built_in_names(self) -> list[str]:
        return [*super().built_in_names(), *_STEERING, *_OBSERVING]

    def _is_own(self, node: n.Expr, names: tuple[str, ...]) -> bool:
        return isinstance(node, n.Call) and node.name.text in names and not self._callee(node.name)

    def has_effect(self, node: n.Expr) -> bool:
        return self._is_own(node, _STEERING) or super().has_effect(node)

    def any_call(self, node: n.Call) -> ir.Expr:
        if not self._is_own(node, _STEERING + _OBSERVING):
            return super().any_call(node)
        name, span = node.name.text, node.span
        values: list[ir.Expr] = []
        if name == "dice":
            values = [self.value(argument.value, t.NUMBER) for argument in node.arguments]
        elif name == "draws":
            values = [part for argument in node.arguments for part in self._option(argument.value)]
        elif name == "wait_for":
            (trigger,) = self.positional(node, ("event",))
            if not isinstance(trigger, n.Name):
                raise CompileError("arguments", trigger.span, "this must be the name of an event")
            numbers = frozenset(event.number for event in self.world.trigger(trigger))
            values = [ir.Const(t.VOID, span, numbers), ir.Const(t.TEXT, span, trigger.text)]
        elif name == "offered":
            seat, option = self.positional(node, ("player", "option"))
            values = [self.value(seat, t.PLAYER), *self._option(option)]
        else:
            parameters = {"asked": ("player",), "logged": ("text",)}
            wanted = parameters.get(name, ())
            given = self.positional(node, wanted)
            values = [self.value(v, t.PLAIN[kind]) for v, kind in zip(given, wanted, strict=True)]
        return self._ask_runner(t.VOID if name in _STEERING else t.BOOL, span, name, *values)

    def _shaped(self, value: ir.Expr) -> tuple[ir.Expr, ir.Expr]:
        return ir.Op(t.VOID, value.span, "shape", (), value.type), value

    def _option(self, node: n.Expr) -> tuple[ir.Expr, ir.Expr]:
        """An option is named by its value, or by its id as a text."""
        if isinstance(node, n.Name) and node.text not in self.names:
            symbol = self.world.find(node)
            if isinstance(symbol, s.Event) and symbol.is_play:
                return self._shaped(ir.Const(t.TEXT, node.span, self.world.use(node, symbol).name))
            if node.text in self.world.option_names:
                return self._shaped(ir.Const(t.TEXT, node.span, node.text))
            if not is_value(symbol) and node.text != "winners":
                actions = self.world.visible(node.span.file, lambda x: getattr(x, "is_play", False))
                known = [
                    *sorted(self.world.option_names),
                    *actions,
                    *self.value_names(node.span.file),
                ]
                raise self.world.unknown(node, f"no option is called `{node.text}`", known)
        if isinstance(node, n.Text) and not node.holes:
            self._check_id(node.pieces[0], node.span)
        value = self.value(node)
        if value.type.present.kind not in (*t.CHOOSABLE, "text"):
            raise mismatch(value, "something that can be chosen")
        return self._shaped(value)

    def _check_id(self, written: str, span: Span) -> None:
        """An id that nothing could have would make `not offered(...)` true for no good reason."""
        stem = n.Name(span, re.split(r"[:#.]", written)[0])
        is_plain = re.fullmatch(r"-?\d+|seat|yes|no", stem.text)
        if not (is_plain or stem.text in self.world.option_names or self.world.find(stem)):
            known = [*sorted(self.world.option_names), *self.value_names(span.file)]
            hint = "an option goes by its name, not by its label"
            raise self.world.unknown(stem, f"no option has the id `{written}`", known, hint)

    def _expect(self, node: n.Expect) -> None:
        span = node.span
        is_about_now = any(
            self._is_own(part, ("offered",)) for part in n.walk(node) if isinstance(part, n.Expr)
        )
        if not (node.now or is_about_now):
            self._tell_runner(span, "settle")
        waiting = [self.value(node.condition, t.BOOL)]
        while waiting:
            condition = waiting.pop()
            if isinstance(condition, ir.Op) and condition.name == "and":
                waiting += reversed(condition.arguments)
                continue
            sides: list[ir.Expr] = []
            operator = ""
            if isinstance(condition, ir.Op) and condition.name in _COMPARISONS:
                operator = condition.name
                sides = [part for side in condition.arguments for part in self._shaped(side)]
            compared = tuple_of(t.VOID, span, [ir.Const(t.TEXT, span, operator), *sides])
            self.out.append(
                ir.Run(span, None, self._ask_runner(t.VOID, span, "expect", condition, compared))
            )
            self.facts = {**self.facts, **narrowing.implied(condition, True)}
