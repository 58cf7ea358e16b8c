"""An event that nothing raises, and what waits for one."""

from __future__ import annotations

from collections.abc import Iterator

from rulecore.diagnostics import Span
from rulecore.ir import symbols as s
from rulecore.lint.flow import is_always
from rulecore.lint.reporter import Finding, Unused
from rulecore.lint.subject import Subject
from rulecore.lint.warnings import never_playable

NEEDS_WHOLE_GAME = True


def check(subject: Subject) -> Iterator[Finding]:
    ruleset, raised = subject.ruleset, subject.reach.events
    unplayable = set(never_playable.unplayable(subject))
    rules = [rule for rule in ruleset.all(s.Rule) if not _bans_cards(rule)]
    tallies = [readout for readout in ruleset.readouts if readout.tallied]
    waiting: list[tuple[Span, str, frozenset[s.Event]]] = [
        *((rule.span, _unfired(rule), rule.events) for rule in rules),
        *((each.span, f"`{each.name}` has nothing to count", each.tallied) for each in tallies),
        *(
            (answer.span, "this can never be answered", answer.events)
            for play in ruleset.events
            for answer in play.answers
            if answer.events and play not in unplayable
        ),
    ]
    explained = {event for play in unplayable for way in play.answers for event in way.events or ()}
    for span, what, events in waiting:
        explained |= events
        if events and not events & raised and not events <= unplayable:
            yield Unused(span, *_never(what, events))
    for event in ruleset.events:
        if not (event.is_play or event in raised or event in explained):
            yield Unused(event.span, f"nothing ever raises `{event.name}`", _how_to_raise(event))


def _unfired(rule: s.Rule) -> str:
    return "this never ends" if rule.is_ending else f"`{rule.name}` can never fire"


def _bans_cards(rule: s.Rule) -> bool:
    """A card that is forbidden outright is never played because of its rule, not in spite of it."""
    is_ban = rule.timing == "forbids" and is_always(rule.condition, True)
    return is_ban and all(event.is_play for event in rule.events)


def _never(what: str, events: frozenset[s.Event]) -> tuple[str, str]:
    event = min(events, key=lambda event: event.number)
    if not event.is_play:
        return f"{what}: nothing ever raises `{event.name}`", _how_to_raise(event)
    which = "none of those cards is ever" if len(events) > 1 else f"`{event.name}` is never"
    return f"{what}: {which} played", "a card is played in a window, or by `play(player, card)`"


def _how_to_raise(event: s.Event) -> str:
    needed = ", ".join(field.name for field in event.parameters if not field.default)
    return f"write `{event.name}({needed})` where it should happen"
