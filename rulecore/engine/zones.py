"""Moves cards between zones, and keeps track of who has seen each face.

A zone is a tuple of cards with its top at the end. The first few, as many as its bag count says,
have been shuffled: they have no order, and chance picks among them at the draw. A hand, which is a
zone that only some can see, has no top either.
"""

from __future__ import annotations

from collections.abc import Iterable
from operator import itemgetter
from typing import Any

from rulecore.engine import piles
from rulecore.engine.chance import DRAW, pick
from rulecore.engine.program import ZONE, Deck, Template
from rulecore.engine.state import (
    EVERYONE,
    ITEMS_PER_STEP,
    PAUSE,
    FaultError,
    GameState,
    Pause,
    charge_for_pass,
    charge_or_waive,
    suspend,
)

_MANY_CARDS = 64
_DRAW_PROMPT = Template(("Draw from ", " to ", ""), (ZONE, ZONE))


def put(state: GameState, card: int, zone: int) -> None:
    zones, slots = state.program.zones, state.slots
    source = state.where[card]
    origin, destination = zones[source], zones[zone]
    deck, viewers = origin.deck, destination.viewers
    if deck is not destination.deck:
        raise FaultError(
            f"`{destination.name}` holds `{destination.deck.name}` cards, not `{deck.name}` cards"
        )
    cards = slots[source]
    if len(cards) + len(slots[zone]) > _MANY_CARDS:
        charge_for_pass(state, cards + slots[zone])
    place = cards.index(card)
    slots[source] = left = cards[:place] + cards[place + 1 :] if place else cards[1:]
    if place < slots[origin.bag]:
        slots[origin.bag] -= 1
    # A card with no twin that is shown to all leaves nobody in doubt about the rest of the hand.
    if origin.is_held and (viewers != EVERYONE or deck.has_twins):
        _lose_track(state, card, left, ~origin.viewers, viewers)
    slots[zone] += (card,)
    state.where[card] = zone
    state.moves[card] += 1
    state.seen[card] |= viewers
    if deck.has_extras or state.pins:
        _note_move(state, card, source, zone)
    if destination.is_sorted:
        _sort_last(state, zone)
    if destination.is_playable:
        state.empty_handed[destination.owner or 0] = state.unanswerable = 0


def _note_move(state: GameState, card: int, source: int, zone: int) -> None:
    destination = state.program.zones[zone]
    if source == destination.deck.destroyed:
        raise FaultError("this card has been destroyed")
    if state.pins:
        piles.unpin(state, [card])
    if destination.deck.has_pools and destination.is_held:
        piles.merge_pools(state, (card, state.slots[zone][0]))
    elif destination.deck.has_pools and destination.viewers == EVERYONE:
        piles.leave_pool(state, card)
    if state.program.moved and source != zone:
        state.moved += ((card, source, zone),)


def _sort_last(state: GameState, zone: int) -> None:
    """Like `sort`, where only the last card is out of place."""
    cards, faces = [*state.slots[zone]], state.faces
    if len(cards) >= ITEMS_PER_STEP:
        charge_for_pass(state, cards)
    card = cards.pop()
    face, place = faces[card], len(cards)
    while place and faces[cards[place - 1]] > face:
        place -= 1
    cards.insert(place, card)
    state.slots[zone] = tuple(cards)


def sort(state: GameState, zone: int) -> None:
    cards = state.slots[zone]
    if len(cards) >= ITEMS_PER_STEP:
        charge_for_pass(state, cards)
    state.slots[zone] = tuple(sorted(cards, key=state.faces.__getitem__))


def bury(state: GameState, card: int, zone: int, depth: int, seat: int | None = None) -> None:
    put(state, card, zone)
    details, slots = state.program.zones[zone], state.slots
    if details.is_sorted:
        return
    others, shuffled = slots[zone][:-1], slots[details.bag]
    depth, in_order = min(max(depth, 0), len(others)), len(others) - shuffled
    if depth <= in_order and (seat is None or details.viewers):
        place = len(others) - depth
        slots[zone] = (*others[:place], card, *others[place:])
        return
    knowers = EVERYONE if seat is None else 1 << seat
    if seat is not None:
        # The cards on top join the shuffled ones, or their number would give the depth away.
        for top in others[shuffled:]:
            piles.pin(state, top, 0, knowers)
        shuffled, in_order = len(others), 0
    slots[zone], slots[details.bag] = (card, *others), shuffled + 1
    piles.pin(state, card, depth - in_order, knowers)
    if details.deck.has_pools:
        piles.merge_pools(state, slots[zone][: shuffled + 1])


