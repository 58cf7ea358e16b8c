"""Events that are never raised, state that is never read, and code that never runs."""

from __future__ import annotations

from rulecore.check import ir
from rulecore.check import symbols as s
from rulecore.check.checker import ENTRY_POINTS
from rulecore.check.warnings.flow import is_always, state_of
from rulecore.check.warnings.reach import Reach
from rulecore.check.warnings.reporting import Warner
from rulecore.diagnostics import Span


def warn_of_unraised_events(reach: Reach, unplayable: set[s.Event], warner: Warner) -> None:
    world = reach.world
    # A card that is forbidden outright is never played because of its rule, not in spite of it.
    rules = [
        rule
        for rule in world.all(s.Rule)
        if not (
            rule.timing == "forbids" and is_always(rule.condition, True) and _are_plays(rule.events)
        )
    ]
    waiting: list[tuple[Span, str, frozenset[s.Event]]] = [
        *((rule.span, f"`{rule.name}` can never fire", rule.events) for rule in rules),
        *(
            (g.span, f"`{g.name}` has nothing to count", g.tallied)
            for g in world.readouts
            if g.tallied
        ),
        *(
            (answer.span, "this can never be answered", answer.events)
            for play in world.events
            for answer in play.answers
            if answer.events and play not in unplayable
        ),
    ]
    explained = {event for play in unplayable for way in play.answers for event in way.events or ()}
    for span, what, events in waiting:
        explained |= events
        if events and not events & reach.events and not events <= unplayable:
            warner.warn_unused("event-never-raised", span, *_never(what, events))
    for event in world.events:
        if not (event.is_play or event in reach.events or event in explained):
            message = f"nothing ever raises `{event.name}`"
            warner.warn_unused("event-never-raised", event.span, message, _how_to_raise(event))


def _are_plays(events: frozenset[s.Event]) -> bool:
    return all(event.is_play for event in events)


def _never(what: str, events: frozenset[s.Event]) -> tuple[str, str]:
    event = min(events, key=lambda event: event.number)
    if not event.is_play:
        return f"{what}: nothing ever raises `{event.name}`", _how_to_raise(event)
    which = "none of those cards is ever" if len(events) > 1 else f"`{event.name}` is never"
    return f"{what}: {which} played", "a card is played in a window, or by `play(player, card)`"


def _how_to_raise(event: s.Event) -> str:
    needed = ", ".join(field.name for field in event.parameters if not field.default)
    return f"write `{event.name}({needed})` where it should happen"


def warn_of_unread_state(reach: Reach, warner: Warner) -> None:
    world = reach.world
    variables = world.all(s.StateVariable)
    # With no display hints all state is shown, which is no sign that the author had a use for it.
    places = {variable.span for variable in variables if not variable.label}
    unasked = {readout.read for readout in world.readouts if readout.span in places}
    unread: set[s.StateVariable | None] = set(variables)
    written = set()
    for routine, flow in reach.flows.items():
        if routine in unasked or not (mentions := flow.operations("state")):
            continue
        updates: set[object] = set()
        for assignment in flow.assignments:
            if state := state_of(assignment.target):
                written.add(state)
                updates.update(part for part in ir.walk(assignment) if state_of(part) is state)
        unread -= {each.subject for each in mentions if each not in updates}
    for scenario in world.scenarios if unread else ():
        unread -= {state_of(node) for node in ir.walk(*scenario.script.body)}
    for variable in variables:
        if variable in unread:
            how = "is changed, but never read" if variable in written else "is never used"
            hint = 'use it in a rule, give it a "Label" so that it is shown, or delete it'
            warner.warn_unused("unread-state", variable.span, f"`{variable.name}` {how}", hint)


def warn_of_unreachable_code(reach: Reach, warner: Warner) -> None:
    world = reach.world
    for flow in reach.flows.values():
        for span, reason in flow.dead:
            message = f"this can never run: {reason}"
            warner.warn_unused("unreachable-code", span, message, "move it, or delete it")
    for rule in world.all(s.Rule):
        if is_always(rule.condition, False):
            message = f"`{rule.name}` can never fire: its `when` is never true"
            warner.warn_unused("unreachable-code", rule.span, message, "change it, or delete it")
    for routine in _uncalled(reach):
        message = f"nothing calls `{routine.name}`"
        hint = "call it where it is needed, or delete it"
        warner.warn_unused("unreachable-code", routine.span, message, hint)
    performed = {
        each.subject for flow in reach.flows.values() for each in flow.operations("perform")
    }
    for kind in world.all(s.EntryType):
        idle = [e.effect for e in kind.entries if e.effect and warner.is_topmost(e.effect.span)]
        if idle and kind not in performed:
            message = f"this can never run: nothing performs the effect of any `{kind.name}`"
            hint = f"write `perform(player, {kind.name})` where it should happen"
            warner.warn("unreachable-code", idle[0].span, message, hint)


def _uncalled(reach: Reach) -> list[s.Routine]:
    """The head of each group of routines that nothing else calls, not those that only it calls."""
    world = reach.world
    entry_points = {world.named(name) for name in ENTRY_POINTS}
    declared = [routine for routine in world.all(s.Routine) if routine not in entry_points]
    called = {callee for routine in world.routines for callee in routine.calls}
    reached: set[s.Routine] = set()

    def spread(waiting: list[s.Routine]) -> None:
        while waiting:
            if (routine := waiting.pop()) not in reached:
                reached.add(routine)
                waiting += routine.calls

    spread(list({*world.routines} - {*declared}))
    heads = []
    for routine in sorted(declared, key=lambda routine: routine in called):
        if routine not in reached:
            heads.append(routine)
            spread([routine])
    return heads
