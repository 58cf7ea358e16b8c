"""Turns run-time values into ids, words and JSON, showing a card only to those who have seen it.

A card is first frozen into a snapshot, which is its face and who had seen it at that moment. All
that leaves the engine is made from snapshots, so a card's handle never does.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from rulecore.engine.program import EntryTable, Phrase, Program, RuntimeType
from rulecore.engine.state import SPECTATOR_BIT, GameState, out_of_steps
from rulecore.wording import in_words, player_name

Json = dict[str, Any]
_Stretch = tuple[str, RuntimeType | None, Any]
APPEARANCE = ("name", "text", "icon", "tint")

# Lists may share their items, so a value that is small in play can be vast when written out.
ROOM = 1_000_000
_ROOM_PER_FACE = 8
_CHARACTERS_PER_ITEM = 16


class _Hand(tuple[Any, ...]):
    """The snapshots of a held zone's cards, whose order only its viewers know."""

    viewers: int


def freeze(state: GameState, value_type: RuntimeType, value: Any) -> Any:
    if value is None or not value_type.has_cards:
        return value
    if value_type.item:
        return _freeze_list(state, value_type.item, value)
    if value_type.fields:
        return tuple(
            freeze(state, part, v) for (_, part), v in zip(value_type.fields, value, strict=True)
        )
    return state.faces[value], state.seen[value]


def _freeze_list(
    state: GameState, value_type: RuntimeType, items: tuple[Any, ...]
) -> tuple[Any, ...]:
    state.fuel -= len(items)
    if state.fuel < 0:
        raise out_of_steps()
    frozen = tuple([freeze(state, value_type, item) for item in items])
    if value_type.kind == "card" and len(items) > 1 and items[0] is not None:
        slot = state.where[items[0]]
        zone = state.program.zones[slot]
        if zone.is_held and items == state.slots[slot]:
            frozen = _Hand(frozen)
            frozen.viewers = zone.viewers
    return frozen


def is_public(name: str) -> bool:
    return not name.startswith("_")


class ValueRenderer:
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

    def json(self, value_type: RuntimeType, value: Any) -> Any:
        """A seat number, an entry's or zone's id, a card's description, or the value itself."""
        if value is None or value_type.kind == "event":
            return None
        if value_type.item:
            return [self.json(value_type.item, item) for item in self._items(value)]
        if value_type.table:
            return value_type.table.ids[value]
        if value_type.kind == "record":
            fields = zip(value_type.fields, self._items(value), strict=False)
            return {name: self.json(part, item) for (name, part), item in fields}
        if value_type.kind == "text":
            return self._paid_for(value)
        if value_type.kind == "card":
            return self.card(value)
        return self.program.zones[value].id if value_type.kind == "zone" else value

    def card(self, snapshot: tuple[int, int]) -> Json:
        face, seen = snapshot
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
            **{look: self._paid_for(table.columns[look].values[face]) for look in APPEARANCE},
            "fields": {
                name: self.json(column.type, column.values[face])
                for name, column in columns.items()
            },
        }

    def entry(self, table: EntryTable, entry: int) -> Json:
        cells = {
            name: self.json(column.type, column.values[entry])
            for name, column in table.columns.items()
            if is_public(name)
        }
        looks = {look: cells.pop(look) for look in APPEARANCE}
        return {"id": table.ids[entry], "type": table.name, **looks, "fields": cells}

    def text(self, value_type: RuntimeType, value: Any) -> str:
        text = self._text(value_type, value)
        # What is read from a list has been paid for item by item.
        return text if value_type.item or value_type.fields else self._paid_for(text)

    def _text(self, value_type: RuntimeType, value: Any) -> str:
        kind = value_type.kind
        if value is None or kind == "event":
            return "nobody" if kind == "player" else "nothing"
        if value_type.item:
            words = [self.text(value_type.item, item) for item in self._items(value)]
            return in_words(words) or self.text(value_type.item, None)
        if value_type.table:
            return str(value_type.table.columns["name"].values[value])
        if kind == "record":
            fields = zip(value_type.fields, self._items(value), strict=False)
            return ", ".join(self.text(part, item) for (_, part), item in fields)
        if kind == "card":
            face, seen = value
            name: str = self.program.face_table.columns["name"].values[face]
            return name if seen & self.bit else self.program.face_decks[face].back
        if kind == "zone":
            zone = self.program.zones[value]
            owner = f" ({self.text(zone.owner_type, zone.owner)})" if zone.owner_type else ""
            return f"{zone.label}{owner}"
        if kind == "player":
            return player_name(value)
        if kind == "bool":
            return "yes" if value else "no"
        return f"{value:,}" if kind == "number" else str(value)

    def reference(self, value_type: RuntimeType, value: Any) -> Json | None:
        """What a value points at on the table, for a frontend to highlight."""
        if value is None or value_type.kind not in (
            "player",
            "entry",
            "face",
            "card",
            "zone",
            "number",
        ):
            return None
        if value_type.kind == "card":
            return {"kind": "card", "card": self.card(value)}
        key = {"player": "seat", "number": "value"}.get(value_type.kind, "id")
        reference = {"kind": value_type.kind, key: self.json(value_type, value)}
        if value_type.table and value_type.kind == "entry":
            reference["type"] = value_type.table.name
        return reference

    def sentence(self, phrase: Phrase) -> str:
        return "".join([text for text, _, _ in self._stretches(phrase)])

    def parts(self, phrase: Phrase) -> list[Json]:
        """The sentence in stretches, each with what it refers to."""
        return [
            {"text": text, "refers_to": value_type and self.reference(value_type, value)}
            for text, value_type, value in self._stretches(phrase)
            if text
        ]

    def _stretches(self, phrase: Phrase) -> list[_Stretch]:
        template = phrase[0]
        stretches: list[_Stretch] = [(self._paid_for(template.pieces[0]), None, None)]
        for place, value_type in enumerate(template.holes, 1):
            stretches += self._filling(value_type, phrase[place])
            piece = self._paid_for(template.pieces[place])
            # A name that ends in "!" ends its sentence by itself.
            if stretches[-1][0].endswith(("!", "?")):
                piece = piece.removeprefix(".")
            stretches.append((piece, None, None))
        return stretches

    def _filling(self, value_type: RuntimeType, value: Any) -> list[_Stretch]:
        """A list is read item by item, so that each may refer to its own thing."""
        if not (value_type.item and value):
            return [(self.text(value_type, value), value_type, value)]
        items = self._items(value)
        stretches: list[_Stretch] = [("", None, None)]
        for place, item in enumerate(items):
            if place:
                stretches.append((" and " if place == len(items) - 1 else ", ", None, None))
            stretches.append((self.text(value_type.item, item), value_type.item, item))
        return stretches
