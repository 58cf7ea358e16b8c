"""Draws groups of figures with altair, as SVG that needs no script to show."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import altair
import vl_convert

from rulecore.frontends.shared.sanitize import sanitize
from rulecore.playtest.simulation.figures import Group

_COLOURS = ("#3d6fb4", "#dd7a1e")
_WIDTH = 300
_ROW_HEIGHT = 13
_LABEL_WIDTH = 170
_MOST_BARS = 30

# Altair builds its interface at run time, and its annotations do not cover it all.
alt: Any = altair


def chart(sides: Mapping[str, Group], all_sides: Sequence[str], order: Sequence[str]) -> str:
    """One group, as found by each side that has it. `order` lists its figures' ids."""
    legend = alt.Legend(orient="top", title=None) if len(all_sides) > 1 else None
    colour = alt.Color("side:N", scale=alt.Scale(domain=all_sides, range=_COLOURS), legend=legend)
    spreads = [group.spread for group in sides.values()]
    if all(spreads) and max(map(len, spreads)) > 1:
        drawn = _histogram(sides, colour)
    else:
        drawn = _intervals(sides, colour, order)
    drawn = drawn.configure_view(stroke=None).configure_axis(gridColor="#e8e8ee", labelFontSize=11)
    # A ruleset's words are only ever data in the chart, and a chart may fetch nothing.
    return vl_convert.vegalite_to_svg(drawn.to_dict(validate=False), allowed_base_urls=[])


def _intervals(sides: Mapping[str, Group], colour: Any, order: Sequence[str]) -> Any:
    """A dot for each figure, on a line as long as its interval."""
    rows = []
    figures = [(side, figure) for side, group in sides.items() for figure in group.figures]
    for side, figure in sorted(figures, key=lambda pair: order.index(pair[1].id)):
        value = figure.estimate.value
        low, high = figure.estimate.interval() or (value, value)
        # The space keeps a label such as "constructor" from meaning anything to Vega's JavaScript.
        label = f" {sanitize(figure.label)}"
        rows.append({"side": side, "label": label, "value": value, "low": low, "high": high})
    unit = next(iter(sides.values())).unit
    base = alt.Chart(alt.InlineData(values=rows)).encode(
        y=alt.Y("label:N", sort=None, title=None, axis=_label_axis()),
        yOffset=alt.YOffset("side:N"),
        color=colour,
    )
    axis = alt.Axis(format="~%" if unit == "share" else ",~r", tickCount=5, title=None)
    scale = alt.Scale(zero=unit != "number")
    lines = base.mark_rule(strokeWidth=2).encode(
        x=alt.X("low:Q", axis=axis, scale=scale), x2="high"
    )
    dots = base.mark_circle(size=45, opacity=1).encode(x="value:Q")
    height = len({row["label"] for row in rows}) * (_ROW_HEIGHT + 4 * len(sides))
    return (lines + dots).properties(width=_WIDTH, height=height)


def _label_axis() -> Any:
    return alt.Axis(
        labelLimit=_LABEL_WIDTH, minExtent=_LABEL_WIDTH, ticks=False, domain=False, labelPadding=8
    )


def _histogram(sides: Mapping[str, Group], colour: Any) -> Any:
    values = [value for group in sides.values() for value in group.spread]
    step = _round_step((max(values) - min(values) + 1) / _MOST_BARS)
    rows = []
    for side, group in sides.items():
        bars: Counter[int] = Counter()
        for value, games in group.spread.items():
            bars[value // step * step] += games
        rows += [
            {"side": side, "from": low - 0.5, "to": low + step - 0.5, "share": n / bars.total()}
            for low, n in sorted(bars.items())
        ]
    axis = alt.Axis(tickMinStep=1, format=",d", grid=False)
    return (
        alt.Chart(alt.InlineData(values=rows))
        .mark_rect(opacity=0.9 if len(sides) == 1 else 0.6, stroke="white", strokeWidth=0.5)
        .encode(
            x=alt.X("from:Q", title=None, axis=axis, scale=alt.Scale(zero=False, nice=False)),
            x2="to",
            y=alt.Y("share:Q", title="share of games", axis=alt.Axis(format="~%", tickCount=4)),
            y2=alt.datum(0),
            color=colour,
        )
        .properties(width=_WIDTH + _LABEL_WIDTH - 50, height=130)
    )


def _round_step(least: float) -> int:
    power: int = 10 ** max(math.floor(math.log10(least)), 0)
    return next(power * factor for factor in (1, 2, 5, 10) if power * factor >= least)
