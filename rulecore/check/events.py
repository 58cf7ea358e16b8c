"""Checks events, the cards and actions that are played as events, and rules about either."""

from __future__ import annotations

from rulecore import limits
from rulecore.check import ir, narrowing, routines
from rulecore.check import symbols as s
from rulecore.check import types as t
from rulecore.check.asking import Asking, plain_phrase
from rulecore.check.builtins import seats
from rulecore.check.routines import ClauseMap
from rulecore.check.world import AlreadyReportedError, World, real
from rulecore.diagnostics import CompileError
from rulecore.syntax import nodes as n
from rulecore.wording import humanised


def _bind_fields(code: Asking, event: s.Event, count: int | None = None) -> ir.Local:
    """Gives the code the event, and lets it use the first `count` fields by their bare names."""
    handle = code.parameter("event", t.Type("event", frozenset([event])))
    for field in event.parameters[:count]:
        code.names[field.name] = ir.Op(field.type, field.span, "event_field", (handle,), field.name)
    return handle


def declare_event(world: World, event: s.Event, node: n.Composite, clauses: ClauseMap) -> None:
    added = [
        n.Parameter(clause.name.span, clause.name, clause.type, clause.value)
        for clause in clauses.values()
        if clause.word == ":" and clause.name
    ]
    event.parameters = routines.parameters(world, [*node.parameters, *added])
    for field in event.parameters:
        if field.type.mentions("event"):
            message = "a field cannot hold another event, which may be over before this one is"
            world.report.error("type-mismatch", field.span, message, "use `event.cause`")
        if (clause := clauses.get(("=", field.name))) and clause.value:
            world.uses.append((clause.name.span if clause.name else clause.span, field))
            field.default = routines.constant(world, field.name, clause.value, field.type)
        elif field.type.kind == "optional" and not field.default:
            field.default = routines.constant(world, field.name, n.Literal(field.span, None), None)


def check_event(world: World, event: s.Event, clauses: ClauseMap) -> None:
    names = ["name", "text", *(field.name for field in event.parameters)]
    routines.only_fields(world, clauses, names, f"`{event.name}`")
    _check_announcement(world, event, clauses)

    def bind(code: Asking) -> None:
        code.settled, code.may_set_results = _bind_fields(code, event).variable, True

    if effect := clauses.get(("effect", "")):
        body = world.routine(event.name, effect.span, "procedure")
        event.body = routines.script(world, body, effect, bind)


def _check_announcement(world: World, event: s.Event, clauses: ClauseMap) -> None:
    """Checks how an event is worded while it is pending, and who is asked to answer it."""

    def bind(code: Asking) -> None:
        _bind_fields(code, event)

    def bind_stop(code: Asking) -> None:
        bind(code)
        code.parameter("me", t.PLAYER)

    says = clauses.get(("says", ""))
    event.says = routines.formula(
        world,
        event.name,
        (says or event).span,
        "function",
        bind,
        lambda c: _wording(c, event, says),
    )
    if (window := clauses.get(("window", ""))) and (order := window.value):
        event.window = routines.formula(
            world, event.name, window.span, "function", bind, lambda code: seats(code, order)
        )
    if stop := clauses.get(("stop", "")):
        event.stop = routines.condition(
            world, event.name, stop.value or n.Literal(stop.span, True), bind_stop
        )


def _wording(code: Asking, event: s.Event, says: n.Clause | None) -> ir.Expr:
    if says and says.value:
        return code.phrase(says.value)
    if not event.is_play:
        return plain_phrase(humanised(event.name).capitalize(), event.span)
    player, card, *targets = (code.names[field.name] for field in event.parameters)
    pieces, holes = (["", " plays "], [player, card]) if event.face else ([""], [player])
    lead = "" if event.face else f" uses {event.label}"
    for place, target in enumerate(targets):
        pieces.append(lead + (" on " if target.type is t.PLAYER and not place else ", choosing "))
        holes.append(target)
        lead = ""
    return ir.Op(t.PHRASE, event.span, "phrase", tuple(holes), (*pieces, f"{lead}."))


def declare_play(event: s.Event, deck: s.Deck | None, clauses: ClauseMap) -> None:
    """A play's fields are its player, its card and its targets, whose types come later."""
    card = t.Type("card", deck) if deck else t.optional(t.CARD)
    event.parameters = [
        s.Parameter("player", event.span, t.PLAYER),
        s.Parameter("card", event.span, card),
    ]
    event.parameters += [
        s.Parameter(clause.name.text, clause.name.span)
        for clause in clauses.values()
        if clause.word == "target" and clause.name
    ]


