"""Runs scenarios for a program to read the results. A ruleset that cannot load stops no other."""

from __future__ import annotations

import json
from collections.abc import Iterable

import click
from attrs import asdict

from rulecore.api.analysis.layers import blamed_line
from rulecore.api.loading import Build
from rulecore.diagnostics import Diagnostic
from rulecore.errors import RulesetError
from rulecore.frontends.cli.diagnostic_formats import Findings, as_github
from rulecore.frontends.shared.sanitize import sanitize
from rulecore.playtest.scenarios import Failure, Result, run_scenarios


def report_scenarios(builds: Iterable[Build], only: str, form: str) -> int:
    """Gives the exit status."""
    findings, results = Findings(), []
    for built in builds:
        try:
            for result in run_scenarios(built, only):
                results.append(result)
                if form == "github" and result.failure:
                    click.echo(_annotation(built, result, result.failure))
        except RulesetError as error:
            findings.add(built, error.diagnostics)
    if form == "github":
        findings.annotate()
    else:
        scenarios = [result.as_json() for result in results]
        diagnostics = [asdict(each) for each in findings.diagnostics]
        click.echo(json.dumps({"scenarios": scenarios, "diagnostics": diagnostics}, indent=2))
    if only and not (results or findings.diagnostics):
        raise no_match(only)
    failed = sum(result.failure is not None for result in results)
    if form == "github":
        click.echo(f"{len(results) - failed} passed, {failed} failed")
    return int(bool(failed or findings.diagnostics))


def no_match(only: str) -> click.ClickException:
    return click.ClickException(sanitize(f'no scenario has "{only}" in its title'))


def _annotation(built: Build, result: Result, failure: Failure) -> str:
    """A fault in code that the scenario's author did not write is shown on the scenario."""
    details = list(failure.causes)
    if failure.expected is not None:
        details += [f"expected: {failure.expected}", f"actual: {failure.actual}"]
    found = Diagnostic("scenario", "error", failure.message, *failure.span)
    is_own = failure.span.file == result.span.file or not blamed_line(built, failure.span.file)
    return as_github(found, details, at=None if is_own else result.span, title=result.title)
