"""Works out the exact result of each option, where a game is small enough and has no luck."""

from __future__ import annotations

from collections.abc import Sequence

from rulecore.playtest.bots.determinization import Determinization
from rulecore.playtest.bots.judging import LOSS, WIN, results

_DEEPEST = 100


class _UnsolvableError(Exception):
    pass


def soundest(world: Determinization, indexes: Sequence[int], budget: int) -> Sequence[int] | None:
    """The options with the best result against best play, or None if that is out of reach."""
    if world.has_cards:
        return None
    try:
        found = [_after(world, index, LOSS, WIN, _DEEPEST, budget) for index in indexes]
    except _UnsolvableError:
        return None
    best = max(found)
    # Several rivals are taken to act as one. A win against that is sure, but nothing else is.
    if world.players > 2 and best < WIN:
        return None
    return [index for index, result in zip(indexes, found, strict=True) if result == best]


def _after(
    world: Determinization, index: int, low: float, high: float, depth: int, budget: int
) -> float:
    """Alpha-beta: a result outside `low` to `high` is only a bound."""
    child = world.fork()
    if question := child.question:
        child.answer(question, index)
    if child.luck != world.luck or world.is_sealed or not depth or world.meter.spent > budget:
        raise _UnsolvableError
    question = child.question
    if question is None:
        return results(child)[world.seat]
    is_mine = question.seat == world.seat
    for reply in range(len(question.options)):
        result = _after(child, reply, low, high, depth - 1, budget)
        low, high = (max(low, result), high) if is_mine else (low, min(high, result))
        if low >= high:
            break
    return low if is_mine else high
