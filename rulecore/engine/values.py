"""Turns run-time values into ids, words and JSON, showing a card only to those who have seen it.

A card is first frozen into a glimpse, which is its face and who had seen it at that moment. All
that leaves the engine is made from glimpses, so a card's handle never does.
"""

from __future__ import annotations

from typing import Any

from rulecore.diagnostics import in_words
from rulecore.engine.program import Phrase, Program, Shape, Table
from rulecore.engine.state import SPECTATOR_BIT, State

Json = dict[str, Any]
LOOKS = ("name", "text", "icon", "tint")


def freeze(state: State, shape: Shape, value: Any) -> Any:
    if value is None or not shape.has_cards:
        return value
    if shape.item:
        return tuple([freeze(state, shape.item, item) for item in value])
    if shape.fields:
        return tuple(
            freeze(state, part, v) for (_, part), v in zip(shape.fields, value, strict=True)
        )
    return state.faces[value], state.seen[value]


def player_name(seat: int) -> str:
    return f"Player {seat + 1}"


class Reader:
    """Reads frozen values as one seat, or as a spectator."""

    __slots__ = ("bit", "program")

    def __init__(self, program: Program, seat: int | None) -> None:
        self.program = program
        self.bit = SPECTATOR_BIT if seat is None else 1 << seat

    def json(self, shape: Shape, value: Any) -> Any:
        """A seat number, an entry's or zone's id, a card's description, or the value itself."""
        if value is None or shape.kind == "event":
            return None
        if shape.item:
            return [self.json(shape.item, item) for item in value]
        if shape.table:
            return shape.table.ids[value]
        if shape.kind == "record":
            return {name: self.json(part, value[i]) for i, (name, part) in enumerate(shape.fields)}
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
        columns = {name: table.columns[f"{deck.name}.{name}"] for name in deck.fields}
        return {
            "face": table.ids[face],
            "deck": deck.name,
            **{look: table.columns[look].values[face] for look in LOOKS},
            "fields": {
                name: self.json(column.shape, column.values[face])
                for name, column in columns.items()
            },
        }

    def entry(self, table: Table, entry: int) -> Json:
        cells = {
            name: self.json(column.shape, column.values[entry])
            for name, column in table.columns.items()
        }
        looks = {look: cells.pop(look) for look in LOOKS}
        return {"id": table.ids[entry], "type": table.name, **looks, "fields": cells}

    def text(self, shape: Shape, value: Any) -> str:
        kind = shape.kind
        if value is None or kind == "event":
            return "nobody" if kind == "player" else "nothing"
        if shape.item:
            words = [self.text(shape.item, item) for item in value]
            return in_words(words) or self.text(shape.item, None)
        if shape.table:
            return str(shape.table.columns["name"].values[value])
        if kind == "record":
            return ", ".join(self.text(part, value[i]) for i, (_, part) in enumerate(shape.fields))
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
        return {"kind": shape.kind, key: self.json(shape, value)}

    def sentence(self, phrase: Phrase) -> str:
        return "".join(self._stretches(phrase))

    def parts(self, phrase: Phrase) -> list[Json]:
        """The sentence in stretches, each with what it refers to."""
        references: list[Json | None] = [None]
        for place, shape in enumerate(phrase[0].holes, 1):
            references += [self.reference(shape, phrase[place]), None]
        stretches = zip(self._stretches(phrase), references, strict=True)
        return [{"text": text, "refers_to": reference} for text, reference in stretches if text]

    def _stretches(self, phrase: Phrase) -> list[str]:
        template = phrase[0]
        words = [template.pieces[0]]
        for place, shape in enumerate(template.holes, 1):
            filling, piece = self.text(shape, phrase[place]), template.pieces[place]
            # A name like "Closed!" ends its sentence by itself.
            words += [filling, piece.removeprefix(".") if filling.endswith(("!", "?")) else piece]
        return words
