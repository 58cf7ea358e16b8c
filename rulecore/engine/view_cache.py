"""Keeps the parts of the last view, since most are the same in the next.

A part is made again unless all that it was made from is still the very same objects. It is kept
marshalled, which is the quickest way to give each caller a copy of its own. A kept part uses up the
steps and room that making it did, so no view can tell what was viewed before it.
"""

from __future__ import annotations

import marshal
from collections.abc import Callable, Hashable, Sequence
from operator import is_
from typing import Any, NamedTuple, TypeVar

from rulecore.engine.rendering import ValueRenderer
from rulecore.engine.state import GameState

Made = TypeVar("Made")

_MOST_PARTS = 1_000
_MOST_BYTES = 32_000


class _Kept(NamedTuple):
    inputs: Sequence[object]
    data: bytes
    steps: int
    room: int


def part(
    state: GameState,
    renderer: ValueRenderer,
    key: Hashable,
    inputs: Sequence[object],
    make: Callable[[GameState, ValueRenderer, Any], Made],
    subject: object,
) -> Made:
    """What `make` gives for the subject. Under one key, it may depend on nothing but the inputs."""
    parts, fuel, room = state.program.view_parts, state.fuel, renderer.room
    if (kept := parts.get(key)) is not None:
        earlier, data, steps, size = kept
        is_same = len(earlier) == len(inputs) and all(map(is_, earlier, inputs))
        if is_same and steps <= fuel and size <= room:
            state.fuel, renderer.room = fuel - steps, room - size
            return marshal.loads(data)  # type: ignore[no-any-return]  # noqa: S302 - dumped below
    made = make(state, renderer, subject)
    # A costly result may have gone into it, and each game must pay for that itself.
    is_whole = renderer.room >= 0 and not (state.account and state.account.paid)
    if is_whole and (kept or len(parts) < _MOST_PARTS):
        data = marshal.dumps(made)  # type: ignore[arg-type]
        if len(data) <= _MOST_BYTES:
            parts[key] = _Kept(inputs, data, fuel - state.fuel, room - renderer.room)
    return made
