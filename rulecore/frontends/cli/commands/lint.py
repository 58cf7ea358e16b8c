"""`rulecore lint`"""

from __future__ import annotations

from collections.abc import Sequence

import click

from rulecore.api.linting import examine
from rulecore.diagnostics import Diagnostic
from rulecore.frontends.cli.arguments import ruleset_options
from rulecore.frontends.cli.diagnostic_formats import Findings, as_json, format_option
from rulecore.frontends.cli.selection import selection_options, whole_rulesets
from rulecore.wording import counted


@click.command("lint")
@selection_options
@ruleset_options
@format_option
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
    is_all: bool,
    variants: tuple[str, ...],
    settings: dict[str, str],
    language: str | None,
    form: str,
    games: int,
    strict: bool,
) -> None:
    """Find the mistakes in games and variants.

    A file that a ruleset includes is checked as part of that ruleset. A folder that is no
    ruleset stands for every one under it.
    """
    findings = Findings()
    wholes = whole_rulesets(rulesets, is_all)
    was_interrupted = False
    for ruleset in wholes:
        built = examine(ruleset, variants, settings, language=language)
        if games and not (built.report.failed or was_interrupted):
            from rulecore.frontends.cli.fault_saves import report_on_play

            was_interrupted = report_on_play(built, games)
        findings.add(built, built.report.diagnostics)
    diagnostics = findings.diagnostics
    if form == "json":
        click.echo(as_json(diagnostics))
    elif form == "github":
        findings.annotate()
    elif wholes:
        findings.echo()
        click.echo(_summary(diagnostics, len(wholes)))
    has_failed = any(strict or each.severity == "error" for each in diagnostics)
    raise SystemExit(int(has_failed or was_interrupted))


def _summary(diagnostics: Sequence[Diagnostic], rulesets: int) -> str:
    among = f" in {rulesets} rulesets" * (rulesets > 1)
    if not diagnostics:
        return f"No mistakes found{among}."
    counts = []
    for severity in ("error", "warning"):
        if count := sum(each.severity == severity for each in diagnostics):
            counts.append(counted(count, severity))
    more = f"For more about one: rulecore explain {diagnostics[0].code}"
    return f"{' and '.join(counts)}{among}. {more}"
