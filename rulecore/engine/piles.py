"""What is known of the order inside a shuffled pile, and of which pile a hidden card came from.

A card that is buried in a shuffled pile is pinned: it counts as shuffled, so no view changes, but
it is drawn after just so many others.

A pool is a set of cards that an onlooker cannot tell apart once they are face down. Cards that were
seen to go into different piles are in different pools until those piles are mixed, and a resampled
game swaps faces only within a pool.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from rulecore.engine.state import GameState, charge_or_waive


class Pin(NamedTuple):
    card: int
    # How many of the pile's shuffled cards are drawn before it.
    above: int
    # A bit for each seat that knows this.
    knowers: int


def pin(state: GameState, card: int, above: int, knowers: int) -> None:
    """Those who do not know where the card goes lose their count of the others too."""
    zone = state.where[card]
    charge_or_waive(state, len(state.pins))
    state.pins = (
        *(
            Pin(each.card, each.above + (each.above >= above), each.knowers & knowers)
            if state.where[each.card] == zone
            else each
            for each in state.pins
        ),
        Pin(card, above, knowers),
    )


def unpin(state: GameState, cards: Iterable[int]) -> None:
    gone = set(cards)
    state.pins = tuple(each for each in state.pins if each.card not in gone)


def next_up(state: GameState, zone: int) -> tuple[int | None, tuple[int, ...]]:
    """The pinned card that is drawn next, or else the cards that chance draws among."""
    charge_or_waive(state, len(state.pins) + len(state.slots[zone]))
    pins = {each.card: each.above for each in state.pins if state.where[each.card] == zone}
    loose = tuple(card for card in state.slots[zone] if card not in pins)
    top = min(pins, key=pins.__getitem__, default=None)
    return (top, ()) if top is not None and (pins[top] <= 0 or not loose) else (None, loose)


def count_down(state: GameState, zone: int) -> None:
    state.pins = tuple(
        each._replace(above=each.above - 1) if state.where[each.card] == zone else each
        for each in state.pins
    )


def merge_pools(state: GameState, cards: Iterable[int]) -> None:
    pools = state.pools
    if len(merged := {pools[card] for card in cards}) > 1:
        charge_or_waive(state, len(pools))
        joined = min(merged)
        state.pools = tuple([joined if pool in merged else pool for pool in pools])


def leave_pool(state: GameState, card: int) -> None:
    """For a card that everyone can see."""
    pools = state.pools
    charge_or_waive(state, len(pools))
    if pools.count(pools[card]) > 1:
        state.pools = (*pools[:card], max(pools) + 1, *pools[card + 1 :])
