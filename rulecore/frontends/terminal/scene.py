"""One seat's view of one moment, indexed for drawing, and how any value in it is written."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from rich.text import Text

from rulecore.api import types as v
from rulecore.api.languages import Language
from rulecore.frontends.terminal.styled_text import TextStyler, joined, tinted

_SEAT_COLOURS = ("cyan", "magenta", "yellow", "green", "red", "bright_blue")
_LIST = "list of "


def is_blank(value: Any) -> bool:
    return value is None or value is False or value in ("", [])


def item_type(kind: str) -> str:
    return kind.removeprefix(_LIST)


def _seat_colour(seat: int) -> str:
    return _SEAT_COLOURS[seat % len(_SEAT_COLOURS)]


def text_for(display: v.Display, owner: int | str | None) -> str:
    texts: Any = display["text"]
    return str(texts if owner is None else texts[owner])


def seat_in(reference: v.Reference | None) -> int | None:
    return reference["seat"] if reference and reference["kind"] == "player" else None


def seen_card_in(reference: v.Reference | None) -> v.SeenCard | None:
    card = reference["card"] if reference and reference["kind"] == "card" else None
    return card if card and card["face"] is not None else None


class Scene:
    """`public` is the spectator's view, which tells what in `view` only this seat knows."""

    def __init__(
        self, styler: TextStyler, about: v.Description, view: v.View, public: v.View, width: int
    ) -> None:
        self.styler = styler
        self.language = styler.language
        self.say = styler.language.say
        self.about = about
        self.view = view
        self.width = width
        self.seat: int | None = view["seat"] if isinstance(view["seat"], int) else None
        self.seats = range(view["players"])
        self.zones: dict[str, v.Zone] = {zone["id"]: zone for zone in view["zones"]}
        self._public_cards = {zone["id"]: zone["cards"] for zone in public["zones"]}
        self.entries: dict[str, v.Entry] = {
            entry["id"]: entry for entries in about["types"].values() for entry in entries
        }
        self._faces = {card["face"]: card for deck in about["decks"] for card in deck["cards"]}

    def displays(self, *roles: str | None) -> list[v.Display]:
        return [display for display in self.view["displays"] if display["role"] in roles]

    def role(self, role: str) -> Any:
        """The value of the first display with this role, or None."""
        return next((display["value"] for display in self.displays(role)), None)

    def secrets_in(self, zone: v.Zone) -> list[v.SeenCard]:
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
        return self.styler(words or self.language.player(seat), _seat_colour(seat) + emphasis)

    def token(self, seat: int) -> Text:
        return self.styler(str(seat + 1), f"bold reverse {_seat_colour(seat)}")

    def title(self, seat: int) -> str:
        titles = [
            text_for(d, seat) for d in self.displays("title") if not is_blank(d["value"][seat])
        ]
        return ", ".join(titles)

    def pawns_on(self, entry: str) -> list[int]:
        pawns = self.displays("pawn")
        return [seat for seat in self.seats for pawn in pawns if pawn["value"][seat] == entry]

    # ---- Values

    def sentence(self, parts: Sequence[v.Part]) -> Text:
        stretches = []
        for part in parts:
            if (seat := seat_in(part["refers_to"])) is not None:
                stretches.append(self.player(seat, part["text"]))
            else:
                is_card = seen_card_in(part["refers_to"])
                stretches.append(self.styler(part["text"], "bold" if is_card else ""))
        return joined(stretches, "")

    def named(self, thing: v.Appearance, style: str = "") -> Text:
        """An entry or a card, by name."""
        return self.styler(thing["name"], f"{style} {tinted(thing.get('tint', ''))}".strip())

    def value(self, kind: str, value: Any, *, terse: bool = False) -> Text:
        """`kind` is a display's `type`. A terse value has tokens, icons or initials for names."""
        styler = self.styler
        if value is None:
            return styler("-", "dim")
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
        return styler(_plainly(self.language, value))

    def text_of(self, card: v.Card | v.Face) -> str:
        """A text that every card of a deck shares says nothing about this one."""
        text = "" if card["face"] is None else card["text"]
        deck = next(deck for deck in self.about["decks"] if deck["name"] == card["deck"])
        is_shared = len(deck["cards"]) > 1 and all(each["text"] == text for each in deck["cards"])
        return "" if is_shared else text

    def _card(self, card: v.Card, terse: bool) -> Text:
        if not card["face"]:
            return self.styler("[?]", "dim")
        numbers = [value for value in card["fields"].values() if type(value) is int]
        if not terse or len(numbers) != 1:
            return self.named(card)
        suit = self.styler.icon(card["icon"]) or card["name"][:2]
        return self.styler(f"{suit}{numbers[0]}", tinted(card["tint"]))

    def _list(self, kind: str, items: list[Any], terse: bool) -> Text:
        if kind not in self.about["types"]:
            words = [self.value(kind, item, terse=terse) for item in items]
            return joined(words, " " if terse else ", ")
        counts = Counter(item for item in items if item is not None)
        chips = [self._chip(self.entries[entry], count, terse) for entry, count in counts.items()]
        are_icons = all(self.styler.icon(self.entries[entry]["icon"]) for entry in counts)
        return joined(chips, ("" if are_icons else " ") if terse else ", ")

    def _chip(self, entry: v.Entry, count: int, terse: bool) -> Text:
        if not terse:
            return self.named(entry) + self.styler(f" ×{count}" if count > 1 else "")
        if icon := self.styler.icon(entry["icon"]):
            return self.styler(icon + (str(count) if count > 1 else ""))
        return self.styler(
            f"{self._initials(entry)}{count if count > 1 else ''}", tinted(entry["tint"])
        )

    def _initials(self, entry: v.Entry) -> str:
        """As little of the name as tells it from the others of its type, up to three letters."""
        name: str = entry["name"]
        others = [each["name"] for each in self.about["types"][entry["type"]] if each is not entry]
        return next(
            (name[:n] for n in (1, 2) if not any(other[:n] == name[:n] for other in others)),
            name[:3],
        )

    def labelled(self, display: v.Display, owner: int | str | None = None) -> Text:
        """A display's label and its value in full, for one owner if it has several."""
        value, text = display["value"], text_for(display, owner)
        if owner is not None:
            value = value[owner]
        if value is True:
            return self.styler(display["label"])
        shown = self.styler(text) if "record" in display["type"].split() else None
        return self.styler(f"{display['label']} ", "dim") + (
            shown or self.value(display["type"], value)
        )


def _plainly(language: Language, value: Any) -> str:
    if isinstance(value, dict) and "face" in value and "deck" in value:
        return str(value["name"])
    if isinstance(value, dict | list):
        items = value.values() if isinstance(value, dict) else value
        return " ".join(_plainly(language, item) for item in items)
    if isinstance(value, bool):
        return language.text("yes" if value else "no")
    return (
        language.number(value) if isinstance(value, int) else "-" if value is None else str(value)
    )
