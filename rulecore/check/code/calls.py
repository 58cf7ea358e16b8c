"""Checks calls: finds what is called, and binds the arguments of what the author declared."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulecore.check.code import builtins, hints, names, table
from rulecore.diagnostics import CompileError, fixing
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.signatures import Operation
from rulecore.link.standard import standard_file_with
from rulecore.syntax import nodes as n
from rulecore.wording import quoted

if TYPE_CHECKING:
    from rulecore.check.code.checker import RoutineChecker

_FOREIGN_FUNCTIONS = {
    "range": "for the numbers from 1 to 3, write `1 to 3`",
    **dict.fromkeys(["len", "length", "size"], fixing("write `count(...)`", "count")),
}


def is_callable(symbol: s.Symbol | None) -> bool:
    is_play = isinstance(symbol, s.Event) and symbol.is_play
    return isinstance(symbol, (s.Routine, s.Record)) and not is_play


def callee(code: RoutineChecker, name: n.Name) -> s.Symbol | Operation | None:
    """An author's name hides a built-in one, unless it is from an unrelated variant."""
    if name.text == "previous" and code.previous:
        return code.previous.routine
    symbol, builtin = code.symbols.find(name), table.find(code, ops.BUILTINS, name)
    if is_callable(symbol) and not (builtin and code.symbols.is_foreign(name)):
        return symbol
    return builtin


def is_action(code: RoutineChecker, node: n.Expr) -> bool:
    """Whether this is a call to a procedure or an event."""
    called = callee(code, node.name) if isinstance(node, n.Call) else None
    if isinstance(called, Operation):
        return called.is_action
    return called.mode == "procedure" if isinstance(called, s.Routine) else type(called) is s.Event


def as_value(code: RoutineChecker, node: n.Call) -> ir.Expr:
    """A call inside an expression, where no action may stand."""
    found = check(code, node)
    if not is_action(code, node):
        return found
    message = f"`{node.name.text}` can change the game or wait for a choice"
    if code.routine.mode in ("procedure", "scenario"):
        hint = f"write `let result = {node.name.text}(...)` first, then use `result`"
        message += ", so it needs a line of its own"
        raise CompileError("nested-effect", node.span, message, hint)
    hint = "functions and conditions only work things out; use a procedure or an effect"
    message += ", and that cannot happen here"
    raise CompileError("effect-in-function", node.span, message, hint)


def check(code: RoutineChecker, node: n.Call) -> ir.Expr:
    called, span = callee(code, node.name), node.span
    if isinstance(called, Operation) and called.name not in code.symbols.broken:
        return builtins.check(code, code.context.index.use(node.name, called), node)
    if not isinstance(called, (s.Routine, s.Record)):
        raise _unknown_callee(code, node)
    code.symbols.use(node.name, called)
    arguments = _bind(code, node, called.parameters)
    if isinstance(called, s.Event):
        return ir.NewEvent(t.optional(t.result_of(called)), span, arguments, called, ops.RAISE)
    if isinstance(called, s.Record):
        return ir.tuple_of(t.record_of(called), span, list(arguments))
    if code.previous and called is code.previous.routine:
        arguments = code.previous.arguments + arguments
    return code.call(called, arguments, span)


def new_event(code: RoutineChecker, node: n.Call) -> ir.Expr:
    """An event that is described but not yet raised."""
    name, called = node.name, callee(code, node.name)
    if not isinstance(called, s.Event):
        known = [event.name for event in code.context.ruleset.events if not event.is_play]
        message = f"no event is called `{name.text}`"
        if called:
            hint = f"`{name.text}` is something else, and this needs an `event`"
            raise code.symbols.unknown(name, message, [], hint)
        raise code.symbols.unknown(name, message, [*known, "play"])
    arguments = _bind(code, node, code.symbols.use(name, called).parameters)
    return ir.NewEvent(t.VOID, node.span, arguments, called, ops.NEW_EVENT)


def can(code: RoutineChecker, node: n.Can) -> ir.Expr:
    code.reads_play(node.span)
    if callee(code, node.call.name) is ops.PLAY:
        played = check(code, node.call)
        assert isinstance(played, ir.Op)
        return table.apply(code, ops.CAN_PLAY, node.span, played.arguments)
    return table.apply(code, ops.CAN, node.span, [new_event(code, node.call)])


def _unknown_callee(code: RoutineChecker, node: n.Call) -> Exception:
    for argument in node.arguments:
        # A bare name or a query may be something that only the intended call accepts.
        if not isinstance(argument.value, n.Name | n.Query):
            code.value(argument.value)
    name, symbols = node.name.text, code.symbols
    message = f"no function, procedure or event is called `{name}`"
    hint = None
    if name == "previous":
        message = "there is no earlier version for `previous` to call"
        hint = "it works inside `replace`, and under `change`; in a value it has no brackets"
    elif name in ("log", "cancel"):
        hint = f"write `{name}` and a space, with no brackets"
    elif symbol := symbols.find(node.name):
        hint = f"`{name}` is declared at {symbol.span}, and cannot be called"
    elif name in _FOREIGN_FUNCTIONS:
        hint = _FOREIGN_FUNCTIONS[name]
    elif file := standard_file_with(name):
        hint = f'add the line `include "{file}"`'
    if hint:
        return symbols.unknown(node.name, message, [], hint)
    known = symbols.visible(node.span.file, is_callable)
    known += [*table.names(code, ops.BUILTINS), "previous"]
    if node.span == node.name.span:
        known += ["return", "break", "continue"]
    return symbols.unknown(node.name, message, known)


def _bind(code: RoutineChecker, node: n.Call, parameters: list[s.Parameter]) -> tuple[ir.Expr, ...]:
    """The arguments in the order of the parameters, with defaults for those left out."""
    given: dict[str, ir.Expr] = {}
    code.context.budget.spend(node.span, max(len(parameters) - len(node.arguments), 0))
    for place, argument in enumerate(node.arguments):
        if argument.name:
            parameter = _named(code, node, argument.name, parameters)
        elif place < len(parameters):
            parameter = parameters[place]
        else:
            message = f"`{node.name.text}` is given too many values"
            raise CompileError("arguments", argument.span, message, _usage(node, parameters))
        if parameter.name in given:
            raise CompileError("arguments", argument.span, f"`{parameter.name}` is given twice")
        given[parameter.name] = code.value(argument.value, parameter.type)
    if missing := [p.name for p in parameters if p.name not in given and not p.default]:
        message = f"`{node.name.text}` also needs {quoted(missing)}"
        lacking = next(each for each in parameters if each.name == missing[0])
        hint = _usage(node, parameters) + hints.choices(lacking)
        raise CompileError("arguments", node.span, message, hint)
    return tuple([given.get(p.name) or names.default(code, p, node.span) for p in parameters])


def _named(
    code: RoutineChecker, node: n.Call, name: n.Name, parameters: list[s.Parameter]
) -> s.Parameter:
    for parameter in parameters:
        if parameter.name == name.text:
            return code.context.index.use(name, parameter)
    is_test = code.scope.get(name.text) is not None
    hint = "to compare two values write `==`" if is_test else _usage(node, parameters)
    message = f"`{node.name.text}` has no `{name.text}`"
    raise code.symbols.unknown(name, message, [each.name for each in parameters], hint)


def _usage(node: n.Call, parameters: list[s.Parameter]) -> str:
    return f"write `{node.name.text}({', '.join(p.name for p in parameters if not p.default)})`"
