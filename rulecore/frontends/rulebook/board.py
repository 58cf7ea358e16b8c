"""Arranges the board from the game's display hints, as it lies when play begins."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from rulecore.api import types as v
from rulecore.api.analysis.changes import REMOVED
from rulecore.api.analysis.contents import Contents, Item
from rulecore.api.languages import Language

# In squares: what fits across a page, and across half of the space inside that.
_LOOP_WIDTH = 10
_INNER_WIDTH = 4


class Loop(NamedTuple):
    """Each square comes with its CSS grid area, and `centre` is the heading's."""

    heading: Item
    squares: list[tuple[Item, str]]
    centre: str
    width: int
    joint: str

    @property
    def has_room(self) -> bool:
        """Whether the other loops fit inside this one."""
        return self.width == _LOOP_WIDTH


class Place(NamedTuple):
    item: Item | None = None
    words: str = ""
    is_hidden: bool = False


class Board:
    def __init__(self, view: v.View, contents: Contents, language: Language) -> None:
        self._language = language
        self._displays = view["displays"]
        self._zones = {zone["id"]: zone for zone in view["zones"]}
        self._items = {
            (name, item.id): item
            for (sort, name), listing in contents.items()
            for item in listing.items
            if sort in ("type", "guide")
        }
        # The entries that the drawing shows, each with its type.
        self.drawn: set[tuple[str, str]] = set()
        self.loops = list(self._loops())
        self.rows = list(self._rows())
        kinds = {kind for kind, _ in self.drawn}
        self.gone = [
            item
            for (kind, _), item in self._items.items()
            if kind in kinds and item.mark == REMOVED
        ]

    def _playing(self, *roles: str) -> list[v.Display]:
        return [display for display in self._displays if display["role"] in roles]

    def _item(self, kind: str, entry: str) -> Item:
        self.drawn.add((kind, entry))
        return self._items[kind, entry]

    def _loops(self) -> Iterator[Loop]:
        """The first is the main one, which the others join."""
        anchors = {
            (display["per"], track): entry
            for display in self._playing("anchor")
            for track, entry in (display["value"] or {}).items()
            if entry
        }
        joints: dict[str, str] = {}
        for display in self._playing("track"):
            kind, per = _item_type(display), display["per"]
            for track, entries in (display["value"] if per else {"": display["value"]}).items():
                heading = self._item(per, track) if per else Item("", {"name": display["label"]})
                if squares := [self._item(kind, entry) for entry in entries or () if entry]:
                    joint = joints.get(anchors.get((per, track), ""), "")
                    yield _loop(heading, squares, _INNER_WIDTH if joints else _LOOP_WIDTH, joint)
                    joints = joints or {
                        square.id: self._language.say("joins at square {place}", place=n)
                        for n, square in enumerate(squares, 1)
                    }

    def _rows(self) -> Iterator[tuple[str, list[Place | None]]]:
        for display in self._playing("row", "grid"):
            kind, value = _item_type(display), display["value"] or []
            is_row = display["role"] == "row"
            for row in [value] if is_row else value:
                places = row if isinstance(row, list) else [row]
                yield display["label"] if is_row else "", [self._place(kind, p) for p in places]

    def _place(self, kind: str, value: Any) -> Place | None:
        if value is None:
            return None
        if kind == "zone":
            # What lies there is a matter of chance, so only how it lies is told.
            cards = self._zones[value]["cards"]
            is_hidden = any(card["face"] is None for card in cards)
            say = self._language.say
            words = say("{count} face up", count=len(cards)) if cards else say("empty")
            if is_hidden:
                words = say("{count} face down", count=len(cards))
            return Place(words=words, is_hidden=is_hidden)
        if isinstance(value, str) and (kind, value) in self._items:
            return Place(self._item(kind, value))
        return Place(words=_in_words(self._language, kind, value))


def _in_words(language: Language, kind: str, value: Any) -> str:
    if kind == "player":
        return language.player(value)
    if kind == "bool":
        return language.text("yes" if value else "no")
    return language.say("a {kind}", kind=kind) if isinstance(value, dict) else str(value)


def _item_type(display: v.Display) -> str:
    return str(display["type"]).rpartition("list of ")[2]


def _loop(heading: Item, squares: list[Item], widest: int, joint: str) -> Loop:
    count = len(squares)
    width = min(widest, (count + 1) // 2, max(count // 4 + 2, _INNER_WIDTH))
    *areas, centre = _grid_areas(count, width)
    return Loop(heading, list(zip(squares, areas, strict=True)), centre, width, joint)


def _grid_areas(count: int, width: int) -> list[str]:
    """Where the squares go, clockwise from the top left corner, and then where the heading does."""
    side = (count - 2 * width + 1) // 2
    # A loop too small to have a middle has its heading between its two rows.
    bottom = max(side, 1) + 2
    places = [
        *(f"1/{column}" for column in range(1, width + 1)),
        *(f"{row}/{width}" for row in range(2, side + 2)),
        *(f"{bottom}/{column}" for column in range(width, 0, -1)),
        *(f"{row}/1" for row in range(side + 1, 1, -1)),
    ]
    if count < len(places) and side > 1:
        places[count - 1] = "2/1/4"
    return [*places[:count], f"2/2/{bottom}/{width}" if side else "2/1/3/-1"]
