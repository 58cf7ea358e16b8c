"""Gives each kind of event its rules, its window and the cards and actions that answer it."""

from __future__ import annotations

from collections import defaultdict
from typing import NamedTuple

from rulecore.compile.instance import Instance
from rulecore.engine import program as p
from rulecore.engine import triggers
from rulecore.engine.event_stack import FIELDS
from rulecore.engine.state import GameState
from rulecore.ir import nodes as ir
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.ruleset import CheckedRuleset

Way = tuple[p.Code | None, bool]
Answers = dict[s.Event, list[Way]]


def wire_events(instance: Instance) -> None:
    ruleset = instance.ruleset
    for event in ruleset.events:
        _describe(instance, event)
    rules = _add_rules(instance)
    _open_windows(instance)
    if instance.program.semantics.skips_barred_seats:
        _find_bars(instance, rules)
    program, actions = instance.program, (x for x in ruleset.events if x.is_playable and not x.face)
    program.playable_actions = tuple(map(instance.kind, actions))
    program.has_stops = any(event.stop for event in ruleset.events)
    program.moved = instance.kind(ruleset.moved) if ruleset.moved else None


def rules_in_order(ruleset: CheckedRuleset) -> list[s.Rule]:
    """As they are tried. A rule's place here is the place of its `bit`."""
    return sorted(ruleset.all(s.Rule), key=lambda rule: rule.is_ending)


def _add_rules(instance: Instance) -> dict[s.Rule, p.Rule]:
    code, wired = instance.optional_code, {}
    waiting: defaultdict[tuple[s.Event, str], list[s.Rule]] = defaultdict(list)
    for place, rule in enumerate(rules_in_order(instance.ruleset)):
        label = rule.label or (
            instance.kind(rule.face.play).label if rule.face and rule.face.play else None
        )
        wired[rule] = p.Rule(
            rule.id, label, 1 << place, code(rule.condition), code(rule.body), code(rule.rows)
        )
        for event in rule.events:
            waiting[event, rule.timing].append(rule)
    plain = {
        rule: triggers.for_each_row(each) if each.rows else each for rule, each in wired.items()
    }
    for (event, timing), rules in waiting.items():
        in_turn = [plain[rule] for rule in rules]
        if timing == "after" and event.order:
            chosen = [wired[rule] for rule in rules if not rule.is_ending]
            in_turn[: len(chosen)] = [triggers.in_chosen_order(chosen, instance.code(event.order))]
        setattr(instance.kind(event), timing, tuple(in_turn))
    return plain


def _find_bars(instance: Instance, rules: dict[s.Rule, p.Rule]) -> None:
    """A rule bars a seat from a window if it forbids every answer there, for public reasons."""
    forbidding = [rule for rule in rules if rule.timing == "forbids"]
    for kind in instance.program.events if forbidding else ():
        plays = [answer.play for answer in (*kind.card_answers, *kind.action_answers) if answer]
        events = {instance.ruleset.events[play.number] for play in plays}
        covering = (rule for rule in forbidding if events and events <= rule.events)
        kind.bars = tuple(rules[x] for x in covering if instance.compiled.secrets.bars_publicly(x))
        kind.any_answer = plays[0] if plays else None


def _describe(instance: Instance, event: s.Event) -> None:
    kind, code = instance.kind(event), instance.optional_code
    kind.fields = tuple(
        (field.name, instance.runtime_type(field.type)) for field in event.parameters
    )
    types = [value_type for _, value_type in kind.fields]
    kind.card_fields = tuple(each for each in enumerate(types, FIELDS) if each[1].has_cards)
    kind.bulky = p.bulky_among(types, FIELDS)
    kind.body, kind.cost = code(event.body), code(event.cost)
    kind.says, kind.stop = code(event.says), code(event.stop)
    kind.is_answer, kind.is_playable = bool(event.answers), event.is_playable
    kind.playable_when, kind.rows = code(event.playable_when), code(event.rows)
    worded = ir.walk(*event.says.body) if event.says and event.targets else ()
    read = {field.subject for field in worded if isinstance(field, ir.EventField)}
    kind.says_targets = bool(read - {"player", "card"})
    kind.targets = tuple(
        p.Target(
            instance.choice_point(each.choice),
            instance.code(each.candidates),
            instance.code(each.prompt),
            code(each.labels),
            code(each.amount),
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
        for stop in play.stops_at:
            way = _both(instance.optional_code(stop.condition), anytime[play][0][0]), True
            for event in (each for each in stop.events or () if each.window):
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
            kind.bit, kind.card_answers = 1 << event.number, window.by_face
            kind.has_own_answers = event in specific
            kind.action_answers = tuple(window.actions[n] for n in sorted(window.actions))
            kind.priority = instance.optional_code(event.window) or _round_the_table(
                event, instance.program.players
            )


def _both(first: p.Code | None, second: p.Code | None) -> p.Code | None:
    if first and second:
        return lambda *given: first(*given) and second(*given)
    return first or second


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
