"""Turns run-time values into ids, words and JSON, showing a card only to those who have seen it.

A card is first frozen into a glimpse, which is its face and who had seen it at that moment. All
that leaves the engine is made from glimpses, so a card's handle never does.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rulecore.diagnostics import in_words
from rulecore.engine.program import Phrase, Program, Shape, Table
from rulecore.engine.state import SPECTATOR_BIT, State, out_of_steps

Json = dict[str, Any]
_Stretch = tuple[str, Shape | None, Any]
LOOKS = ("name", "text", "icon", "tint")

# Lists may share their items, so a value that is small in play can be vast when written out.
ROOM = 1_000_000
_ROOM_PER_FACE = 8
_CHARACTERS_PER_ITEM = 16


class _Hand(tuple[Any, ...]):
    """The glimpses of a held zone's cards, whose order only its viewers know."""

    viewers: int


def freeze(state: State, shape: Shape, value: Any) -> Any:
    if value is None or not shape.has_cards:
        return value
    if shape.item:
        return _freeze_list(state, shape.item, value)
    if shape.fields:
        return tuple(
            freeze(state, part, v) for (_, part), v in zip(shape.fields, value, strict=True)
        )
    return state.faces[value], state.seen[value]


def _freeze_list(state: State, shape: Shape, items: tuple[Any, ...]) -> tuple[Any, ...]:
    state.fuel -= len(items)
    if state.fuel < 0:
        raise out_of_steps()
    frozen = tuple([freeze(state, shape, item) for item in items])
    if shape.kind == "card" and len(items) > 1 and items[0] is not None:
        slot = state.where[items[0]]
        zone = state.program.zones[slot]
        if zone.is_held and items == state.slots[slot]:
            frozen = _Hand(frozen)
            frozen.viewers = zone.viewers
    return frozen


def is_public(name: str) -> bool:
    return not name.startswith("_")


def player_name(seat: int) -> str:
    return f"Player {seat + 1}"


