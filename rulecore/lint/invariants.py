"""Tests a `check` or an `invariant`, and words how it fails."""

from __future__ import annotations

from rulecore.compile.faults import FAULTS, rule_error
from rulecore.engine.budget import SharedBudget
from rulecore.engine.program import Readout
from rulecore.engine.rendering import ValueRenderer
from rulecore.engine.state import GameState
from rulecore.ir import symbols as s
from rulecore.wording import in_words

_MOST_OWNERS = 5


def failure(
    declared: s.Readout, readout: Readout, state: GameState, budget: SharedBudget
) -> str | None:
    """A sentence, or None if it holds."""
    name = f'"{declared.label}"' if declared.label else f"`{declared.name}`"
    title = f"the {declared.word} {name}"
    try:
        failing = [x for x in readout.each_owner if not budget.reading(state, readout.read, x)]
    except FAULTS as fault:
        return f"{title} cannot be worked out ({rule_error(fault, state, declared.span).message})"
    if not failing:
        return None
    if readout.per is None:
        return f"{title} does not hold"
    renderer = ValueRenderer(state.program, None)
    names = [renderer.text(readout.per, owner) for owner in failing[:_MOST_OWNERS]]
    return f"{title} does not hold for {in_words(names + ['more'] * (len(failing) > _MOST_OWNERS))}"
