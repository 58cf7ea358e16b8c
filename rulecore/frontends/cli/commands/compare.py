"""`rulecore compare`"""

from __future__ import annotations

import json
from typing import Any

import click

from rulecore.frontends.cli.arguments import parse_settings, ruleset_options
from rulecore.frontends.reports.options import Options, simulation_options


@click.command("compare")
@click.argument("ruleset")
@ruleset_options
@click.option(
    "--base-with",
    "base_variants",
    metavar="VARIANT",
    multiple=True,
    help="Add a variant to the baseline. May be repeated.",
)
@click.option(
    "--base-set",
    "base_settings",
    metavar="NAME=VALUE",
    multiple=True,
    callback=parse_settings,
    help="Change a setting of the baseline. May be repeated.",
)
@click.option("--all", "is_whole", is_flag=True, help="Show every figure, not just the headlines.")
@simulation_options
def command(
    ruleset: str,
    variants: tuple[str, ...],
    settings: dict[str, str],
    language: str | None,
    base_variants: tuple[str, ...],
    base_settings: dict[str, str],
    is_whole: bool,
    **rest: Any,
) -> None:
    """Say what a variant changes in a game, and what is only noise.

    The baseline is RULESET with --base-with and --base-set. The variant is RULESET with --with and
    --set.
    """
    from rulecore.api.loading import build
    from rulecore.frontends.reports import page, text
    from rulecore.frontends.reports.run import SimulationRun
    from rulecore.playtest.simulation import results
    from rulecore.playtest.simulation.comparing import compare

    options = Options(**rest)
    builds = [
        build(ruleset, base_variants, base_settings, language=language),
        build(ruleset, variants, settings, language=language),
    ]
    if (variants, settings) == (base_variants, base_settings):
        click.echo(
            "note: the two sides are the same. To measure a variant against its game, write "
            "`compare GAME --with VARIANT`.",
            err=True,
        )
    session = SimulationRun(builds, options)
    base, variant = session.results
    differences = compare(base.groups, variant.groups, session.pairing)
    if options.format == "json":
        click.echo(json.dumps(results.comparison_json(base, variant, differences), indent=2))
    else:
        applied = results.rules_applied(base, variant)
        if applied and variant.totals.finished:
            click.echo(text.applied_text(applied, variant.totals.finished))
        layout = text.comparison_text if is_whole else text.headlines_text
        click.echo(layout(base, variant, differences))
    session.finish(lambda: page.comparison_page(base, variant, differences))
