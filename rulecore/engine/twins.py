"""Decides when two cards share an option: only when nothing could tell them apart."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from rulecore import kinds as k
from rulecore.engine.event_stack import FIELDS, KIND
from rulecore.engine.program import RuntimeType, Variable
from rulecore.engine.secrets import cells, is_seen_by
from rulecore.engine.state import GameState, card_key, charge_for_pass
from rulecore.engine.values import LEAVES

# Some state that holds a card, and whose value of it that is.
Reference = tuple[Variable, tuple[int, ...]]


def _cards_in(state: GameState, value_type: RuntimeType, value: object) -> Iterator[int]:
    if value_type.has_cards and value is not None:
        leaves = LEAVES.of(None, value_type, value)
        state.fuel -= len(leaves)
        yield from (card for leaf, card in leaves if leaf.kind is k.CARD)


def references(state: GameState, seat: int) -> dict[int, list[Reference]]:
    """By card, the state that points at it, leaving out what is a secret from the seat."""
    found: dict[int, list[Reference]] = {}
    for variable in state.program.card_variables:
        for slot, owners in cells(state, variable):
            cards = list(_cards_in(state, variable.type, state.slots[slot]))
            if cards and is_seen_by(state, variable.viewers, owners, seat):
                for card in cards:
                    found.setdefault(card, []).append((variable, owners))
    return found


def singled_out(state: GameState, seat: int) -> set[int]:
    """The cards that state or an event in progress points at."""
    if not state.program.semantics.tells_twins_apart:
        return set()
    cards = set(references(state, seat)) if state.program.card_variables else set()
    charge_for_pass(state, state.events)
    for event in state.events:
        if event[KIND].card_fields:
            for place, (_, value_type) in enumerate(event[KIND].fields, FIELDS):
                if value_type.kind is k.CARD:
                    cards.add(event[place])
                else:
                    cards.update(_cards_in(state, value_type, event[place]))
    return cards


def keys(
    state: GameState, seat: int, cards: list[int], named: tuple[object, ...]
) -> list[Hashable]:
    """Equal for the cards that share an option. The asking code has names for the `named`."""
    found: list[Hashable] = [card_key(state, card) for card in cards]
    if len(set(found)) == len(found) or not state.program.semantics.tells_twins_apart:
        return found
    apart = singled_out(state, seat)
    return [
        card if card in apart or card in named else key
        for card, key in zip(cards, found, strict=True)
    ]


def are_alike(state: GameState, seat: int, first: int, second: int) -> bool:
    if card_key(state, first) != card_key(state, second):
        return False
    return singled_out(state, seat).isdisjoint((first, second))
