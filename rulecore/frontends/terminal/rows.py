"""Draws grids and rows: cells that line up in columns, holding entries, zones, cards or values."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from itertools import zip_longest
from typing import Any, NamedTuple

from rich.text import Text

from rulecore.api import types as v
from rulecore.frontends.terminal.scene import Scene, is_blank, item_type
from rulecore.frontends.terminal.styled_text import Lines, joined, widest

# What an option refers to, as `place_of` gives it, and the key that picks it.
Keys = Mapping[Any, str]

_GAP = "  "
_NARROWEST_CELL = 6


class Row(NamedTuple):
    label: str
    kind: str
    value: Any


def place_of(reference: v.Reference | None) -> Any:
    """Where on the table an option points: an entry's or zone's id, or a place in a zone."""
    if reference and reference["kind"] == "card" and "zone" in reference:
        return reference["zone"], reference["index"]
    return reference["id"] if reference and reference["kind"] in ("entry", "zone") else None


def marks_on(scene: Scene, entry: str) -> list[v.Display]:
    return [mark for mark in scene.displays("mark") if not is_blank(mark["value"].get(entry))]


def zones_in_rows(scene: Scene) -> set[str]:
    return {
        zone
        for block in _blocks(scene)
        for row in block
        if item_type(row.kind) == "zone"
        for zone in ([row.value] if row.kind == "zone" else row.value)
    }


def rows(scene: Scene, keys: Keys) -> Lines:
    return [line for block in _blocks(scene) for line in _block(scene, block, keys)]


def _blocks(scene: Scene) -> Iterator[list[Row]]:
    for grid in scene.displays("grid"):
        yield [Row("", item_type(grid["type"]), row) for row in grid["value"] or () if row]
    yield [Row(d["label"], d["type"], d["value"]) for d in scene.displays("row") if d["value"]]


def _block(scene: Scene, block: list[Row], keys: Keys) -> Lines:
    styler = scene.styler
    table = [_cells(scene, row, keys) for row in block]
    columns = max(map(len, table), default=0)
    if not columns:
        return []
    margin = min(widest([styler(row.label) for row in block]), scene.width // 4)
    room = scene.width - (margin and margin + len(_GAP))
    natural = widest([line for cells in table for cell in cells for line in cell])
    width = min(natural, max((room + len(_GAP)) // columns - len(_GAP), _NARROWEST_CELL))
    per_line = max((room + len(_GAP)) // (width + len(_GAP)), 1)
    lines = []
    for start in range(0, columns, per_line):
        for row, cells in zip(block, table, strict=True):
            levels = zip_longest(*cells[start : start + per_line], fillvalue=Text())
            for depth, level in enumerate(levels):
                label = (
                    [styler.cell(styler("" if depth else row.label, "dim"), margin)]
                    if margin
                    else []
                )
                gap = styler(_GAP) if margin else styler(" │", "dim")
                lines.append(gap.join([*label, *(styler.cell(part, width) for part in level)]))
    return lines


def _cells(scene: Scene, row: Row, keys: Keys) -> list[Lines]:
    kind = item_type(row.kind)
    if row.kind == "zone":
        return [[card] for card in cards_of(scene, scene.zones[row.value], keys)]
    return [_cell(scene, row, kind, item, keys) for item in row.value]


def _cell(scene: Scene, row: Row, kind: str, item: Any, keys: Keys) -> Lines:
    styler = scene.styler
    if item is not None and kind == "zone":
        cards = cards_of(scene, scene.zones[item], keys) or [styler("-", "dim")]
        return [_keyed(scene, keys, item) + cards[0], *cards[1:]]
    if item is None or kind not in scene.about["types"]:
        return [scene.value(kind, item, terse=item_type(kind) == "player")]
    contents = [
        scene.value(mark["type"], mark["value"][item], terse=True) for mark in marks_on(scene, item)
    ]
    contents += map(scene.token, scene.pawns_on(item))
    entry, key = scene.entries[item], _keyed(scene, keys, item)
    if row.label:
        return [key + joined([scene.named(entry), *contents])]
    # A grid's cells are many and small, so they go by what is on them and not by name.
    shown = joined(contents)
    shown.stylize("bold")
    shown = shown or styler(styler.icon(entry["icon"]), "dim")
    return [Text(" ") + (key + shown if shown else styler(keys.get(item, "."), "dim"))]


def _keyed(scene: Scene, keys: Keys, place: Any) -> Text:
    return scene.styler(f"{keys[place]}) " if place in keys else "", "dim")


def cards_of(scene: Scene, zone: v.Zone, keys: Keys) -> Lines:
    """Each card by name. One that this seat has had a special look at says so."""
    secrets = set() if scene.seat in zone["seen_by"] else set(map(id, scene.secrets_in(zone)))
    return [
        _keyed(scene, keys, (zone["id"], index))
        + card_name(scene, card)
        + scene.styler(" " + scene.say("(seen)") if id(card) in secrets else "", "italic")
        for index, card in enumerate(zone["cards"])
    ]


def card_name(scene: Scene, card: v.Card, style: str = "") -> Text:
    notes = card.get("marks", [])
    name = scene.named(card, style) if card["face"] else scene.value("card", card)
    return name + scene.styler(f" ({', '.join(notes)})" if notes else "", "dim")
