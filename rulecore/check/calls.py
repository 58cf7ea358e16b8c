"""Checks calls to functions, procedures, records and events."""

from __future__ import annotations

from rulecore.check import ir
from rulecore.check import symbols as s
from rulecore.check import types as t
from rulecore.check.builtins import BUILTINS
from rulecore.check.expressions import Expressions
from rulecore.check.scope import tuple_of
from rulecore.diagnostics import CompileError
from rulecore.link.standard import standard_file_with
from rulecore.syntax import nodes as n
from rulecore.wording import quoted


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
        key = self.world.linked.names.find(name, self.world.symbols)
        if key is None or not is_callable(symbol := self.world.symbols[key]):
            return None
        # Another variant's name does not take the place of a built-in one.
        if name.text in BUILTINS and self.world.linked.names.is_foreign(key, name.span.file):
            return None
        return symbol

    def call(self, node: n.Call) -> ir.Expr:
        found = self.any_call(node)
        if not self.has_effect(node):
            return found
        message = f"`{node.name.text}` can change the game or wait for a choice"
        if self.routine.mode in ("procedure", "scenario"):
            hint = f"write `let result = {node.name.text}(...)` first, then use `result`"
            message += ", so it needs a line of its own"
            raise CompileError("nested-effect", node.span, message, hint)
        hint = "functions and conditions only work things out; use a procedure or an effect"
        message += ", and that cannot happen here"
        raise CompileError("effect-in-function", node.span, message, hint)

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
            message = f"no event is called `{node.name.text}`"
            if symbol or node.name.text in BUILTINS:
                hint = f"`{node.name.text}` is something else, and this needs an `event`"
                raise self.world.unknown(node.name, message, [], hint)
            raise self.world.unknown(node.name, message, [*known, "play"])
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
        if name not in BUILTINS or name in self.world.broken:
            for argument in node.arguments:
                # A bare name or a query may be something that only the intended call accepts.
                if not isinstance(argument.value, n.Name | n.Query):
                    self.value(argument.value)
            raise self._unknown_callee(node)
        builtin = BUILTINS[name]
        values = self.positional(node, builtin.parameters)
        return builtin.check(self, name, node.span, *values)

    def _unknown_callee(self, node: n.Call) -> Exception:
        name, world = node.name.text, self.world
        message = f"no function, procedure or event is called `{name}`"
        hint = None
        if name == "previous":
            message = "there is no earlier version for `previous` to call"
            hint = "it works inside `replace`, and under `change`; in a value it has no brackets"
        elif name in ("log", "cancel"):
            hint = f"write `{name}` and a space, with no brackets"
        elif symbol := world.find(node.name):
            hint = f"`{name}` is declared at {symbol.span}, and cannot be called"
        elif file := standard_file_with(name):
            hint = f'add the line `include "{file}"`'
        if hint:
            return world.unknown(node.name, message, [], hint)
        known = [*world.visible(node.span.file, is_callable), *self.built_in_names()]
        if node.span == node.name.span:
            known += ["return", "break", "continue"]
        return world.unknown(node.name, message, known)

    def built_in_names(self) -> list[str]:
        return [*BUILTINS, "previous"]

    def positional(self, node: n.Call, parameters: tuple[str, ...]) -> list[n.Expr]:
        needed = sum(not parameter.endswith("?") for parameter in parameters)
        is_named = any(argument.name for argument in node.arguments)
        if is_named or not needed <= len(node.arguments) <= len(parameters):
            raise CompileError(
                "arguments",
                node.span,
                f"`{node.name.text}` cannot be given these values",
                f"write `{node.name.text}({', '.join(parameters[:needed])})`"
                + (", with no names; to compare two values write `==`" if is_named else ""),
            )
        return [argument.value for argument in node.arguments]

    def _bind(self, node: n.Call, parameters: list[s.Parameter]) -> tuple[ir.Expr, ...]:
        names = [parameter.name for parameter in parameters]
        usage = (
            f"write `{node.name.text}({', '.join(p.name for p in parameters if not p.default)})`"
        )
        given: dict[str, ir.Expr] = {}
        self.world.budget.spend(node.span, len(parameters) - len(node.arguments[: len(parameters)]))
        for place, argument in enumerate(node.arguments):
            if argument.name and argument.name.text not in names:
                message = f"`{node.name.text}` has no `{argument.name.text}`"
                if argument.name.text in self.names:
                    usage = "to compare two values write `==`"
                raise self.world.unknown(argument.name, message, names, usage)
            if not argument.name and place >= len(parameters):
                message = f"`{node.name.text}` is given too many values"
                raise CompileError("arguments", argument.span, message, usage)
            parameter = parameters[names.index(argument.name.text) if argument.name else place]
            if argument.name:
                self.world.uses.append((argument.name.span, parameter))
            if parameter.name in given:
                raise CompileError("arguments", argument.span, f"`{parameter.name}` is given twice")
            given[parameter.name] = self.value(argument.value, parameter.type)
        if missing := [p.name for p in parameters if p.name not in given and not p.default]:
            message = f"`{node.name.text}` also needs {quoted(missing)}"
            raise CompileError("arguments", node.span, message, usage)
        return tuple(given.get(p.name) or self.default(p, node.span) for p in parameters)
