"""Checks calls to functions, procedures, records and events."""

from __future__ import annotations

from rulecore.check import ir
from rulecore.check import symbols as s
from rulecore.check import types as t
from rulecore.check.builtins import BUILTINS
from rulecore.check.expressions import Expressions
from rulecore.check.scope import tuple_of, unknown_value
from rulecore.diagnostics import MistakeError, Span, did_you_mean, quoted
from rulecore.syntax import nodes as n


def is_callable(symbol: s.Symbol | None) -> bool:
    is_play = isinstance(symbol, s.Event) and symbol.is_play
    return isinstance(symbol, s.Routine | s.Record) and not is_play


class Calls(Expressions):
    def has_effect(self, node: n.Expr) -> bool:
        """Whether this is a call to a procedure or an event."""
        if not isinstance(node, n.Call):
            return False
        symbol = self._callee(node.name)
        if symbol is None:
            return node.name.text in BUILTINS and BUILTINS[node.name.text].is_procedure
        return isinstance(symbol, s.Event) or getattr(symbol, "mode", None) == "procedure"

    def _callee(self, name: n.Name) -> s.Symbol | None:
        if name.text == "previous" and self.previous:
            return self.previous[0]
        symbol = self.world.find(name)
        return symbol if is_callable(symbol) else None

    def call(self, node: n.Call) -> ir.Expr:
        found = self.any_call(node)
        if self.has_effect(node):
            can_wait = self.routine.mode in ("procedure", "scenario")
            raise MistakeError(
                "effect-in-function",
                node.span,
                f"`{node.name.text}` can change the game or wait for a choice, "
                + ("so it needs a line of its own" if can_wait else "and that cannot happen here"),
                f"write `let result = {node.name.text}(...)` first, then use `result`"
                if can_wait
                else "functions and conditions only work things out; use a procedure or an effect",
            )
        return found

    def any_call(self, node: n.Call) -> ir.Expr:
        name, span, world = node.name, node.span, self.world
        symbol = self._callee(name)
        if symbol is None:
            return self._builtin(node)
        world.resolved(world.use(name, symbol), name.span)
        if isinstance(symbol, s.Event):
            fields = self._bind(node, symbol.parameters)
            return ir.Op(t.optional(t.Type("result", symbol)), span, "raise", fields, symbol)
        if isinstance(symbol, s.Record):
            return tuple_of(
                t.Type("record", symbol), span, list(self._bind(node, symbol.parameters))
            )
        assert isinstance(symbol, s.Routine)
        implicit = self.previous[1] if self.previous and symbol is self.previous[0] else ()
        return self.call_to(symbol, implicit + self._bind(node, symbol.parameters), span)

    def event(self, node: n.Call) -> ir.Expr:
        """An event that is described but not yet raised."""
        symbol = self._callee(node.name)
        if not isinstance(symbol, s.Event):
            known = [event.name for event in self.world.events if not event.is_play]
            raise self.world.unknown(node.name, f"no event is called `{node.name.text}`", known)
        self.world.resolved(self.world.use(node.name, symbol), node.span)
        return ir.Op(t.VOID, node.span, "event", self._bind(node, symbol.parameters), symbol)

    def can(self, node: n.Can) -> ir.Expr:
        self.reads_play(node.span)
        if node.call.name.text == "play" and self._callee(node.call.name) is None:
            played = self._builtin(node.call)
            assert isinstance(played, ir.Op)
            return ir.Op(t.BOOL, node.span, "can_play", played.arguments)
        return ir.Op(t.BOOL, node.span, "can", (self.event(node.call),))

    def _builtin(self, node: n.Call) -> ir.Expr:
        name = node.name.text
        if name not in BUILTINS:
            if name == "previous":
                message = "there is no earlier version for `previous` to call"
                hint = "it works inside `replace`, and in an `effect` that `change` replaces"
                raise MistakeError("unknown-name", node.name.span, message, hint)
            known = [*self.world.visible(node.span.file, is_callable), *self.built_in_names()]
            message = f"no function, procedure or event is called `{name}`"
            raise self.world.unknown(node.name, message, known)
        builtin = BUILTINS[name]
        values = self.positional(node, builtin.parameters)
        return builtin.check(self, name, node.span, *values)

    def built_in_names(self) -> list[str]:
        return [*BUILTINS, "previous"] if self.previous else [*BUILTINS]

    def positional(self, node: n.Call, parameters: tuple[str, ...]) -> list[n.Expr]:
        needed = sum(not parameter.endswith("?") for parameter in parameters)
        is_named = any(argument.name for argument in node.arguments)
        if is_named or not needed <= len(node.arguments) <= len(parameters):
            raise MistakeError(
                "arguments",
                node.span,
                f"`{node.name.text}` cannot be given these values",
                f"write `{node.name.text}({', '.join(parameters[:needed])})`",
            )
        return [argument.value for argument in node.arguments]

    def _bind(self, node: n.Call, parameters: list[s.Parameter]) -> tuple[ir.Expr, ...]:
        names = [parameter.name for parameter in parameters]
        usage = (
            f"write `{node.name.text}({', '.join(p.name for p in parameters if not p.default)})`"
        )
        given: dict[str, ir.Expr] = {}
        for place, argument in enumerate(node.arguments):
            if argument.name and argument.name.text not in names:
                message = f"`{node.name.text}` has no `{argument.name.text}`"
                hint = did_you_mean(argument.name.text, names) or usage
                raise MistakeError("unknown-name", argument.name.span, message, hint)
            if not argument.name and place >= len(parameters):
                message = f"`{node.name.text}` is given too many values"
                raise MistakeError("arguments", argument.span, message, usage)
            parameter = parameters[names.index(argument.name.text) if argument.name else place]
            if argument.name:
                self.world.uses.append((argument.name.span, parameter))
            if parameter.name in given:
                raise MistakeError("arguments", argument.span, f"`{parameter.name}` is given twice")
            given[parameter.name] = self.value(argument.value, parameter.type)
        if missing := [p.name for p in parameters if p.name not in given and not p.default]:
            message = f"`{node.name.text}` also needs {quoted(missing)}"
            raise MistakeError("arguments", node.span, message, usage)
        return tuple(given.get(p.name) or self._default(p, node.span) for p in parameters)

    def _default(self, parameter: s.Parameter, span: Span) -> ir.Expr:
        if parameter.default is None:
            return unknown_value(span)
        return ir.constant_result(parameter.default) or self.call_to(parameter.default, (), span)
