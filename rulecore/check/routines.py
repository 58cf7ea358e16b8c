"""Builds routines out of declarations and clauses. Shared by all that declare code."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable
from typing import TypeVar

from attrs import evolve

from rulecore import limits
from rulecore.check import ir
from rulecore.check import symbols as s
from rulecore.check import types as t
from rulecore.check.asking import Asking
from rulecore.check.statements import storable
from rulecore.check.world import World
from rulecore.diagnostics import CompileError, Span
from rulecore.spelling import nearest
from rulecore.syntax import nodes as n
from rulecore.wording import quoted, with_article

# Declares the parameters and other names that a piece of code is given.
Binder = Callable[[Asking], object]
ClauseMap = dict[tuple[str, str], n.Clause]
Version = TypeVar("Version", n.Clause, n.Setting)

_PLAY_CLAUSES = ("=", "answers", "anytime", "target", "cost", "effect", "window", "says", "stop")
_NEEDS_NO_EQUALS = ("answers", "window", "says", "playable", "effect")
_ALLOWED_CLAUSES = {
    "type": (":", "="),
    "entry": ("=", "effect"),
    "deck": (":", "=", "window", "says", "stop"),
    "card": _PLAY_CLAUSES,
    "action": _PLAY_CLAUSES,
    "zone": ("=", "seen by", "playable"),
    "event": (":", "=", "effect", "window", "says", "stop"),
}


def clause_map(world: World, node: n.Composite, word: str) -> ClauseMap:
    clauses: ClauseMap = {}
    for clause in node.clauses:
        if clause.word not in _ALLOWED_CLAUSES[word]:
            what = "a new field" if clause.word == ":" else f"`{clause.word}`"
            hint = f"to give a field its value, write `{clause.key[1]} = ...`"
            message = f"{with_article(word)} cannot have {what}"
            world.report.error(
                "bad-clause", clause.span, message, hint if clause.word == ":" else None
            )
        elif clause.key in clauses:
            message = f"this is already said at {clauses[clause.key].span}"
            world.report.error("duplicate", clause.span, message, "remove one of the two")
        else:
            clauses[clause.key] = clause
    return clauses


def only_fields(world: World, clauses: ClauseMap, known: Collection[str], owner: str) -> None:
    for clause in clauses.values():
        if clause.word == "=" and clause.name and clause.name.text not in known:
            message = f"{owner} has no `{clause.name.text}`"
            hint = f"it has {quoted(known)}"
            if clause.name.text in _NEEDS_NO_EQUALS:
                known, hint = {}, f"`{clause.name.text}` is written with no `=` after it"
            error = world.unknown(clause.name, message, known, hint)
            if isinstance(error, CompileError):
                world.report.add(error.diagnostic)


def plain_text(world: World, node: n.Expr | None) -> str | None:
    """A title or label, which is fixed text."""
    if node is None:
        return None
    if isinstance(node, n.Text) and not node.holes:
        return node.pieces[0]
    if isinstance(node, n.Cell):
        return node.text
    world.report.error("type-mismatch", node.span, "this must be plain text, with no `{...}` in it")
    return ""


def field_text(world: World, clauses: ClauseMap, name: str) -> str | None:
    clause = clauses.get(("=", name))
    return plain_text(world, clause.value if clause else None)


def formula(
    world: World,
    name: str,
    span: Span,
    mode: str,
    bind: Binder | None,
    build: Callable[[Asking], ir.Expr],
) -> s.Routine:
    """A routine that gives one value."""
    routine = world.routine(name, span, mode)
    routine.result = t.UNKNOWN
    code = Asking(world, routine)

    def check() -> None:
        if bind:
            bind(code)
        value = build(code)
        routine.body, routine.result = [ir.Return(span, value)], value.type

    world.attempt(check)
    return routine


def constant(
    world: World, name: str, node: n.Expr, wanted: t.Type | None, bind: Binder | None = None
) -> s.Routine:
    return formula(world, name, node.span, "constant", bind, lambda code: code.value(node, wanted))


def revised(
    world: World,
    name: str,
    values: Iterable[n.Expr],
    wanted: t.Type,
    bind: Binder | None = None,
    earlier: s.Routine | None = None,
) -> s.Routine | None:
    """The last of some constants, each of which knows the one before it as `previous`."""

    def bind_previous(code: Asking) -> None:
        if bind:
            bind(code)
        if earlier:
            span = code.routine.span
            given = tuple(ir.Local(each.type, span, each) for each in code.routine.variables)
            known = ir.constant_result(earlier) or code.call_to(earlier, given, span)
            code.names["previous"] = evolve(known, type=wanted)

    for value in values:
        if earlier and wanted.kind == "list" and wanted.item is t.NUMBER:
            _refuse_ambiguous_sum(world, value)
        earlier = constant(world, name, value, wanted, bind_previous)
    return earlier


def _refuse_ambiguous_sum(world: World, value: n.Expr) -> None:
    match value:
        case n.Operation(operator="+" | "-", operands=(n.Name(text="previous"), n.Literal())):
            sign = value.operator
            world.report.error(
                "type-mismatch",
                value.span,
                "`previous` is a list of numbers, so this could mean two things",
                f"to change each, write `n {sign} 1 for n in previous`; "
                f"to change what is in the list, `previous {sign} [1]`",
            )


def versions(latest: Version | None) -> list[Version]:
    """A value, after the earlier ones that it builds on."""
    found = []
    while latest:
        found.append(latest)
        latest = latest.previous
    return found[::-1]


def values_of(lines: Iterable[n.Clause | n.Setting]) -> list[n.Expr]:
    return [line.value for line in lines if line.value]


def condition(world: World, name: str, node: n.Expr | None, bind: Binder) -> s.Routine | None:
    if node is None:
        return None
    return formula(world, name, node.span, "function", bind, lambda code: code.value(node, t.BOOL))


def script(world: World, routine: s.Routine, clause: n.Clause, bind: Binder) -> s.Routine:
    """An `effect` or `cost`, and behind it any earlier ones that it wraps."""
    code = Asking(world, routine)
    bind(code)
    if clause.previous:
        earlier = world.routine(routine.name, clause.previous.span, "procedure")
        given = tuple(ir.Local(each.type, clause.span, each) for each in routine.variables)
        code.previous = script(world, earlier, clause.previous, bind), given
    routine.body = code.block(clause.body)
    return routine


def parameters(world: World, nodes: Iterable[n.Parameter]) -> list[s.Parameter]:
    """A parameter with no stated type has its default's type, or the type of its own name."""
    found: list[s.Parameter] = []
    for node in nodes:
        if len(found) == limits.PARTS:
            world.report.give_up(
                node.span,
                f"this has more than {limits.PARTS} values in brackets",
                "put some in a record",
            )
        parameter = s.Parameter(node.name.text, node.span)
        if any(earlier.name == parameter.name for earlier in found):
            world.report.error("duplicate", node.span, f"`{parameter.name}` is listed twice")
        found.append(parameter)
        world.attempt(_type_parameter, world, parameter, node)
    return found


