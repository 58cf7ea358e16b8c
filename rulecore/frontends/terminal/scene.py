"""One seat's view of one moment, indexed for drawing, and how any value in it is written."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from rich.text import Text

from rulecore.engine.values import Json
from rulecore.frontends.terminal.ink import Ink, joined, tinted
from rulecore.wording import player_name

_SEAT_COLOURS = ("cyan", "magenta", "yellow", "green", "red", "bright_blue")
_LIST = "list of "


def is_blank(value: Any) -> bool:
    return value is None or value is False or value in ("", [])


def item_type(kind: str) -> str:
    return kind.removeprefix(_LIST)


def _seat_colour(seat: int) -> str:
    return _SEAT_COLOURS[seat % len(_SEAT_COLOURS)]


class Scene:
    """`public` is the spectator's view, which tells what in `view` only this seat knows."""

    def __init__(self, ink: Ink, about: Json, view: Json, public: Json, width: int) -> None:
        self.ink = ink
        self.about = about
        self.view = view
        self.width = width
        self.seat: int | None = view["seat"] if isinstance(view["seat"], int) else None
        self.seats = range(view["players"])
        self.zones: dict[str, Json] = {zone["id"]: zone for zone in view["zones"]}
        self._public_cards = {zone["id"]: zone["cards"] for zone in public["zones"]}
        self.entries: dict[str, Json] = {
            entry["id"]: entry for entries in about["types"].values() for entry in entries
        }
        self._faces = {card["face"]: card for deck in about["decks"] for card in deck["cards"]}

    def displays(self, *roles: str | None) -> list[Json]:
        return [display for display in self.view["displays"] if display["role"] in roles]

    def role(self, role: str) -> Any:
        """The value of the first display with this role, or None."""
        return next((display["value"] for display in self.displays(role)), None)

    def secrets_in(self, zone: Json) -> list[Json]:
        """The zone's cards that this seat knows and a spectator does not."""
        public = Counter(card["face"] for card in self._public_cards[zone["id"]])
        secrets = []
        for card in zone["cards"]:
            public[card["face"]] -= 1
            if card["face"] and public[card["face"]] < 0:
                secrets.append(card)
        return secrets

    # ---- Players

    def player(self, seat: int, words: str | None = None) -> Text:
        emphasis = " bold underline" if seat == self.seat else ""
        return self.ink(words or player_name(seat), _seat_colour(seat) + emphasis)

    def token(self, seat: int) -> Text:
        return self.ink(str(seat + 1), f"bold reverse {_seat_colour(seat)}")

    def title(self, seat: int) -> str:
        titles = [d["text"][seat] for d in self.displays("title") if not is_blank(d["value"][seat])]
        return ", ".join(titles)

    def pawns_on(self, entry: str) -> list[int]:
        pawns = self.displays("pawn")
        return [seat for seat in self.seats for pawn in pawns if pawn["value"][seat] == entry]

    # ---- Values

    def sentence(self, parts: Sequence[Json]) -> Text:
        stretches = []
        for part in parts:
            target = part["refers_to"] or {"kind": None}
            if target["kind"] == "player":
                stretches.append(self.player(target["seat"], part["text"]))
            else:
                is_card = target["kind"] == "card" and target["card"]["face"]
                stretches.append(self.ink(part["text"], "bold" if is_card else ""))
        return joined(stretches, "")

    def named(self, thing: Json, style: str = "") -> Text:
        """An entry or a card, by name."""
        return self.ink(thing["name"], f"{style} {tinted(thing.get('tint', ''))}".strip())

    def value(self, kind: str, value: Any, *, terse: bool = False) -> Text:
        """`kind` is a display's `type`. A terse value has tokens, icons or initials for names."""
        ink = self.ink
        if value is None:
            return ink("-", "dim")
        if isinstance(value, list):
            return self._list(item_type(kind), value, terse)
        if kind == "player":
            return self.token(value) if terse else self.player(value)
        if kind == "card":
            return self._card(value, terse)
        if kind == "zone":
            return self._list("card", self.zones[value]["cards"], terse)
        if kind == "face" or kind in self.about["types"]:
            return self.named((self._faces if kind == "face" else self.entries)[value])
        return ink(_plainly(value))

    def text_of(self, card: Json) -> str:
        """A text that every card of a deck shares says nothing about this one."""
        text: str = card.get("text", "")
        deck = next(deck for deck in self.about["decks"] if deck["name"] == card["deck"])
        is_shared = len(deck["cards"]) > 1 and all(each["text"] == text for each in deck["cards"])
        return "" if is_shared else text

    def _card(self, card: Json, terse: bool) -> Text:
        if not card["face"]:
            return self.ink("[?]", "dim")
        numbers = [value for value in card["fields"].values() if type(value) is int]
        if not terse or len(numbers) != 1:
            return self.named(card)
        suit = self.ink.icon(card["icon"]) or card["name"][:2]
        return self.ink(f"{suit}{numbers[0]}", tinted(card["tint"]))

    def _list(self, kind: str, items: list[Any], terse: bool) -> Text:
        if kind not in self.about["types"]:
            words = [self.value(kind, item, terse=terse) for item in items]
            return joined(words, " " if terse else ", ")
        counts = Counter(item for item in items if item is not None)
        chips = [self._chip(self.entries[entry], count, terse) for entry, count in counts.items()]
        are_icons = all(self.ink.icon(self.entries[entry]["icon"]) for entry in counts)
        return joined(chips, ("" if are_icons else " ") if terse else ", ")

    def _chip(self, entry: Json, count: int, terse: bool) -> Text:
        if not terse:
            return self.named(entry) + self.ink(f" ×{count}" if count > 1 else "")
        if icon := self.ink.icon(entry["icon"]):
            return self.ink(icon + (str(count) if count > 1 else ""))
        return self.ink(
            f"{self._initials(entry)}{count if count > 1 else ''}", tinted(entry["tint"])
        )

    def _initials(self, entry: Json) -> str:
        """As little of the name as tells it from the others of its type, up to three letters."""
        name: str = entry["name"]
        others = [each["name"] for each in self.about["types"][entry["type"]] if each is not entry]
        return next(
            (name[:n] for n in (1, 2) if not any(other[:n] == name[:n] for other in others)),
            name[:3],
        )

    def labelled(self, display: Json, owner: int | str | None = None) -> Text:
        """A display's label and its value in full, for one owner if it has several."""
        value, text = display["value"], display["text"]
        if owner is not None:
            value, text = value[owner], text[owner]
        if value is True:
            return self.ink(display["label"])
        shown = self.ink(text) if "record" in display["type"].split() else None
        return self.ink(f"{display['label']} ", "dim") + (
            shown or self.value(display["type"], value)
        )


def _plainly(value: Any) -> str:
    if isinstance(value, dict):
        return value["name"] if "face" in value and "deck" in value else _plainly([*value.values()])
    if isinstance(value, list):
        return " ".join(map(_plainly, value))
    if isinstance(value, bool):
        return "yes" if value else "no"
    return f"{value:,}" if isinstance(value, int) else "-" if value is None else str(value)
