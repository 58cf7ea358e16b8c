"""Gives each option of a question its id, and describes it to the seat that is asked."""

from __future__ import annotations

from typing import Any

from rulecore.engine.events import REACTION
from rulecore.engine.program import Program, Shape
from rulecore.engine.state import CHANCE, EVERYONE, Question, State
from rulecore.engine.values import Json, Reader, freeze
from rulecore.engine.zones import as_seen

PASS = "pass"  # noqa: S105

# A card option as it stood when asked: its glimpse, its zone, and its place there for that seat.
PlacedCard = tuple[tuple[int, int], int, int]


def value_id(program: Program, shape: Shape, value: Any) -> str:
    """The id of any value but a card."""
    if value is None:
        return PASS
    if shape.table:
        return shape.table.ids[int(value)]
    if shape.kind == "player":
        return f"seat:{value}"
    if shape.kind == "zone":
        return str(program.zones[value].id)
    return ("yes" if value else "no") if shape.kind == "bool" else str(value)


def identify(state: State, question: Question) -> tuple[tuple[str, ...], Any]:
    """The options' ids, and whatever `describe` must know of the cards as they are now."""
    site, options = question.site, question.options
    if site.names:
        return tuple([site.names[option] for option in options]), None
    if site.shape is None:
        cards = [None if option is None else option[1] for option in options]
        placed = [None if card is None else _place(state, question, card) for card in cards]
        ids = [PASS if option is None else option[0].name for option in options]
    elif site.shape.kind == "card":
        placed = [None if card is None else _place(state, question, card) for card in options]
        ids = [_card_id(state.program, question, card) for card in placed]
    else:
        return tuple([value_id(state.program, site.shape, option) for option in options]), None
    for place in reversed(range(len(ids))):
        if earlier := ids[:place].count(ids[place]):
            ids[place] += f"#{earlier + 1}"
    return tuple(ids), placed


def _place(state: State, question: Question, card: int) -> PlacedCard:
    zone = state.where[card]
    if question.seat is CHANCE:
        return (state.faces[card], EVERYONE), zone, 0
    place = as_seen(state, zone, 1 << question.seat).index(card)
    return (state.faces[card], state.seen[card]), zone, place


def _card_id(program: Program, question: Question, card: PlacedCard | None) -> str:
    if card is None:
        return PASS
    (face, seen), zone, place = card
    if question.seat is CHANCE or seen >> question.seat & 1:
        return program.face_table.ids[face]
    return f"{program.zones[zone].id}#{place + 1}"


def frozen_choices(state: State, question: Question) -> Any:
    """The earlier picks of a choice of several."""
    shape = question.site.shape
    return [freeze(state, shape, value) for value in question.chosen] if shape else []


def describe(reader: Reader, question: Question, index: int, placed: Any) -> Json:
    site, option = question.site, question.options[index]
    card: PlacedCard | None = placed[index] if placed else None
    details: Json = {"label": "Pass", "text": "", "refers_to": None, "timing": None}
    if card:
        shown = reader.card(card[0])
        zone = reader.program.zones[card[1]]
        details["refers_to"] = {"kind": "card", "card": shown, "zone": zone.id, "index": card[2]}
        details["label"], details["text"] = shown["name"], shown.get("text", "")
        if shown["face"] is None:
            details["label"] = f"{reader.text(Shape('zone'), card[1])}, card {card[2] + 1}"
            return details
    elif site.names:
        details["label"] = site.names[option].replace("_", " ").capitalize()
    elif site.shape and option is not None:
        details["label"] = reader.text(site.shape, option)
        details["refers_to"] = reader.reference(site.shape, option)
        if site.shape.table:
            details["text"] = site.shape.table.columns["text"].values[option]
    if site is REACTION and option is not None:
        play, _, is_specific = option
        details["label"], details["text"] = play.label, play.text
        details["timing"] = "answer" if is_specific else "anytime"
    elif question.labels and question.labels.get(option):
        details["label"] = reader.sentence(question.labels[option])
    return details
