"""Players that work for any ruleset."""

from __future__ import annotations

from random import Random
from typing import Protocol

from rulecore.api.decision import Decision
from rulecore.api.game import Game
from rulecore.errors import UsageError


class Bot(Protocol):
    def pick(self, game: Game, decision: Decision) -> str: ...


class RandomBot:
    def __init__(self, seed: int | None) -> None:
        self._random = Random(seed)

    def pick(self, game: Game, decision: Decision) -> str:
        return self._random.choices(decision.options, decision.weights)[0]


BOTS = {"random": RandomBot}
DEFAULT_BOT = "random"


def bot(name: str, *, seed: int | None = None) -> Bot:
    """A bundled bot. Its `pick(game, decision)` gives one of the decision's options."""
    if name not in BOTS:
        raise UsageError(f"no bot is called {name!r}; choose from {', '.join(BOTS)}")
    return BOTS[name](seed)
