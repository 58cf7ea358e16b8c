"""An event in progress is a list: five slots for the pipeline, then the event's own fields.

Its handle is its place in `GameState.events`. The event beneath it is its cause.
"""

from __future__ import annotations

from typing import Any, Final, NoReturn

from rulecore import kinds as k
from rulecore import limits
from rulecore.engine.program import Phrase
from rulecore.engine.state import EVERYONE, FaultError, GameState
from rulecore.engine.texts import LongText
from rulecore.engine.values import snapshot

KIND: Final = 0
PHASE: Final = 1
# A bit for each `before` rule that has fired for this event or one that it replaced.
FIRED: Final = 2
# How far the phase has got through its rules or seats.
CURSOR: Final = 3
# When ANSWERED, the fields as they were before; when REPLACED, the replacement.
MEMO: Final = 4
FIELDS: Final = 5

# The first fields of a play. Its targets follow, then how it is played, and last its aims.
PLAYER: Final = FIELDS
CARD: Final = FIELDS + 1
TARGETS: Final = FIELDS + 2
HOW: Final = -2
AIMS: Final = -1
# The bits of HOW. A card that STAYS is neither laid down nor discarded, and a copy costs nothing.
IS_ANSWER, IS_CHOSEN, IS_COPY, STAYS = 1, 2, 4, 8

# A line of the log is kept for good, so it is dearer than its running time.
_STEPS_PER_LINE: Final = 20
_ITEMS_PER_LINE: Final = 10
_CHARACTERS_PER_ITEM: Final = 16
_BULKY: Final = frozenset([tuple, list, str, LongText])

# The phases. An event is pending until it reaches BODY.
COST, PAID, BEFORE, WINDOW, ANSWERED, BODY, DONE, AFTER, CANCELLED, REPLACED = range(10)


def event_snapshot(state: GameState, event: list[Any]) -> list[Any]:
    copy = event[:]
    for place, value_type in event[KIND].card_fields:
        copy[place] = snapshot(state, value_type, event[place])
    return copy


def log_for(state: GameState, phrase: Phrase, seats: tuple[int, ...]) -> None:
    readers = sum(1 << seat for seat in set(seats))
    log(state, phrase, EVERYONE if len(set(seats)) == state.program.players else readers)


def log(state: GameState, phrase: Phrase, readers: int = EVERYONE) -> None:
    """Logs a line, with the innermost event as it now stands and that event's cause."""
    events, room = state.events, state.log_room
    state.fuel -= _STEPS_PER_LINE
    if not state.program.keeps_log:
        return
    fields = cause = None
    if events:
        event = events[-1]
        kind = event[KIND]
        fields = event_snapshot(state, event) if kind.card_fields else event.copy()
        # The memo may hold another event's fields, which the log must not keep alive.
        fields[MEMO] = None
        if len(events) > 1:
            cause = events[-2][KIND]
    if room is not None:
        room -= _ITEMS_PER_LINE + len(phrase)
        if bulky := phrase[0].bulky:
            for place, is_flat in bulky:
                if value := phrase[place]:
                    room = room - len(value) if is_flat else _room_after(value, room)
        if fields is not None:
            room -= len(fields)
            if bulky := kind.bulky:
                for place, is_flat in bulky:
                    if value := fields[place]:
                        room = room - len(value) if is_flat else _room_after(value, room)
        if room < 0:
            raise FaultError(
                f"the log has grown beyond {limits.LOG_ITEMS:,} items; "
                "log fewer lines, or shorter lists"
            )
        state.log_room = room
    state.log.append((phrase, fields, cause, readers))


def _room_after(value: Any, room: int) -> int:
    """Lists may share their items, so the walk stops as soon as the room is used up."""
    if isinstance(value, str):
        return room - len(value) // _CHARACTERS_PER_ITEM
    room -= len(value)
    if not _BULKY.isdisjoint(map(type, value)):
        for item in value:
            if room >= 0 and isinstance(item, tuple | list | str):
                room = _room_after(item, room)
    return room


def place_of(event: list[Any], name: str) -> int | None:
    fields = enumerate(event[KIND].fields, FIELDS)
    return next((place for place, field in fields if field[0] == name), None)


def target_of(state: GameState, handle: int, name: str) -> Any:
    place = place_of(state.events[handle], name)
    return place and state.events[handle][place]


def involved(state: GameState, handle: int) -> tuple[int, ...]:
    event, found = state.events[handle], list[int | None]()
    for place, (_, value_type) in enumerate(event[KIND].fields, FIELDS):
        if value_type.kind is k.PLAYER:
            found.append(event[place])
        elif value_type.item and value_type.item.kind is k.PLAYER:
            found += event[place] or ()
    state.fuel -= len(event) + len(found)
    return tuple([seat for seat in dict.fromkeys(found) if seat is not None])


def answered(state: GameState, handle: int) -> int | None:
    return handle - 1 if state.events[handle][HOW] & IS_ANSWER else None


def changeable(state: GameState, handle: int) -> list[Any]:
    event = state.events[handle]
    if event[PHASE] == AFTER:
        raise FaultError(f"`{event[KIND].name}` has already happened, so it cannot be changed")
    return event


def not_chosen(name: str) -> NoReturn:
    raise FaultError(f"the target `{name}` has not been chosen yet")


def pending(state: GameState) -> tuple[int, ...]:
    handles, handle = [], 0
    for event in state.events:
        if event[PHASE] < BODY:
            handles.append(handle)
        handle += 1  # noqa: SIM113 - making an `enumerate` costs more than so short a loop
    return tuple(handles)


def innermost(state: GameState, kinds: frozenset[int]) -> int | None:
    handle = len(state.events)
    while handle:
        handle -= 1
        event = state.events[handle]
        if event[KIND].number in kinds and event[PHASE] < CANCELLED:
            return handle
    return None
