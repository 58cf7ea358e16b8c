"""Checks what is in force for a while: under a card's `while in`, and under an `until` statement.

Either has a routine that gives its rows: one for each copy of the card in the zone, or for each
time that the statement has run. Each rule and adjustment applies once for each row.
"""

from __future__ import annotations

from collections import defaultdict

from rulecore.check.code import narrowing
from rulecore.check.code.checker import RoutineChecker
from rulecore.check.context import Context, Lasting
from rulecore.check.declarations import building, rules
from rulecore.check.type_names import possible
from rulecore.diagnostics import CompileError, Span
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.ruleset import owner_of
from rulecore.syntax import nodes as n

_PARTS_OF_A_DECK = ("pile", "discards", "in_play")


def declare_held(context: Context, face: s.Entry, clause: n.Clause) -> None:
    """For `while in ZONE` on a card."""
    rows, columns = holders(context, face, clause)
    context.lasting.append(Lasting(face.name, clause.items, rows, columns, None, face))


def holders(
    context: Context, face: s.Entry, clause: n.Clause
) -> tuple[s.Routine, list[s.Parameter]]:
    """The routine that gives each copy in the zone, with whose zone or card it is."""
    assert clause.value is not None
    span, deck = clause.span, face.type.deck
    zone, part = _zone_named(context, clause.value)
    if (zone if isinstance(zone, s.Deck) else zone.deck) is not deck:
        message = f"`{face.name}` can never lie in `{zone.name}`, which holds other cards"
        raise CompileError("type-mismatch", clause.value.span, message)
    owner = owner_of(zone)
    if owner not in (None, t.PLAYER):
        message = f"`{zone.name}` is `per {owner}`, and this needs a player's zone or a shared one"
        raise CompileError("type-mismatch", clause.value.span, message)

    def places(code: RoutineChecker) -> ir.Expr:
        zone_type, seat = t.zone_of(deck), ir.Variable("seat", t.PLAYER, span)
        place = ir.Zone(zone_type, span, (ir.local(seat),) if owner else (), zone, part)
        if owner is None:
            return ir.tuple_of(t.list_of(zone_type), span, [place])
        players = ir.op(ops.PLAYERS, t.list_of(t.PLAYER), span)
        return ir.Query(t.list_of(zone_type), span, seat, players, None, place)

    def rows(code: RoutineChecker) -> ir.Expr:
        zones = code.call(building.formula(context, face.name, span, None, places), (), span)
        return code.apply(ops.HOLDERS, t.VOID, span, zones, ir.Const(face.type, span, face.number))

    has_me = owner or (deck and deck.is_per_player)
    columns = [
        s.Parameter("card", span, t.card_of(deck)),
        s.Parameter("me", span, t.PLAYER) if has_me else s.Parameter("<me>", span, t.NONE),
    ]
    return building.formula(context, face.name, span, None, rows), columns


def _zone_named(context: Context, node: n.Expr) -> tuple[s.Zone | s.Deck, int]:
    """Reads `field`, `me.field` or `me.spell.discards`. The number is the part of a deck."""
    part, name = 0, node
    if isinstance(name, n.Member) and name.name.text in _PARTS_OF_A_DECK:
        part, name = _PARTS_OF_A_DECK.index(name.name.text), name.owner
    if isinstance(name, n.Member) and isinstance(name.owner, n.Name) and name.owner.text == "me":
        name = name.name
    if not isinstance(name, n.Name):
        hint = "write it like `while in me.table`, `while in market` or `while in spell.discards`"
        raise CompileError("type-mismatch", node.span, "this must name a zone", hint)
    zone = context.symbols.find(name)
    if isinstance(zone, s.Deck) or (isinstance(zone, s.Zone) and not part):
        return context.index.use(name, zone), part
    sorts = s.Deck if part else (s.Zone, s.Deck)
    known = context.symbols.visible(name.span.file, lambda symbol: isinstance(symbol, sorts))
    message = f"no {'deck' if part else 'zone'} is called `{name.text}`"
    raise context.symbols.unknown(name, message, known)


def check_all(context: Context) -> None:
    adjustments: defaultdict[s.Routine, list[tuple[Lasting, s.Routine]]] = defaultdict(list)
    # A rule's own `until` adds to the list as it is checked.
    for lasting in context.lasting:
        for item in lasting.items:
            if isinstance(item, n.Rule):
                context.errors.attempt(_check_rule, context, lasting, item)
            elif isinstance(item, n.Adjust):
                if found := context.errors.attempt(_check_adjustment, context, lasting, item):
                    adjustments[found[0]].append((lasting, found[1]))
            elif lasting.ending:
                message = "an action cannot come and go with `until`"
                hint = "declare it on the margin, with a `when` that tests some state"
                context.errors.error("misplaced", item.span, message, hint)
        if lasting.ending:
            context.errors.attempt(_check_ending, context, lasting, lasting.ending)
    for function, applied in adjustments.items():
        _adjust(context, function, applied)


