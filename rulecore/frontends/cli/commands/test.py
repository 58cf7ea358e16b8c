"""`rulecore test`"""

from __future__ import annotations

import click

from rulecore.api.loading import Build, build
from rulecore.frontends.cli.arguments import ruleset_options
from rulecore.frontends.cli.diagnostic_formats import format_option
from rulecore.frontends.cli.findings_text import echo_step, section_lines
from rulecore.frontends.cli.scenario_formats import no_match, report_scenarios
from rulecore.frontends.cli.selection import selection_options, whole_rulesets
from rulecore.frontends.shared.sanitize import sanitize
from rulecore.playtest import scenarios
from rulecore.playtest.scenarios import Failure, Result, run_scenarios

_LOG_LINES = 40
_MOST_UNTRIED = 3
# To say what the rules did, a scenario is run again by a program of its own.
_MOST_EXPLAINED = 10


@click.command("test")
@selection_options
@ruleset_options
@format_option
@click.option(
    "--only", metavar="WORDS", default="", help="Run just the scenarios with this in their title."
)
@click.option(
    "--trace",
    is_flag=True,
    help="Name the line behind each change, in a scenario that fails or that --only picks.",
)
def command(
    rulesets: tuple[str, ...],
    variants: tuple[str, ...],
    settings: dict[str, str],
    language: str | None,
    only: str,
    trace: bool,
    is_all: bool,
    form: str,
) -> None:
    """Run the scenarios written in a game or variant."""
    wholes = whole_rulesets(rulesets, is_all)
    builds = (
        build(each, variants, settings, language=language, scenarios="all") for each in wholes
    )
    if form != "text":
        if trace:
            raise click.UsageError("--trace is for --format text")
        raise SystemExit(report_scenarios(builds, only, form))
    passed = failed = 0
    for built in builds:
        for result in run_scenarios(built, only):
            if result.failure:
                failed += 1
                click.echo(click.style("FAILED ", "red", bold=True) + sanitize(result.title))
                click.echo("\n".join(map(sanitize, _explanation(result.failure, trace))))
                if failed <= _MOST_EXPLAINED:
                    _echo_rules(built, result)
            else:
                passed += 1
                click.echo(click.style("ok     ", "green") + sanitize(result.title))
            if trace and (result.failure or only):
                scenarios.trace(built, result, echo_step)
            if result.failure:
                click.echo()
    if only and not passed + failed:
        raise no_match(only)
    if not passed + failed:
        click.echo("There are no scenarios to run.")
    click.echo(f"{passed} passed, {failed} failed")
    raise SystemExit(1 if failed else 0)


def _echo_rules(built: Build, result: Result) -> None:
    from rulecore.playtest.why.explaining import variant_rules_in

    sections = variant_rules_in(built, result)
    tried = [each for each in sections if each["steps"][0]["count"]]
    # A rule whose event never came gets no more than a mention, unless none came.
    for section in tried or sections[:_MOST_UNTRIED]:
        click.echo("\n".join(f"  {line}" for line in section_lines(section)))
    if rest := len(sections) - len(tried or sections[:_MOST_UNTRIED]):
        click.echo(f"  {rest:,} more of the variants' rules had no event to act on.")


def _explanation(failure: Failure, is_traced: bool) -> list[str]:
    lines = [f"  --> {failure.span}"]
    if failure.source:
        lines.append(f"      {failure.source}")
    lines += [f"  {line}" for line in (failure.message, *failure.causes)]
    if failure.expected is not None:
        lines += [f"  expected: {failure.expected}", f"  actual:   {failure.actual}"]
    if failure.log and not is_traced:
        lines.append(
            "  what happened:" if len(failure.log) <= _LOG_LINES else "  what happened last:"
        )
        lines += [f"    {line}" for line in failure.log[-_LOG_LINES:]]
    return lines
