"""Checks a bare name that stands for a value."""

from __future__ import annotations

from typing import TYPE_CHECKING

from attrs import evolve

from rulecore.check.code import hints, table
from rulecore.diagnostics import CompileError, Span
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.ruleset import owner_of
from rulecore.syntax import nodes as n

if TYPE_CHECKING:
    from rulecore.check.code.checker import RoutineChecker

_OUT_OF_PLACE = {
    "me": "`me` is the player in a card, an action or an entry's effect; in a rule write "
    "`event.player`, and in `window` or `says`, `player`",
    "previous": "it works after `set`, in `replace function` or `procedure`, and under `change` "
    "in an `effect`, a `cost` or an entry's field",
    "event": "there is an `event` only in a rule, or in a card with `answers` or `anytime`",
    "player": "in a card, write `me`; in a rule, `event.player`",
    **dict.fromkeys(["null", "nil"], "write `none`"),
    **dict.fromkeys(["yes", "no"], "write `true` or `false`"),
}


def is_value(symbol: s.Symbol | None) -> bool:
    if isinstance(symbol, s.Routine):
        return symbol.mode == "function"
    is_named = isinstance(symbol, (s.Setting, s.StateVariable, s.Entry, s.Zone, s.Deck))
    return is_named and owner_of(symbol) is None


def check(code: RoutineChecker, node: n.Name) -> ir.Expr:
    if bound := code.scope.get(node.text):
        return _bound(code, node, bound)
    if node.text == "previous" and code.previous and code.previous.routine.mode == "function":
        return _declared(code, code.context.index.use(node, code.previous.routine), node.span)
    symbol = code.symbols.find(node)
    if symbol and is_value(symbol):
        return _declared(code, code.symbols.use(node, symbol), node.span)
    if operation := table.find(code, ops.VALUES, node):
        return table.apply(code, code.context.index.use(node, operation), node.span, [])
    raise _not_a_value(code, node, symbol)


def _bound(code: RoutineChecker, node: n.Name, bound: ir.Expr) -> ir.Expr:
    if isinstance(bound, ir.Local):
        return ir.Local(bound.type, node.span, code.context.index.use(node, bound.variable))
    if isinstance(bound, ir.EventField):
        (event,) = bound.arguments[0].type.events
        if field := event.parameter(bound.subject):
            code.context.index.use(node, field)
        return ir.EventField(bound.type, node.span, bound.arguments, bound.subject)
    return evolve(bound, span=node.span)


def _declared(code: RoutineChecker, symbol: s.Symbol, span: Span) -> ir.Expr:
    match symbol:
        case s.Entry():
            return ir.Const(symbol.type, span, symbol.number)
        case s.Setting():
            return ir.Setting(symbol.type, span, (), symbol)
        case s.StateVariable():
            return code.note(ir.State(symbol.type, span, (), symbol))
        case s.Deck():
            return ir.Zone(t.zone_of(symbol), span, (), symbol)
        case s.Zone():
            return ir.Zone(t.zone_of(symbol.deck), span, (), symbol)
    assert isinstance(symbol, s.Routine)
    if all(parameter.default for parameter in symbol.parameters):
        return code.call(symbol, tuple(default(code, p, span) for p in symbol.parameters), span)
    usage = f"write `{symbol.name}({', '.join(each.name for each in symbol.parameters)})`"
    raise CompileError("arguments", span, f"`{symbol.name}` needs values in brackets", usage)


def default(code: RoutineChecker, parameter: s.Parameter, span: Span) -> ir.Expr:
    assert parameter.default is not None
    return parameter.default.constant or code.call(parameter.default, (), span)


def _not_a_value(code: RoutineChecker, node: n.Name, symbol: s.Symbol | None) -> Exception:
    name, span, is_broken = node.text, node.span, node.text in code.symbols.broken
    if not is_broken and (hint := hints.part_of_event(code, name, symbol)):
        return CompileError("unknown-name", span, f"`{name}` alone means nothing here", hint)
    if owner := owner_of(symbol):
        message = f"every {owner} has its own `{name}`"
        return CompileError("unknown-name", span, message, hints.whose(code, owner, name))
    if symbol and not is_broken:
        is_callable = isinstance(symbol, s.Routine | s.Record)
        usage = f"to run it, write `{name}(...)`" if is_callable else None
        return CompileError("type-mismatch", span, f"`{name}` is not a value", usage)
    message = f"nothing is called `{name}`"
    if name in _OUT_OF_PLACE and not is_broken:
        return CompileError("unknown-name", span, f"{message} here", _OUT_OF_PLACE[name])
    if hint := hints.missing_value(code, name):
        return code.symbols.unknown(node, message, [], hint)
    if code.symbols.find(node, is_type=True):
        hint = f"that is a type; `every {name}` is the list of its entries"
        return code.symbols.unknown(node, message, [], hint)
    return code.symbols.unknown(node, message, known(code, span.file))


def known(code: RoutineChecker, file: str) -> list[str]:
    """The names that would do for a value here, nearest first."""
    own = [name for name in reversed([*code.scope.names]) if not name.startswith("<")]
    declared = code.symbols.visible(file, is_value)
    return [*own, *declared, *table.names(code, ops.VALUES), "true", "false", "none", "previous"]
