"""Declares the playing of a card or action, which is an event with a few more clauses."""

from __future__ import annotations

from functools import partial

from rulecore import limits
from rulecore.check.code import asking, queries
from rulecore.check.code.checker import RoutineChecker
from rulecore.check.context import ClauseMap, Context
from rulecore.check.declarations import building, events
from rulecore.check.declarations.clauses import clause_map, field_text, only_fields
from rulecore.check.type_names import possible
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.syntax import nodes as n
from rulecore.wording import humanised

# A play's fields are its player, its card, and then its targets.
_FIRST_TARGET = 2


def declare_action(context: Context, node: n.Composite) -> s.Symbol:
    clauses = clause_map(context, node, "action")
    only_fields(context, clauses, ("name", "text"), "an action")
    action = declare_play(context, node, None, clauses)
    action.label = field_text(context, clauses, "name") or humanised(action.name)
    context.code_pass.add(events.check_text, context, action, clauses)
    return action


def declare_play(
    context: Context, node: n.Composite, deck: s.Deck | None, clauses: ClauseMap
) -> s.Event:
    event = events.new_event(context, node)
    event.is_play = True
    checker = _PlayChecker(context, event, clauses)
    targets = (offer.query.variable for offer in checker.offers)
    event.parameters = [
        s.Parameter("player", event.span, t.PLAYER),
        s.Parameter("card", event.span, t.card_of(deck) if deck else t.optional(t.CARD)),
        *(s.Parameter(name.text, name.span) for name in targets),
    ]
    context.resolve_later(event, checker.resolve)
    context.code_pass.add(checker.check, context.clauses[deck] if deck else {})
    return event


class _PlayChecker:
    def __init__(self, context: Context, event: s.Event, clauses: ClauseMap) -> None:
        self._context = context
        self._event = event
        self._clauses = clauses
        self.offers = [clause.offer for clause in clauses.values() if clause.offer]
        # The type of `event` in its code: anything that it can be played on.
        self._answered: t.Type | None = None

    def _bind(self, code: RoutineChecker, targets: int | None = None) -> None:
        """A target's own code knows only the `targets` before it."""
        count = None if targets is None else _FIRST_TARGET + targets
        handle, names = events.bind_fields(code, self._event, count), code.scope.names
        names["me"] = names.pop("player")
        del names["event"]
        if self._answered:
            names["event"] = ir.op(ops.ANSWERED, self._answered, handle.span, handle)

    def resolve(self) -> None:
        """Finds what the play answers and the types of its targets."""
        context, event = self._context, self._event
        for clause in self._clauses.values():
            if clause.word in ("answers", "anytime"):
                answered = self._events_answered(clause)
                so_far = self._answered or answered
                context.budget.spend(clause.span, members=len(so_far.events) // 10)
                self._answered = t.common(so_far, answered)
        if len(self.offers) > limits.PARTS:
            message = f"this has more than {limits.PARTS} targets"
            context.errors.give_up(event.span, message, "use fewer")
        for place, offer in enumerate(self.offers):
            name = offer.query.variable
            if name.text in ("player", "card", "me", "event"):
                message = f"`{name.text}` already means something in a card"
                context.errors.error("duplicate", name.span, message)
            code = RoutineChecker(context, s.Routine(event.name, offer.span))
            self._bind(code, place)
            event.parameters[_FIRST_TARGET + place].type = queries.check(
                code, offer.query
            ).type.item

    def _events_answered(self, clause: n.Clause) -> t.Type:
        types = self._context.types
        if clause.name is None:
            return types.any_event
        return t.event_of(self._context.errors.attempt(types.trigger, clause.name) or frozenset())

    def check(self, inherited: ClauseMap) -> None:
        context, event = self._context, self._event
        events.check_announcement(context, event, {**inherited, **self._clauses})
        for clause in self._clauses.values():
            if clause.word in ("answers", "anytime"):
                self._check_answer(clause)
            elif clause.word == "cost":
                event.cost = self._procedure(clause)
            elif clause.word == "effect":
                event.body = self._procedure(clause)
        for place, offer in enumerate(self.offers):
            self._check_target(place, offer)
        if not event.face and not event.answers:
            message = f"nothing says when `{event.name}` may be used"
            context.errors.error(
                "bad-clause", event.span, message, "add `answers ...` or `anytime`"
            )

    def _procedure(self, clause: n.Clause) -> s.Routine:
        routine = self._context.ruleset.new_routine(self._event.name, clause.span, "procedure")
        return building.procedure(self._context, routine, clause, self._bind)

    def _check_answer(self, clause: n.Clause) -> None:
        answered = self._events_answered(clause)

        def bind(code: RoutineChecker) -> None:
            code.parameter("event", answered)
            code.parameter("me", t.PLAYER)
            code.parameter("card", self._event.parameters[1].type)

        condition = building.condition(self._context, self._event.name, clause.value, bind)
        named = possible(answered.events) if clause.name else None
        self._event.answers.append(s.Answer(clause.span, named, condition))

    def _check_target(self, place: int, offer: n.Offer) -> None:
        bind = partial(self._bind, targets=place)
        formula = partial(building.formula, self._context, self._event.name, offer.span, bind)
        choices: list[ir.Choice] = []

        def list_candidates(code: RoutineChecker) -> ir.Expr:
            found = queries.check(code, offer.query)
            choices.append(asking.choice(code, found))
            return found

        def label(code: RoutineChecker) -> ir.Expr:
            return asking.labels(code, offer, code.parameter("<candidates>", candidates.result))

        candidates = formula(list_candidates)
        prompt = formula(lambda code: asking.prompt(code, offer))
        labels = formula(label) if offer.label else None
        self._event.targets += [s.Target(choice, candidates, prompt, labels) for choice in choices]
