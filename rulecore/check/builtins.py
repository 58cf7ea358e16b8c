"""The functions and procedures that are built in. An author's own name hides any of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from attrs import evolve

from rulecore.check import ir
from rulecore.check import types as t
from rulecore.check.expressions import Expressions
from rulecore.check.scope import mismatch, tuple_of, unknown_value
from rulecore.diagnostics import CompileError, Span
from rulecore.syntax import nodes as n

Checker = Callable[..., ir.Expr]


class Builtin(NamedTuple):
    """`parameters` is how it is written in messages; a name ending in `?` may be left out."""

    parameters: tuple[str, ...]
    is_procedure: bool
    check: Checker


BUILTINS: dict[str, Builtin] = {}


def _builtin(names: str, *parameters: str, procedure: bool = False) -> Callable[[Checker], Checker]:
    def register(check: Checker) -> Checker:
        BUILTINS.update(dict.fromkeys(names.split(), Builtin(parameters, procedure, check)))
        return check

    return register


def _summary(items: ir.Expr, name: str, result: t.Type, span: Span) -> ir.Expr:
    """Folds the summary into the query's own loop where there is one."""
    if isinstance(items, ir.Query) and items.gives == "list":
        return evolve(items, type=result, span=span, gives=name)
    return ir.Op(result, span, name, (items,))


@_builtin("count", "list")
def _count(code: Expressions, name: str, span: Span, items: n.Expr) -> ir.Expr:
    return _summary(code.items(items), name, t.NUMBER, span)


@_builtin("sum", "numbers")
def _sum(code: Expressions, name: str, span: Span, items: n.Expr) -> ir.Expr:
    return _summary(code.value(items, t.list_of(t.NUMBER)), name, t.NUMBER, span)


@_builtin("all", "tests")
def _all(code: Expressions, name: str, span: Span, items: n.Expr) -> ir.Expr:
    return _summary(code.value(items, t.list_of(t.BOOL)), name, t.BOOL, span)


@_builtin("any", "list")
def _any(code: Expressions, name: str, span: Span, items: n.Expr) -> ir.Expr:
    found = code.items(items)
    if found.type.item is t.BOOL:
        return _summary(found, name, t.BOOL, span)
    if isinstance(found, ir.Query):
        return evolve(found, type=t.BOOL, span=span, gives=name, value=ir.Const(t.BOOL, span, True))
    return ir.Op(t.BOOL, span, "has_items", (found,))


@_builtin("first last", "list")
def _end(code: Expressions, name: str, span: Span, items: n.Expr) -> ir.Expr:
    found = code.items(items)
    result = t.optional(found.type.item)
    return (
        _summary(found, name, result, span)
        if name == "first"
        else ir.Op(result, span, name, (found,))
    )


@_builtin("min max", "numbers", "other?")
def _extreme(code: Expressions, name: str, span: Span, *values: n.Expr) -> ir.Expr:
    if len(values) == 2:
        return ir.Op(t.NUMBER, span, name, tuple(code.value(value, t.NUMBER) for value in values))
    return ir.Op(t.NUMBER, span, f"{name}_of", (code.value(values[0], t.list_of(t.NUMBER)),))


@_builtin("abs", "number")
def _abs(code: Expressions, name: str, span: Span, number: n.Expr) -> ir.Expr:
    return ir.Op(t.NUMBER, span, name, (code.value(number, t.NUMBER),))


@_builtin("most least sorted", "item in list by number")
def _ranked(code: Expressions, name: str, span: Span, query: n.Expr) -> ir.Expr:
    if not isinstance(query, n.Query) or query.ranking is None:
        example = f"write it like `{name}(p in players by p.points)`"
        raise CompileError(
            "arguments", query.span, f"`{name}` needs to know what to go `by`", example
        )
    found = code.query(query, is_ranked=True)
    return ir.Op(found.type, span, name, (found,))


@_builtin("distinct reversed", "list")
def _rearranged(code: Expressions, name: str, span: Span, items: n.Expr) -> ir.Expr:
    found = code.items(items)
    return ir.Op(found.type, span, name, (found,))


@_builtin("take", "list", "amount")
def _take(code: Expressions, name: str, span: Span, items: n.Expr, amount: n.Expr) -> ir.Expr:
    found = code.items(items)
    return ir.Op(found.type, span, name, (found, code.value(amount, t.NUMBER)))


@_builtin("position", "list", "item")
def _position(code: Expressions, name: str, span: Span, items: n.Expr, item: n.Expr) -> ir.Expr:
    found = code.items(items)
    return ir.Op(t.optional(t.NUMBER), span, name, (found, code.value(item, found.type.item)))


@_builtin("current during", "event")
def _current(code: Expressions, name: str, span: Span, trigger: n.Expr) -> ir.Expr:
    if not isinstance(trigger, n.Name):
        raise CompileError("arguments", trigger.span, "this must be the name of an event or a card")
    events = code.world.trigger(trigger)
    code.reads_play(span)
    found = ir.Op(t.optional(code.world.event_type(events)), span, "current", (), events)
    if name == "current":
        return found
    return ir.Op(t.BOOL, span, "!=", (found, ir.Const(t.NONE, span, None)))


