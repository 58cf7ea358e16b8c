"""What all bots share."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from contextlib import suppress
from random import Random
from typing import Protocol

from rulecore.api.decision import Decision
from rulecore.api.game import Game
from rulecore.api.lookahead import index_of_pass, numbers_offered, worth_weighing
from rulecore.errors import UsageError
from rulecore.playtest.bots.determinization import Determinization, Meter, OverworkError
from rulecore.playtest.bots.shortlists import narrow, spread

# A pick stops at this much work and so many budgets, however little it has found out by then.
_MOST_WORK, _MOST_BUDGETS = 30_000, 20
# After this many moves in a row, or answers between two turns, a bot lets the game go on. It is
# prime, so that a loop of several picks cannot always be at the same one.
_LONGEST_TURN = 199
# Finding out whether a move ends the turn takes work, so the first so many are not looked at.
_UNWATCHED_MOVES = 30


class Bot(Protocol):
    def pick(self, game: Game, decision: Decision) -> str: ...


class RandomBot:
    _usual_budget = 0

    def __init__(self, seed: int | None, budget: int | None = None) -> None:
        self._random = Random(seed)
        self._budget = budget or self._usual_budget
        # For all its picks so far, in the units of the budget.
        self.work = 0

    def pick(self, game: Game, decision: Decision) -> str:
        if not isinstance(game, Game) or not isinstance(decision, Decision):
            raise UsageError("a bot picks from a game and one of its pending decisions")
        if decision.weights:
            return self._random.choices(decision.options, decision.weights)[0]
        return self._decide(game, decision)

    def _decide(self, game: Game, decision: Decision) -> str:
        return self._random.choices(decision.options)[0]


class ThinkingBot(RandomBot, ABC):
    """Thinks only when there is a real choice, and never keeps the move for ever."""

    # Its picks since it was last seen to hand the move on.
    _moves = _answers = 0

    def _decide(self, game: Game, decision: Decision) -> str:
        if not any(
            pending.seat == decision.seat and pending.options == decision.options
            for pending in game.pending
        ):
            raise UsageError(f"the game is not waiting for decision {decision.id}")
        indexes = worth_weighing(game, decision)
        if len(indexes) == 1:
            return decision.options[indexes[0]]
        if (passing := index_of_pass(decision)) is not None:
            best = self._weigh(game, decision, indexes)
            self._answers += best != passing
            if self._answers >= _LONGEST_TURN:
                best, self._answers = passing, 0
        elif decision.kind == "action":
            best = self._move(game, decision, indexes)
        else:
            best = self._weigh(game, decision, indexes)
        return decision.options[best]

    def _move(self, game: Game, decision: Decision, indexes: Sequence[int]) -> int:
        self._moves += 1
        # With one seat, the whole game is one turn.
        if self._moves > _LONGEST_TURN * (1 if game.players > 1 else 10):
            ways_out = self._ways_out(game, decision, indexes)
            best = self._weigh(game, decision, ways_out or [self._random.choice(indexes)])
        else:
            best = self._weigh(game, decision, indexes)
        if self._moves > _UNWATCHED_MOVES and self._ways_out(game, decision, [best]):
            self._moves = self._answers = 0
        return best

    def _ways_out(self, game: Game, decision: Decision, indexes: Sequence[int]) -> list[int]:
        """The options after which another seat moves, or the game is over."""
        found = []
        with suppress(OverworkError):
            world = self._world(game, decision, Meter(_MOST_WORK))
            for index in spread(indexes, _LONGEST_TURN):
                line = world.fork()
                if question := line.question:
                    line.answer(question, index)
                if not line.keeps_the_move():
                    found.append(index)
        return found

    def _weigh(self, game: Game, decision: Decision, indexes: Sequence[int]) -> int:
        if len(indexes) == 1:
            return indexes[0]
        meter = Meter(_MOST_WORK + _MOST_BUDGETS * self._budget)
        numbers = numbers_offered(decision)
        best = narrow(numbers, indexes, lambda few: self._best_of(game, decision, few, meter))
        self.work += meter.spent
        return best

    def _world(self, game: Game, decision: Decision, meter: Meter) -> Determinization:
        assert isinstance(decision.seat, int)
        return Determinization(game, decision.seat, self._random.getrandbits(64), meter)

    @abstractmethod
    def _best_of(self, game: Game, decision: Decision, indexes: Sequence[int], meter: Meter) -> int:
        """Gives an answer even if the meter runs out."""

    def _break_tie(self, decision: Decision, tied: Sequence[int]) -> int:
        """An answer that gains nothing is kept for later."""
        if decision.kind == "reaction" and decision.options[max(tied)] == "pass":
            return max(tied)
        return self._random.choice(tied)
