"""What one seat may know of a game, as JSON-ready data."""

from __future__ import annotations

from typing import Any

from rulecore.engine.program import Gauge, Setting, Shape, Variable, Zone
from rulecore.engine.records import BODY, FIELDS, KIND, PHASE, frozen_fields
from rulecore.engine.state import State
from rulecore.engine.values import Json, Reader, freeze, is_public
from rulecore.engine.zones import as_seen


def view(state: State, reader: Reader) -> Json:
    program = state.program
    public = [variable for variable in program.variables if is_public(variable.name)]
    marks = [variable for variable in public if variable.deck]
    return {
        "players": program.players,
        "state": {
            variable.name: _state(state, reader, variable, variable.slot, 0)
            for variable in public
            if not variable.deck
        },
        "zones": [
            _zone(state, reader, slot, zone, marks)
            for slot, zone in enumerate(program.zones)
            if zone
        ],
        "displays": [
            _display(state, reader, gauge) for gauge in program.gauges if gauge.word == "display"
        ],
        "stack": [
            _stack_entry(state, reader, handle)
            for handle, event in enumerate(state.events)
            if event[PHASE] < BODY
        ],
        "waiting_for": _waiting_for(state),
        "outcome": _outcome(state),
    }


def _outcome(state: State) -> Json | None:
    if state.ending is None:
        return None
    winners, scores, reason = state.ending
    public = Reader(state.program, None)
    return {
        "winners": list(winners),
        "scores": list(scores),
        "reason": public.sentence(reason),
        "parts": public.parts(reason),
    }


def _waiting_for(state: State) -> list[Any]:
    """Who is asked to react, and who has committed to a sealed choice, are secrets."""
    if state.sealed is not None:
        return [thread.seat for thread in state.sealed.threads]
    return [question.seat for question in state.questions if question.kind != "reaction"]


def _by_owner(shape: Shape, values: list[Any]) -> Any:
    return dict(zip(shape.table.ids, values, strict=True)) if shape.table else values


def _state(state: State, reader: Reader, variable: Variable, slot: int, depth: int) -> Any:
    if depth == len(variable.keys):
        return reader.json(variable.shape, freeze(state, variable.shape, state.slots[slot]))
    shape, count, stride = variable.keys[depth]
    values = [_state(state, reader, variable, slot + i * stride, depth + 1) for i in range(count)]
    return _by_owner(shape, values)


def _zone(state: State, reader: Reader, slot: int, zone: Zone, marks: list[Variable]) -> Json:
    is_open = zone.viewers & reader.bit
    shuffled = state.slots[slot + state.program.bag_offset]
    cards = []
    for place, card in enumerate(as_seen(state, slot, reader.bit)):
        is_in_bag = place < shuffled and not (is_open or zone.is_held)
        shown = reader.card((state.faces[card], 0 if is_in_bag else state.seen[card]))
        # By its marks, a face-down card could be followed through a hand or a shuffled pile.
        if shown["face"] is not None or not (is_in_bag or zone.is_held):
            shown["state"] = {
                mark.name: _state(state, reader, mark, mark.slot + card * mark.keys[0][2], 1)
                for mark in marks
                if mark.deck is zone.deck
            }
        cards.append(shown)
    return {
        "id": zone.id,
        "name": zone.name,
        "label": zone.label,
        "deck": zone.deck.name,
        "owner": reader.reference(zone.owner_shape, zone.owner) if zone.owner_shape else None,
        "seen_by": [seat for seat in range(state.program.players) if zone.viewers >> seat & 1],
        "shuffled": 0 if zone.is_held else shuffled,
        "cards": cards,
    }


def type_name(shape: Shape) -> str:
    if shape.item:
        return f"list of {type_name(shape.item)}"
    return shape.table.name if shape.table else shape.kind


def label_of(declared: Gauge | Setting) -> str:
    return declared.label or declared.name.replace("_", " ").capitalize()


def display_heading(gauge: Gauge) -> Json:
    return {
        "name": gauge.name,
        "label": label_of(gauge),
        "role": gauge.role,
        "per": type_name(gauge.per) if gauge.per else None,
        "type": type_name(gauge.shape),
    }


def _display(state: State, reader: Reader, gauge: Gauge) -> Json:
    owners = range(gauge.owners) if gauge.per else [None]
    values = [freeze(state, gauge.shape, gauge.read(state, owner)) for owner in owners]
    data = [reader.json(gauge.shape, value) for value in values]
    texts = [reader.text(gauge.shape, value) for value in values]
    return {
        **display_heading(gauge),
        "value": _by_owner(gauge.per, data) if gauge.per else data[0],
        "text": _by_owner(gauge.per, texts) if gauge.per else texts[0],
    }


def _fields(reader: Reader, frozen: list[Any]) -> Json:
    fields = enumerate(frozen[KIND].fields, FIELDS)
    return {
        name: reader.json(shape, frozen[place])
        for place, (name, shape) in fields
        if is_public(name)
    }


def _stack_entry(state: State, reader: Reader, handle: int) -> Json:
    event = state.events[handle]
    phrase = event[KIND].says(state, handle)
    cause = state.events[handle - 1][KIND] if handle else None
    answers = filter(None, (*event[KIND].card_answers, *event[KIND].action_answers))
    return {
        **log_entry(reader, (phrase, frozen_fields(state, event), cause)),
        "answerable": any(is_specific for answer in answers for _, is_specific in answer.ways),
    }


def log_entry(reader: Reader, entry: tuple[Any, ...]) -> Json:
    phrase, event, cause = entry
    parts = reader.parts(phrase)
    return {
        "event": event[KIND].name if event else None,
        "fields": _fields(reader, event) if event else {},
        "cause": cause.name if cause else None,
        "text": "".join([part["text"] for part in parts]),
        "parts": parts,
    }
