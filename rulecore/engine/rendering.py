"""Turns snapshots of values into JSON, words and source, as a seat or a spectator sees them."""

from __future__ import annotations

from collections.abc import Sequence
from operator import itemgetter
from typing import Any, cast

from rulecore import kinds as k
from rulecore.engine import view_types as v
from rulecore.engine.program import EntryTable, Phrase, Program, RuntimeType, Zone
from rulecore.engine.state import EVERYONE, SPECTATOR_BIT, GameState
from rulecore.engine.values import CardSnapshot, Form, HandSnapshot, Items, Made, snapshot
from rulecore.translation.language import ORIGINAL, Language, Translated
from rulecore.wording import in_words, player_name, text_as_source

# A stretch of a sentence: its words, and the type and value that they stand for, if any.
_Stretch = tuple[str, RuntimeType | None, Any]

_TEXT_OF = itemgetter(0)

# How much one view, log or description may hold, in items.
ROOM = 1_000_000
_ROOM_PER_FACE = 8
_CHARACTERS_PER_ITEM = 16
# For all the forms of a translated text, beside one item for each character of its original.
_SPARE_ROOM = 100


def is_public(name: str) -> bool:
    return not name.startswith("_")


class _Rendering(Form["ValueRenderer", Made]):
    def parts(self, context: ValueRenderer, value_type: RuntimeType, value: Items) -> Sequence[Any]:
        return context.items(value)


class _Json(_Rendering[v.Value]):
    def plain(self, context: ValueRenderer, value_type: RuntimeType, value: Any) -> v.Value:
        kind = value_type.kind
        if value is None or kind is k.EVENT:
            return None
        if value_type.table:
            return value_type.table.ids[value]
        if kind is k.TEXT:
            return context.said(value)
        if kind is k.CARD:
            return context.card(value)
        return context.program.zones[value].id if kind is k.ZONE else value

    def list_of(self, context: object, item: RuntimeType, value: Items, made: list[Any]) -> v.Value:
        return made

    def record_of(self, fields: dict[str, v.Value]) -> v.Value:
        return fields


class _Words(_Rendering[str]):
    def plain(self, context: ValueRenderer, value_type: RuntimeType, value: Any) -> str:
        kind, program, language = value_type.kind, context.program, context.language
        if value is None or kind is k.EVENT:
            words = "nobody" if kind is k.PLAYER else "nothing"
        elif kind is k.NUMBER:
            return context.paid_for(language.number(value) if language else f"{value:,}")
        elif kind is k.PLAYER:
            name = language.player(value, context.form) if language else player_name(value)
            return context.paid_for(name)
        elif value_type.table:
            words = value_type.table.columns["name"].values[value]
        elif kind is k.CARD:
            face, seen = value
            name = program.face_table.columns["name"].values[face]
            words = name if seen & context.bit else program.face_decks[face].back
        elif kind is k.ZONE:
            zone = program.zones[value]
            owner = zone.owner_type and self.of(context, zone.owner_type, zone.owner)
            label = context.zone_label(zone)
            return context.paid_for(f"{label} ({owner})" if zone.owner_type else label)
        else:
            words = ("yes" if value else "no") if kind is k.BOOL else value
        return context.said(words)

    def list_of(
        self, context: ValueRenderer, item: RuntimeType, value: Items, made: list[str]
    ) -> str:
        return in_words(made, context.label("and")) or self.plain(context, item, None)

    def record_of(self, fields: dict[str, str]) -> str:
        return ", ".join(fields.values())


class _Source(_Rendering[str]):
    def plain(self, context: ValueRenderer, value_type: RuntimeType, value: Any) -> str:
        kind, data = value_type.kind, _JSON.plain(context, value_type, value)
        if data is None or kind is k.BOOL:
            return str(data).lower()
        if kind is k.TEXT:
            return text_as_source(data)
        if kind is k.PLAYER:
            return f"players[{data}]"
        return f"{data:_}" if kind is k.NUMBER else str(data)

    def list_of(self, context: object, item: RuntimeType, value: Items, made: list[str]) -> str:
        return f"[{', '.join(made)}]"

    def record_of(self, fields: dict[str, str]) -> str:
        return f"({', '.join(f'{name} = {value}' for name, value in fields.items())})"


_JSON, _WORDS, _SOURCE = _Json(), _Words(), _Source()


