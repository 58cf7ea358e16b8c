"""Counts what setting a game up would make, before any of it is made."""

from __future__ import annotations

from math import prod

from rulecore.check.context import Context
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.ruleset import owner_count

# A zone, an event, or one way to answer one, takes the room of this many plain values.
_OBJECT = 4


def check_sizes(context: Context) -> None:
    set_up, faces = context.budget.set_up, len(context.ruleset.faces.entries)
    seats = max(context.linked.player_counts)

    def count(owner: t.Type) -> int:
        return owner_count(owner, seats)

    for deck in context.ruleset.all(s.Deck):
        set_up(
            deck.span, 3 * _OBJECT * (seats if deck.is_per_player else 1) + len(deck.fields) * faces
        )
    for zone in context.ruleset.all(s.Zone):
        set_up(zone.span, _OBJECT * (count(zone.owner) if zone.owner else 1))
    for state in context.ruleset.all(s.StateVariable):
        set_up(state.span, _OBJECT + prod(map(count, state.keys)))
    for rule in context.ruleset.all(s.Rule):
        set_up(rule.span, _OBJECT + len(rule.events))
    for readout in context.ruleset.readouts:
        set_up(readout.span, _OBJECT + len(readout.tallied))
    windows = [event for event in context.ruleset.events if event.window]
    answered: set[s.Event] = set()
    for event in context.ruleset.events:
        set_up(event.span, _OBJECT + len(event.parameters))
        for answer in (*event.answers, *event.stops_at):
            events = windows if answer.events is None else answer.events
            before = len(answered)
            answered.update(events)
            # Each event that can be answered has a table with a place for every card.
            set_up(answer.span, _OBJECT * len(events) + (len(answered) - before) * faces // _OBJECT)
