"""Draws the cards that are in no row: the seat's own, the piles, and whatever else lies about."""

from __future__ import annotations

from collections.abc import Collection
from itertools import groupby
from typing import Literal

from rich.text import Text

from rulecore.engine.values import Json
from rulecore.frontends.terminal.ink import Lines, joined, widest
from rulecore.frontends.terminal.rows import card_name, cards_of, zones_in_rows
from rulecore.frontends.terminal.scene import Scene
from rulecore.wording import player_name

Detail = Literal["wrapped", "clipped", "names"]


def seat_of(zone: Json) -> int | None:
    seat: int | None = (zone["owner"] or {}).get("seat")
    return seat


def loose_zones(scene: Scene) -> list[Json]:
    drawn = zones_in_rows(scene)
    return [zone for zone in scene.zones.values() if zone["id"] not in drawn]


def is_in_standings(scene: Scene, zone: Json) -> bool:
    """Whether the players' zones of this name lie open, so that a column can show their cards."""
    alike = [each for each in scene.zones.values() if each["name"] == zone["name"]]
    return seat_of(zone) is not None and all(
        not scene.secrets_in(each) and all(card["face"] for card in each["cards"]) for each in alike
    )


def hand(scene: Scene, detail: Detail, on_menu: Collection[str] = ()) -> Lines:
    """This seat's cards. The faces in `on_menu` have their texts there already."""
    lines: Lines = []
    for zone in loose_zones(scene):
        if scene.seat is None or seat_of(zone) != scene.seat or not zone["cards"]:
            continue
        label = scene.ink.clip(scene.ink(zone["label"], "dim"), scene.width // 4) + Text(" ")
        cards = _counted(scene, zone["cards"])
        told = [
            (name, card["text"])
            for name, card in cards
            if detail != "names" and scene.text_of(card) and card["face"] not in on_menu
        ]
        if not told and detail != "wrapped" and is_in_standings(scene, zone):
            continue
        names = [name for name, _ in cards if not any(name is each for each, _ in told)]
        room = scene.width - label.cell_len
        body = scene.ink.flow(names, room) + _with_texts(scene, told, room, detail)
        lines += [label + body[0], *(Text(" " * label.cell_len) + line for line in body[1:])]
    return lines


def _counted(scene: Scene, cards: list[Json]) -> list[tuple[Text, Json]]:
    """Each different card once, with how many there are."""
    alike: dict[str, list[Json]] = {}
    for card in sorted(cards, key=lambda card: card["name"]):
        alike.setdefault(card_name(scene, card).plain, []).append(card)
    return [
        (card_name(scene, card, "bold") + scene.ink(f" ×{len(rest) + 1}" if rest else ""), card)
        for card, *rest in alike.values()
    ]


def _with_texts(scene: Scene, told: list[tuple[Text, str]], width: int, detail: Detail) -> Lines:
    ink = scene.ink
    whole = [name + ink(f": {text}") for name, text in told]
    if detail == "clipped":
        return [ink.clip(line, width) for line in whole]
    return [part for line in whole for part in ink.wrap(line, width)]


def piles(scene: Scene) -> list[Text]:
    """How many cards each deck has left to draw."""
    return [
        scene.ink(f"{zone['label']} ", "dim") + scene.ink(str(len(zone["cards"])))
        for zone in loose_zones(scene)
        if zone["id"] == zone["deck"] and zone["cards"]
    ]


def elsewhere(scene: Scene) -> Lines:
    """Cards on the table, and those that this seat has seen in places that are not its own."""
    pieces = []
    for zone in loose_zones(scene):
        owner, deck = seat_of(zone), zone["deck"]
        if zone["id"] in (f"{deck}.discards", f"{deck}.in_play") or not zone["cards"]:
            continue
        is_known = any(card["face"] for card in zone["cards"]) and not is_in_standings(scene, zone)
        is_counted_elsewhere = owner is not None or zone["id"] == deck
        if (owner is None or owner != scene.seat) and (is_known or not is_counted_elsewhere):
            pieces.append(_label(scene, zone) + Text(" ") + _contents(scene, zone))
    return scene.ink.flow(pieces, scene.width)


def _label(scene: Scene, zone: Json) -> Text:
    owner = zone["owner"]
    if not owner:
        return scene.ink(zone["label"], "dim")
    name = player_name(owner["seat"]) if "seat" in owner else scene.entries[owner["id"]]["name"]
    return scene.ink(f"{zone['label']} ({name})", "dim")


def _contents(scene: Scene, zone: Json) -> Text:
    runs = [list(run) for _, run in groupby(cards_of(scene, zone, {}), lambda name: name.plain)]
    return joined(
        (name + scene.ink(f" ×{len(rest) + 1}" if rest else "") for name, *rest in runs), ", "
    )


def in_full(scene: Scene) -> Lines:
    """The seat's own cards, every other zone, and then the text of each card in the game."""
    ink, lines = scene.ink, hand(scene, "wrapped")
    own = [
        zone
        for zone in loose_zones(scene)
        if scene.seat is not None and seat_of(zone) == scene.seat
    ]
    others = [zone for zone in scene.zones.values() if zone["cards"] and zone not in own]
    margin = min(widest([_label(scene, zone) for zone in others]) + 1, scene.width // 3)
    for zone in others:
        line = ink.cell(_label(scene, zone), margin) + _contents(scene, zone)
        lines += ink.wrap(line, scene.width, margin)
    for deck in scene.about["decks"]:
        cards = [card for card in deck["cards"] if card["copies"]]
        told = [
            (scene.named(card, "bold") + ink(f" ×{card['copies']}", "dim"), scene.text_of(card))
            for card in cards
        ]
        lines += [Text(), ink(f"{deck['label']}: all its cards", "bold underline")]
        if cards and not scene.text_of(cards[0]):
            lines += ink.wrap(ink(cards[0]["text"]), scene.width)
        lines += _with_texts(scene, [pair for pair in told if pair[1]], scene.width, "wrapped")
        lines += ink.flow([name for name, text in told if not text], scene.width)
    return lines
