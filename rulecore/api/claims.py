"""Tests what a ruleset claims of itself: its checks and its invariants."""

from __future__ import annotations

from collections.abc import Iterator

from rulecore.check import symbols as s
from rulecore.check.world import World
from rulecore.compile.faults import FAULTS, rule_error
from rulecore.diagnostics import in_words
from rulecore.engine import driver
from rulecore.engine.program import Gauge
from rulecore.engine.state import State
from rulecore.engine.values import Reader

_MOST_OWNERS = 5


def false_claims(world: World, state: State, word: str) -> Iterator[tuple[s.Gauge, str]]:
    """Each `check` or `invariant` that does not hold, with the words that say how it fails."""
    for declared, gauge in zip(world.gauges, state.program.gauges, strict=True):
        if gauge.word != word:
            continue
        try:
            failing = [
                owner for owner in owners(gauge) if not driver.reading(state, gauge.read, owner)
            ]
        except FAULTS as fault:
            yield (
                declared,
                f"cannot be worked out ({rule_error(fault, state, declared.span).message})",
            )
            continue
        if failing:
            yield declared, f"does not hold{_for_whom(state, gauge, failing)}"


def owners(gauge: Gauge) -> list[int | None]:
    return [*range(gauge.owners)] if gauge.per else [None]


def title(gauge: s.Gauge) -> str:
    return (
        f'the {gauge.word} "{gauge.label}"' if gauge.label else f"the {gauge.word} `{gauge.name}`"
    )


def _for_whom(state: State, gauge: Gauge, failing: list[int | None]) -> str:
    if gauge.per is None:
        return ""
    reader = Reader(state.program, None)
    names = [reader.text(gauge.per, owner) for owner in failing[:_MOST_OWNERS]]
    return f" for {in_words(names + ['more'] * (len(failing) > _MOST_OWNERS))}"
