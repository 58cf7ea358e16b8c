"""Draws the board from the game's display hints, as it lies when play begins."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple
from xml.etree.ElementTree import Element

from rulecore.api import types as v
from rulecore.api.analysis.contents import Contents, Item
from rulecore.frontends.rulebook.markup import Content, badge, icon, tag, tinted
from rulecore.wording import player_name

# In squares: what fits across a page, and across half of the space inside that.
_LOOP_WIDTH = 10
_INNER_WIDTH = 4


class _Loop(NamedTuple):
    heading: Item
    squares: list[Item]
    anchor: str


class Board:
    def __init__(self, view: v.View, contents: Contents) -> None:
        self._displays = view["displays"]
        self._zones = {zone["id"]: zone for zone in view["zones"]}
        self._items = {
            (name, item.id): item
            for (sort, name), listing in contents.items()
            for item in listing.items
            if sort == "type"
        }
        # The entries that the drawing shows, each with its type.
        self.drawn: set[tuple[str, str]] = set()
        self.drawing: list[Element] = [*self._tracks(), *self._rows()]

    def _playing(self, *roles: str) -> list[v.Display]:
        return [display for display in self._displays if display["role"] in roles]

    def _item(self, kind: str, entry: str) -> Item:
        self.drawn.add((kind, entry))
        return self._items[kind, entry]

    # ---- Loops of squares

    def _loops(self) -> Iterator[_Loop]:
        anchors = {
            (display["per"], track): entry
            for display in self._playing("anchor")
            for track, entry in (display["value"] or {}).items()
            if entry
        }
        for display in self._playing("track"):
            kind, per = _item_type(display), display["per"]
            for track, entries in (display["value"] if per else {"": display["value"]}).items():
                heading = self._item(per, track) if per else Item("", {"name": display["label"]})
                if squares := [self._item(kind, entry) for entry in entries or () if entry]:
                    yield _Loop(heading, squares, anchors.get((per, track), ""))

    def _tracks(self) -> Iterator[Element]:
        loops = list(self._loops())
        if not loops:
            return
        main, *others = loops
        joints = {square.id: f"joins at square {n}" for n, square in enumerate(main.squares, 1)}
        inner = tag(
            "div.loops",
            (_loop(loop, _INNER_WIDTH, joint=joints.get(loop.anchor, "")) for loop in others),
        )
        if _width(main, _LOOP_WIDTH) == _LOOP_WIDTH:
            yield _loop(main, _LOOP_WIDTH, inner)
        else:
            yield from (_loop(main, _LOOP_WIDTH), inner)

    # ---- Rows of places

    def _rows(self) -> Iterator[Element]:
        rows = []
        for display in self._playing("row", "grid"):
            kind, value = _item_type(display), display["value"] or []
            is_row = display["role"] == "row"
            for row in [value] if is_row else value:
                places = row if isinstance(row, list) else [row]
                cells = (tag("td", self._place(kind, place)) for place in places)
                rows.append(tag("tr", tag("th", display["label"] if is_row else ""), cells))
        if rows:
            yield tag("table.rows", rows)

    def _place(self, kind: str, value: Any) -> Content:
        if value is None:
            return None
        if kind == "zone":
            # What lies there is a matter of chance, so only how it lies is told.
            cards = self._zones[value]["cards"]
            is_hidden = any(card["face"] is None for card in cards)
            words = f"{len(cards)} face {'down' if is_hidden else 'up'}" if cards else "empty"
            return tag(f"div.place.{'hidden' * is_hidden}", words)
        if isinstance(value, str) and (kind, value) in self._items:
            return _square(self._item(kind, value))
        return tag("div.place", _in_words(kind, value))


def _in_words(kind: str, value: Any) -> str:
    if kind == "player":
        return player_name(value)
    if kind == "bool":
        return "yes" if value else "no"
    return f"a {kind}" if isinstance(value, dict) else str(value)


def _item_type(display: v.Display) -> str:
    return str(display["type"]).rpartition("list of ")[2]


def _width(loop: _Loop, widest: int) -> int:
    count = len(loop.squares)
    return min(widest, (count + 1) // 2, max(count // 4 + 2, _INNER_WIDTH))


def _square(item: Item, number: str = "", style: str = "") -> Element:
    return tag(
        f"div.square.{item.mark}",
        tag("span.number", number),
        icon(item),
        tag("span.name", item.cells["name"]),
        badge(item),
        style=tinted(item) + style,
        title=item.cells["text"],
    )


def _loop(loop: _Loop, widest: int, middle: Content = None, joint: str = "") -> Element:
    width = _width(loop, widest)
    *places, centre = _grid_areas(len(loop.squares), width)
    name = loop.heading.cells["name"]
    heading = tag(f"h3.{loop.heading.mark}", name, badge(loop.heading), tag("small", joint))
    return tag(
        "div.loop",
        (
            _square(square, str(number), f"grid-area:{place}")
            for number, (square, place) in enumerate(zip(loop.squares, places, strict=True), 1)
        ),
        tag("div.middle", heading, middle, style=f"grid-area:{centre}"),
        style=f"--across:{width};{tinted(loop.heading)}",
    )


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
