"""What keeps a card or action from being played, once its own condition holds."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from rulecore.engine import legality
from rulecore.engine.event_stack import AIMS, CARD, DONE, KIND, PHASE, PLAYER, TARGETS
from rulecore.engine.state import GameState, out_of_steps

if TYPE_CHECKING:
    from rulecore.playtest.why.watcher import Watcher


def obstacle(state: GameState, watcher: Watcher, play: list[Any]) -> str | None:
    """Takes a play with no targets yet. Gives None if some way of choosing them is allowed."""
    found: str | None = legality.with_trial_play(state, play, _obstacle, watcher, 0)
    return found


def _obstacle(state: GameState, handle: int, watcher: Watcher, chosen: int) -> str | None:
    event = state.events[handle]
    kind = event[KIND]
    if chosen == len(kind.targets):
        rule = legality.forbidding(state, handle)
        return f"it was {watcher.forbidden_by(rule).words}" if rule else None
    state.fuel -= 1
    if state.fuel < 0:
        raise out_of_steps()
    first = None
    for candidate in legality.fillings(state, handle, chosen):
        event[TARGETS + chosen] = candidate
        if (found := _obstacle(state, handle, watcher, chosen + 1)) is None:
            return None
        first = first or found
    return first or f"there was nothing to choose for its target `{kind.fields[2 + chosen][0]}`"


def why_spent(state: GameState, watcher: Watcher, play: list[Any]) -> str | None:
    """Takes the play on top of the stack, which is about to be spent for nothing."""
    kind, handle = play[KIND], len(state.events) - 1
    if play[PHASE] == DONE:
        return "its target had gone"
    if play[AIMS] is not None:
        return _obstacle(state, handle, watcher, len(kind.targets))
    if kind.is_playable and not legality.meets_condition(state, kind, play[PLAYER], play[CARD]):
        return "its `playable when` was false"
    # The targets are tried in a copy, in the play's own place on the stack.
    state.events[handle] = play[:]
    try:
        return _obstacle(state, handle, watcher, 0)
    finally:
        state.events[handle] = play
