"""What all bots share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from random import Random
from typing import Protocol

from rulecore.api.decision import Decision
from rulecore.api.game import Game
from rulecore.api.lookahead import numbers_offered, worth_weighing
from rulecore.errors import UsageError
from rulecore.playtest.bots.shortlists import narrow


class Bot(Protocol):
    def pick(self, game: Game, decision: Decision) -> str: ...


class RandomBot:
    _usual_budget = 0

    def __init__(self, seed: int | None, budget: int | None = None) -> None:
        self._random = Random(seed)
        self._budget = budget or self._usual_budget

    def pick(self, game: Game, decision: Decision) -> str:
        if not isinstance(game, Game) or not isinstance(decision, Decision):
            raise UsageError("a bot picks from a game and one of its pending decisions")
        if decision.weights:
            return self._random.choices(decision.options, decision.weights)[0]
        return self._decide(game, decision)

    def _decide(self, game: Game, decision: Decision) -> str:
        return self._random.choices(decision.options)[0]


class ThinkingBot(RandomBot, ABC):
    """Thinks only when there is a real choice."""

    def _decide(self, game: Game, decision: Decision) -> str:
        if not any(
            pending.seat == decision.seat and pending.options == decision.options
            for pending in game.pending
        ):
            raise UsageError(f"the game is not waiting for decision {decision.id}")
        indexes = worth_weighing(game, decision)
        if len(indexes) == 1:
            return decision.options[indexes[0]]
        best = narrow(
            numbers_offered(decision), indexes, lambda few: self._best_of(game, decision, few)
        )
        return decision.options[best]

    @abstractmethod
    def _best_of(self, game: Game, decision: Decision, indexes: Sequence[int]) -> int: ...

    def _break_tie(self, decision: Decision, tied: Sequence[int]) -> int:
        """An answer that gains nothing is kept for later."""
        if decision.kind == "reaction" and decision.options[max(tied)] == "pass":
            return max(tied)
        return self._random.choice(tied)
