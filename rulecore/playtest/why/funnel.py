"""Counts how far each chance got through a row of gates, and puts the counts into words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from typing import NamedTuple

from rulecore.playtest.why.types import Step
from rulecore.wording import capitalised

_MOST_REASONS = 5


class Gate(NamedTuple):
    """What is so when a chance passes, and when it does not.

    With no `passed`, each miss gives its own reason. `failed` then sums them up, if any passed.
    """

    passed: str = ""
    failed: str = ""
    # Whether to mention it even if every chance passed.
    is_always_told: bool = False


class Verdict(NamedTuple):
    """`gate` is the one that stopped the chance, or one past the last."""

    gate: int
    reason: str = ""


class Funnel:
    def __init__(self, gates: Sequence[Gate]) -> None:
        self.gates = gates
        self.success = Verdict(len(gates))
        self._verdicts = Counter[Verdict]()
        self._examples: dict[int, str] = {}

    @property
    def chances(self) -> int:
        return self._verdicts.total()

    @property
    def successes(self) -> int:
        return self._verdicts[self.success]

    def count(self, verdict: Verdict) -> None:
        self._verdicts[verdict] += 1

    def illustrate(self, verdict: Verdict, describe: Callable[[], str]) -> None:
        """Only each gate's first example is worded."""
        if verdict.gate not in self._examples:
            self._examples[verdict.gate] = describe()

    def steps(self, success: str) -> list[Step]:
        """The last gate to stop a chance gets an example, being the nearest miss."""
        steps, left = [], self.chances
        misses = [each for each in self._verdicts.most_common() if each[0] != self.success]
        nearest = max((verdict.gate for verdict, _ in misses), default=None)
        for place, gate in enumerate(self.gates):
            here = [(verdict.reason, count) for verdict, count in misses if verdict.gate == place]
            stopped = sum(count for _, count in here)
            example = self._examples.get(place) if place == nearest else None
            if not left:
                break
            if not gate.passed and gate.failed and 0 < stopped < left:
                commonest = f"{'Most often, ' * (len(here) > 1)}{here[0][0]}."
                text = f"{of_those(stopped, left)} {gate.failed}."
                steps.append(step(text, stopped, capitalised(commonest)))
            elif not gate.passed:
                for reason, count in here[:_MOST_REASONS]:
                    steps.append(step(f"{of_those(count, left)} {reason}.", count))
                if rest := sum(count for _, count in here[_MOST_REASONS:]):
                    steps.append(step(f"{of_those(rest, left)} something else stopped it.", rest))
            elif stopped == left:
                text = f"{of_those(left, left)} {gate.failed}."
                steps.append(step(text, left, example and f"For example, {example}."))
            elif stopped or gate.is_always_told:
                text = f"{gate.passed} {times(left - stopped)}."
                steps.append(step(text, left - stopped, example and f"One miss: {example}."))
            left -= stopped
        if left:
            first = self._examples.get(self.success.gate)
            steps.append(step(f"{success} {times(left)}.", left, first and f"The first: {first}."))
        return steps


def step(text: str, count: int | None = None, example: str | None = None) -> Step:
    return {"text": capitalised(text), "count": count, "example": example or None}


def times(count: int) -> str:
    return {1: "once", 2: "twice"}.get(count, f"{count:,} times")


def of_those(count: int, total: int) -> str:
    if count < total:
        return "one of those times" if count == 1 else f"{count:,} of those times"
    return {1: "that time", 2: "both times"}.get(total, "each of those times")
