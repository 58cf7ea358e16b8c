"""The parts that a display can play in a frontend."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from rulecore.check import types as t


class Role(NamedTuple):
    """A part that a display can play in a frontend. `pers` are the kinds that it may be `per`."""

    form: str
    pers: tuple[str | None, ...]
    accepts: Callable[[t.Type], bool]


def _is_list(of: str) -> Callable[[t.Type], bool]:
    return lambda kind: kind.kind == "list" and kind.item.present.kind == of


ROLES = {
    "turn": Role("a player", (None,), lambda kind: kind is t.PLAYER),
    "title": Role("a value per player", ("player",), lambda _: True),
    "dice": Role("a list of numbers", (None,), _is_list("number")),
    "track": Role("a list of entries", (None, "entry"), _is_list("entry")),
    "anchor": Role("an entry per track", ("entry",), lambda kind: kind.kind == "entry"),
    "pawn": Role("an entry per player", ("player",), lambda kind: kind.kind == "entry"),
    "grid": Role("a list of rows", (None,), _is_list("list")),
    "mark": Role("a value per entry", ("entry",), lambda _: True),
}
