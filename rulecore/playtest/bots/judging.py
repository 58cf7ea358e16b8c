"""How well a seat has done in a world."""

from __future__ import annotations

from collections.abc import Sequence

from rulecore.playtest.bots.determinization import Determinization

WIN = 1.0
LOSS = -1.0


def results(world: Determinization) -> list[float]:
    """By seat: 1 for a win, a share for a shared one, -1 for a loss, 0 for a draw or no end yet."""
    seats = range(world.players)
    if world.is_broken:
        # A fault is bad for the bot, and nothing that it should expect of the others.
        return [LOSS] * world.players
    ending = world.ending
    if ending is None or not ending[0]:
        return [0.0] * world.players
    return [WIN / len(ending[0]) if seat in ending[0] else LOSS for seat in seats]


def standings(world: Determinization) -> Sequence[int]:
    """By seat, with higher better: the ruleset's estimate, or else its final scores."""
    if not world.is_broken:
        if scores := world.scores():
            return scores
        if ending := world.ending:
            winners, finals = ending
            is_lowest_best = bool(winners) and finals[winners[0]] == min(finals)
            return [-final for final in finals] if is_lowest_best else finals
    return [0] * world.players


def lead(scores: Sequence[int], seat: int) -> float:
    """How far a seat is ahead. Its best rival counts as much as the whole field does."""
    rivals = [*scores[:seat], *scores[seat + 1 :]]
    return scores[seat] - (max(rivals) + sum(rivals) / len(rivals)) / 2 if rivals else scores[seat]
