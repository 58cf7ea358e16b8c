"""`rulecore lint`"""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from rulecore.api.analysis.holders import is_table, rulesets_holding
from rulecore.api.linting import examine
from rulecore.diagnostics import Diagnostic
from rulecore.frontends.cli.arguments import ruleset_options
from rulecore.frontends.cli.diagnostic_formats import as_github, as_json
from rulecore.frontends.cli.diagnostic_text import echo_diagnostics
from rulecore.frontends.shared.sanitize import sanitize


@click.command("lint")
@click.argument("rulesets", metavar="RULESET...", nargs=-1, required=True)
@ruleset_options
@click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github"]),
    default="text",
    help="How to write what is found.",
)
@click.option(
    "--play",
    "games",
    metavar="N",
    type=click.IntRange(min=0),
    default=0,
    help="Also play N seeded games, and save any that go wrong in this folder.",
)
@click.option("--strict", is_flag=True, help="Fail on warnings too.")
def command(
    rulesets: tuple[str, ...],
    variants: tuple[str, ...],
    settings: dict[str, str],
    form: str,
    games: int,
    strict: bool,
) -> None:
    """Find the mistakes in games and variants.

    A file that a ruleset includes is checked as part of that ruleset.
    """
    found: dict[Diagnostic, None] = {}
    wholes = _whole_rulesets(rulesets)
    was_interrupted = False
    for ruleset in wholes:
        built = examine(ruleset, variants, settings)
        if games and not (built.report.failed or was_interrupted):
            from rulecore.frontends.cli.fault_saves import report_on_play

            was_interrupted = report_on_play(built, games)
        found |= dict.fromkeys(built.report.diagnostics)
    diagnostics = list(found)
    if form == "json":
        click.echo(as_json(diagnostics))
    elif form == "github":
        for diagnostic in diagnostics:
            click.echo(as_github(diagnostic))
    elif wholes:
        echo_diagnostics(diagnostics)
        click.echo(_summary(diagnostics))
    has_failed = any(strict or each.severity == "error" for each in diagnostics)
    raise SystemExit(int(has_failed or was_interrupted))


def _whole_rulesets(names: Sequence[str]) -> list[str | Path]:
    """Each ruleset once, however many of its files are named."""
    wholes: dict[str, str | Path] = {}
    for name in names:
        for whole in _holders(name):
            wholes.setdefault(os.path.realpath(whole) if isinstance(whole, Path) else whole, whole)
    return list(wholes.values())


def _holders(name: str) -> Iterator[str | Path]:
    if not ((name.endswith(".rules") or is_table(name)) and os.path.isfile(name)):  # noqa: PTH113 - never raises
        yield name
    elif holders := rulesets_holding(Path(name)):
        for holder in holders:
            is_below = not Path(name).is_absolute() and holder.is_relative_to(Path.cwd())
            yield holder.relative_to(Path.cwd()) if is_below else holder
    elif not is_table(name):
        yield name
    else:
        # A commit hook passes every CSV and TOML file, whatever it is for.
        click.echo(f"Skipped {sanitize(name)}: no ruleset has it as a table.", err=True)


def _summary(diagnostics: Sequence[Diagnostic]) -> str:
    if not diagnostics:
        return "No mistakes found."
    counts = []
    for severity in ("error", "warning"):
        if count := sum(each.severity == severity for each in diagnostics):
            counts.append(f"{count} {severity}{'s' * (count != 1)}")
    return f"{' and '.join(counts)}. For more about one: rulecore explain {diagnostics[0].code}"
