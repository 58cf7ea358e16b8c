"""Scenarios and simulations for embedders: in this process, with no files, and as plain data.

The machinery is imported on first use, so that a program that only plays does not wait for it.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf
from typing import TYPE_CHECKING

from rulecore.api.arguments import as_count, as_whole, shown
from rulecore.api.loading import Ruleset, build
from rulecore.api.rules import Rules
from rulecore.errors import UsageError
from rulecore.link.given_files import Files
from rulecore.playtest.types import Comparison, ScenarioResult, Simulation

if TYPE_CHECKING:
    from rulecore.playtest.simulation.batches import Batch
    from rulecore.playtest.simulation.plans import Plan

# It is told how many games have been played. A true answer stops the run.
Progress = Callable[[int], object]


def run_scenarios(
    ruleset: Ruleset,
    *,
    variants: Iterable[Ruleset] = (),
    settings: Mapping[str, object] | None = None,
    files: Files | None = None,
    only: str = "",
) -> list[ScenarioResult]:
    """Runs those with `only` in their title, as `rulecore test` does. Raises RulesetError."""
    from rulecore.playtest import scenarios

    if not isinstance(only, str):
        raise UsageError(f"`only` is text, not {shown(only)}")
    built = build(ruleset, variants, settings, scenarios="all", files=files)
    return [result.as_json() for result in scenarios.run_scenarios(built, only)]


def simulate(
    rules: Rules,
    *,
    games: int = 1_000,
    players: int | None = None,
    bots: Sequence[str] = ("random",),
    rotate: bool = False,
    seed: int = 0,
    limit: int = 100_000,
    progress: Progress | None = None,
    time_limit: float | None = None,
) -> Simulation:
    """Has bots play many games, and gives what `rulecore simulate --format json` prints."""
    from rulecore.playtest.simulation.results import result_json, results_of

    played = _played([rules], games, players, bots, rotate, seed, limit, progress, time_limit)
    return result_json(*results_of([rules], *played))


def compare(
    base: Rules,
    variant: Rules,
    *,
    games: int = 1_000,
    players: int | None = None,
    bots: Sequence[str] = ("random",),
    rotate: bool = False,
    seed: int = 0,
    limit: int = 100_000,
    progress: Progress | None = None,
    time_limit: float | None = None,
) -> Comparison:
    """Plays the same games by both rules, and gives what `rulecore compare` prints as JSON."""
    from rulecore.playtest.simulation.results import comparison_of

    sides = base, variant
    played = _played(sides, games, players, bots, rotate, seed, limit, progress, time_limit)
    return comparison_of(sides, *played)


def _played(
    sides: Sequence[Rules],
    games: int,
    players: int | None,
    bots: Sequence[str],
    rotate: bool,
    seed: int,
    limit: int,
    progress: Progress | None,
    time_limit: float | None,
) -> tuple[list[Plan], Batch, int]:
    from rulecore.playtest.simulation.batches import Batch
    from rulecore.playtest.simulation.plans import plans_for
    from rulecore.playtest.simulation.running import ThisProcess, run

    if not all(isinstance(rules, Rules) for rules in sides):
        raise UsageError("give the rules that `load` returns")
    if not (isinstance(bots, list | tuple) and bots):
        raise UsageError('`bots` is a list of names, like ["greedy", "random"]')
    if not isinstance(rotate, bool):
        raise UsageError(f"`rotate` is true or false, not {shown(rotate)}")
    if not (progress is None or callable(progress)):
        raise UsageError(f"`progress` is a function, not {shown(progress)}")
    if (whole_seed := as_whole(seed)) is None or whole_seed.bit_length() > 128:
        raise UsageError(f"a seed is a whole number, not {shown(seed)}")
    games, limit = as_count("games", games, least=1), as_count("limit", limit, least=1)
    seconds = inf if time_limit is None else time_limit
    if isinstance(seconds, bool) or not (isinstance(seconds, int | float) and seconds > 0):
        raise UsageError(f"`time_limit` is a number of seconds above 0, not {shown(time_limit)}")
    plans = plans_for(sides, players, tuple(bots), rotate, whole_seed, limit)
    so_far = Batch.empty(len(plans))
    # A whole number may be too large for a float.
    for so_far in run(plans, games, ThisProcess(), min(seconds, 1e300)):
        if progress and progress(so_far.games):
            break
    return plans, so_far, games
