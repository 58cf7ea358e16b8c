"""What one seat may know of a game, as JSON-ready data."""

from __future__ import annotations

from typing import Any, NamedTuple

from rulecore import kinds as k
from rulecore.engine import view_cache
from rulecore.engine import view_types as v
from rulecore.engine.event_stack import BODY, FIELDS, KIND, PHASE, event_snapshot
from rulecore.engine.program import (
    TEXT,
    Phrase,
    Readout,
    RuntimeType,
    Setting,
    Template,
    Variable,
)
from rulecore.engine.rendering import ValueRenderer, is_public
from rulecore.engine.secrets import is_seen_by
from rulecore.engine.state import EVERYONE, FaultError, GameState, LoggedLine
from rulecore.engine.values import snapshot
from rulecore.engine.zones import as_seen

_STEPS_PER_OWNER = 2
_SHOWN_AS_THEY_ARE = (k.NUMBER, k.BOOL, k.PLAYER)


def view(
    state: GameState, renderer: ValueRenderer, seat: v.Seat | None, decision: v.Decision | None
) -> v.View:
    program = state.program
    return {
        "seat": seat,
        "players": program.players,
        "state": {
            variable.name: _variable(state, renderer, variable)
            for variable in program.shown_variables
        },
        "zones": [_zone(state, renderer, slot) for slot in program.shown_zones],
        "displays": [_kept_display(state, renderer, readout) for readout in program.displays],
        "stack": [
            _stack_entry(state, renderer, handle)
            for handle, event in enumerate(state.events)
            if event[PHASE] < BODY
        ],
        "waiting_for": _waiting_for(state),
        "outcome": _outcome(state),
        "decision": decision,
    }


def _outcome(state: GameState) -> v.Ending | None:
    if state.ending is None:
        return None
    winners, scores, reason = state.ending
    public = ValueRenderer(state.program, None)
    return {
        "winners": list(winners),
        "scores": list(scores),
        "reason": public.sentence(reason),
        "parts": public.parts(reason),
    }


def _waiting_for(state: GameState) -> list[v.Seat]:
    """It is a secret who is asked to react or asked secretly, and who has sealed a choice."""
    if state.sealed is not None:
        return [] if state.sealed.is_secret else [thread.seat for thread in state.sealed.threads]
    return [x.seat for x in state.questions if x.kind != "reaction" and not x.point.is_secret]


def _by_owner(value_type: RuntimeType, values: list[Any]) -> Any:
    return dict(zip(value_type.table.ids, values, strict=True)) if value_type.table else values


def _variable(state: GameState, renderer: ValueRenderer, variable: Variable) -> v.Value:
    if variable.viewers or variable.type.has_cards:
        return _state(state, renderer, variable)
    if not variable.keys:
        return renderer.json(variable.type, state.slots[variable.slot])
    _, count, stride = variable.keys[0]
    values = state.slots[variable.slot : variable.slot + count * stride]
    if len(variable.keys) == 1 and variable.type.kind in _SHOWN_AS_THEY_ARE:
        return _by_owner(variable.keys[0][0], values)
    return view_cache.part(state, renderer, variable, values, _state, variable)


def _state(
    state: GameState,
    renderer: ValueRenderer,
    variable: Variable,
    offset: int = 0,
    owners: tuple[int, ...] = (),
) -> v.Value:
    if len(owners) == len(variable.keys):
        if variable.viewers and not is_seen_by(state, variable.viewers, owners, renderer.seat):
            return None
        value = state.slots[variable.slot + offset]
        return renderer.json(variable.type, snapshot(state, variable.type, value))
    key, count, stride = variable.keys[len(owners)]
    values = [
        _state(state, renderer, variable, offset + n * stride, (*owners, n)) for n in range(count)
    ]
    return _by_owner(key, values)


def _zone(state: GameState, renderer: ValueRenderer, slot: int) -> v.Zone:
    zone = state.program.zones[slot]
    held, shuffled = state.slots[slot], state.slots[zone.bag]
    cards: list[Any] = []
    if shuffled and not (zone.viewers & renderer.bit or zone.is_held):
        # The shuffled cards of a pile that cannot be looked through are all alike.
        back: Any = renderer.card((state.faces[held[0]], 0))
        cards += map(dict.copy, [back] * shuffled)
        held = held[shuffled:]
    elif held:
        held = as_seen(state, slot, renderer.bit)
    shown: v.Card
    for card in held:
        face = state.faces[card]
        if state.seen[card] & renderer.bit:
            shown = view_cache.part(state, renderer, face, (), _face, face)
        else:
            shown = renderer.card((face, 0))
        # By its marks, a face-down card could be followed through a hand or a shuffled pile.
        if shown["face"] is not None or not zone.is_held:
            shown["state"] = {}
            if state.program.marks:
                add_marks(renderer, shown, seen_marks(state, card, renderer.seat))
        cards.append(shown)
    described: v.Zone = {
        "id": zone.id,
        "name": zone.name,
        "label": renderer.zone_label(zone),
        "deck": zone.deck.name,
        "owner": renderer.reference(zone.owner_type, zone.owner) if zone.owner_type else None,
        "seen_by": [*zone.seen_by],
        "shuffled": 0 if zone.is_held else shuffled,
        "cards": cards,
    }
    if zone.is_sorted:
        described["is_sorted"] = True
    return described


