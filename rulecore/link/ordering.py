"""Keeps declarations in order while entries are put next to one another."""

from __future__ import annotations

from collections.abc import Iterator

from rulecore.link.names import Key

_END = Key("", False, None)


class Order:
    """A doubly linked ring, so that a board of any size is laid out in linear time."""

    def __init__(self) -> None:
        self._next = {_END: _END}
        self._previous = {_END: _END}

    def append(self, key: Key) -> None:
        self.put_before(key, _END)

    def put_before(self, key: Key, neighbour: Key) -> None:
        if key == neighbour:
            return
        if key in self._next:
            self._join(self._previous[key], self._next[key])
        self._join(self._previous[neighbour], key)
        self._join(key, neighbour)

    def put_after(self, key: Key, neighbour: Key) -> None:
        self.put_before(key, self._next[neighbour])

    def _join(self, first: Key, second: Key) -> None:
        self._next[first], self._previous[second] = second, first

    def __iter__(self) -> Iterator[Key]:
        key = self._next[_END]
        while key is not _END:
            yield key
            key = self._next[key]
