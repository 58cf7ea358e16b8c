"""Dice and random picks: from one SplitMix64 integer, or asked of whoever holds the real dice."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rulecore import kinds as k
from rulecore import limits
from rulecore.engine.program import CARD, NUMBER, PLAYER, ChoicePoint, Phrase, Template
from rulecore.engine.state import CHANCE, PAUSE, FaultError, GameState, Pause, Question, card_key

SEED_MASK = (1 << 64) - 1
DIE = ChoicePoint(NUMBER)
DRAW = ChoicePoint(CARD)
_DIE_PROMPT = Template(("Roll a die with ", " sides"), (NUMBER,))
_OWN_DIE_PROMPT = Template(("Roll a die with ", " sides for ", ""), (NUMBER, PLAYER))
_PICK_PROMPT = (Template(("Pick at random",)),)


def below(state: GameState, bound: int) -> int:
    state.rng = mixed = (state.rng + 0x9E3779B97F4A7C15) & SEED_MASK
    mixed = ((mixed ^ (mixed >> 30)) * 0xBF58476D1CE4E5B9) & SEED_MASK
    mixed = ((mixed ^ (mixed >> 27)) * 0x94D049BB133111EB) & SEED_MASK
    return (mixed ^ (mixed >> 31)) % bound


def shuffled(state: GameState, items: list[int]) -> list[int]:
    """Uses up the list. One draw serves for several picks, while it has 32 bits to spare."""
    result, bits, room = [], 0, 0
    for left in range(len(items), 0, -1):
        if room < 1 << 32:
            bits, room = below(state, SEED_MASK + 1), SEED_MASK
        room //= left
        bits, place = divmod(bits, left)
        result.append(items.pop(place))
    return result


def die(state: GameState, sides: int, roller: int | None = None) -> int | Pause:
    if sides < 1 or sides > limits.LIST_LENGTH:
        raise FaultError(f"a die has from 1 to {limits.LIST_LENGTH:,} sides, not {sides:,}")
    if state.manual:
        prompt = (_DIE_PROMPT, sides) if roller is None else (_OWN_DIE_PROMPT, sides, roller)
        return _ask_chance(state, DIE, range(1, sides + 1), prompt)
    outcome = below(state, sides) + 1
    if state.observer:
        state.observer.chance_gave(state, DIE, outcome)
    return outcome


def pick(
    state: GameState, point: ChoicePoint, outcomes: Sequence[int], prompt: Phrase = _PICK_PROMPT
) -> int | Pause | None:
    if not outcomes:
        return None
    if state.manual:
        return _ask_chance(state, point, outcomes, prompt)
    outcome = outcomes[below(state, len(outcomes))]
    if state.observer:
        state.observer.chance_gave(state, point, outcome)
    return outcome


def _ask_chance(
    state: GameState, point: ChoicePoint, outcomes: Sequence[Any], prompt: Any
) -> Pause:
    alike: dict[Any, list[Any]] = {}
    are_cards = point.type is not None and point.type.kind is k.CARD
    for outcome in sorted(outcomes, key=state.faces.__getitem__) if are_cards else outcomes:
        alike.setdefault(card_key(state, outcome) if are_cards else outcome, []).append(outcome)
    options = tuple(group[0] for group in alike.values())
    weights = tuple(map(len, alike.values()))
    state.questions = (Question("chance", point, CHANCE, options, prompt, weights=weights),)
    return PAUSE
