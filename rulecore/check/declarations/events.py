"""Declares events, and checks what they share with plays: their wording and their window."""

from __future__ import annotations

from functools import partial

from rulecore import kinds as k
from rulecore import limits
from rulecore.check.code import texts
from rulecore.check.code.checker import RoutineChecker
from rulecore.check.code.conversions import as_seats
from rulecore.check.context import ClauseMap, Context
from rulecore.check.declarations import building, routines
from rulecore.check.declarations.clauses import clause_map, field_text, only_fields
from rulecore.ir import nodes as ir
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.syntax import nodes as n
from rulecore.wording import humanised


def new_event(context: Context, node: n.Composite) -> s.Event:
    events = context.ruleset.events
    if len(events) == limits.EVENTS:
        message = f"a ruleset has up to {limits.EVENTS:,} different cards, actions and events"
        context.errors.give_up(node.name.span, message, "give alike cards more `copies`")
    events.append(s.Event(node.name.text, node.name.span, number=len(events)))
    return events[-1]


def declare_event(context: Context, node: n.Composite) -> s.Symbol:
    event, clauses = new_event(context, node), clause_map(context, node, "event")
    event.label = field_text(context, clauses, "name") or humanised(event.name)
    added = [
        n.Parameter(clause.name.span, clause.name, clause.type, clause.value)
        for clause in clauses.values()
        if clause.word == ":" and clause.name
    ]
    fields = [*node.parameters, *added]
    # The names are needed at once, to tell which fields several events share.
    event.parameters = [s.Parameter(field.name.text, field.span) for field in fields]
    context.resolve_later(event, partial(_check_fields, context, event, fields, clauses))
    context.code_pass.add(_check_event, context, event, clauses)
    context.code_pass.add(check_text, context, event, clauses)
    return event


def _check_fields(
    context: Context, event: s.Event, fields: list[n.Parameter], clauses: ClauseMap
) -> None:
    event.parameters = routines.parameters(context, fields)
    for field in event.parameters:
        if field.type.mentions(k.EVENT):
            message = "a field cannot hold another event, which may be over before this one is"
            context.errors.error("type-mismatch", field.span, message, "use `event.cause`")
        if (clause := clauses.get(("=", field.name))) and clause.name and clause.value:
            context.index.use(clause.name, field)
            field.default = building.constant(context, field.name, clause.value, field.type)
        elif field.type.kind is k.OPTIONAL and not field.default:
            nothing = n.Literal(field.span, None)
            field.default = building.constant(context, field.name, nothing, None)


def _check_event(context: Context, event: s.Event, clauses: ClauseMap) -> None:
    names = ["name", "text", *(field.name for field in event.parameters)]
    only_fields(context, clauses, names, f"`{event.name}`")
    check_announcement(context, event, clauses)

    def bind(code: RoutineChecker) -> None:
        code.settled, code.may_set_results = bind_fields(code, event).variable, True

    if effect := clauses.get(("effect", "")):
        body = context.ruleset.new_routine(event.name, effect.span, "procedure")
        event.body = building.procedure(context, body, effect, bind)


def check_text(context: Context, event: s.Event, clauses: ClauseMap) -> None:
    lines = building.versions(clauses.get(("=", "text")))
    event.text = building.revised(context, event.name, lines, t.TEXT)


def bind_fields(code: RoutineChecker, event: s.Event, count: int | None = None) -> ir.Local:
    """Gives the code the event, and lets it use the first `count` fields by their bare names."""
    handle = code.parameter("event", t.event_of(frozenset([event])))
    for field in event.parameters[:count]:
        code.scope.names[field.name] = ir.EventField(field.type, field.span, (handle,), field.name)
    return handle


def check_announcement(context: Context, event: s.Event, clauses: ClauseMap) -> None:
    """Checks how an event is worded while it is pending, and who is asked to answer it."""
    bind, says = partial(bind_fields, event=event), clauses.get(("says", ""))

    def bind_stop(code: RoutineChecker) -> None:
        bind(code)
        code.parameter("me", t.PLAYER)

    def wording(code: RoutineChecker) -> ir.Expr:
        return texts.phrase(code, says.value) if says and says.value else _usual_words(code, event)

    event.says = building.formula(context, event.name, (says or event).span, bind, wording)
    if (window := clauses.get(("window", ""))) and (order := window.value):
        event.window = building.formula(
            context, event.name, window.span, bind, lambda code: as_seats(code, code.value(order))
        )
    if (ordered := clauses.get(("ordered by", ""))) and (chooser := ordered.value):
        event.order = building.formula(
            context, event.name, ordered.span, bind, lambda code: code.value(chooser, t.PLAYER)
        )
    if stop := clauses.get(("stop", "")):
        test = stop.value or n.Literal(stop.span, True)
        event.stop = building.condition(context, event.name, test, bind_stop)


def _usual_words(code: RoutineChecker, event: s.Event) -> ir.Expr:
    if not event.is_play:
        return texts.plain_phrase(humanised(event.name).capitalize(), event.span)
    player, card, *targets = (code.scope.names[field.name] for field in event.parameters)
    pieces, holes = (["", " plays "], [player, card]) if event.face else ([""], [player])
    lead = "" if event.face else f" uses {event.label}"
    for place, target in enumerate(targets):
        pieces.append(
            lead + (" on " if target.type.present is t.PLAYER and not place else ", choosing ")
        )
        holes.append(target)
        lead = ""
    return ir.Phrase(t.PHRASE, event.span, tuple(holes), (*pieces, f"{lead}."))
