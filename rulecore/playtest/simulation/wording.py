"""Puts figures and differences into words, with no more digits than their intervals support."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence

from rulecore.playtest.simulation.comparing import Difference
from rulecore.playtest.simulation.estimates import Estimate, Interval
from rulecore.playtest.simulation.figures import Group
from rulecore.playtest.types import Headline
from rulecore.wording import counted, in_words

_MOST_DECIMALS = 4
_CHANGES_NAMED = 3
_CHANGES_SHOWN = 5
_ALWAYS_SHOWN = {("wins", "seat:0"), ("decisions", "mean"), ("lead_changes", "mean")}
VERDICTS = {
    "changed": "changed",
    "unsure": "unsure",
    "noise": "noise",
    "too_few": "too few games",
    "unmatched": "one side only",
}


def heading(group: Group) -> str:
    per_game = ", per game" if group.unit == "rate" else ""
    return group.label + per_game + (" (the lowest values only)" if group.is_cut_short else "")


def _numbers(unit: str, value: float, interval: Interval | None, sign: str) -> list[str]:
    """The value, and then the ends of its interval, if it has one."""
    scale, suffix = (100, "%") if unit == "share" else (1, "")
    numbers = [number * scale for number in (value, *(interval or ()))]
    width = numbers[-1] - numbers[-2] if interval else 0
    decimals = min(max(1 - math.floor(math.log10(width)), 0), _MOST_DECIMALS) if width else 2
    if unit == "share":
        decimals = max(decimals, 1) if width else 1
    elif all(number == int(number) for number in numbers):
        decimals = 0
    elif value % 1 == 0.5:
        # A median often lies halfway, and rounding would hide a difference or turn it over.
        decimals = max(decimals, 1)
    rounded = [round(number, decimals) for number in numbers]
    return [f"{number:{sign if number else ''}z,.{decimals}f}{suffix}" for number in rounded]


def value_text(unit: str, estimate: Estimate | None) -> str:
    return _numbers(unit, estimate.value, estimate.interval(), "")[0] if estimate else "-"


def interval_text(unit: str, estimate: Estimate | None) -> str:
    return _bracketed(_numbers(unit, estimate.value, estimate.interval(), "")) if estimate else ""


def change_texts(difference: Difference) -> tuple[str, str]:
    """The difference, and its interval."""
    if difference.value is None:
        return "", ""
    numbers = _numbers(difference.group.unit, difference.value, difference.interval(), "+")
    return numbers[0], _bracketed(numbers)


def _bracketed(numbers: Sequence[str]) -> str:
    return f"({numbers[1]} to {numbers[2]})" if len(numbers) > 1 else "(too few games)"


def summary(differences: Sequence[Difference]) -> str:
    """One sentence on what changed and what is noise."""
    counts = Counter(each.verdict for each in differences)
    unsure, noise = counts["unsure"], counts["noise"]
    if not (counts["changed"] or unsure or noise):
        return "There are too few games to tell a change from noise."
    if not (counts["changed"] or unsure):
        figures = "figures" if noise == len(differences) else "figures that can be compared"
        return f"Nothing changed: all {noise:,} {figures} are the same to within noise."
    named = _headlines([each for each in differences if each.verdict == "changed"])
    changes = list(map(_clause, named))
    if more := counts["changed"] - len(named):
        changes.append(f"{counted(more, 'more figure')} changed")
    clauses = [in_words(changes) or "Nothing clearly changed"]
    if unsure:
        clauses.append(f"{counted(unsure, 'figure')} would need more games to tell")
    if noise:
        clauses.append(f"the other {counted(noise, 'difference')} could be noise")
    return f"{'; '.join(clauses)}."


def headline_figures(differences: Sequence[Difference]) -> list[Difference]:
    """How long a game is and how the first seat does, and then the clearest changes."""
    usual = [each for each in differences if (each.group.id, each.figure.id) in _ALWAYS_SHOWN]
    groups = {each.group.id for each in usual if each.verdict == "changed"}
    changed = [x for x in differences if x.verdict == "changed" and x.group.id not in groups]
    return usual + _headlines(changed, _CHANGES_SHOWN)


def headline(difference: Difference) -> Headline:
    group, (change, interval) = difference.group, change_texts(difference)
    return {
        "group": group.id,
        "figure": difference.figure.id,
        "label": f"{heading(group)} ({difference.figure.label})",
        "base": value_text(group.unit, difference.base),
        "variant": value_text(group.unit, difference.variant),
        "difference": change,
        "interval": interval,
        "verdict": difference.verdict,
    }


def _headlines(changed: Sequence[Difference], most: int = _CHANGES_NAMED) -> list[Difference]:
    """The clearest change in each of a few groups. Counts come last, as most follow from length."""
    best: dict[str, Difference] = {}
    for each in sorted(changed, key=lambda each: (each.group.unit == "rate", -_clarity(each))):
        best.setdefault(each.group.id, each)
    return list(best.values())[:most]


def _clarity(difference: Difference) -> float:
    low, high = difference.interval() or (0, 0)
    # A median of whole numbers often has an interval of no width, which would flatter it.
    if difference.figure.id == "median":
        return 0
    return abs(difference.value or 0) / (high - low) if high > low else math.inf


def _clause(difference: Difference) -> str:
    group = difference.group
    before, after = (value_text(group.unit, each) for each in (difference.base, difference.variant))
    verb = "rose" if (difference.value or 0) > 0 else "fell"
    return f"{heading(group)} ({difference.figure.label}) {verb} from {before} to {after}"
