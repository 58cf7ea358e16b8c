"""Plays many seeded random games of every bundled ruleset, and of every pair of variants.

The test suite does a sample of this. Run the whole of it after changing the engine or a game:
.venv/bin/python tools/soak.py
"""

from __future__ import annotations

import argparse
from collections import Counter
from concurrent.futures import ProcessPoolExecutor
from itertools import permutations

import rulecore


def trial(stack: tuple[str, ...], games: int) -> str:
    """Gives "played" or "refused as a conflict"; anything else is what went wrong."""
    try:
        rules = rulecore.load(stack[0], variants=stack[1:])
        for players in rules.describe()["players"]:
            for seed in range(games):
                if rules.new_game(players, seed=seed).play_out(seed) is None:
                    return f"{stack}: seed {seed} with {players} players did not end"
    except rulecore.RulesetError as error:
        is_conflict = {found.code for found in error.diagnostics} == {"variant-conflict"}
        return "refused as a conflict" if is_conflict else f"{stack}: {error}"
    except rulecore.RuleError as error:
        return f"{stack}: {error}"
    return "played"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=1000, help="for a game, at each player count")
    options = parser.parse_args()
    catalog = [(game["name"], [v["name"] for v in game["variants"]]) for game in rulecore.catalog()]
    groups = {
        "games": ([(game,) for game, _ in catalog], options.games),
        "variants": (
            [(game, one) for game, names in catalog for one in names],
            options.games // 20,
        ),
        "ordered pairs": (
            [(game, *two) for game, names in catalog for two in permutations(names, 2)],
            1,
        ),
    }
    failed = False
    with ProcessPoolExecutor() as pool:
        for label, (stacks, games) in groups.items():
            results = Counter(pool.map(trial, stacks, [games] * len(stacks)))
            print(f"{label}, {games} games at each player count:", flush=True)
            for result, count in results.items():
                print(f"  {count} {result}", flush=True)
            failed |= bool(set(results) - {"played", "refused as a conflict"})
    raise SystemExit(failed)


if __name__ == "__main__":
    main()