def _type_parameter(world: World, parameter: s.Parameter, node: n.Parameter) -> None:
    name = node.name
    is_type = world.find(name, is_type=True) or isinstance(world.find(name), s.Deck)
    stated = world.type(node.type) if node.type else None
    if stated is None and (node.default is None or is_type or name.text in t.PLAIN):
        try:
            stated = world.named_type(name)
        except CompileError as error:
            if error.diagnostic.code != "unknown-name":
                raise
            hint = f"write it like `{name.text}: number`"
            types = world.visible(name.span.file, lambda x: isinstance(x, s.EntryType | s.Record))
            if guess := nearest(name.text, [*types, *t.PLAIN]):
                hint = f"did you mean `{guess}`? If not, {hint}"
                world.broken.add(guess)
            message = f"`{name.text}` is not the name of a type, so it needs one"
            raise CompileError("unknown-name", name.span, message, hint) from None
    if node.default:
        parameter.default = constant(world, parameter.name, node.default, stated)
        stated = stated or storable(parameter.default.result, node.default.span)
    parameter.type = stated or t.UNKNOWN


def declare_signature(world: World, routine: s.Routine, node: n.Routine) -> None:
    routine.parameters = parameters(world, node.parameters)
    if node.gives:
        routine.result = world.type(node.gives)
    elif node.word == "function":
        check_body(world, routine, node)


def check_body(world: World, routine: s.Routine, node: n.Routine) -> None:
    code = Asking(world, routine)
    for parameter in routine.parameters:
        code.parameter(parameter.name, parameter.type, parameter.span)
    if node.previous:
        earlier = world.routine(routine.name, node.previous.name.span, routine.mode)
        declare_signature(world, earlier, node.previous)
        if not earlier.body:
            check_body(world, earlier, node.previous)
        code.previous = earlier, ()
    if node.word == "function" and not node.gives:
        code.infers_result, routine.result = True, t.NOTHING_YET
    routine.body = code.block(node.body)
    if routine.result is not t.VOID and ir.falls_through(routine.body):
        routine.result = t.UNKNOWN
        message = f"`{routine.name}` can reach its end without giving a value"
        world.report.error("missing-return", node.name.span, message, "end it with a `return`")