class Reader:
    """Reads frozen values as one seat, or as a spectator.

    Once its room is used up, lists and texts read as empty. The caller can tell by `room < 0`.
    """

    __slots__ = ("bit", "program", "room")

    def __init__(self, program: Program, seat: int | None) -> None:
        self.program = program
        self.bit = SPECTATOR_BIT if seat is None else 1 << seat
        self.room = ROOM

    def _items(self, items: tuple[Any, ...]) -> Sequence[Any]:
        self.room -= len(items)
        if self.room < 0:
            return ()
        if isinstance(items, _Hand) and not items.viewers & self.bit:
            unknown = len(self.program.face_decks)
            return sorted(items, key=lambda card: card[0] if card[1] & self.bit else unknown)
        return items

    def _paid_for(self, text: str) -> str:
        self.room -= len(text) // _CHARACTERS_PER_ITEM
        return text if self.room >= 0 else ""

    def json(self, shape: Shape, value: Any) -> Any:
        """A seat number, an entry's or zone's id, a card's description, or the value itself."""
        if value is None or shape.kind == "event":
            return None
        if shape.item:
            return [self.json(shape.item, item) for item in self._items(value)]
        if shape.table:
            return shape.table.ids[value]
        if shape.kind == "record":
            fields = zip(shape.fields, self._items(value), strict=False)
            return {name: self.json(part, item) for (name, part), item in fields}
        if shape.kind == "text":
            return self._paid_for(value)
        if shape.kind == "card":
            return self.card(value)
        return self.program.zones[value].id if shape.kind == "zone" else value

    def card(self, glimpse: tuple[int, int]) -> Json:
        face, seen = glimpse
        deck = self.program.face_decks[face]
        if not seen & self.bit:
            return {"face": None, "deck": deck.name, "name": deck.back}
        return self.face(face)

    def face(self, face: int) -> Json:
        table, deck = self.program.face_table, self.program.face_decks[face]
        fields = filter(is_public, deck.fields)
        columns = {name: table.columns[f"{deck.name}.{name}"] for name in fields}
        self.room -= _ROOM_PER_FACE + len(columns)
        return {
            "face": table.ids[face],
            "deck": deck.name,
            **{look: self._paid_for(table.columns[look].values[face]) for look in LOOKS},
            "fields": {
                name: self.json(column.shape, column.values[face])
                for name, column in columns.items()
            },
        }

    def entry(self, table: Table, entry: int) -> Json:
        cells = {
            name: self.json(column.shape, column.values[entry])
            for name, column in table.columns.items()
            if is_public(name)
        }
        looks = {look: cells.pop(look) for look in LOOKS}
        return {"id": table.ids[entry], "type": table.name, **looks, "fields": cells}

    def text(self, shape: Shape, value: Any) -> str:
        text = self._text(shape, value)
        # What is read from a list has been paid for item by item.
        return text if shape.item or shape.fields else self._paid_for(text)

    def _text(self, shape: Shape, value: Any) -> str:
        kind = shape.kind
        if value is None or kind == "event":
            return "nobody" if kind == "player" else "nothing"
        if shape.item:
            words = [self.text(shape.item, item) for item in self._items(value)]
            return in_words(words) or self.text(shape.item, None)
        if shape.table:
            return str(shape.table.columns["name"].values[value])
        if kind == "record":
            fields = zip(shape.fields, self._items(value), strict=False)
            return ", ".join(self.text(part, item) for (_, part), item in fields)
        if kind == "card":
            face, seen = value
            name: str = self.program.face_table.columns["name"].values[face]
            return name if seen & self.bit else self.program.face_decks[face].back
        if kind == "zone":
            zone = self.program.zones[value]
            owner = f" ({self.text(zone.owner_shape, zone.owner)})" if zone.owner_shape else ""
            return f"{zone.label}{owner}"
        if kind == "player":
            return player_name(value)
        if kind == "bool":
            return "yes" if value else "no"
        return f"{value:,}" if kind == "number" else str(value)

    def reference(self, shape: Shape, value: Any) -> Json | None:
        """What a value points at on the table, for a frontend to highlight."""
        if value is None or shape.kind not in ("player", "entry", "face", "card", "zone", "number"):
            return None
        if shape.kind == "card":
            return {"kind": "card", "card": self.card(value)}
        key = {"player": "seat", "number": "value"}.get(shape.kind, "id")
        reference = {"kind": shape.kind, key: self.json(shape, value)}
        if shape.table and shape.kind == "entry":
            reference["type"] = shape.table.name
        return reference

    def sentence(self, phrase: Phrase) -> str:
        return "".join([text for text, _, _ in self._stretches(phrase)])

    def parts(self, phrase: Phrase) -> list[Json]:
        """The sentence in stretches, each with what it refers to."""
        return [
            {"text": text, "refers_to": shape and self.reference(shape, value)}
            for text, shape, value in self._stretches(phrase)
            if text
        ]

    def _stretches(self, phrase: Phrase) -> list[_Stretch]:
        template = phrase[0]
        stretches: list[_Stretch] = [(self._paid_for(template.pieces[0]), None, None)]
        for place, shape in enumerate(template.holes, 1):
            stretches += self._filling(shape, phrase[place])
            piece = self._paid_for(template.pieces[place])
            # A name that ends in "!" ends its sentence by itself.
            if stretches[-1][0].endswith(("!", "?")):
                piece = piece.removeprefix(".")
            stretches.append((piece, None, None))
        return stretches

    def _filling(self, shape: Shape, value: Any) -> list[_Stretch]:
        """A list is read item by item, so that each may refer to its own thing."""
        if not (shape.item and value):
            return [(self.text(shape, value), shape, value)]
        items = self._items(value)
        stretches: list[_Stretch] = [("", None, None)]
        for place, item in enumerate(items):
            if place:
                stretches.append((" and " if place == len(items) - 1 else ", ", None, None))
            stretches.append((self.text(shape.item, item), shape.item, item))
        return stretches
