"""A card taken from a shuffled pile by its place, where chance has no say."""

from __future__ import annotations

from collections.abc import Iterator

from rulecore.diagnostics import Span
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir.flow import access_path
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject


def check(subject: Subject) -> Iterator[Finding]:
    yield from _named_from_every_card(subject)
    for flow in subject.flows.values():
        # A card that has just been put on a pile is its known top.
        topped = {_pile(putting.arguments[1]) for putting in flow.uses(ops.PUT)}
        for picking in flow.uses(ops.FIRST, ops.LAST, ops.TAKE, ops.INDEX):
            match picking.arguments[0]:
                case ir.Op(operation=ops.CARDS, arguments=(zone,)) if deck := _pile(zone):
                    if not (picking.operation is ops.LAST and deck in topped):
                        yield _finding(picking.span, deck.name)


def _named_from_every_card(subject: Subject) -> Iterator[Finding]:
    offers = [x.candidates.formula for play in subject.ruleset.events for x in play.targets]
    for flow in subject.flows.values():
        if asks := flow.uses(ops.CHOOSE, ops.CHOOSE_SEVERAL):
            kept = {access_path(each.target): each.value for each in flow.assignments}
            offers += [kept.get(access_path(each.arguments[1])) for each in asks]
    for offer in offers:
        if isinstance(offer, ir.EveryCard) and offer.subject:
            deck = offer.subject.name
            message = f"any cards that are still shuffled in `{deck}` cannot be chosen"
            yield Finding(offer.span, message, f"to name a card, choose from `faces({deck})`")


def _finding(span: Span, deck: str) -> Finding:
    message = f"`{deck}` is shuffled, so this picks the same cards in every game"
    hint = f"use `draw({deck}, ...)`; `draw({deck}, {deck})` gives the top card and leaves it there"
    return Finding(span, message, hint)


def _pile(zone: ir.Expr) -> s.Deck | None:
    return zone.subject if isinstance(zone, ir.Zone) and isinstance(zone.subject, s.Deck) else None