@_builtin("has_seen", "player", "card")
def _has_seen(code: Expressions, name: str, span: Span, player: n.Expr, card: n.Expr) -> ir.Expr:
    code.reads_play(span)
    return ir.Op(t.BOOL, span, name, (code.value(player, t.PLAYER), code.value(card, t.CARD)))


@_builtin("die", "sides", "roller?", procedure=True)
def _die(code: Expressions, name: str, span: Span, *values: n.Expr) -> ir.Expr:
    wanted = t.NUMBER, t.optional(t.PLAYER)
    return ir.Op(t.NUMBER, span, name, tuple(map(code.value, values, wanted)))


@_builtin("random", "list", procedure=True)
def _random(code: Expressions, name: str, span: Span, items: n.Expr) -> ir.Expr:
    found = code.items(items)
    item = choosable(found)
    is_never_empty = isinstance(found, ir.Op) and found.name == "players"
    return ir.Op(
        item if is_never_empty else t.optional(item), span, name, (found,), ir.Choice(item)
    )


def choosable(items: ir.Expr) -> t.Type:
    item = items.type.item
    if item.kind not in t.CHOOSABLE:
        hint = {
            "optional": "leave out the missing ones with `where ... != none`",
            "text": "declare an `enum` for the choices, or list them as `option` lines",
        }.get(item.kind)
        raise mismatch(items, "a list of players, cards, entries, zones or numbers", hint)
    return items.type.item


def _same_deck(first: ir.Expr, zone: ir.Expr) -> None:
    if first.type.of and zone.type.of and first.type.of is not zone.type.of:
        raise mismatch(zone, f"a zone of {first.type.of.name}")


@_builtin("draw", "from", "to", procedure=True)
def _draw(code: Expressions, name: str, span: Span, source: n.Expr, zone: n.Expr) -> ir.Expr:
    origin, destination = code.value(source, t.ZONE), code.value(zone, t.ZONE)
    _same_deck(origin, destination)
    result = t.optional(t.Type("card", origin.type.of or destination.type.of))
    return ir.Op(
        t.UNKNOWN if origin.type is t.UNKNOWN else result, span, name, (origin, destination)
    )


@_builtin("put", "card", "zone", procedure=True)
def _put(code: Expressions, name: str, span: Span, card: n.Expr, zone: n.Expr) -> ir.Expr:
    moved, destination = code.value(card, t.CARD), code.value(zone, t.ZONE)
    _same_deck(moved, destination)
    return ir.Op(t.VOID, span, name, (moved, destination))


@_builtin("shuffle", "zone", procedure=True)
def _shuffle(code: Expressions, name: str, span: Span, zone: n.Expr) -> ir.Expr:
    return ir.Op(t.VOID, span, name, (code.value(zone, t.ZONE),))


def seats(code: Expressions, node: n.Expr) -> ir.Expr:
    """One player or a list of them, as a list."""
    found = code.value(node)
    if found.type.present is t.PLAYER:
        return tuple_of(t.list_of(t.PLAYER), found.span, [code.fit(found, t.PLAYER)])
    return code.fit(found, t.list_of(t.PLAYER))


@_builtin("show", "card", "players", procedure=True)
def _show(code: Expressions, name: str, span: Span, card: n.Expr, viewers: n.Expr) -> ir.Expr:
    return ir.Op(t.VOID, span, name, (code.value(card, t.CARD), seats(code, viewers)))


@_builtin("reveal", "card", procedure=True)
def _reveal(code: Expressions, name: str, span: Span, card: n.Expr) -> ir.Expr:
    return ir.Op(t.VOID, span, name, (code.value(card, t.CARD),))


@_builtin("play", "player", "card", procedure=True)
def _play(code: Expressions, name: str, span: Span, player: n.Expr, card: n.Expr) -> ir.Expr:
    return ir.Op(t.VOID, span, name, (code.value(player, t.PLAYER), code.value(card, t.CARD)))


@_builtin("perform", "player", "entry", procedure=True)
def _perform(code: Expressions, name: str, span: Span, player: n.Expr, entry: n.Expr) -> ir.Expr:
    actor = code.value(player, t.PLAYER)
    found = code.of_kind(code.value(entry), "an entry with an effect", "entry")
    if found.type is t.UNKNOWN:
        return unknown_value(span)
    code.world.budget.spend(span, members=len(found.type.of.entries))
    for each in found.type.of.entries:
        if each.effect:
            code.routine.calls.setdefault(each.effect, span)
    return ir.Op(t.VOID, span, name, (actor, found), found.type.of)


@_builtin("end_game", "winners", "scores", "reason", procedure=True)
def _end_game(code: Expressions, name: str, span: Span, *values: n.Expr) -> ir.Expr:
    winners, scores, reason = values
    parts = seats(code, winners), code.value(scores, t.list_of(t.NUMBER)), code.phrase(reason)
    return ir.Op(t.VOID, span, name, parts)


@_builtin("fail", "reason", procedure=True)
def _fail(code: Expressions, name: str, span: Span, reason: n.Expr) -> ir.Expr:
    return ir.Op(t.VOID, span, name, (code.phrase(reason),))
