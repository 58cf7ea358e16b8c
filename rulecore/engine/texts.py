"""Keeps one copy of each long text, so that comparing two takes no longer than for short ones.

That is why comparisons are charged by the item, whatever the length of the texts in them.
"""

from __future__ import annotations

import threading
from typing import Any
from weakref import WeakValueDictionary

LONG = 256

_copies: WeakValueDictionary[str, LongText] = WeakValueDictionary()
_lock = threading.Lock()


class LongText(str):
    """Two of these are equal only if they are one object. A plain `str` compares as usual."""

    __slots__ = ("__weakref__",)
    __eq__, __ne__, __hash__ = object.__eq__, object.__ne__, str.__hash__

    def __new__(cls, text: str) -> LongText:
        with _lock:
            return _copies.setdefault(str(text), super().__new__(cls, text))


def interned(value: Any) -> Any:
    """The value, with a `LongText` for each long text in it."""
    if type(value) is tuple:
        return tuple(map(interned, value))
    return LongText(value) if type(value) is str and len(value) > LONG else value


def has_long_text(value: object) -> bool:
    if type(value) is tuple:
        return any(map(has_long_text, value))
    return isinstance(value, str) and len(value) > LONG
