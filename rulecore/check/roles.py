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


def _is(*kinds: str) -> Callable[[t.Type], bool]:
    return lambda kind: kind.kind in kinds


def _is_list(accepts: Callable[[t.Type], bool]) -> Callable[[t.Type], bool]:
    return lambda kind: kind.kind == "list" and accepts(kind.item.present)


def _is_row(kind: t.Type) -> bool:
    return kind.kind == "zone" or _is_list(lambda item: item.kind != "list")(kind)


ROLES = {
    "turn": Role("a player", (None,), _is("player")),
    "title": Role("a value per player", ("player",), lambda _: True),
    "score": Role("a number per player", ("player",), _is("number")),
    "goal": Role("a number", (None,), _is("number")),
    "dice": Role("a list of numbers", (None,), _is_list(_is("number"))),
    "track": Role("a list of entries", (None, "entry"), _is_list(_is("entry"))),
    "anchor": Role("an entry per track", ("entry",), _is("entry")),
    "pawn": Role("an entry per player", ("player",), _is("entry")),
    "row": Role("a zone or a list", (None,), _is_row),
    "grid": Role("a list of rows", (None,), _is_list(_is_row)),
    "mark": Role("a value per entry", ("entry",), lambda _: True),
}
