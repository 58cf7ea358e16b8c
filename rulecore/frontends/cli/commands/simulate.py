"""`rulecore simulate`"""

from __future__ import annotations

import json
from typing import Any

import click

from rulecore.frontends.cli.arguments import ruleset_options
from rulecore.frontends.reports.options import Options, simulation_options


@click.command("simulate")
@click.argument("ruleset")
@ruleset_options
@simulation_options
def command(
    ruleset: str,
    variants: tuple[str, ...],
    settings: dict[str, str],
    language: str | None,
    **rest: Any,
) -> None:
    """Have bots play many games, and report who wins and what happens."""
    from rulecore.api.loading import build
    from rulecore.frontends.reports import page, text
    from rulecore.frontends.reports.run import SimulationRun
    from rulecore.playtest.simulation import results

    options = Options(**rest)
    session = SimulationRun([build(ruleset, variants, settings, language=language)], options)
    (result,) = session.results
    if options.format == "json":
        click.echo(json.dumps(results.result_json(result), indent=2))
    else:
        click.echo(text.result_text(result))
    session.finish(lambda: page.result_page(result))
