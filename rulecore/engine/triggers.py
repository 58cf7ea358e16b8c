"""Rules that fire once for each copy of a card, and rules that a player puts in order.

Each is wrapped as one plain `Rule`, so the pipeline needs to know of neither.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from attrs import evolve

from rulecore.engine.choices import choose
from rulecore.engine.event_stack import CANCELLED, PHASE
from rulecore.engine.program import ChoicePoint, Code, Rule, Template
from rulecore.engine.state import PAUSE, GameState, Pause, out_of_steps, suspend

# What a rule is given besides the event, such as the card that it is on and whose that is.
Row = tuple[Any, ...]
Trigger = tuple[Rule, Row]
_WHICH_FIRST = (Template(("Which happens first?",)),)


def _applies(state: GameState, rule: Rule, handle: int, row: Row) -> bool:
    state.fuel -= 1
    if state.fuel < 0:
        raise out_of_steps()
    return rule.condition is None or bool(rule.condition(state, handle, *row))


def _triggers(state: GameState, rules: Sequence[Rule], handle: int) -> tuple[Trigger, ...]:
    return tuple(
        (rule, row)
        for rule in rules
        for row in (rule.rows(state) if rule.rows else ((),))
        if _applies(state, rule, handle, row)
    )


def _fire(state: GameState, handle: int, trigger: Trigger) -> Any:
    """An earlier trigger may have taken the card away, or made the condition false."""
    rule, row = trigger
    is_in_force = rule.rows is None or row in rule.rows(state)
    if not (rule.body and is_in_force and _applies(state, rule, handle, row)):
        return None
    if state.observer:
        state.observer.rule_fired(state, rule, handle)
    return rule.body(state, handle, *row)


def _fire_each(state: GameState, handle: int, triggers: tuple[Trigger, ...]) -> Pause | None:
    for place, trigger in enumerate(triggers, 1):
        if state.events[handle][PHASE] >= CANCELLED:
            break
        if _fire(state, handle, trigger) is PAUSE:
            return suspend(state, _fire_each, handle, triggers[place:])
    return None


def for_each_row(rule: Rule) -> Rule:
    rows = rule.rows
    assert rows is not None

    def condition(state: GameState, handle: int) -> bool:
        for row in rows(state):  # noqa: SIM110 - a generator would cost more than the usual loop
            if _applies(state, rule, handle, row):
                return True
        return False

    def body(state: GameState, handle: int) -> Pause | None:
        return _fire_each(state, handle, tuple((rule, row) for row in rows(state)))

    return evolve(rule, condition=condition, body=body, rows=None)


def in_chosen_order(rules: Sequence[Rule], chooser: Code) -> Rule:
    def body(state: GameState, handle: int) -> Pause | None:
        return _order(state, handle, chooser(state, handle), _triggers(state, rules, handle), False)

    return Rule("", None, 0, None, body)


def _order(
    state: GameState, handle: int, seat: int, left: tuple[Trigger, ...], has_chosen: bool
) -> Pause | None:
    while left:
        place = state.answer if has_chosen else _ask(state, seat, left)
        if place is PAUSE:
            return suspend(state, _order, handle, seat, left, True)
        first, left, has_chosen = left[place], left[:place] + left[place + 1 :], False
        if _fire(state, handle, first) is PAUSE:
            return suspend(state, _order, handle, seat, left, False)
    return None


def _ask(state: GameState, seat: int, triggers: tuple[Trigger, ...]) -> Any:
    """Nobody is asked to order copies of one rule."""
    if len({rule for rule, _ in triggers}) == 1:
        return 0
    counts, names, labels = Counter[str](), [], []
    for place, (rule, _) in enumerate(triggers):
        counts[rule.name] += 1
        names.append(rule.name + f"#{counts[rule.name]}" * (counts[rule.name] > 1))
        labels += [(place, (Template((rule.label,)),))] if rule.label else []
    point = ChoicePoint(None, tuple(names), ids=dict(enumerate(names)))
    return choose(state, point, seat, tuple(range(len(names))), _WHICH_FIRST, tuple(labels))
