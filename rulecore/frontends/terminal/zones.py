"""Draws the cards that are in no row: the seat's own, the piles, and whatever else lies about."""

from __future__ import annotations

from collections.abc import Collection
from itertools import groupby
from typing import Literal

from rich.text import Text

from rulecore.api import types as v
from rulecore.frontends.terminal.rows import card_name, cards_of, zones_in_rows
from rulecore.frontends.terminal.scene import Scene, seat_in
from rulecore.frontends.terminal.styled_text import Lines, joined, widest

Detail = Literal["wrapped", "clipped", "names"]


def seat_of(zone: v.Zone) -> int | None:
    return seat_in(zone["owner"])


def loose_zones(scene: Scene) -> list[v.Zone]:
    drawn = zones_in_rows(scene)
    return [zone for zone in scene.zones.values() if zone["id"] not in drawn]


def is_in_standings(scene: Scene, zone: v.Zone) -> bool:
    """Whether the players' zones of this name lie open, so that a column can show their cards."""
    alike = [each for each in scene.zones.values() if each["name"] == zone["name"]]
    if seat_of(zone) is None or _is_of_a_deck(zone):
        return False
    return all(
        not scene.secrets_in(each) and all(x["face"] and "marks" not in x for x in each["cards"])
        for each in alike
    )


def _is_of_a_deck(zone: v.Zone) -> bool:
    return zone["name"].partition(".")[0] == zone["deck"]


def _is_held(scene: Scene, zone: v.Zone) -> bool:
    return scene.seat is not None and seat_of(zone) == scene.seat and not _is_of_a_deck(zone)


def hand(scene: Scene, detail: Detail, on_menu: Collection[str] = ()) -> Lines:
    """This seat's cards. The faces in `on_menu` have their texts there already."""
    lines: Lines = []
    for zone in loose_zones(scene):
        if not (_is_held(scene, zone) and zone["cards"]):
            continue
        label = scene.styler.clip(scene.styler(zone["label"], "dim"), scene.width // 4) + Text(" ")
        cards = _counted(scene, zone)
        told = [
            (name, scene.text_of(card))
            for name, card in cards
            if detail != "names" and scene.text_of(card) and card["face"] not in on_menu
        ]
        if not told and detail != "wrapped" and is_in_standings(scene, zone):
            continue
        names = [name for name, _ in cards if not any(name is each for each, _ in told)]
        room = scene.width - label.cell_len
        body = scene.styler.flow(names, room) + _with_texts(scene, told, room, detail)
        lines += [label + body[0], *(Text(" " * label.cell_len) + line for line in body[1:])]
    return lines


def _counted(scene: Scene, zone: v.Zone) -> list[tuple[Text, v.Card]]:
    """Each different card once, with how many there are. A hand held backwards keeps its order."""
    cards = zone["cards"]
    if zone["seen_by"] and scene.seat not in zone["seen_by"]:
        return [(card_name(scene, card, "bold"), card) for card in cards]
    alike: dict[str, list[v.Card]] = {}
    for card in cards if zone.get("is_sorted") else sorted(cards, key=lambda card: card["name"]):
        alike.setdefault(card_name(scene, card).plain, []).append(card)
    return [
        (card_name(scene, card, "bold") + scene.styler(f" ×{len(rest) + 1}" if rest else ""), card)
        for card, *rest in alike.values()
    ]


def _with_texts(scene: Scene, told: list[tuple[Text, str]], width: int, detail: Detail) -> Lines:
    styler = scene.styler
    whole = [name + styler(f": {text}") for name, text in told]
    if detail == "clipped":
        return [styler.clip(line, width) for line in whole]
    return [part for line in whole for part in styler.wrap(line, width)]


def piles(scene: Scene) -> list[Text]:
    """How many cards each deck has left to draw."""
    return [
        scene.styler(f"{zone['label']} ", "dim") + scene.styler(str(len(zone["cards"])))
        for zone in loose_zones(scene)
        if zone["id"] == zone["deck"] and zone["cards"]
    ]


def elsewhere(scene: Scene) -> Lines:
    """Cards on the table, and those that this seat has seen in places that are not its own."""
    pieces = []
    for zone in loose_zones(scene):
        owner, deck = seat_of(zone), zone["deck"]
        if zone["name"] in (f"{deck}.discards", f"{deck}.in_play") or not zone["cards"]:
            continue
        is_known = any(card["face"] for card in zone["cards"]) and not is_in_standings(scene, zone)
        is_counted_elsewhere = owner is not None or zone["id"] == deck
        if (owner is None or owner != scene.seat) and (is_known or not is_counted_elsewhere):
            pieces.append(_label(scene, zone) + Text(" ") + _contents(scene, zone))
    return scene.styler.flow(pieces, scene.width)


def _label(scene: Scene, zone: v.Zone) -> Text:
    owner = zone["owner"]
    if not owner:
        return scene.styler(zone["label"], "dim")
    if owner["kind"] == "player":
        name = scene.language.player(owner["seat"])
    else:
        assert owner["kind"] == "entry"
        name = scene.entries[owner["id"]]["name"]
    return scene.styler(f"{zone['label']} ({name})", "dim")


def _contents(scene: Scene, zone: v.Zone) -> Text:
    runs = [list(run) for _, run in groupby(cards_of(scene, zone, {}), lambda name: name.plain)]
    return joined(
        (name + scene.styler(f" ×{len(rest) + 1}" if rest else "") for name, *rest in runs), ", "
    )


def in_full(scene: Scene) -> Lines:
    """The seat's own cards, every other zone, and then the text of each card in the game."""
    styler, lines = scene.styler, hand(scene, "wrapped")
    own = [zone for zone in loose_zones(scene) if _is_held(scene, zone)]
    others = [zone for zone in scene.zones.values() if zone["cards"] and zone not in own]
    margin = min(widest([_label(scene, zone) for zone in others]) + 1, scene.width // 3)
    for zone in others:
        line = styler.cell(_label(scene, zone), margin) + _contents(scene, zone)
        lines += styler.wrap(line, scene.width, margin)
    for deck in scene.about["decks"]:
        cards = [card for card in deck["cards"] if card["copies"]]
        told = [
            (scene.named(card, "bold") + styler(f" ×{card['copies']}", "dim"), scene.text_of(card))
            for card in cards
        ]
        lines += [
            Text(),
            styler(scene.say("{deck}: all its cards", deck=deck["label"]), "bold underline"),
        ]
        if cards and not scene.text_of(cards[0]):
            lines += styler.wrap(styler(cards[0]["text"]), scene.width)
        lines += _with_texts(scene, [pair for pair in told if pair[1]], scene.width, "wrapped")
        lines += styler.flow([name for name, text in told if not text], scene.width)
    return lines
