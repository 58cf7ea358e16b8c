"""Gives each option of a question its id, and describes it to the seat that is asked.

Saves keep these ids, so their spelling is fixed for good.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from rulecore.engine.program import Phrase, Program, Shape, Template
from rulecore.engine.records import KIND
from rulecore.engine.state import CHANCE, EVERYONE, Question, State
from rulecore.engine.values import Json, Reader, freeze
from rulecore.engine.zones import as_seen

PASS = "pass"  # noqa: S105
_LONGEST_LIST = 200
_ZONE = Shape("zone")

# A card option as it stood when asked: its glimpse, its zone, and its place there for that seat.
PlacedCard = tuple[tuple[int, int], int, int]


def value_id(program: Program, shape: Shape, value: Any, bit: int = EVERYONE) -> str:
    """The id of a frozen value, for the viewer with that bit."""
    if value is None:
        return PASS
    kind = shape.kind
    if shape.table:
        return shape.table.ids[int(value)]
    if kind == "number":
        return str(value)
    if kind == "player":
        return f"seat:{value}"
    if kind == "zone":
        return str(program.zones[value].id)
    if kind == "bool":
        return "yes" if value else "no"
    if kind == "card":
        is_known = bit == EVERYONE or value[1] & bit
        return program.face_table.ids[int(value[0])] if is_known else "hidden"
    if kind == "text":
        return str(value)
    if kind not in ("list", "record"):
        return kind
    spelt = ""
    for piece in _pieces(program, shape, value, bit):
        spelt += piece
        if len(spelt) > _LONGEST_LIST:
            return f"{spelt[:_LONGEST_LIST]}..."
    return spelt


def _pieces(program: Program, shape: Shape, value: Any, bit: int) -> Iterator[str]:
    """Spells a list or record bit by bit, since it may be far too long to spell whole."""
    if value is None or shape.kind not in ("list", "record"):
        yield "none" if value is None else value_id(program, shape, value, bit)
        return
    yield "["
    for place, item in enumerate(value):
        yield "," if place else ""
        yield from _pieces(program, shape.item or shape.fields[place][1], item, bit)
    yield "]"


def identify(state: State, question: Question) -> tuple[tuple[str, ...], Any]:
    """The options' ids, and whatever `describe` must know of them as they are now."""
    site, options, program = question.site, question.options, state.program
    shape = site.shape
    if site.names:
        return tuple([site.names[option] for option in options]), None
    details: Any = None
    if shape is None:
        details = _placed(state, question, [option and option[1] for option in options])
        ids = [PASS if option is None else option[0].name for option in options]
    elif shape.kind == "card":
        details = _placed(state, question, options)
        ids = [_card_id(program, question, card) for card in details]
    elif shape.kind == "event":
        kinds = [None if option is None else state.events[option][KIND] for option in options]
        details = [kind and kind.says(state, at) for kind, at in zip(kinds, options, strict=True)]
        ids = [kind.name if kind else PASS for kind in kinds]
    elif shape.kind == "text":
        # An option's id is never empty, and only one that declines is spelt `pass`.
        ids = [PASS if x is None else f'"{x}"' if x in ("", PASS) else x for x in options]
    else:
        values: Sequence[Any] = options
        if shape.has_cards:
            values = details = [freeze(state, shape, option) for option in options]
        bit = EVERYONE if question.seat is CHANCE else 1 << question.seat
        ids = [value_id(program, shape, value, bit) for value in values]
    return (tuple(ids) if len(set(ids)) == len(ids) else _numbered(ids)), details


def _numbered(ids: list[str]) -> tuple[str, ...]:
    """Options that differ but are spelt alike become `name`, `name#2` and so on."""
    taken, counts = set(ids), Counter[str]()
    for place, plain in enumerate(ids):
        counts[plain] += 1
        if counts[plain] > 1:
            while f"{plain}#{counts[plain]}" in taken:
                counts[plain] += 1
            ids[place] = f"{plain}#{counts[plain]}"
    return tuple(ids)


def _placed(state: State, question: Question, cards: Sequence[Any]) -> list[PlacedCard | None]:
    faces, seen, where = state.faces, state.seen, state.where
    if question.seat is CHANCE:
        return [((faces[card], EVERYONE), where[card], 0) for card in cards]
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
        placed.append(((faces[card], seen[card]), zone, places[card]))
    return placed


def _card_id(program: Program, question: Question, card: PlacedCard | None) -> str:
    if card is None:
        return PASS
    (face, seen), zone, place = card
    if question.seat is CHANCE or seen >> question.seat & 1:
        return program.face_table.ids[face]
    return f"{program.zones[zone].id}#{place + 1}"


def earlier_picks(state: State, question: Question) -> list[Phrase]:
    """What has been picked so far in a choice of several, or as a play's earlier targets."""
    sites = [question.site] * len(question.chosen)
    if question.aiming:
        sites = [target.site for target in question.aiming[0].targets]
    return [
        _lone(site.shape, freeze(state, site.shape, value))
        for site, value in zip(sites, question.chosen, strict=False)
        if site.shape
    ]


def playing(question: Question) -> Json | None:
    """The card or action whose target is being chosen."""
    if question.aiming is None:
        return None
    kind = question.aiming[0]
    return {"id": kind.name, "name": kind.label, "text": kind.text}


def _lone(shape: Shape, value: Any) -> Phrase:
    return Template(("", ""), (shape,)), value


def _words(text: str) -> Phrase:
    return (Template((text,)),)


def describe(reader: Reader, question: Question, index: int, details: Any) -> Json:
    site, option = question.site, question.options[index]
    shape = site.shape
    detail: Any = details[index] if details else None
    label: Phrase = _words("Pass")
    worded = question.labels.get(option) if question.labels else None
    text, refers_to, timing = "", None, None
    if site.names:
        label = _words(site.names[option].replace("_", " ").capitalize())
    elif option is None:
        pass
    elif shape is None:
        play, _, is_specific = option
        label, text, timing = _words(play.label), play.text, "answer" if is_specific else "anytime"
        refers_to = _card_reference(reader, detail) if detail else None
    elif shape.kind == "card":
        refers_to = _card_reference(reader, detail)
        label, text = _lone(shape, detail[0]), refers_to["card"].get("text", "")
        if refers_to["card"]["face"] is None:
            # The author's label is left out, since it may be worked out from the face.
            label, worded = (Template(("", f", card {detail[2] + 1}"), (_ZONE,)), detail[1]), None
    elif shape.kind == "event":
        label = detail
    else:
        label = _lone(shape, option if detail is None else detail)
        refers_to = reader.reference(shape, label[1])
        text = shape.table.columns["text"].values[option] if shape.table else ""
    parts = reader.parts(worded or label)
    return {
        "label": "".join([part["text"] for part in parts]),
        "parts": parts,
        "text": text,
        "refers_to": refers_to,
        "timing": timing,
    }


def _card_reference(reader: Reader, placed: PlacedCard) -> Json:
    glimpse, zone, place = placed
    zone_id = reader.program.zones[zone].id
    return {"kind": "card", "card": reader.card(glimpse), "zone": zone_id, "index": place}
