"""Checks what callers pass, so that a wrong argument is a UsageError and nothing else."""

from __future__ import annotations

import operator
from typing import SupportsIndex

from rulecore.engine.chance import SEED_MASK
from rulecore.errors import UsageError

_LONGEST = 60


def shown(value: object) -> str:
    """A caller's value, short enough for a message."""
    if isinstance(value, str):
        return repr(value[:_LONGEST] + "..." * (len(value) > _LONGEST))
    if isinstance(value, int) and value.bit_length() > 2 * _LONGEST:
        return "so large a number"
    if isinstance(value, int | float | None):
        return repr(value)
    return f"a value of type {type(value).__name__}"


def as_whole(value: object) -> int | None:
    """Other libraries' integers count. True and 1.0 do not, although they equal 1."""
    if isinstance(value, bool) or not isinstance(value, SupportsIndex):
        return None
    try:
        return operator.index(value)
    except TypeError:
        return None


def as_seed(value: object) -> int:
    seed = value if type(value) is int else as_whole(value)
    if seed is None:
        raise UsageError(f"a seed is a whole number, not {shown(value)}")
    return seed & SEED_MASK


def as_count(name: str, value: object, *, least: int = 0) -> int:
    count = value if type(value) is int else as_whole(value)
    if count is None or count < least:
        raise UsageError(f"`{name}` is a whole number, {least} or more, not {shown(value)}")
    return count


def as_seat(value: object, players: int) -> int:
    seat = value if type(value) is int else as_whole(value)
    if seat is None or not 0 <= seat < players:
        seats = f"the seats are 0 to {players - 1}" if players > 1 else "the only seat is 0"
        raise UsageError(f"{seats}, not {shown(value)}")
    return seat


def is_word(value: object, word: str) -> bool:
    """Compares nothing but text, since another type's `==` may do anything."""
    return isinstance(value, str) and value == word


def is_second(name: str, value: object, first: str, second: str) -> bool:
    """Which of two modes is meant."""
    if isinstance(value, str) and value in (first, second):
        return value == second
    raise UsageError(f'`{name}` is "{first}" or "{second}", not {shown(value)}')