class Play:
    """Checks one card or action."""

    def __init__(self, world: World, event: s.Event, clauses: ClauseMap) -> None:
        self._world = world
        self._event = event
        self._clauses = clauses
        self._answered: t.Type | None = None

    def _bind(self, code: Asking, targets: int | None = None) -> None:
        handle = _bind_fields(code, self._event, None if targets is None else targets + 2)
        code.names["me"] = code.names.pop("player")
        del code.names["event"]
        if self._answered:
            code.names["event"] = ir.Op(self._answered, handle.span, "beneath", (handle,))

    def resolve(self) -> None:
        """Finds what the play answers and the types of its targets."""
        for clause in self._clauses.values():
            if clause.word in ("answers", "anytime"):
                answered = self._events_answered(clause)
                self._world.budget.spend(
                    clause.span, members=len((self._answered or answered).of or ()) // 10
                )
                self._answered = t.common(self._answered or answered, answered)
        if len(self._offers()) > limits.PARTS:
            self._world.report.give_up(
                self._event.span, f"this has more than {limits.PARTS} targets", "use fewer"
            )
        for place, offer in enumerate(self._offers()):
            if offer.query.variable.text in ("player", "card", "me", "event"):
                message = f"`{offer.query.variable.text}` already means something in a card"
                self._world.report.error("duplicate", offer.query.variable.span, message)
            code = Asking(self._world, s.Routine(self._event.name, offer.span))
            self._bind(code, place)
            self._event.parameters[place + 2].type = code.query(offer.query).type.item

    def _offers(self) -> list[n.Offer]:
        return [clause.offer for clause in self._clauses.values() if clause.offer]

    def _events_answered(self, clause: n.Clause) -> t.Type:
        if clause.name is None:
            return self._world.any_event
        try:
            return self._world.event_type(self._world.trigger(clause.name))
        except CompileError as error:
            self._world.report.add(error.diagnostic)
        except AlreadyReportedError:
            pass
        return t.UNKNOWN

    def check(self, inherited: ClauseMap) -> None:
        world, event = self._world, self._event
        _check_announcement(world, event, {**inherited, **self._clauses})
        for clause in self._clauses.values():
            if clause.word in ("answers", "anytime"):
                self._check_answer(clause)
            elif clause.word in ("cost", "effect"):
                routine = world.routine(event.name, clause.span, "procedure")
                routines.script(world, routine, clause, self._bind)
                setattr(event, "cost" if clause.word == "cost" else "body", routine)
        for place, offer in enumerate(self._offers()):
            self._check_target(place, offer)
        if not event.face and not event.answers:
            message = f"nothing says when `{event.name}` may be used"
            world.report.error("bad-clause", event.span, message, "add `answers ...` or `anytime`")

    def _check_answer(self, clause: n.Clause) -> None:
        answered = self._events_answered(clause)

        def bind(code: Asking) -> None:
            code.parameter("event", answered)
            code.parameter("me", t.PLAYER)
            code.parameter("card", self._event.parameters[1].type)

        condition = routines.condition(self._world, self._event.name, clause.value, bind)
        events = real(answered.of or frozenset()) if clause.name else None
        self._event.answers.append(s.Answer(clause.span, events, condition))

    def _check_target(self, place: int, offer: n.Offer) -> None:
        world, name = self._world, self._event.name
        choices: list[ir.Choice] = []

        def bind(code: Asking) -> None:
            self._bind(code, place)

        def list_candidates(code: Asking) -> ir.Expr:
            found = code.query(offer.query)
            choices.append(code.choice(found))
            return found

        candidates = routines.formula(world, name, offer.span, "function", bind, list_candidates)

        def label(code: Asking) -> ir.Expr:
            return code.labels(offer, code.parameter("<candidates>", candidates.result))

        prompt = routines.formula(
            world, name, offer.span, "function", bind, lambda c: c.prompt(offer)
        )
        labels = (
            routines.formula(world, name, offer.span, "function", bind, label)
            if offer.label
            else None
        )
        self._event.targets += [s.Target(choice, candidates, prompt, labels) for choice in choices]


def check_rule(world: World, rule: s.Rule, node: n.Rule) -> None:
    rule.label, rule.timing = routines.plain_text(world, node.label), node.timing
    world.attempt(lambda: setattr(rule, "events", world.trigger(node.trigger)))
    body = Asking(world, world.routine(rule.name, node.span, "procedure"))
    event = body.parameter("event", world.event_type(rule.events))
    rule.events = real(rule.events)
    if node.timing == "after":
        body.settled, event.variable.is_finished_event = event.variable, True

    def bind(code: Asking) -> None:
        # The same variable as the body's, so that what the condition finds is known there.
        code.routine.variables, code.names["event"] = [event.variable], event

    rule.condition = routines.condition(world, rule.name, node.condition, bind)
    match rule.condition and rule.condition.body:
        case [ir.Return(value=ir.Expr() as test)]:
            body.facts = narrowing.implied(test, True)
    body.routine.body, rule.body = body.block(node.body), body.routine
    if bool(node.body) == (node.timing == "forbids"):
        message = "a `forbids` rule has no block" if node.body else "this rule does nothing"
        hint = "say when with `when ...`" if node.body else "indent what it does under it"
        world.report.error("bad-clause", node.span, message, hint)
