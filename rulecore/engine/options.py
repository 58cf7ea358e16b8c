"""Gives each option of a question its id, and describes it to the seat that is asked.

Saves keep these ids, so their spelling is fixed for good.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

from rulecore import kinds as k
from rulecore.engine import twins
from rulecore.engine import view_types as v
from rulecore.engine.program import (
    TEXT,
    ZONE,
    Phrase,
    Program,
    RuntimeType,
    Template,
    Variable,
)
from rulecore.engine.rendering import ValueRenderer
from rulecore.engine.state import CHANCE, EVERYONE, GameState, Question
from rulecore.engine.values import PASS, CardSnapshot, snapshot, value_id
from rulecore.engine.views import Mark, add_marks, label_of, seen_marks
from rulecore.engine.zones import as_seen


class PlacedCard(NamedTuple):
    """A card option as it stood when asked."""

    card: CardSnapshot
    zone: int
    # Its place there, as the asked seat sees the zone.
    place: int
    # The marks on it that the seat can see, and what else tells it from others of its face.
    marks: tuple[Mark, ...] = ()
    traits: tuple[Phrase, ...] = ()


def identify(state: GameState, question: Question) -> tuple[tuple[str, ...], Any]:
    """The options' ids, and whatever `describe` must know of the cards as they are now."""
    point, options, program = question.point, question.options, state.program
    if point.ids:
        return tuple([point.ids[option] for option in options]), None
    if point.type is None:
        placed = _placed(state, question, [option and option[1] for option in options])
        ids = [PASS if option is None else option[0].name for option in options]
    elif point.type.kind is k.CARD:
        placed = _placed(state, question, options)
        ids = [_card_id(program, question, card) for card in placed]
    else:
        return tuple([value_id(program, point.type, option) for option in options]), None
    are_distinct = len(set(ids)) == len(ids)
    if question.seat is not CHANCE and (program.marks or not are_distinct):
        cards = options if point.type else [option and option[1] for option in options]
        placed = with_traits(state, question.seat, cards, placed, ids)
    return (tuple(ids) if are_distinct else _numbered(ids)), placed


def _numbered(ids: list[str]) -> tuple[str, ...]:
    """Cards of one face that differ in zone or state become `name`, `name#2` and so on."""
    counts = Counter[str]()
    for place, plain in enumerate(ids):
        counts[plain] += 1
        if counts[plain] > 1:
            ids[place] += f"#{counts[plain]}"
    return tuple(ids)


def _placed(state: GameState, question: Question, cards: Sequence[Any]) -> list[PlacedCard | None]:
    faces, seen, where = state.faces, state.seen, state.where
    if question.seat is CHANCE:
        return [PlacedCard((faces[card], EVERYONE), where[card], 0) for card in cards]
    bit = 1 << question.seat
    places: dict[int, int] = {}
    placed: list[PlacedCard | None] = []
    for card in cards:
        if card is None:
            placed.append(None)
            continue
        zone = where[card]
        if card not in places:
            order = as_seen(state, zone, bit)
            details = state.program.zones[zone]
            if details.is_held and not details.viewers & bit:
                # Unseen cards in another's hand count in the order offered, never as they lie.
                blind = [c for c in cards if c is not None and where[c] == zone]
                order = [c for c in order if seen[c] & bit]
                order += [c for c in blind if not seen[c] & bit]
            places.update(zip(order, range(len(order)), strict=True))
        placed.append(PlacedCard((faces[card], seen[card]), zone, places[card]))
    return placed


def with_traits(
    state: GameState,
    seat: int,
    cards: Sequence[Any],
    placed: list[PlacedCard | None],
    ids: list[str],
) -> list[PlacedCard | None]:
    """A card's marks are listed in its label if it is hidden, or another option has its id."""
    program, counts, described = state.program, Counter(ids), list(placed)
    zones_of: dict[str, set[int]] = {}
    for option_id, each in zip(ids, placed, strict=True):
        zones_of.setdefault(option_id, set()).update([each.zone] if each else ())
    pointing = twins.references(state, seat) if len(counts) < len(ids) else {}
    for index, (card, each, option_id) in enumerate(zip(cards, placed, ids, strict=True)):
        is_seen = each is not None and each.card[1] >> seat & 1
        if each is None or not (is_seen or not program.zones[each.zone].is_held):
            continue
        marks = seen_marks(state, card, seat)
        traits = [_lone(ZONE, each.zone)] * (len(zones_of[option_id]) > 1)
        traits += [mark.in_words() for mark in marks if mark.is_changed]
        traits += [_reference_in_words(state, *reference) for reference in pointing.get(card, ())]
        is_needed = counts[option_id] > 1 or not is_seen
        described[index] = each._replace(marks=marks, traits=tuple(traits) * is_needed)
    return described


