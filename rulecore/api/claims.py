"""Tests what a ruleset claims of itself: its checks and its invariants."""

from __future__ import annotations

from collections.abc import Iterator

from rulecore.check import symbols as s
from rulecore.check.world import World
from rulecore.compile.faults import FAULTS, rule_error
from rulecore.engine import driver
from rulecore.engine.program import Readout
from rulecore.engine.state import GameState
from rulecore.engine.values import ValueRenderer
from rulecore.wording import in_words

_MOST_OWNERS = 5


def false_claims(world: World, state: GameState, word: str) -> Iterator[tuple[s.Readout, str]]:
    """Each `check` or `invariant` that does not hold, with the words that say how it fails."""
    for declared, readout in zip(world.readouts, state.program.readouts, strict=True):
        if readout.word != word:
            continue
        try:
            failing = [
                owner for owner in owners(readout) if not driver.reading(state, readout.read, owner)
            ]
        except FAULTS as fault:
            yield (
                declared,
                f"cannot be worked out ({rule_error(fault, state, declared.span).message})",
            )
            continue
        if failing:
            yield declared, f"does not hold{_for_whom(state, readout, failing)}"


def owners(readout: Readout) -> list[int | None]:
    return [*range(readout.owners)] if readout.per else [None]


def title(readout: s.Readout) -> str:
    return (
        f'the {readout.word} "{readout.label}"'
        if readout.label
        else f"the {readout.word} `{readout.name}`"
    )


def _for_whom(state: GameState, readout: Readout, failing: list[int | None]) -> str:
    if readout.per is None:
        return ""
    renderer = ValueRenderer(state.program, None)
    names = [renderer.text(readout.per, owner) for owner in failing[:_MOST_OWNERS]]
    return f" for {in_words(names + ['more'] * (len(failing) > _MOST_OWNERS))}"
