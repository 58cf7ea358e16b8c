"""Compares games that are equal in all but their luck, and counts the changes wrongly found.

Each variant rolls one die for nothing, in some share of its games. That moves the later dice along,
and changes no figure's true value.
"""

from __future__ import annotations

from statistics import mean

import rulecore

RUNS, GAMES = 200, 200
# The base and the variant both roll the first die, so that they part only when it shows 1.
RULES = """
extends pig
set goal = 20
setting odds = 1
setting wastes = false
procedure setup
  let roll = die(odds)
  if roll == 1 and wastes
    die(6)
"""


def main() -> None:
    print(
        "| Pairs that differ | Runs with a `changed` | Intervals that miss 0 | Width to unpaired |"
    )
    print("|---|--:|--:|--:|")
    for odds in (1, 5, 50):
        base, variant = (
            rulecore.load(
                "same.rules", files={"same.rules": RULES}, settings={"odds": odds, "wastes": wastes}
            )
            for wastes in (False, True)
        )
        alarms, misses, widths = [], [], []
        for seed in range(RUNS):
            found = rulecore.compare(base, variant, games=GAMES, players=2, seed=seed)
            alarms.append(any(each["verdict"] == "changed" for each in found["differences"]))
            for each in found["differences"]:
                group, figure = each["group"], each["figure"]
                own = found["base"]["groups"][group]["figures"][figure]["interval"]
                # Endings never happen here, and medians are not paired.
                if group != "endings" and figure != "median" and own and each["interval"]:
                    low, high = each["interval"]
                    misses.append(not low <= 0 <= high)
                    widths.append((high - low) / (own[1] - own[0]) / 2**0.5)
        print(f"| 1 in {odds} | {mean(alarms):.1%} | {mean(misses):.1%} | {mean(widths):.2f} |")


if __name__ == "__main__":
    main()