def _check_rule(context: Context, lasting: Lasting, node: n.Rule) -> None:
    rule = s.Rule(lasting.name, node.span, timing=node.timing, rows=lasting.rows, face=lasting.face)
    context.ruleset.add(rule)
    rules.check_rule(context, rule, node, lasting.columns)


def _bind_columns(code: RoutineChecker, lasting: Lasting) -> None:
    for column in lasting.columns:
        code.parameter(column.name, column.type)


def _check_adjustment(
    context: Context, lasting: Lasting, node: n.Adjust
) -> tuple[s.Routine, s.Routine]:
    """The function, and code that takes a row, its arguments and its result so far."""
    function = context.symbols.find(node.name)
    if not (isinstance(function, s.Routine) and function.mode == "function"):
        known = context.symbols.visible(node.span.file, _is_function)
        hint = "only a `function` can be adjusted; work the value out in one, and use that"
        raise context.symbols.unknown(
            node.name, f"no function is called `{node.name.text}`", known, hint
        )
    context.symbols.use(node.name, function)
    if len(node.parameters) != len(function.parameters):
        names = ", ".join(each.name for each in function.parameters)
        message = f"this needs a name for each value that `{function.name}` takes"
        raise CompileError(
            "arguments", node.name.span, message, f"write `adjust {function.name}({names})`"
        )
    for name in node.parameters:
        if name.text in ("card", "me") and any(name.text == x.name for x in lasting.columns):
            message = f"`{name.text}` already means something here"
            raise CompileError("duplicate", name.span, message, "choose another name")

    def adjusted(code: RoutineChecker) -> ir.Expr:
        _bind_columns(code, lasting)
        for name, parameter in zip(node.parameters, function.parameters, strict=True):
            code.parameter(name.text, parameter.type, name.span)
        so_far = code.parameter("previous", function.result)
        test = code.value(node.condition, t.BOOL) if node.condition else None
        with code.scope.nested(narrowing.implied(test, True) if test else None):
            value = code.value(node.value, function.result)
        return (
            code.apply(ops.IF, function.result, node.span, test, value, so_far) if test else value
        )

    return function, building.formula(context, lasting.name, node.span, None, adjusted)


def _is_function(symbol: s.Symbol) -> bool:
    return isinstance(symbol, s.Routine) and symbol.mode == "function"


def _unpacked(row: ir.Variable, lasting: Lasting, span: Span) -> list[ir.Expr]:
    columns = enumerate(lasting.columns)
    return [ir.Part(column.type, span, (ir.local(row),), place) for place, column in columns]


def _adjust(
    context: Context, function: s.Routine, applied: list[tuple[Lasting, s.Routine]]
) -> None:
    """Moves the function's code into another, and passes that one's result through each row."""
    span, plain = (
        function.span,
        context.ruleset.new_routine(function.name, function.span, "function"),
    )
    plain.variables, plain.result, plain.body = function.variables, function.result, function.body
    plain.calls, plain.reads_play_at = function.calls, function.reads_play_at
    function.variables, function.calls = [], {}
    code = RoutineChecker(context, function)
    given = tuple(code.parameter(each.name, each.type) for each in plain.variables)
    result = ir.local(ir.Variable("result", function.result, span))
    function.body = [ir.Assign(span, result, code.call(plain, given, span))]
    for lasting, adjustment in applied:
        at, row = adjustment.span, ir.Variable("row", t.UNKNOWN, adjustment.span)
        step = code.call(adjustment, (*_unpacked(row, lasting, at), *given, result), at)
        function.body.append(
            ir.For(at, row, code.call(lasting.rows, (), at), [ir.Assign(at, result, step)])
        )
    function.body.append(ir.Return(span, result))


def _check_ending(context: Context, lasting: Lasting, node: n.Until) -> None:
    """Adds the rule that drops the rows whose event has come."""
    span, held, events = node.span, lasting.rows.formula, context.types.trigger(node.trigger)
    assert isinstance(held, ir.State)

    def bind(code: RoutineChecker) -> None:
        code.parameter("event", t.event_of(events))
        _bind_columns(code, lasting)

    body = RoutineChecker(context, context.ruleset.new_routine(lasting.name, span, "procedure"))
    event = body.parameter("event", t.event_of(events))
    kept: ir.Expr = ir.Const(held.type, span, ())
    if condition := building.condition(context, lasting.name, node.condition, bind):
        row = ir.Variable("row", held.type.item, span)
        ends = body.call(condition, (event, *_unpacked(row, lasting, span)), span)
        stays = ir.op(ops.NOT, t.BOOL, span, ends)
        kept = ir.Query(held.type, span, row, held, stays, ir.local(row))
    body.routine.body = [ir.Assign(span, held, kept)]
    rule = s.Rule(lasting.name, span, events=possible(events), body=body.routine, is_ending=True)
    context.ruleset.add(rule)
