"""`rulecore test`"""

from __future__ import annotations

import click

from rulecore.api.loading import build
from rulecore.frontends.cli.arguments import ruleset_options
from rulecore.frontends.cli.diagnostic_formats import format_option
from rulecore.frontends.cli.scenario_formats import no_match, report_scenarios
from rulecore.frontends.cli.selection import selection_options, whole_rulesets
from rulecore.frontends.shared.sanitize import sanitize
from rulecore.playtest.scenarios import Failure, run_scenarios

_LOG_LINES = 40


@click.command("test")
@selection_options
@ruleset_options
@format_option
@click.option(
    "--only", metavar="WORDS", default="", help="Run just the scenarios with this in their title."
)
def command(
    rulesets: tuple[str, ...],
    variants: tuple[str, ...],
    settings: dict[str, str],
    only: str,
    is_all: bool,
    form: str,
) -> None:
    """Run the scenarios written in a game or variant."""
    wholes = whole_rulesets(rulesets, is_all)
    builds = (build(each, variants, settings, scenarios="all") for each in wholes)
    if form != "text":
        raise SystemExit(report_scenarios(builds, only, form))
    passed = failed = 0
    for built in builds:
        for result in run_scenarios(built, only):
            if result.failure:
                failed += 1
                click.echo(click.style("FAILED ", "red", bold=True) + sanitize(result.title))
                click.echo("\n".join(map(sanitize, _explanation(result.failure))) + "\n")
            else:
                passed += 1
                click.echo(click.style("ok     ", "green") + sanitize(result.title))
    if only and not passed + failed:
        raise no_match(only)
    if not passed + failed:
        click.echo("There are no scenarios to run.")
    click.echo(f"{passed} passed, {failed} failed")
    raise SystemExit(1 if failed else 0)


def _explanation(failure: Failure) -> list[str]:
    lines = [f"  --> {failure.span}"]
    if failure.source:
        lines.append(f"      {failure.source}")
    lines += [f"  {line}" for line in (failure.message, *failure.causes)]
    if failure.expected is not None:
        lines += [f"  expected: {failure.expected}", f"  actual:   {failure.actual}"]
    if failure.log:
        lines.append(
            "  what happened:" if len(failure.log) <= _LOG_LINES else "  what happened last:"
        )
        lines += [f"    {line}" for line in failure.log[-_LOG_LINES:]]
    return lines
