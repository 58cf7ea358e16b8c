"""The parts that a display can play in a frontend."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from rulecore import kinds as k
from rulecore.ir import types as t


class Role(NamedTuple):
    """A part that a display can play in a frontend. `pers` are the kinds that it may be `per`."""

    form: str
    pers: tuple[k.Kind | None, ...]
    accepts: Callable[[t.Type], bool]


def _is(*kinds: k.Kind) -> Callable[[t.Type], bool]:
    return lambda kind: kind.kind in kinds


def _is_list(accepts: Callable[[t.Type], bool]) -> Callable[[t.Type], bool]:
    return lambda kind: kind.kind is k.LIST and accepts(kind.item.present)


def _is_row(kind: t.Type) -> bool:
    return kind.kind is k.ZONE or _is_list(lambda item: item.kind is not k.LIST)(kind)


ROLES = {
    "turn": Role("a player", (None,), _is(k.PLAYER)),
    "title": Role("a value per player", (k.PLAYER,), lambda _: True),
    "score": Role("a number per player", (k.PLAYER,), _is(k.NUMBER)),
    "goal": Role("a number", (None,), _is(k.NUMBER)),
    "dice": Role("a list of numbers", (None,), _is_list(_is(k.NUMBER))),
    "track": Role("a list of entries", (None, k.ENTRY), _is_list(_is(k.ENTRY))),
    "anchor": Role("an entry per track", (k.ENTRY,), _is(k.ENTRY)),
    "pawn": Role("an entry per player", (k.PLAYER,), _is(k.ENTRY)),
    "row": Role("a zone or a list", (None,), _is_row),
    "grid": Role("a list of rows", (None,), _is_list(_is_row)),
    "mark": Role("a value per entry", (k.ENTRY,), lambda _: True),
}
