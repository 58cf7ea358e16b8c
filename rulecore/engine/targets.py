"""Keeps track of a play's targets from when they are chosen until its effect.

A play's last field holds an `Aim` for each target. A card that has moved since it was aimed at has
gone, and so has any target that is no longer among the candidates.
"""

from __future__ import annotations

from typing import Any, NamedTuple

from rulecore import kinds as k
from rulecore.engine.event_stack import AIMS, KIND, TARGETS, changeable, place_of
from rulecore.engine.program import Target
from rulecore.engine.state import FaultError, GameState


class Aim(NamedTuple):
    value: Any
    # For each card in it, how often that had moved.
    moves: tuple[int, ...]
    # False for what a rule or a cost has made no candidate: then only its moving counts.
    must_be_candidate: bool = True


def _items(target: Target, value: Any) -> tuple[Any, ...]:
    return tuple(value) if target.amount else () if value is None else (value,)


def aim_at(state: GameState, target: Target, value: Any, must_be_candidate: bool = True) -> Aim:
    is_card = target.point.type is not None and target.point.type.kind is k.CARD
    moves = tuple([state.moves[card] for card in _items(target, value)]) if is_card else ()
    return Aim(value, moves, must_be_candidate)


def _remaining(state: GameState, handle: int, place: int, aim: Aim) -> tuple[Any, ...]:
    target: Target = state.events[handle][KIND].targets[place]
    items = _items(target, aim.value)
    if aim.moves:
        items = tuple([x for x, n in zip(items, aim.moves, strict=True) if state.moves[x] == n])
    if not (items and aim.must_be_candidate):
        return items
    candidates = target.candidates(state, handle)
    state.fuel -= (len(items) - 1) * len(candidates)
    return tuple([item for item in items if item in candidates])


def _stands(state: GameState, handle: int, place: int, aim: Aim) -> bool:
    target = state.events[handle][KIND].targets[place]
    return len(_remaining(state, handle, place, aim)) == len(_items(target, aim.value))


def drop_gone(state: GameState, handle: int) -> bool:
    """Takes what has gone out of the targets. Gives False if the play cannot do without it."""
    event, is_turned = state.events[handle], False
    for place, (target, aim) in enumerate(zip(event[KIND].targets, event[AIMS], strict=True)):
        # In semantics 1, `retarget` leaves the aims alone, and a changed target is trusted.
        if event[TARGETS + place] != aim.value:
            is_turned = True
            continue
        left = _remaining(
            state, handle, place, aim._replace(must_be_candidate=False) if is_turned else aim
        )
        if not (left or target.point.optional or aim.value == ()):
            return False
        event[TARGETS + place] = left if target.amount else left[0] if left else None
    return True


def excuse_spent(state: GameState, handle: int) -> None:
    """A play is not spoilt by what its own cost has done to its targets."""
    event, follows = state.events[handle], state.program.semantics.follows_turned_targets
    event[AIMS] = tuple(
        aim
        if _stands(state, handle, place, aim)
        else aim_at(state, target, aim.value if follows else None, False)
        for place, (target, aim) in enumerate(zip(event[KIND].targets, event[AIMS], strict=True))
    )


def retarget(state: GameState, handle: int, name: str, value: Any) -> None:
    """Changes an event's field. A new target is followed from now, as if it had been chosen."""
    field = place_of(state.events[handle], name)
    if field is None:
        raise FaultError(f"`{state.events[handle][KIND].name}` has no target `{name}` to change")
    event, first = changeable(state, handle), field - TARGETS
    is_aimed = event[KIND].is_play and first >= 0 and event[AIMS] is not None
    if not (is_aimed and state.program.semantics.follows_turned_targets) or event[field] == value:
        event[field] = value
        return
    aims, places = list(event[AIMS]), range(first, len(event[AIMS]))
    stood = [place == first or _stands(state, handle, place, aims[place]) for place in places]
    event[field], aims[first] = value, aim_at(state, event[KIND].targets[first], value)
    # The rule may have put in what is no candidate, or made a later target none.
    for place, has_stood in zip(places, stood, strict=True):
        if has_stood and not _stands(state, handle, place, aims[place]):
            aims[place] = aims[place]._replace(must_be_candidate=False)
    event[AIMS] = tuple(aims)
