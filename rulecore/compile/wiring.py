"""Gives each kind of event its rules, its window and the cards and actions that answer it."""

from __future__ import annotations

from rulecore.check import ir
from rulecore.check import symbols as s
from rulecore.check import types as t
from rulecore.compile.instance import Instance
from rulecore.engine import program as p
from rulecore.engine.records import FIELDS
from rulecore.engine.state import State

Way = tuple[p.Code | None, bool]


def wire_events(instance: Instance) -> None:
    world = instance.compiled.world
    for event in world.events:
        _describe(instance, event)
    for place, rule in enumerate(world.all(s.Rule)):
        code = instance.code
        wired = p.Rule(rule.name, rule.label, 1 << place, code(rule.condition), code(rule.body))
        for event in rule.events:
            kind = instance.kinds[event]
            setattr(kind, rule.timing, (*getattr(kind, rule.timing), wired))
    for event, answering in _answers_by_event(instance).items():
        _open_window(instance, event, answering)


def _describe(instance: Instance, event: s.Event) -> None:
    kind, code = instance.kinds[event], instance.code
    kind.label = event.label
    kind.text = instance.evaluate(event.text) if event.text else ""
    if event.face:
        looks = instance.program.face_table.columns
        kind.label, kind.text = (looks[name].values[event.face.number] for name in ("name", "text"))
    kind.fields = tuple((field.name, instance.shape(field.type)) for field in event.parameters)
    kind.has_cards = any(shape.has_cards for _, shape in kind.fields)
    kind.body, kind.cost = code(event.body), code(event.cost)
    kind.says, kind.stop = code(event.says), code(event.stop)
    kind.is_play, kind.is_answer = event.is_play, bool(event.answers)
    worded = ir.walk(*event.says.body) if event.says and event.targets else ()
    read = {op.subject for op in worded if isinstance(op, ir.Op) and op.name == "event_field"}
    kind.says_targets = bool(read - {"player", "card"})
    kind.targets = tuple(
        p.Target(
            instance.site(each.choice), code(each.candidates), code(each.prompt), code(each.labels)
        )
        for each in event.targets
    )


def _answers_by_event(instance: Instance) -> dict[s.Event, dict[s.Event, list[Way]]]:
    """An any-time card may be played only where the ruleset has declared a window."""
    events = instance.compiled.world.events
    windows = [event for event in events if event.window]
    found: dict[s.Event, dict[s.Event, list[Way]]] = {}
    for play in events:
        for answer in sorted(play.answers, key=lambda answer: answer.events is None):
            way = instance.code(answer.condition), answer.events is not None
            for event in windows if answer.events is None else answer.events:
                found.setdefault(event, {}).setdefault(play, []).append(way)
    return found


def _open_window(instance: Instance, event: s.Event, answering: dict[s.Event, list[Way]]) -> None:
    kind = instance.kinds[event]
    answers = {
        play: p.Answer(instance.kinds[play], tuple(ways)) for play, ways in answering.items()
    }
    faces = instance.compiled.world.faces.entries
    kind.card_answers = tuple(answers.get(face.play) for face in faces if face.play)
    kind.action_answers = tuple(answer for play, answer in answers.items() if not play.face)
    kind.priority = instance.code(event.window) or _round_the_table(event, instance.program.players)


def _round_the_table(event: s.Event, players: int) -> p.Code:
    """With no `window` clause, seats are asked in order from the first that the event names."""
    seats = tuple(range(players))
    places = [i for i, field in enumerate(event.parameters, FIELDS) if field.type is t.PLAYER]

    def priority(state: State, handle: int) -> tuple[int, ...]:
        first = state.events[handle][places[0]] if places else 0
        return seats[first:] + seats[:first]

    return priority
