"""Tells which differences between two sets of figures are changes, and which are noise.

Among hundreds of figures, some differ by luck at 95%. So a figure has changed only if its
difference is clear at a level made stricter for their number (Bonferroni), which leaves at most a
5% risk that any reported change is luck.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

from attrs import frozen

from rulecore.playtest.simulation.estimates import RISK, Estimate, Interval, correlation, difference
from rulecore.playtest.simulation.figures import Figure, Group
from rulecore.playtest.simulation.totals import Pairing
from rulecore.playtest.types import Verdict

# With fewer games, a figure that happens not to vary would look exact.
FEWEST_GAMES = 10


@frozen
class Difference:
    """One figure on both sides.

    `verdict` is `changed`; `unsure`, if it would count as a change were it the only figure;
    `noise`; `too_few`, for want of games; or `unmatched`, if one side does not have the figure.
    """

    group: Group
    figure: Figure
    base: Estimate | None
    variant: Estimate | None
    correlation: float
    verdict: Verdict

    @property
    def value(self) -> float | None:
        return self.variant.value - self.base.value if self.base and self.variant else None

    def interval(self) -> Interval | None:
        if self.base and self.variant:
            return difference(self.base, self.variant, self.correlation)
        return None


def compare(base: Sequence[Group], variant: Sequence[Group], pairing: Pairing) -> list[Difference]:
    pairs = list(_pairs(base, variant))
    risk = RISK / max(1, sum(1 for *_, before, after in pairs if before and after))
    differences = []
    for group, figure, before, after in pairs:
        together = correlation(before, after, pairing) if before and after else 0.0
        verdict = _verdict(before, after, together, risk)
        differences.append(Difference(group, figure, before, after, together, verdict))
    return differences


def _pairs(
    base: Sequence[Group], variant: Sequence[Group]
) -> Iterator[tuple[Group, Figure, Estimate | None, Estimate | None]]:
    sides = [{group.id: group for group in groups} for groups in (base, variant)]
    for name, group in (sides[0] | sides[1]).items():
        groups = [side.get(name) for side in sides]
        old, new = ({each.id: each for each in g.figures} if g else {} for g in groups)
        figures = list((old | new).values())
        if all(re.fullmatch(r"-?[0-9]{1,30}", figure.id) for figure in figures):
            figures.sort(key=lambda figure: int(figure.id))
        for figure in figures:
            before, after = (
                listed[figure.id].estimate if figure.id in listed else g.unlisted if g else None
                for listed, g in zip((old, new), groups, strict=True)
            )
            yield group, figure, before, after


def _verdict(
    before: Estimate | None, after: Estimate | None, together: float, risk: float
) -> Verdict:
    if before is None or after is None:
        return "unmatched"
    interval = difference(before, after, together, risk)
    if interval is None or min(before.games, after.games) < FEWEST_GAMES:
        return "too_few"
    if _excludes_zero(interval):
        return "changed"
    return "unsure" if _excludes_zero(difference(before, after, together)) else "noise"


def _excludes_zero(interval: Interval | None) -> bool:
    return interval is not None and not interval[0] <= 0 <= interval[1]
