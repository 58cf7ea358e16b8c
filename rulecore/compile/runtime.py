"""All that compiled code can reach. It runs with no builtins but these."""

from __future__ import annotations

from typing import Any

from rulecore.engine import (
    chance,
    choices,
    event_stack,
    events,
    legality,
    primitives,
    values,
    zones,
)
from rulecore.engine.program import Code
from rulecore.engine.state import PAUSE, suspend

# Operations that are one call. Those in the first table are also given the game's state.
WITH_STATE: dict[str, Code] = {
    "to": primitives.numbers,
    "join": primitives.join,
    "without": primitives.without,
    "has_face": primitives.has_face,
    "has_seen": zones.has_seen,
    "render": primitives.render,
    "stack": event_stack.pending,
    "can": legality.is_allowed,
    "can_play": legality.can_play_card,
    "die": chance.die,
    "random": chance.pick,
    "draw": zones.draw,
    "put": zones.put,
    "shuffle": zones.shuffle,
    "show": zones.show,
    "reveal": zones.reveal,
    "play": events.play,
    "raise": events.raise_event,
    "cancel": events.cancel,
    "log": event_stack.log,
    "choose": choices.choose,
    "choose_several": choices.choose_several,
    "together": choices.choose_together,
    "end_game": primitives.end_game,
    "fail": primitives.fail,
}
WITHOUT_STATE: dict[str, Code] = {
    "count": len,
    "has_items": bool,
    "first": primitives.first,
    "last": primitives.last,
    "min": min,
    "max": max,
    "abs": abs,
    "most": primitives.most,
    "least": primitives.least,
    "sorted": primitives.in_order,
}
# These take a pass over the list that is their first argument, and are charged for it.
OVER_A_LIST: dict[str, Code] = {
    "sum": primitives.total,
    "any": any,
    "all": all,
    "min_of": primitives.smallest,
    "max_of": primitives.largest,
    "distinct": primitives.distinct,
    "reversed": primitives.backwards,
    "take": primitives.take,
    "position": primitives.position,
}

_HELPERS: list[Any] = [
    *WITH_STATE.values(),
    *WITHOUT_STATE.values(),
    *OVER_A_LIST.values(),
    primitives.number_too_large,
    primitives.no_such_item,
    primitives.steps_exhausted,
    primitives.spend,
    primitives.spend_deeply,
    primitives.descend,
    primitives.ascend,
    primitives.recurse,
    primitives.if_kind,
    event_stack.innermost,
    event_stack.target_of,
    event_stack.retarget,
    event_stack.changeable,
    event_stack.not_chosen,
    values.freeze,
    suspend,
    tuple,
]


def namespace() -> dict[str, Any]:
    return {"__builtins__": {}, "PAUSE": PAUSE, **{each.__name__: each for each in _HELPERS}}
