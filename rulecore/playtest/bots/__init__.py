"""Players that work for any ruleset."""

from __future__ import annotations

from rulecore.api.arguments import as_seed, as_whole, shown
from rulecore.errors import UsageError
from rulecore.playtest.bots.base import Bot, RandomBot
from rulecore.playtest.bots.greedy import GreedyBot
from rulecore.playtest.bots.search import SearchBot

__all__ = ["BOTS", "DEFAULT_BOT", "Bot", "bot"]

BOTS: dict[str, type[RandomBot]] = {"random": RandomBot, "greedy": GreedyBot, "search": SearchBot}
DEFAULT_BOT = "greedy"


def bot(name: str, *, seed: int | None = None, budget: int | None = None) -> Bot:
    """A bundled bot. Its `pick(game, decision)` gives one of the decision's options.

    `budget` is roughly how many decisions it may try out for each one that it makes.
    """
    if not isinstance(name, str) or name not in BOTS:
        raise UsageError(f"no bot is called {shown(name)}; choose from {', '.join(BOTS)}")
    work = as_whole(budget)
    if budget is not None and (work is None or work < 1):
        raise UsageError(f"a budget is a whole number above 0, not {shown(budget)}")
    return BOTS[name](None if seed is None else as_seed(seed), work)