def _face(state: GameState, renderer: ValueRenderer, face: int) -> v.SeenCard:
    return renderer.face(face)


class Mark(NamedTuple):
    """Some state on a card. Its value is None to a seat that may not see it."""

    variable: Variable
    value: Any
    is_changed: bool

    def in_words(self) -> Phrase:
        label, value_type = label_of(self.variable), self.variable.type
        if self.value is True:
            return (Template((label,)),)
        return Template(("", ": ", ""), (TEXT, value_type)), label, self.value


def seen_marks(state: GameState, card: int, seat: int | None) -> tuple[Mark, ...]:
    program, found = state.program, []
    for mark in program.marks:
        if mark.deck is program.face_decks[state.faces[card]] and is_public(mark.name):
            value = state.slots[mark.slot + card * program.slots_per_card]
            is_changed = value != program.fresh_marks[mark.slot - program.card_slots]
            if is_seen_by(state, mark.viewers, [card], seat):
                found.append(Mark(mark, snapshot(state, mark.type, value), is_changed))
            else:
                found.append(Mark(mark, None, False))
    return tuple(found)


def add_marks(renderer: ValueRenderer, card: v.Card, marks: tuple[Mark, ...]) -> None:
    card["state"] = {x.variable.name: renderer.json(x.variable.type, x.value) for x in marks}
    if changed := [renderer.sentence(mark.in_words()) for mark in marks if mark.is_changed]:
        card["marks"] = changed


def type_name(value_type: RuntimeType) -> str:
    if value_type.item:
        return f"list of {type_name(value_type.item)}"
    return value_type.table.name if value_type.table else str(value_type.kind)


def label_of(declared: Readout | Setting | Variable) -> str:
    return declared.label or declared.name.rpartition(".")[2].replace("_", " ").capitalize()


def display_heading(renderer: ValueRenderer, readout: Readout) -> v.DisplayHeading:
    return {
        "name": readout.name,
        "label": renderer.label(label_of(readout)),
        "role": readout.role,
        "per": type_name(readout.per) if readout.per else None,
        "type": type_name(readout.type),
    }


def _kept_display(state: GameState, renderer: ValueRenderer, readout: Readout) -> v.Display:
    if readout.inputs is None:
        return _display(state, renderer, readout)
    inputs = readout.inputs(state.slots)
    return view_cache.part(state, renderer, readout, inputs, _display, readout)


def _display(state: GameState, renderer: ValueRenderer, readout: Readout) -> v.Display:
    # Short code runs uncharged, but a display may have thousands of owners.
    state.fuel -= readout.owners * _STEPS_PER_OWNER
    if state.fuel < 0:
        raise FaultError("these rules have too many displays to show")
    seen = (
        [is_seen_by(state, readout.viewers, [x], renderer.seat) for x in readout.each_owner]
        if readout.viewers
        else None
    )
    read, value_type, data, texts = readout.read, readout.type, [], []
    for owner in readout.each_owner:
        value = read(state, owner) if not seen or seen[owner or 0] else None
        if value_type.has_cards:
            value = snapshot(state, value_type, value)
        data.append(renderer.json(value_type, value))
        texts.append(renderer.text(value_type, value))
    if seen:
        texts = [text * is_seen for text, is_seen in zip(texts, seen, strict=True)]
    return {
        **display_heading(renderer, readout),
        "value": _by_owner(readout.per, data) if readout.per else data[0],
        "text": _by_owner(readout.per, texts) if readout.per else texts[0],
    }


def _fields(renderer: ValueRenderer, frozen: list[Any]) -> dict[str, v.Value]:
    fields = enumerate(frozen[KIND].fields, FIELDS)
    return {
        name: renderer.json(value_type, frozen[place])
        for place, (name, value_type) in fields
        if is_public(name)
    }


def _stack_entry(state: GameState, renderer: ValueRenderer, handle: int) -> v.StackEntry:
    event = state.events[handle]
    phrase = event[KIND].says(state, handle)
    cause = state.events[handle - 1][KIND] if handle else None
    return {
        **log_entry(renderer, (phrase, event_snapshot(state, event), cause, EVERYONE)),
        "answerable": event[KIND].has_own_answers,
    }


def log_entry(renderer: ValueRenderer, entry: LoggedLine) -> v.LogEntry:
    phrase, event, cause, _ = entry
    parts = renderer.parts(phrase)
    return {
        "event": event[KIND].name if event else None,
        "fields": _fields(renderer, event) if event else {},
        "cause": cause.name if cause else None,
        "text": "".join([part["text"] for part in parts]),
        "parts": parts,
    }
