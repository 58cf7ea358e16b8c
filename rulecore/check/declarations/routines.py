"""Declares functions, procedures and records, and reads lists of parameters."""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial

from rulecore import limits
from rulecore.check.code.checker import Previous, RoutineChecker
from rulecore.check.code.conversions import storable
from rulecore.check.context import Context
from rulecore.check.declarations import building
from rulecore.diagnostics import CompileError, fixing
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.flow import falls_through
from rulecore.spelling import nearest
from rulecore.syntax import nodes as n


def declare_routine(context: Context, node: n.Routine) -> s.Symbol:
    mode: s.Mode = "function" if node.word == "function" else "procedure"
    routine = context.ruleset.new_routine(node.name.text, node.name.span, mode)
    context.resolve_later(routine, partial(_check_signature, context, routine, node))
    if node.gives or mode == "procedure":
        context.code_pass.add(_check_body, context, routine, node)
    return routine


def _check_signature(context: Context, routine: s.Routine, node: n.Routine) -> None:
    """A function that does not say what it gives must be checked whole to find out."""
    routine.parameters = parameters(context, node.parameters)
    if node.gives:
        routine.result = context.types.written(node.gives)
    elif routine.mode == "function":
        _check_body(context, routine, node)


def _check_body(context: Context, routine: s.Routine, node: n.Routine) -> None:
    code = RoutineChecker(context, routine)
    for parameter in routine.parameters:
        code.parameter(parameter.name, parameter.type, parameter.span)
    if node.previous:
        earlier = context.ruleset.new_routine(routine.name, node.previous.name.span, routine.mode)
        _check_signature(context, earlier, node.previous)
        if not earlier.body:
            _check_body(context, earlier, node.previous)
        code.previous = Previous(earlier)
    if routine.mode == "function" and not node.gives:
        code.infers_result, routine.result = True, t.NOTHING_YET
    routine.body = code.block(node.body)
    if routine.result is not t.VOID and falls_through(routine.body):
        routine.result = t.UNKNOWN
        message = f"`{routine.name}` can reach its end without giving a value"
        context.errors.error("missing-return", node.name.span, message, "end it with a `return`")


def declare_record(context: Context, node: n.Composite) -> s.Symbol:
    record = s.Record(node.name.text, node.name.span)

    def resolve() -> None:
        record.parameters = parameters(context, node.parameters)
        record.parts = sum(parameter.type.parts for parameter in record.parameters)
        if record.parts > limits.PARTS:
            message = f"this has more than {limits.PARTS} parts, with those of the records in it"
            context.errors.give_up(record.span, message, "keep some of them as state")

    context.resolve_later(record, resolve)
    return record


def parameters(context: Context, nodes: Iterable[n.Parameter]) -> list[s.Parameter]:
    found: list[s.Parameter] = []
    for node in nodes:
        if len(found) == limits.PARTS:
            message = f"this has more than {limits.PARTS} values in brackets"
            context.errors.give_up(node.span, message, "put some in a record")
        parameter = s.Parameter(node.name.text, node.span)
        if any(earlier.name == parameter.name for earlier in found):
            context.errors.error("duplicate", node.span, f"`{parameter.name}` is listed twice")
        found.append(parameter)
        context.errors.attempt(_type_parameter, context, parameter, node)
    return found


def _type_parameter(context: Context, parameter: s.Parameter, node: n.Parameter) -> None:
    """A parameter with no stated type has the type of its own name, or else its default's."""
    name, symbols = node.name, context.symbols
    is_type = symbols.find(name, is_type=True) or isinstance(symbols.find(name), s.Deck)
    stated = context.types.written(node.type) if node.type else None
    if stated is None and (node.default is None or is_type or name.text in t.PLAIN):
        stated = _type_by_name(context, name)
    if node.default:
        parameter.default = building.constant(context, parameter.name, node.default, stated)
        stated = stated or storable(parameter.default.result, node.default.span)
    parameter.type = stated or t.UNKNOWN


def _type_by_name(context: Context, name: n.Name) -> t.Type:
    try:
        return context.types.named(name)
    except CompileError as error:
        if error.diagnostic.code != "unknown-name":
            raise
    hint = f"write it like `{name.text}: number`"
    if guess := nearest(name.text, context.types.known(name.span.file)):
        hint = fixing(f"did you mean `{guess}`? If not, {hint}", guess)
        context.symbols.broken.add(guess)
    message = f"`{name.text}` is not the name of a type, so it needs one"
    raise CompileError("unknown-name", name.span, message, hint)
