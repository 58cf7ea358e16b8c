"""Cards that are in no deck, that can never be played, or that are taken without chance."""

from __future__ import annotations

from collections.abc import Sequence

from rulecore.check import ir
from rulecore.check import symbols as s
from rulecore.check.callgraph import with_callers
from rulecore.check.warnings.reach import Reach
from rulecore.check.warnings.reporting import Warner
from rulecore.engine.program import Program


def warn_of_missing_copies(reach: Reach, programs: Sequence[Program], warner: Warner) -> None:
    """A card that a setting can bring back is left alone."""
    faces = reach.world.faces
    dealt = {face for program in programs for face in program.faces}
    missing = [face for face in faces.entries if face.number not in dealt]
    if not missing:
        return
    reading = (each for each, flow in reach.flows.items() if flow.operations("setting"))
    adjustable = with_callers(reach.world.routines, reading)
    for face in missing:
        copies = faces.fields["copies"].cells[face.number]
        if copies not in adjustable:
            is_plain = ir.constant_result(copies) is not None
            warner.warn_unused(
                "card-in-no-deck",
                face.span,
                f"`{face.name}` is never in the deck: it has 0 copies"
                + ("" if is_plain else " for every number of players"),
                "give it at least one, or delete it",
            )


def warn_of_unplayable(reach: Reach, warner: Warner) -> set[s.Event]:
    """Gives the plays that it has warned of."""
    warned = set()
    for play in reach.world.events:
        if not play.is_play or play in reach.events or not warner.is_topmost(play.span):
            continue
        deck = play.face.type.of if play.face else None
        obstacle = reach.obstacle(play)
        assert obstacle is not None
        reason, hint = obstacle
        if deck and not reach.is_handled(deck) and warner.is_topmost(deck.span):
            warner.warn("never-playable", deck.span, f"no card here can be played: {reason}", hint)
        elif play.answers or play.body or play.cost or play.targets:
            message = f"`{play.name}` can never be played: {reason}"
            warner.warn("never-playable", play.span, message, hint)
        else:
            # A plain playing card is moved about by the rules, and never played in this sense.
            continue
        warned.add(play)
    return warned


def warn_of_shuffled_order(reach: Reach, warner: Warner) -> None:
    for flow in reach.flows.values():
        # A card that has just been put on a pile is its known top.
        topped = {_pile(putting.arguments[1]) for putting in flow.operations("put")}
        for picking in flow.operations("first", "last", "take", "[]"):
            listing = picking.arguments[0]
            is_zone = isinstance(listing, ir.Op) and listing.name == "cards"
            deck = _pile(ir.parts(listing)[0]) if is_zone else None
            if deck and not (picking.name == "last" and deck in topped):
                warner.warn(
                    "shuffled-order",
                    picking.span,
                    f"`{deck.name}` is shuffled, so this picks the same cards in every game",
                    f"use `draw({deck.name}, ...)` or `random({deck.name})`",
                )


def _pile(zone: object) -> s.Deck | None:
    deck = zone.subject if isinstance(zone, ir.Op) and zone.name == "zone" else None
    return deck if isinstance(deck, s.Deck) else None