def _lose_track(
    state: GameState, card: int, left: tuple[int, ...], outsiders: int, viewers: int
) -> None:
    """Outsiders learn no more from a card leaving a hand than they would at a real table."""
    seen, faces = state.seen, state.faces
    # They cannot tell which card left unseen, nor which of two alike was shown.
    unaware = outsiders & ~viewers
    surprised = outsiders & viewers & ~seen[card]
    face, kept = faces[card], ~unaware
    seen[card] &= kept
    for other in left:
        if faces[other] == face:
            known = seen[other]
            seen[other] = known & kept & ~surprised
            surprised &= ~known
        elif unaware:
            seen[other] &= kept


def draw(state: GameState, source: int, zone: int) -> int | Pause | None:
    cards: tuple[int, ...] = state.slots[source]
    if not cards:
        return None
    origin = state.program.zones[source]
    if len(cards) > state.slots[origin.bag] and not (origin.is_held or origin.is_blind):
        if state.observer:
            state.observer.card_drawn(state, cards[-1])
        put(state, cards[-1], zone)
        return cards[-1]
    if state.pins:
        state.answer, cards = piles.next_up(state, source)
        if state.answer is not None:
            return _take_drawn(state, source, zone)
    state.answer = pick(state, DRAW, cards, (_DRAW_PROMPT, source, zone))
    if state.answer is PAUSE:
        return suspend(state, _take_drawn, source, zone)
    return _take_drawn(state, source, zone)


def _take_drawn(state: GameState, source: int, zone: int) -> int:
    card: int = state.answer
    if state.observer:
        state.observer.card_drawn(state, card)
    is_unseen = state.slots[source] is state.unseen_pile or _mix_up(state, source, zone)
    if state.pins:
        piles.count_down(state, source)
    put(state, card, zone)
    if is_unseen and source != zone:
        state.unseen_pile = state.slots[source]
    return card


def _mix_up(state: GameState, source: int, zone: int) -> bool:
    """Someone who has looked through a shuffled pile cannot tell which card has left it unseen.

    Gives whether it is a pile that nobody has looked through.
    """
    seen, zones, cards = state.seen, state.program.zones, state.slots[source]
    if zones[source].is_held:
        return False
    if not any(itemgetter(cards[0], *cards)(seen)):
        return True
    knowers = {each.card: each.knowers for each in state.pins}
    for other in cards:
        seen[other] &= zones[source].viewers | zones[zone].viewers | knowers.get(other, 0)
    return False


def shuffle(state: GameState, zone: int) -> None:
    program, slots = state.program, state.slots
    viewers = program.zones[zone].viewers
    charge_for_pass(state, range(len(slots[zone]) * (2 + program.slots_per_card)))
    slots[program.zones[zone].bag] = len(slots[zone])
    if state.pins:
        piles.unpin(state, slots[zone])
    if program.zones[zone].deck.has_pools:
        piles.merge_pools(state, slots[zone])
    for card in slots[zone]:
        state.seen[card] = viewers
        if program.slots_per_card:
            # A mark on a card would let it be followed through the shuffle.
            first = program.card_slots + card * program.slots_per_card
            slots[first : first + program.slots_per_card] = program.fresh_marks


def viewers_mask(seats: Iterable[int]) -> int:
    return sum(1 << seat for seat in set(seats))


def show(state: GameState, card: int, seats: tuple[int, ...]) -> None:
    charge_or_waive(state, len(seats))
    state.seen[card] |= viewers_mask(seats)
    state.unseen_pile = ()


def reveal(state: GameState, card: int) -> None:
    state.seen[card] = EVERYONE
    state.unseen_pile = ()


def forget(state: GameState, card: int) -> None:
    state.seen[card] = state.program.zones[state.where[card]].viewers


def faces(state: GameState, zone: int) -> tuple[int, ...]:
    deck: Deck = state.program.zones[zone].deck
    return deck.faces


def holders(state: GameState, zones: tuple[int, ...], face: int) -> tuple[tuple[int, Any], ...]:
    """Each card with the face, and the player of its zone, or in a shared zone its owner."""
    found, faces = [], state.faces
    for zone in zones:
        cards = state.slots[zone]
        state.fuel -= len(cards) // ITEMS_PER_STEP
        for card in cards:
            if faces[card] == face:
                owner = state.program.zones[zone].owner
                found.append((card, state.homes[card].owner if owner is None else owner))
    return tuple(found)


def has_seen(state: GameState, seat: int, card: int) -> bool:
    return bool(state.seen[card] >> seat & 1)


def as_seen(state: GameState, zone: int, bit: int) -> list[int]:
    """A zone's cards in an order that tells the viewer nothing that they do not know."""
    cards: list[int] = list(state.slots[zone])
    details = state.program.zones[zone]
    shuffled = state.slots[details.bag]
    unordered = len(cards) if details.is_held and not details.viewers & bit else shuffled
    if unordered < 2:
        return cards
    unknown = len(state.program.face_decks)
    cards[:unordered] = sorted(
        cards[:unordered], key=lambda card: state.faces[card] if state.seen[card] & bit else unknown
    )
    return cards
