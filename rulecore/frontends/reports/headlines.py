"""The short form of a comparison: whether the variant's rules applied, and a few figures."""

from __future__ import annotations

import textwrap
from collections.abc import Sequence

from rulecore.frontends.reports.text import _BRACKETS, _WIDTH, _bold, _compared, _table, _troubles
from rulecore.frontends.shared.sanitize import sanitize
from rulecore.playtest.simulation import wording
from rulecore.playtest.simulation.comparing import Difference
from rulecore.playtest.simulation.results import Result

_HEADER = ["", "baseline", "variant", "difference", "", ""]
_NEVER = "never: ask `rulecore why`"


def applied_text(applied: Sequence[tuple[str, int]], games: int) -> str:
    """Takes the variant's rules, each with the number of games that it applied in."""
    rows = [
        [name, f"{count:,} of {wording.counted(games, 'game')}", "" if count else _NEVER]
        for name, count in applied
    ]
    return "\n".join([_bold("The variant's rules applied in"), *_table(rows, "<><"), ""])


def headlines_text(base: Result, variant: Result, differences: Sequence[Difference]) -> str:
    shown = wording.headline_figures(differences)
    rows = [[f"{wording.heading(x.group)} ({x.figure.label})", *_compared(x)[1:]] for x in shown]
    rest = wording.counted(len(differences) - len(shown), "figure")
    lines = [
        f"Baseline: {_bold(base.title)}",
        f"Variant:  {_bold(variant.title)}",
        f"Each:     {base.conditions}",
        "",
        *textwrap.wrap(sanitize(wording.summary(differences)), _WIDTH),
        *(["", *_table([_HEADER, *rows], "<>>><<")] if rows else ()),
        "",
        f"{_BRACKETS} --all shows the other {rest}.",
    ]
    return "\n".join([*lines, *_troubles(base, "baseline "), *_troubles(variant, "variant ")])
