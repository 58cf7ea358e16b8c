"""Draws the players: a line each, with as many columns as the width allows, or each in full."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from attrs import define
from rich.text import Text

from rulecore.api import types as v
from rulecore.frontends.terminal.scene import Scene, is_blank
from rulecore.frontends.terminal.styled_text import Lines, joined, widest
from rulecore.frontends.terminal.zones import is_in_standings, loose_zones, seat_of

_SHORT_HEADING = 5
_SHORT_CELL = 12


@define
class _Column:
    heading: Text
    cells: Lines
    terse: Lines | None = None
    is_number: bool = False
    most: int = 1_000

    @property
    def width(self) -> int:
        return min(widest([self.heading, *self.cells]), self.most)


def _displays(scene: Scene) -> list[v.Display]:
    scores = scene.displays("score")
    taken = [score["label"] for score in scores]
    plain = [d for d in scene.displays(None) if d["per"] == "player" and d["label"] not in taken]
    return [*scores, *plain]


def _name(scene: Scene, seat: int) -> Text:
    turn = scene.styler("›" if scene.role("turn") == seat else " ", "bold")
    title = scene.title(seat) or scene.language.player(seat)
    name = scene.say("You: {name}", name=title) if seat == scene.seat else title
    return turn + scene.token(seat) + Text(" ") + scene.player(seat, name)


def _display_column(scene: Scene, display: v.Display) -> _Column:
    def cells(*, terse: bool) -> Lines:
        return [
            Text() if is_blank(value) else scene.value(display["type"], value, terse=terse)
            for value in display["value"]
        ]

    heading = scene.styler(
        scene.say("At") if display["role"] == "pawn" else display["label"], "dim"
    )
    return _Column(heading, cells(terse=False), cells(terse=True), display["type"] == "number")


def _zone_columns(scene: Scene) -> Iterator[_Column]:
    by_name: dict[str, list[v.Zone]] = {}
    for zone in loose_zones(scene):
        if seat_of(zone) is not None:
            by_name.setdefault(zone["name"], []).append(zone)
    for zones in by_name.values():
        if not any(zone["cards"] for zone in zones):
            continue
        heading = scene.styler(zones[0]["label"], "dim")
        if is_in_standings(scene, zones[0]):
            piles = [sorted(zone["cards"], key=lambda card: card["name"]) for zone in zones]
            terse = [scene.value("card", cards, terse=True) for cards in piles]
            yield _Column(heading, [scene.value("card", cards) for cards in piles], terse)
        else:
            counts = [scene.styler(str(len(zone["cards"]))) for zone in zones]
            yield _Column(heading, counts, is_number=True)


def standings(scene: Scene) -> Lines:
    shown = [d for d in _displays(scene) if not all(map(is_blank, d["value"]))]
    plain = [_display_column(scene, display) for display in shown]
    columns = [
        _Column(Text(), [_name(scene, seat) for seat in scene.seats]),
        *(column for column in plain if column.is_number),
        *_zone_columns(scene),
        *(column for column in plain if not column.is_number),
        *(_display_column(scene, pawn) for pawn in scene.displays("pawn")),
    ]
    if len(columns) == 1:
        return scene.styler.flow(columns[0].cells, scene.width, "  ")
    gap = _squeeze(scene, columns)
    return [
        joined(
            (
                scene.styler.cell([c.heading, *c.cells][line], c.width, right=c.is_number)
                for c in columns
            ),
            " " * gap,
        )
        for line in range(len(scene.seats) + 1)
    ]


def _squeeze(scene: Scene, columns: list[_Column]) -> int:
    """Gives up detail, the least useful first, until the columns fit. Returns the gap to leave."""

    def excess(gap: int = 1) -> int:
        return sum(column.width + gap for column in columns) - gap - scene.width

    def abbreviate(column: _Column) -> None:
        column.cells = column.terse or column.cells

    def shorten_heading(column: _Column) -> None:
        room = max(widest(column.cells), _SHORT_HEADING + column.is_number)
        if column.heading.cell_len > room:
            first_word = scene.styler(column.heading.plain.partition(" ")[0], "dim")
            column.heading = scene.styler.clip(first_word, room)

    def clip(column: _Column) -> None:
        if not column.is_number:
            column.most = max(column.width - excess(), _SHORT_CELL)

    steps: list[Callable[[_Column], None]] = [abbreviate, shorten_heading, clip]
    for step in steps:
        for column in sorted(columns, key=lambda column: -column.width):
            if excess() > 0:
                step(column)
    while excess() > 0 and len(columns) > 2:
        columns.pop()
    for column in columns:
        column.most += max(min(widest(column.cells) - column.most, -excess()), 0)
    return 2 if excess(2) <= 0 else 1


def in_full(scene: Scene) -> Lines:
    styler, lines = scene.styler, []
    for seat in scene.seats:
        title = scene.title(seat)
        lines.append(scene.player(seat) + styler(f", {title}" if title else "", "bold"))
        facts = [
            styler(scene.entries[d["value"][seat]]["text"])
            for d in scene.displays("title")
            if d["type"] in scene.about["types"] and d["value"][seat]
        ]
        facts += [
            scene.labelled({**d, "label": scene.say("At")} if d["role"] == "pawn" else d, seat)
            for d in (*_displays(scene), *scene.displays("pawn"))
            if not is_blank(d["value"][seat])
        ]
        facts += [
            column.heading + Text(" ") + column.cells[seat] for column in _zone_columns(scene)
        ]
        lines += [Text("  ") + line for line in styler.flow(filter(None, facts), scene.width - 2)]
    return lines