class ValueRenderer:
    """Reads snapshots as one seat, or with no seat as a spectator.

    Once its room is used up, lists and texts read as empty. The caller can tell by `room < 0`.
    """

    __slots__ = ("bit", "form", "language", "program", "room", "seat")

    def __init__(self, program: Program, seat: int | None) -> None:
        self.program = program
        self.seat = seat
        self.bit = SPECTATOR_BIT if seat is None else 1 << seat
        self.room = ROOM
        self.language = program.language
        # The grammatical form that a translation wants for the hole being filled.
        self.form = ""

    @classmethod
    def untranslated(cls, program: Program) -> ValueRenderer:
        """A spectator, for words that play or a program depends on."""
        renderer = cls(program, None)
        renderer.language = None
        return renderer

    @classmethod
    def for_all_seats(cls, program: Program) -> ValueRenderer:
        """Knows every card that anyone has seen."""
        renderer = cls(program, None)
        renderer.bit = EVERYONE
        return renderer

    def items(self, items: Items) -> Sequence[Any]:
        self.room -= len(items)
        if self.room < 0:
            return ()
        if isinstance(items, HandSnapshot) and not items.viewers & self.bit:
            unknown = len(self.program.face_decks)
            return sorted(items, key=lambda card: card[0] if card[1] & self.bit else unknown)
        return items

    def paid_for(self, text: str) -> str:
        self.room -= len(text) // _CHARACTERS_PER_ITEM
        # `str` makes a plain copy of a `LongText`, which must not leave the engine.
        return str(text) if self.room >= 0 else ""

    def said(self, text: str) -> str:
        """One of the rules' texts, as it is read out."""
        if self.language:
            text = self.language.text(text, self.form)
        self.room -= len(text) // _CHARACTERS_PER_ITEM
        return str(text) if self.room >= 0 else ""

    def label(self, text: str) -> str:
        """Like `said`, for words that take no room."""
        return str(self.language.text(text) if self.language else text)

    def zone_label(self, zone: Zone) -> str:
        language, label = self.language, zone.label
        if not language:
            return label
        if zone.name in (f"{zone.deck.name}.discards", f"{zone.deck.name}.in_play"):
            pieces = "", label.removeprefix(zone.deck.label)
            return language.phrase(pieces, zone.deck.label, form=self.form)
        return language.text(label, self.form)

    def json(self, value_type: RuntimeType, value: Any) -> v.Value:
        """A seat number, an entry's or zone's id, a card's description, or the value itself."""
        if value_type.is_plain:
            return _JSON.plain(self, value_type, value)
        return [] if value == () and value_type.item else _JSON.of(self, value_type, value)

    def untranslated_json(self, value_type: RuntimeType, value: Any) -> v.Value:
        """For a value that may be given back, as a setting's is."""
        language, self.language = self.language, None
        data = self.json(value_type, value)
        self.language = language
        return data

    def text(self, value_type: RuntimeType, value: Any) -> str:
        if value_type.is_plain:
            return _WORDS.plain(self, value_type, value)
        if value == () and value_type.item:
            return _WORDS.plain(self, value_type.item, None)
        return _WORDS.of(self, value_type, value)

    def source(self, value_type: RuntimeType, value: Any) -> str:
        """How the value is written in a ruleset."""
        return _SOURCE.of(self, value_type, value)

    def text_now(self, state: GameState, value_type: RuntimeType, value: Any) -> str:
        """For a value straight from the state."""
        return self.text(value_type, snapshot(state, value_type, value))

    def card(self, card: CardSnapshot) -> v.Card:
        face, seen = card
        if seen & self.bit:
            return self.face(face)
        deck = self.program.face_decks[face]
        return {"face": None, "deck": deck.name, "name": self.label(deck.back)}

    def face(self, face: int) -> v.SeenCard:
        table, deck = self.program.face_table, self.program.face_decks[face]
        columns = table.columns
        own = {name: columns[f"{deck.name}.{name}"] for name in deck.fields if name[0] != "_"}
        self.room -= _ROOM_PER_FACE + len(own)
        return {
            "face": table.ids[face],
            "deck": deck.name,
            "name": self.said(columns["name"].values[face]),
            "text": self.said(columns["text"].values[face]),
            "icon": self.paid_for(columns["icon"].values[face]),
            "tint": self.paid_for(columns["tint"].values[face]),
            "fields": {name: self.json(each.type, each.values[face]) for name, each in own.items()},
        }

    def entry(self, table: EntryTable, entry: int) -> v.Entry:
        cells = {
            name: self.json(column.type, column.values[entry])
            for name, column in table.columns.items()
            if is_public(name)
        }
        if self.language:
            cells["icon"] = self.paid_for(table.columns["icon"].values[entry])
        appearance = cast("v.Appearance", {name: cells.pop(name) for name in k.APPEARANCE})
        return {"id": table.ids[entry], "type": table.name, **appearance, "fields": cells}

    def reference(self, value_type: RuntimeType, value: Any) -> v.Reference | None:
        """What a value points at on the table, for a frontend to highlight."""
        kind, table = value_type.kind, value_type.table
        if value is None:
            return None
        if kind is k.PLAYER:
            return {"kind": "player", "seat": value}
        if kind is k.NUMBER:
            return {"kind": "number", "value": value}
        if kind is k.CARD:
            return {"kind": "card", "card": self.card(value)}
        if table and kind is k.ENTRY:
            return {"kind": "entry", "id": table.ids[value], "type": table.name}
        if table:
            return {"kind": "face", "id": table.ids[value]}
        return {"kind": "zone", "id": self.program.zones[value].id} if kind is k.ZONE else None

    def sentence(self, phrase: Phrase) -> str:
        return "".join(map(_TEXT_OF, self._stretches(phrase)))

    def parts(self, phrase: Phrase) -> list[v.Part]:
        """The sentence in stretches, each with what it refers to."""
        return [
            {"text": text, "refers_to": self.reference(value_type, value) if value_type else None}
            for text, value_type, value in self._stretches(phrase)
            if text
        ]

    def _stretches(self, phrase: Phrase) -> list[_Stretch]:
        if self.language:
            return self._translated(self.language, phrase)
        template = phrase[0]
        stretches: list[_Stretch] = [(self.paid_for(template.pieces[0]), None, None)]
        for place, value_type in enumerate(template.holes, 1):
            value = phrase[place]
            if value_type.is_plain:
                stretches.append((_WORDS.plain(self, value_type, value), value_type, value))
            else:
                stretches += self._filling(value_type, value)
            piece = self.paid_for(template.pieces[place])
            # A name that ends in "!" ends its sentence by itself.
            if stretches[-1][0].endswith(("!", "?")):
                piece = piece.removeprefix(".")
            stretches.append((piece, None, None))
        return stretches

    def _translated(self, language: Language, phrase: Phrase) -> list[_Stretch]:
        (template, *values), form = phrase, self.form
        stretches: list[_Stretch] = [("", None, None)]
        for part in language.parts(template.pieces, values, form):
            if isinstance(part, str):
                ends_itself = stretches[-1][0].endswith(("!", "?"))
                piece = part.removeprefix(".") if ends_itself else part
                stretches.append((self.paid_for(piece), None, None))
            else:
                self.form = part.form
                stretches += self._filling(template.holes[part.place], values[part.place])
        self.form = form
        return stretches

    def _filling(self, value_type: RuntimeType, value: Any) -> list[_Stretch]:
        """A list is read item by item, so that each may refer to its own thing."""
        if not (value_type.item and value):
            return [(self.text(value_type, value), value_type, value)]
        items = self.items(value)
        stretches: list[_Stretch] = [("", None, None)]
        for place, item in enumerate(items):
            if place:
                joint = f" {self.label('and')} " if place == len(items) - 1 else ", "
                stretches.append((joint, None, None))
            stretches.append((self.text(value_type.item, item), value_type.item, item))
        return stretches


def with_translation(program: Program, phrase: Phrase, original: str) -> str:
    """The text that a phrase has become, with how it reads in the program's language.

    Translating costs no steps, since a language must not change play. Its room is bounded by the
    original instead, which has been paid for, and a translation that outgrows that is dropped.
    """
    renderer, forms = ValueRenderer(program, None), {}
    renderer.room = len(original) + _SPARE_ROOM
    for form in (program.language or ORIGINAL).forms_of(phrase[0].pieces):
        renderer.form = form
        forms[form] = renderer.sentence(phrase)
        renderer.room -= len(forms[form]) // _CHARACTERS_PER_ITEM + len(phrase)
        if renderer.room < 0:
            return original
    return original if forms == {"": original} else Translated(original, forms)
