"""Lays out results for the terminal."""

from __future__ import annotations

import textwrap
from collections.abc import Iterator, Sequence
from itertools import groupby

import click
from rich.cells import cell_len

from rulecore.frontends.shared.sanitize import sanitize
from rulecore.frontends.shared.shell import as_argument, rulecore_command
from rulecore.playtest.simulation import wording
from rulecore.playtest.simulation.comparing import Difference
from rulecore.playtest.simulation.estimates import Estimate
from rulecore.playtest.simulation.figures import Group
from rulecore.playtest.simulation.results import Result
from rulecore.wording import capitalised, counted

_WIDTH = 80
_BRACKETS = "Brackets hold 95% intervals."
# Counts come in long lists, so only those with these verdicts are shown.
_NEWS = ("changed", "unsure", "unmatched")
_HEADER = ["", "baseline", "variant", "difference", "", ""]
_NEVER = "never: ask `rulecore why`"


def result_text(result: Result) -> str:
    lines = [_bold(result.title), _sentence(result.conditions), _BRACKETS]
    for group in result.groups:
        rows = [[each.label, *_cells(group, each.estimate)] for each in group.figures]
        lines += ["", _bold(wording.heading(group)), *_table(rows, "<><")]
    return "\n".join([*lines, *_troubles(result, "")])


def comparison_text(base: Result, variant: Result, differences: Sequence[Difference]) -> str:
    lines = [
        f"Baseline: {_bold(base.title)}",
        f"Variant:  {_bold(variant.title)}",
        f"Each:     {(variant if variant.stalled else base).conditions}",
        _BRACKETS,
        "",
        *textwrap.wrap(sanitize(wording.summary(differences)), _WIDTH),
    ]
    for _, grouped in groupby(differences, lambda each: each.group.id):
        members = list(grouped)
        group = members[0].group
        shown = [each for each in members if group.unit != "rate" or each.verdict in _NEWS]
        lines += ["", _bold(wording.heading(group))]
        if shown:
            lines += _table([_HEADER, *map(_compared, shown)], "<>>><<")
        if hidden := len(members) - len(shown):
            lines.append(f"  no clear change in {'the other' if shown else 'any of'} {hidden:,}")
    return "\n".join([*lines, *_troubles(base, "baseline "), *_troubles(variant, "variant ")])


def applied_text(applied: Sequence[tuple[str, int]], games: int) -> str:
    """Takes the variant's rules, each with the number of games that it applied in."""
    rows = [
        [name, f"{count:,} of {counted(games, 'game')}", "" if count else _NEVER]
        for name, count in applied
    ]
    return "\n".join([_bold("The variant's rules applied in"), *_table(rows, "<><"), ""])


def headlines_text(base: Result, variant: Result, differences: Sequence[Difference]) -> str:
    shown = wording.headline_figures(differences)
    rows = [[f"{wording.heading(x.group)} ({x.figure.label})", *_compared(x)[1:]] for x in shown]
    lines = [
        f"Baseline: {_bold(base.title)}",
        f"Variant:  {_bold(variant.title)}",
        f"Each:     {(variant if variant.stalled else base).conditions}",
        "",
        *textwrap.wrap(sanitize(wording.summary(differences)), _WIDTH),
        *(["", *_table([_HEADER, *rows], "<>>><<")] if rows else ()),
        "",
        f"{_BRACKETS} --all shows every figure.",
    ]
    return "\n".join([*lines, *_troubles(base, "baseline "), *_troubles(variant, "variant ")])


def _cells(group: Group, estimate: Estimate) -> tuple[str, str]:
    return wording.value_text(group.unit, estimate), wording.interval_text(group.unit, estimate)


def _compared(each: Difference) -> list[str]:
    values = [wording.value_text(each.group.unit, side) for side in (each.base, each.variant)]
    return [each.figure.label, *values, *wording.change_texts(each), wording.VERDICTS[each.verdict]]


def _table(rows: Sequence[Sequence[str]], alignments: str) -> Iterator[str]:
    rows = [list(map(sanitize, row)) for row in rows]
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        line = ""
        for cell, width, alignment in zip(row, widths, alignments, strict=True):
            padding = " " * (width - cell_len(cell))
            line += f"  {padding}{cell}" if alignment == ">" else f"  {cell}{padding}"
        yield line.rstrip()


def _troubles(result: Result, side: str) -> Iterator[str]:
    for trouble, path in result.troubles:
        yield ""
        yield _bold(counted(trouble.games, f"{trouble.kind} {side}game"))
        yield from (f"  {sanitize(line)}" for line in trouble.message.split("\n"))
        if path:
            yield sanitize(f"  to see the first: {rulecore_command('replay', as_argument(path))}")


def _bold(text: str) -> str:
    return click.style(sanitize(text), bold=True)


def _sentence(text: str) -> str:
    return f"{capitalised(text)}."
