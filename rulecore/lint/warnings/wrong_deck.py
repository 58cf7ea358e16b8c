"""Cards of one deck that reach a zone of another by way of a type that names no deck.

Each such value is traced to its origins: decks, and parameters of the routine that it is in. A
routine's moves between parameters are then checked at each call.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator

from rulecore import kinds as k
from rulecore.diagnostics import Span
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject

# A parameter is given by its place.
Origins = frozenset[s.Deck | int]
_OF_A_DECK = (k.CARD, k.ZONE, k.FACE)
# Code that uses one of these may be sorting the decks out, so only a certain mistake is reported.
_TESTS = (ops.IS_CARD, ops.HAS_FACE, ops.HOME, ops.FACE, ops.ZONE_OF, ops.IN, ops.IS_EVENT)
_MOST_MOVES = 20


def check(subject: Subject) -> Iterator[Finding]:
    if len(subject.ruleset.all(s.Deck)) > 1:
        tracer = _Tracer(subject)
        found = tracer.trace_all()
        # Code that reads state may have been traced before the code that fills it.
        yield from tracer.trace_all() if tracer.has_filled_state else found


class _Tracer:
    def __init__(self, subject: Subject) -> None:
        self._subject = subject
        self.has_filled_state = False
        self._conditions = {rule.body: rule.condition for rule in subject.ruleset.all(s.Rule)}
        # The origins of what variables and state hold, and of what routines give.
        self._held: dict[Hashable, Origins] = defaultdict(frozenset)
        # For each routine, the origins of cards and of their zone, where a parameter is among them.
        self._moves: dict[s.Routine, list[tuple[Origins, Origins]]] = {}

    def trace_all(self) -> list[Finding]:
        flows = self._subject.flows
        return [found for x in flows if not x.constant for found in self._trace(x)]

    def _trace(self, routine: s.Routine) -> Iterator[Finding]:
        self._moves[routine] = []
        self._held.update((x, frozenset([place])) for place, x in enumerate(routine.variables))
        for node in ir.walk(*routine.body):
            match node:
                case ir.Assign(target=ir.Local(variable=holder) | ir.State(subject=holder)):
                    self._keep(holder, node.value)
                case ir.For(variable=holder):
                    self._keep(holder, node.source)
                case ir.Run(result=ir.Variable() as holder):
                    self._keep(holder, node.action)
                case ir.Return(value=value) if value:
                    self._keep(routine, value)
                case ir.Op(operation=ops.PUT | ops.DRAW | ops.BURY | ops.MAKE):
                    cards, zone = node.arguments[:2]
                    yield from self._move(routine, self._of(cards), self._of(zone), zone.span)
                case ir.Call():
                    for move in list(self._moves.get(node.subject, ())):
                        places = [each for each in move[1] if isinstance(each, int)]
                        span = node.arguments[places[0]].span if places else node.span
                        cards_from, zone_from = (self._at(node, each) for each in move)
                        yield from self._move(routine, cards_from, zone_from, span)

    def _keep(self, holder: Hashable, value: ir.Expr) -> None:
        origins = self._of(value)
        if isinstance(holder, s.StateVariable):
            origins = frozenset(each for each in origins if isinstance(each, s.Deck))
            self.has_filled_state |= bool(origins)
        self._held[holder] |= origins

    def _move(
        self, routine: s.Routine, cards: Origins, zone: Origins, span: Span
    ) -> Iterator[Finding]:
        if cards == zone or not (cards and zone):
            return
        is_sorting = any(
            self._subject.flows[each].uses(*_TESTS)
            for each in (routine, self._conditions.get(routine))
            if each in self._subject.flows
        )
        if any(isinstance(each, int) for each in cards | zone):
            moves = self._moves[routine]
            is_exact = len(cards) == len(zone) == 1 and not self._tests_a_card(routine)
            if (is_exact or not is_sorting) and len(moves) < _MOST_MOVES:
                moves.append((cards, zone))
        elif cards.isdisjoint(zone) or (len(zone) == 1 and not is_sorting):
            own, held = (min(_names(each)) for each in (cards - zone, zone))
            if cards.isdisjoint(zone):
                message = f"this holds `{held}` cards, not `{own}` cards"
                yield Finding(span, message, f"use a zone that is `of {own}`")
            else:
                message = f"this holds only `{held}` cards, and may be given one of `{own}`"
                yield Finding(span, message, f"test the card first, with `is {held}`")

    def _tests_a_card(self, routine: s.Routine) -> bool:
        return bool(self._subject.flows[routine].uses(ops.IS_CARD, ops.HOME))

    def _at(self, call: ir.Call, origins: Origins) -> Origins:
        """Origins inside the routine that is called, as they are for this call."""
        given = call.arguments
        found = (self._of(given[x]) if isinstance(x, int) else [x] for x in origins)
        return frozenset().union(*found)

    def _of(self, value: ir.Expr) -> Origins:
        kind = value.type.present
        while kind.kind is k.LIST:
            kind = kind.item.present
        if kind.kind not in _OF_A_DECK or kind.deck:
            return frozenset(filter(None, [kind.deck]))
        match value:
            case ir.Local(variable=holder) | ir.State(subject=holder):
                return self._held[holder]
            case ir.Query(variable=variable):
                self._held[variable] = self._of(_face_sought(value) or value.source)
                return self._of(value.value)
            case ir.EveryCard():
                return frozenset(self._subject.ruleset.all(s.Deck))
            case ir.EventField(subject="card", arguments=(event,)):
                return frozenset(filter(None, (each.deck for each in event.type.events)))
            case ir.Call():
                return self._at(value, self._held[value.subject])
            case ir.Op() | ir.Choose():
                return frozenset().union(*map(self._of, value.arguments))
        return frozenset()


def _face_sought(query: ir.Query) -> ir.Expr | None:
    """The `face` in `card in ... where card.face == face`."""
    test = query.condition
    while isinstance(test, ir.Op) and test.operation is ops.AND:
        test = test.arguments[0]
    match test:
        case ir.Op(operation=ops.EQUAL, arguments=(ir.Op(operation=ops.FACE), face)):
            return face
    return None


def _names(origins: Origins) -> list[str]:
    return [each.name for each in origins if isinstance(each, s.Deck)]
