"""Works out the exact result of each option, where a game is small enough and has no luck."""

from __future__ import annotations

from collections.abc import Sequence

from rulecore.playtest.bots.determinization import Determinization
from rulecore.playtest.bots.judging import LOSS, WIN

_DEEPEST = 100


class _UnsolvableError(Exception):
    pass


def soundest(world: Determinization, indexes: Sequence[int], budget: int) -> Sequence[int] | None:
    """The options with the best result against best play, or None if that is out of reach."""
    if world.has_cards:
        return None
    solver = _Solver(budget)
    try:
        found = [solver.after(world, index, LOSS, WIN, _DEEPEST) for index in indexes]
    except _UnsolvableError:
        return None
    best = max(found)
    # The others are taken to act as one rival. A win against that is sure, but nothing else is,
    # unless there is just one other seat and it really is a rival.
    if best < WIN and not (world.players == 2 and solver.has_seen_a_loser):
        return None
    return [index for index, result in zip(indexes, found, strict=True) if result == best]


class _Solver:
    def __init__(self, budget: int) -> None:
        self._budget = budget
        self.has_seen_a_loser = False

    def after(
        self, world: Determinization, index: int, low: float, high: float, depth: int
    ) -> float:
        """Alpha-beta: a result outside `low` to `high` is only a bound."""
        child = world.fork()
        if question := child.question:
            child.answer(question, index)
        is_spent = not depth or world.meter.spent > self._budget
        if child.luck != world.luck or world.is_sealed or is_spent:
            raise _UnsolvableError
        question = child.question
        if question is None:
            return self._result(child)
        is_mine = question.seat == world.seat
        for reply in range(len(question.options)):
            result = self.after(child, reply, low, high, depth - 1)
            low, high = (max(low, result), high) if is_mine else (low, min(high, result))
            if low >= high:
                break
        return low if is_mine else high

    def _result(self, world: Determinization) -> float:
        if world.is_broken:
            return LOSS
        winners = world.ending[0] if world.ending else ()
        if not winners:
            return 0.0
        self.has_seen_a_loser |= len(winners) < world.players
        return WIN / len(winners) if world.seat in winners else LOSS
