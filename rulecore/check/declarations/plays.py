"""Declares the playing of a card or action, which is an event with a few more clauses."""

from __future__ import annotations

from functools import partial

from rulecore import limits
from rulecore.check.code import asking, queries
from rulecore.check.code.checker import RoutineChecker
from rulecore.check.context import ClauseMap, Context
from rulecore.check.declarations import building, events, lasting
from rulecore.check.declarations.clauses import clause_map, field_text, only_fields
from rulecore.check.errors import AlreadyReportedError
from rulecore.check.type_names import possible
from rulecore.diagnostics import CompileError
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.syntax import nodes as n
from rulecore.wording import humanised

# A play's fields are its player, its card, and then its targets.
_FIRST_TARGET = 2


def declare_action(context: Context, node: n.Composite) -> s.Symbol:
    """An action that is `of` a card is offered by each copy that lies in its `while in` zone."""
    clauses = clause_map(context, node, "action on a card" if node.of else "action")
    only_fields(context, clauses, ("name", "text"), "an action")
    face = context.symbols.find(node.of) if node.of else None
    if node.of and not (isinstance(face, s.Entry) and face.play):
        raise AlreadyReportedError
    action = declare_play(context, node, None, clauses)
    if isinstance(face, s.Entry):
        action.parameters[1].type = t.card_of(face.type.deck)
        context.code_pass.add(_check_holder, context, action, face, node.clauses[-1])
    action.label = field_text(context, clauses, "name") or humanised(action.name)
    context.code_pass.add(events.check_text, context, action, clauses)
    return action


def _check_holder(context: Context, action: s.Event, face: s.Entry, clause: n.Clause) -> None:
    action.rows, columns = lasting.holders(context, face, clause)
    if columns[1].type is not t.PLAYER:
        message = f"nobody could use `{action.name}`, since this zone is nobody's"
        hint = "name a zone that is `per player`, like `while in me.table`"
        raise CompileError("bad-clause", clause.span, message, hint)


def declare_play(
    context: Context, node: n.Composite, deck: s.Deck | None, clauses: ClauseMap
) -> s.Event:
    event = events.new_event(context, node)
    event.is_play = True
    checker = _PlayChecker(context, event, clauses)
    answers = any(word in ("answers", "anytime") for word, _ in clauses)
    event.is_playable = ("playable", "") in clauses or (deck is not None and not answers)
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
        if self._answered and self._event.is_playable:
            answered = t.optional(self._answered)
            names["event"] = ir.op(ops.MAYBE_ANSWERED, answered, handle.span, handle)
        elif self._answered:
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
            item = queries.check(code, offer.query).type.item
            single = t.optional(item) if offer.optional else item
            event.parameters[_FIRST_TARGET + place].type = (
                t.list_of(item) if offer.amount else single
            )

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
                event.answers.append(self._answer(clause))
            elif clause.word == "stop at":
                event.stops_at.append(self._answer(clause))
                if ("anytime", "") not in self._clauses:
                    message = "`stop at` is for what is played `anytime`"
                    hint = "leave it out: tables always stop for a card that `answers` the event"
                    context.errors.error("bad-clause", clause.span, message, hint)
            elif clause.word == "playable":
                test, bind = clause.value, self._bind_player
                event.playable_when = building.condition(context, event.name, test, bind)
            elif clause.word == "effect":
                event.body = self._procedure(clause)
        self._check_costs(
            [each["cost", ""] for each in (inherited, self._clauses) if ("cost", "") in each]
        )
        for place, offer in enumerate(self.offers):
            self._check_target(place, offer)
        if not (event.answers or event.is_playable):
            message = f"nothing says when `{event.name}` may be used"
            context.errors.error(
                "bad-clause", event.span, message, "add `playable`, `answers ...` or `anytime`"
            )

    def _procedure(self, clause: n.Clause) -> s.Routine:
        routine = self._context.ruleset.new_routine(self._event.name, clause.span, "procedure")
        return building.procedure(self._context, routine, clause, self._bind)

    def _check_costs(self, clauses: list[n.Clause]) -> None:
        """The deck's cost is paid first, and then the card's own."""
        event, costs = self._event, [self._procedure(clause) for clause in clauses]
        event.cost = costs[0] if costs else None
        if len(costs) > 1:
            event.cost = self._context.ruleset.new_routine(event.name, event.span, "procedure")
            code = RoutineChecker(self._context, event.cost)
            handle = code.parameter("event", t.event_of(frozenset([event])))
            event.cost.body = [ir.Run(x.span, None, code.call(x, (handle,), x.span)) for x in costs]

    def _bind_player(self, code: RoutineChecker) -> None:
        code.parameter("me", t.PLAYER)
        code.parameter("card", self._event.parameters[1].type)

    def _answer(self, clause: n.Clause) -> s.Answer:
        answered = self._events_answered(clause)

        def bind(code: RoutineChecker) -> None:
            code.parameter("event", answered)
            self._bind_player(code)

        condition = building.condition(self._context, self._event.name, clause.value, bind)
        named = possible(answered.events) if clause.name else None
        return s.Answer(clause.span, named, condition)

    def _check_target(self, place: int, offer: n.Offer) -> None:
        bind = partial(self._bind, targets=place)
        formula = partial(building.formula, self._context, self._event.name, offer.span, bind)
        choices: list[ir.Choice] = []

        def list_candidates(code: RoutineChecker) -> ir.Expr:
            found = queries.check(code, offer.query)
            choices.append(asking.choice(code, offer, found))
            return found

        def label(code: RoutineChecker) -> ir.Expr:
            return asking.labels(code, offer, code.parameter("<candidates>", candidates.result))

        candidates = formula(list_candidates)
        prompt = formula(lambda code: asking.prompt(code, offer))
        labels = formula(label) if offer.label else None
        number = offer.amount
        amount = formula(lambda code: code.value(number, t.NUMBER)) if number else None
        for choice in choices:
            choice.labels_read_faces = asking.may_read_faces(labels.formula if labels else None)
            self._event.targets.append(s.Target(choice, candidates, prompt, labels, amount))
