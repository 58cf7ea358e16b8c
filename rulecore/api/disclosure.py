"""Finds out whether a choice showed anybody anything, by making it again."""

from __future__ import annotations

import sys
from typing import TYPE_CHECKING, Any

from rulecore.engine import driver, primitives
from rulecore.errors import RulecoreError
from rulecore.limits import STEPS

if TYPE_CHECKING:
    from rulecore.api.game import Game

# How many resampled games the choice is tried in: many, if the rules looked at a hidden card.
_FEW, _MANY = 8, 256


class _WatchedSeen(list[int]):
    """Who has seen each card. A card may be shown, logged and shuffled away within one choice."""

    def __init__(self, seen: list[int]) -> None:
        super().__init__(seen)
        self._before = seen
        self.has_grown = False

    def __setitem__(self, card: Any, seats: Any) -> None:
        self.has_grown |= card >= len(self._before) or bool(seats & ~self._before[card])
        super().__setitem__(card, seats)


class _WatchedFaces(tuple[int, ...]):
    """Notes the cards whose faces the rules look at, as opposed to the engine's own bookkeeping."""

    read: set[int]

    def __getitem__(self, card: Any) -> Any:
        if sys._getframe(1).f_globals.get("__name__") in (None, primitives.__name__):
            self.read.add(card)
        return super().__getitem__(card)


def shows_something(before: Game, seat: int, option: str) -> bool:
    decision = next(each for each in before.pending if each.seat == seat)
    index, state = decision.options.index(option), before._state.clone()
    state.seen = seen = _WatchedSeen(state.seen)
    state.faces = faces = _WatchedFaces(state.faces)
    faces.read = set()
    driver.answer(state, decision._question, index)
    if seen.has_grown or state.rng != before._state.rng:
        return True
    if before._state.sealed is not None:
        # Nothing runs until the last seat has committed, and then all the choices come out.
        others = [each for each in before._state.sealed.threads if each.seat != seat]
        waiting = {id(each) for each in state.sealed.threads} if state.sealed else set()
        if others:
            return not waiting.issuperset(map(id, others))
    # What happened may tell of a secret, such as that nobody held a card to answer with.
    tries = _FEW if all(seen[card] >> seat & 1 for card in faces.read) else _MANY
    try:
        real = _result(after := before.clone(), seat, option)
        # All the tries share about one budget, so a costly choice or view gets fewer.
        steps = (
            2 * STEPS - state.fuel - after._state.fuel + len(state.slots) + len(repr(real)) // 16
        )
        tries = min(tries, 1 + STEPS // steps)
        worlds = (before.resample(seat, seed) for seed in range(tries))
        return any(_result(world, seat, option) != real for world in worlds)
    except RulecoreError:
        return True


def _result(game: Game, seat: int, option: str) -> object:
    lines = game._log_length(seat)
    game.choose(seat, option)
    return game.view(seat), game.log(seat, since=lines)
