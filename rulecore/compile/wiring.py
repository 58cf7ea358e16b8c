"""Gives each kind of event its rules, its window and the cards and actions that answer it."""

from __future__ import annotations

from typing import NamedTuple

from rulecore.compile.instance import Instance
from rulecore.engine import program as p
from rulecore.engine.event_stack import FIELDS
from rulecore.engine.state import GameState
from rulecore.ir import nodes as ir
from rulecore.ir import symbols as s
from rulecore.ir import types as t

Way = tuple[p.Code | None, bool]
Answers = dict[s.Event, list[Way]]


def wire_events(instance: Instance) -> None:
    ruleset = instance.ruleset
    for event in ruleset.events:
        _describe(instance, event)
    for place, rule in enumerate(ruleset.all(s.Rule)):
        code = instance.optional_code
        wired = p.Rule(rule.id, rule.label, 1 << place, code(rule.condition), code(rule.body))
        for event in rule.events:
            kind = instance.kind(event)
            setattr(kind, rule.timing, (*getattr(kind, rule.timing), wired))
    _open_windows(instance)


def _describe(instance: Instance, event: s.Event) -> None:
    kind, code = instance.kind(event), instance.optional_code
    kind.fields = tuple(
        (field.name, instance.runtime_type(field.type)) for field in event.parameters
    )
    kind.has_cards = any(value_type.has_cards for _, value_type in kind.fields)
    kind.is_bulky = any(value_type.is_bulky for _, value_type in kind.fields)
    kind.body, kind.cost = code(event.body), code(event.cost)
    kind.says, kind.stop = code(event.says), code(event.stop)
    kind.is_answer = bool(event.answers)
    worded = ir.walk(*event.says.body) if event.says and event.targets else ()
    read = {field.subject for field in worded if isinstance(field, ir.EventField)}
    kind.says_targets = bool(read - {"player", "card"})
    kind.targets = tuple(
        p.Target(
            instance.choice_point(each.choice),
            instance.code(each.candidates),
            instance.code(each.prompt),
            code(each.labels),
        )
        for each in event.targets
    )


def _open_windows(instance: Instance) -> None:
    """An any-time card may be played only where the ruleset has declared a window."""
    ruleset = instance.ruleset
    anytime: Answers = {}
    specific: dict[s.Event, Answers] = {}
    for play in ruleset.events:
        for answer in play.answers:
            way = instance.optional_code(answer.condition), answer.events is not None
            if answer.events is None:
                anytime.setdefault(play, []).append(way)
            for event in answer.events or ():
                specific.setdefault(event, {}).setdefault(play, []).append(way)
    # Most windows are alike but for a few cards, so each starts from one of these.
    unanswered = _Window((None,) * len(ruleset.faces.entries), {})
    usual = _widened(instance, unanswered, anytime)
    for event in ruleset.events:
        if event in specific or (event.window and anytime):
            window = usual if event.window else unanswered
            if event in specific:
                window = _widened(instance, window, specific[event])
            kind = instance.kind(event)
            kind.card_answers = window.by_face
            kind.action_answers = tuple(window.actions[n] for n in sorted(window.actions))
            kind.priority = instance.optional_code(event.window) or _round_the_table(
                event, instance.program.players
            )


class _Window(NamedTuple):
    by_face: tuple[p.Answer | None, ...]
    # By the action's number, which is its order among the options.
    actions: dict[int, p.Answer]


def _widened(instance: Instance, window: _Window, answers: Answers) -> _Window:
    """The new ways to play a card come before those that it had."""
    by_face, actions = list(window.by_face), dict(window.actions)
    for play, ways in answers.items():
        known = by_face[play.face.number] if play.face else actions.get(play.number)
        answer = p.Answer(instance.kind(play), (*ways, *(known.ways if known else ())))
        if play.face:
            by_face[play.face.number] = answer
        else:
            actions[play.number] = answer
    return _Window(tuple(by_face), actions)


def _round_the_table(event: s.Event, players: int) -> p.Code:
    """With no `window` clause, seats are asked in order from the first that the event names."""
    seats = tuple(range(players))
    places = [i for i, field in enumerate(event.parameters, FIELDS) if field.type is t.PLAYER]

    def priority(state: GameState, handle: int) -> tuple[int, ...]:
        first = state.events[handle][places[0]] if places else 0
        return seats[first:] + seats[:first]

    return priority