def _reference_in_words(state: GameState, variable: Variable, owners: tuple[int, ...]) -> Phrase:
    if not owners:
        return _words(label_of(variable))
    owner_type = variable.keys[0][0]
    template = Template(("", ": ", ""), (owner_type, TEXT))
    return template, snapshot(state, owner_type, owners[0]), label_of(variable)


def _card_id(program: Program, question: Question, card: PlacedCard | None) -> str:
    if card is None:
        return PASS
    (face, seen), zone, place = card[:3]
    if question.seat is CHANCE or seen >> question.seat & 1:
        return program.face_table.ids[face]
    return f"{program.zones[zone].id}#{place + 1}"


def earlier_picks(state: GameState, question: Question) -> list[Phrase]:
    """What has been picked so far in a choice of several, or as a play's earlier targets."""
    points = [question.point] * len(question.chosen)
    if question.aiming:
        points = [target.point for target in question.aiming[0].targets]
    picks = [
        (point, item)
        for place, (point, value) in enumerate(zip(points, question.chosen, strict=False))
        for item in (
            value if question.aiming and question.aiming[0].targets[place].amount else [value]
        )
    ]
    picks += [(question.point, item) for item in question.picked]
    return [_lone(at.type, snapshot(state, at.type, value)) for at, value in picks if at.type]


def playing(renderer: ValueRenderer, question: Question) -> v.Play | None:
    """The card or action whose target is being chosen."""
    if question.aiming is None:
        return None
    kind = question.aiming[0]
    return {"id": kind.name, "name": renderer.label(kind.label), "text": renderer.label(kind.text)}


def _lone(value_type: RuntimeType, value: Any) -> Phrase:
    return Template(("", ""), (value_type,)), value


def _words(text: str) -> Phrase:
    return (Template((text,)),)


def describe(
    renderer: ValueRenderer, question: Question, index: int, placed: Any, option_id: str
) -> v.Option:
    point, option = question.point, question.options[index]
    value_type = point.type
    card: Any = placed[index] if placed else None
    label: Phrase = _words("Pass")
    worded = question.labels.get(option) if question.labels else None
    text = ""
    refers_to: v.Reference | None = None
    timing: Literal["answer", "anytime"] | None = None
    if point.names and option is not None:
        label = _words(point.names[option].replace("_", " ").capitalize())
    elif option is None:
        pass
    elif value_type is None:
        play, _, is_specific = option
        label, text = _words(play.label), renderer.label(play.text)
        timing = None if is_specific is None else "answer" if is_specific else "anytime"
        refers_to = _card_reference(renderer, card) if card else None
    elif value_type.kind is k.CARD:
        refers_to = _card_reference(renderer, card)
        if refers_to["card"]["face"] is not None:
            label, text = _lone(value_type, card[0]), refers_to["card"]["text"]
        else:
            label = Template(("", ", card ", ""), (ZONE, TEXT)), card.zone, str(card.place + 1)
            # The author's label is left out if it could give away the face, or follow the card.
            if point.labels_read_faces or not renderer.program.zones[card.zone].is_blind:
                worded = None
    else:
        label, refers_to = _lone(value_type, option), renderer.reference(value_type, option)
        if value_type.table:
            text = renderer.label(value_type.table.columns["text"].values[option])
    parts = renderer.parts(worded or label)
    if card and card.traits and not worded:
        words = ", ".join(map(renderer.sentence, card.traits))
        parts.append({"text": f" ({words})", "refers_to": None})
    return {
        "id": option_id,
        "label": "".join([part["text"] for part in parts]),
        "parts": parts,
        "text": text,
        "refers_to": refers_to,
        "timing": timing,
    }


def _card_reference(renderer: ValueRenderer, placed: PlacedCard) -> v.CardReference:
    card, zone, place, marks, _ = placed
    zone_id = renderer.program.zones[zone].id
    shown = renderer.card(card)
    if marks:
        add_marks(renderer, shown, marks)
    return {"kind": "card", "card": shown, "zone": zone_id, "index": place}
