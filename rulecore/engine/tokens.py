"""Makes and destroys cards in play. A destroyed card keeps its number, so no value goes stale."""

from __future__ import annotations

from rulecore import limits
from rulecore.engine.program import Deck
from rulecore.engine.state import EVERYONE, FaultError, GameState, charge_for_pass
from rulecore.engine.zones import put


def make(state: GameState, face: int, zone: int) -> int:
    """The card comes from its draw pile, as far as rules about moves can tell."""
    program, card = state.program, len(state.faces)
    deck, destination = program.face_decks[face], program.zones[zone]
    if card >= limits.CARDS or len(state.slots) + program.slots_per_card > limits.STATE_SLOTS:
        raise FaultError(f"a game has up to {limits.CARDS:,} cards, those destroyed included")
    charge_for_pass(state, state.faces)
    home = destination.home.checked() if destination.deck is deck else deck.homes[0]
    state.faces += (face,)
    state.homes += (home,)
    state.pools += (max(state.pools, default=0) + 1,)
    state.where.append(home.pile)
    state.seen.append(EVERYONE)
    state.moves.append(0)
    state.slots += program.fresh_marks
    state.slots[home.pile] += (card,)
    put(state, card, zone)
    return card


def destroy(state: GameState, card: int) -> None:
    destroyed = state.program.face_decks[state.faces[card]].destroyed
    if state.where[card] != destroyed:
        put(state, card, destroyed)


def every_card(state: GameState, deck: Deck | None) -> tuple[int, ...]:
    """For a game in which the cards are not fixed."""
    zones = state.program.zones
    charge_for_pass(state, state.where)
    return tuple(
        card
        for card, slot in enumerate(state.where)
        if deck in (None, zones[slot].deck) and slot != zones[slot].deck.destroyed
    )
