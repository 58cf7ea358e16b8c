"""Keeps the parts of the last view, since most are the same in the next.

A part is made again unless all that it was made from is still the very same objects. Each caller
gets a copy of its own. A kept part uses up the steps and room that making it did, so no view can
tell what was viewed before it.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from itertools import chain
from operator import is_
from typing import Any, TypeVar

from rulecore.engine.rendering import ValueRenderer
from rulecore.engine.state import GameState

Made = TypeVar("Made")

_MOST_PARTS = 1_000
# Of a kept part: its inputs, steps and room together.
_LARGEST_PART = 3_000
_CONTAINERS = frozenset([dict, list])


def part(
    state: GameState,
    renderer: ValueRenderer,
    key: Hashable,
    inputs: Sequence[object],
    make: Callable[[GameState, ValueRenderer, Any], Made],
    subject: object,
) -> Made:
    """What `make` gives for the subject, which must follow from the key and the inputs alone."""
    parts, fuel, room = state.program.view_parts, state.fuel, renderer.room
    if (kept := parts.get(key)) is not None:
        earlier, copy, steps, size = kept
        if (not inputs or all(map(is_, earlier, inputs))) and steps <= fuel and size <= room:
            state.fuel, renderer.room = fuel - steps, room - size
            return copy()  # type: ignore[no-any-return]
    made = make(state, renderer, subject)
    steps, size = fuel - state.fuel, room - renderer.room
    # A costly result may have gone into it, and each game must pay for that itself.
    is_whole = renderer.room >= 0 and not (state.account and state.account.paid)
    is_small = len(inputs) + steps + size <= _LARGEST_PART
    if not (is_whole and is_small and (kept or len(parts) < _MOST_PARTS)):
        return made
    copy = _copier(made)
    parts[key] = inputs, copy, steps, size
    return copy()  # type: ignore[no-any-return]


def _copier(data: Any) -> Callable[[], Any]:
    """Gives deep copies of a list or a dict, much faster than `copy.deepcopy` or `marshal` do."""
    is_dict = type(data) is dict
    items = list(data.values()) if is_dict else data
    types = set(map(type, items))
    if _CONTAINERS.isdisjoint(types):
        return data.copy  # type: ignore[no-any-return]
    if types == {list} and _CONTAINERS.isdisjoint(map(type, chain.from_iterable(items))):
        return partial(_copy_of_lists, data) if is_dict else lambda: [*map(list.copy, items)]
    inner = [
        (key, _copier(item) if item else item.copy)
        for key, item in (data.items() if is_dict else enumerate(data))
        if type(item) in _CONTAINERS
    ]

    def copy() -> Any:
        made = data.copy()
        for key, copy_item in inner:
            made[key] = copy_item()
        return made

    return copy


def _copy_of_lists(data: dict[str, list[Any]]) -> dict[str, list[Any]]:
    # Copying a dict and storing into it is quicker than growing a new one.
    made = data.copy()
    for key, items in data.items():
        made[key] = items.copy()
    return made
