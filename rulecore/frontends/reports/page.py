"""Writes results as one HTML page, with no script and nothing to fetch."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from importlib.resources import files
from typing import Any, NamedTuple

from rulecore.frontends.shared.sanitize import sanitize_lines
from rulecore.playtest.simulation import wording
from rulecore.playtest.simulation.comparing import Difference
from rulecore.playtest.simulation.estimates import Estimate
from rulecore.playtest.simulation.figures import Figure
from rulecore.playtest.simulation.results import Result
from rulecore.wording import counted

_LONG = 12
# A chart with more rows than this is no easier to read than its table.
_MOST_CHARTED = 200


class _Row(NamedTuple):
    figure: Figure
    # Each is a value and its interval.
    cells: list[tuple[str, str]]
    verdict: str = ""


def result_page(result: Result) -> str:
    rows = {
        group.id: [_Row(each, [_cell(group.unit, each.estimate)]) for each in group.figures]
        for group in result.groups
    }
    return _page({"": result}, rows, title=result.title, summary="", columns=[])


def comparison_page(base: Result, variant: Result, differences: Sequence[Difference]) -> str:
    rows: dict[str, list[_Row]] = {}
    for each in differences:
        cells = [_cell(each.group.unit, side) for side in (each.base, each.variant)]
        row = _Row(
            each.figure, [*cells, wording.change_texts(each)], wording.VERDICTS[each.verdict]
        )
        rows.setdefault(each.group.id, []).append(row)
    return _page(
        {"baseline": base, "variant": variant},
        rows,
        title=f"{variant.title}, against {base.title}",
        summary=wording.summary(differences),
        columns=["baseline", "variant", "difference"],
    )


def _cell(unit: str, estimate: Estimate | None) -> tuple[str, str]:
    return wording.value_text(unit, estimate), wording.interval_text(unit, estimate)


def _page(results: Mapping[str, Result], rows: Mapping[str, list[_Row]], **words: Any) -> str:
    import jinja2

    environment = jinja2.Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=jinja2.StrictUndefined
    )
    template = environment.from_string(files(__package__).joinpath("page.html").read_text("utf-8"))
    sections = list(_sections(results, rows))
    return sanitize_lines(
        template.render(results=results, sections=sections, counted=counted, **words)
    )


def _sections(results: Mapping[str, Result], rows: Mapping[str, list[_Row]]) -> Iterator[Any]:
    from rulecore.frontends.reports.charts import chart

    for name, its_rows in rows.items():
        sides = {
            side: group
            for side, result in results.items()
            for group in result.groups
            if group.id == name
        }
        order = [row.figure.id for row in its_rows]
        yield {
            "heading": wording.heading(next(iter(sides.values()))),
            "chart": chart(sides, list(results), order) if len(order) <= _MOST_CHARTED else "",
            "rows": its_rows,
            "is_long": len(its_rows) > _LONG,
            "changes": sum(1 for row in its_rows if row.verdict == "changed"),
        }
