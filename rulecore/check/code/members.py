"""Checks what follows a dot: a field, state or a zone that is `per` something, or a built-in."""

from __future__ import annotations

from collections import Counter
from typing import TYPE_CHECKING

from rulecore import kinds as k
from rulecore.check.code import narrowing, table
from rulecore.check.code.conversions import (
    as_face,
)
from rulecore.check.code.names import is_value
from rulecore.check.errors import AlreadyReportedError
from rulecore.diagnostics import CompileError, Span
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.ruleset import owner_of
from rulecore.ir.signatures import Operation
from rulecore.syntax import nodes as n
from rulecore.wording import quoted

if TYPE_CHECKING:
    from rulecore.check.code.checker import RoutineChecker


def check(code: RoutineChecker, owner: ir.Expr, name: n.Name, span: Span) -> ir.Expr:
    """State that is `per` two things still lacks its second key."""
    if owner.type is t.UNKNOWN:
        raise AlreadyReportedError
    if owner.type.kind is k.OPTIONAL:
        raise code.scope.unchecked(owner)
    found = (
        _own(code, owner, name, span)
        or _attached(code, owner, name, span)
        or _built_in(code, owner, name, span)
    )
    if found is None:
        raise _unknown(code, owner.type, name)
    return found


def lacks_key(state: ir.State) -> bool:
    return len(state.arguments) < len(state.subject.keys)


def complete(found: ir.Expr) -> ir.Expr:
    if isinstance(found, ir.State) and lacks_key(found):
        name, key = found.subject.name, found.subject.keys[1]
        message = f"there is a `{name}` for each {key}"
        raise CompileError("arguments", found.span, message, f"say which: `{name}[{key}]`")
    return found


def _own(code: RoutineChecker, owner: ir.Expr, name: n.Name, span: Span) -> ir.Expr | None:
    kind, index = owner.type.kind, code.context.index
    if kind is k.EVENT:
        return _event_field(code, owner, name, span)
    for place, part in enumerate(owner.type.record.parameters if owner.type.record else ()):
        if part.name == name.text:
            return ir.Part(index.use(name, part).type, span, (owner,), place)
    if kind in (k.ENTRY, k.FACE, k.CARD):
        field = code.context.ruleset.fields_of(owner.type).get(name.text)
        if field and not _is_hidden(code, field, owner.type, name):
            entry = as_face(code, owner) if kind is k.CARD else owner
            return ir.Field(field.type, span, (entry,), index.use(name, field))
    return None


def _is_hidden(code: RoutineChecker, field: s.Field, owner: t.Type, name: n.Name) -> bool:
    """A field and state `per` its type may share a name, if one is a variant's."""
    rival = code.symbols.find(name)
    if rival is None or not _belongs(rival, owner):
        return False
    return code.context.linked.names.prefers(name.span.file, rival.span, field.span)


def _event_field(code: RoutineChecker, event: ir.Expr, name: n.Name, span: Span) -> ir.Expr | None:
    code.context.budget.spend(span, members=2 * len(event.type.events))
    events = sorted(event.type.events, key=lambda each: each.number)
    if all(each.is_play for each in events):
        # A target that only some of the cards have is `none` for the others.
        events = [each for each in events if each.parameter(name.text)] or events
    joined, field = t.NOTHING_YET, None
    for each in events:
        field = each.parameter(name.text)
        if field and field.type is t.UNKNOWN:
            field = code.symbols.resolved(each, name.span).parameter(name.text)
        if field is None or (wider := t.common(joined, field.type)) is None:
            return None
        joined = wider
    assert field is not None
    code.context.index.use(name, field)
    joined = joined if len(events) == len(event.type.events) else t.optional(joined)
    return code.note(ir.EventField(joined, span, (event,), name.text))


def _attached(code: RoutineChecker, owner: ir.Expr, name: n.Name, span: Span) -> ir.Expr | None:
    symbol = code.symbols.find(name)
    if symbol is None or not _belongs(symbol, owner.type):
        return None
    code.symbols.use(name, symbol)
    if isinstance(symbol, s.Zone):
        return ir.Zone(t.zone_of(symbol.deck), span, (owner,), symbol)
    if isinstance(symbol, s.Deck):
        return ir.Zone(t.zone_of(symbol), span, (owner,), symbol)
    assert isinstance(symbol, s.StateVariable)
    return code.note(ir.State(symbol.type, span, (owner,), symbol))


def _belongs(symbol: s.Symbol, owner: t.Type) -> bool:
    declared = owner_of(symbol)
    return declared is not None and t.fits(owner, declared)


def _built_in(code: RoutineChecker, owner: ir.Expr, name: n.Name, span: Span) -> ir.Expr | None:
    operation = _built_ins(owner.type).get(name.text)
    if operation is None:
        return None
    return table.apply(code, code.context.index.use(name, operation), span, [owner])


def _built_ins(owner: t.Type) -> dict[str, Operation]:
    return {
        name: operation
        for name, operation in ops.MEMBERS.items()
        for taken in operation.parameters.values()
        if isinstance(taken, t.Type) and taken.kind is owner.kind
    }


def _unknown(code: RoutineChecker, owner: t.Type, name: n.Name) -> Exception:
    if owner.kind in (k.EVENT, k.CARD) and narrowing.is_doubtful(code.scope.facts):
        return AlreadyReportedError()
    if any(event.parameter(name.text) for event in owner.events):
        message = f"only some of the events that this could be have `{name.text}`"
        return CompileError("unknown-name", name.span, message, "test which it is with `is`")
    known, who = _known(code, owner, name.span.file), t.spoken(owner)
    hint = f"{who} has {quoted(known)}" if known else None
    if owner.kind in (k.LIST, k.ZONE) and name.text in ("count", "length", "size"):
        known, hint = [], "write `count(...)` round it"
    elif owner.kind is k.LIST and name.text in _known(code, owner.item, name.span.file):
        known, hint = [], f"for that of each, write `each.{name.text} for each in ...`"
    shared = code.symbols.find(name)
    if isinstance(shared, s.StateVariable | s.Zone) and is_value(shared):
        known, hint = [], f"there is one `{name.text}` for the whole game: write it alone"
        if owner.kind in (k.PLAYER, k.ENTRY):
            hint += f", or declare it `per {owner}`"
    return code.symbols.unknown(name, f"{who} has no `{name.text}`", known, hint)


def _known(code: RoutineChecker, owner: t.Type, file: str) -> list[str]:
    names = code.symbols.visible(file, lambda symbol: _belongs(symbol, owner))
    if owner.kind in (k.ENTRY, k.FACE, k.CARD):
        names += code.context.ruleset.fields_of(owner)
    elif owner.record:
        names += [part.name for part in owner.record.parameters]
    elif owner.events:
        events = sorted(owner.events, key=lambda event: event.number)
        having = Counter(part.name for event in events for part in event.parameters)
        needed = 1 if all(event.is_play for event in events) else len(events)
        names += [name for name, count in having.items() if count >= needed]
    return [*names, *_built_ins(owner)]
