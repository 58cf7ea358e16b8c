"""How well a seat has done in a world, and who is on its side."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

from rulecore.playtest.bots.determinization import Determinization

WIN = 1.0
LOSS = -1.0


class Standing(NamedTuple):
    # By seat, with higher better: the ruleset's estimate, or else its final scores.
    scores: Sequence[int]
    # None until the game is over.
    winners: Sequence[int] | None
    is_broken: bool = False


def standing(world: Determinization) -> Standing:
    if world.is_broken:
        return Standing([0] * world.players, None, True)
    scores, ending = world.scores(), world.ending
    if ending is None:
        return Standing(scores or [0] * world.players, None)
    winners, finals = ending
    is_lowest_best = bool(winners) and finals[winners[0]] == min(finals) < max(finals)
    return Standing(scores or ([-final for final in finals] if is_lowest_best else finals), winners)


class Sides:
    """Seats count as one side until they are seen to score differently, or to win apart.

    A rival that has yet to be told apart does no harm: no line so far has put it ahead or behind.
    """

    def __init__(self, players: int) -> None:
        self.count = 1
        self._labels = [0] * players

    def judge(self, world: Determinization) -> Standing:
        """The world's standing, which may part some sides."""
        found = standing(world)
        if self.count < len(self._labels):
            labels: dict[object, int] = {}
            self._labels = [
                labels.setdefault((label, score, seat in (found.winners or ())), len(labels))
                for seat, (label, score) in enumerate(zip(self._labels, found.scores, strict=True))
            ]
            self.count = len(labels)
        return found

    def result(self, found: Standing, seat: int) -> float:
        """1 for a win, a share of that if sides share it, -1 for a loss, and 0 for no end yet."""
        if found.is_broken:
            # A fault is bad for the bot, and nothing that it should expect of the others.
            return LOSS
        if found.winners is None:
            return 0.0
        if not found.winners:
            # Between rivals this is a draw. Where all play together, it is how they lose.
            return LOSS / 2 if self.count == 1 else 0.0
        if seat not in found.winners:
            return LOSS
        return WIN / len({self._labels[winner] for winner in found.winners})

    def lead(self, found: Standing, seat: int) -> float:
        """How far a seat is ahead. Its best rival counts as much as all its rivals do."""
        scores, mine = found.scores, self._labels[seat]
        rivals = [score for score, label in zip(scores, self._labels, strict=True) if label != mine]
        return scores[seat] - ((max(rivals) + sum(rivals) / len(rivals)) / 2 if rivals else 0)
