"""`rulecore why`"""

from __future__ import annotations

import json
import shlex
from pathlib import Path
from typing import Any

import click

from rulecore.frontends.cli.arguments import ruleset_options
from rulecore.frontends.cli.findings_text import section_lines
from rulecore.frontends.shared.files import read_text, write_atomically
from rulecore.frontends.shared.sanitize import sanitize
from rulecore.playtest.bots import BOTS
from rulecore.playtest.why.explaining import GAMES, why
from rulecore.playtest.why.types import Explanation, Moment


@click.command("why")
@click.argument("ruleset")
@click.argument("name")
@ruleset_options
@click.option("--scenario", metavar="TEXT", help="Watch the scenarios with this in their title.")
@click.option("--save", type=click.Path(path_type=Path), help="Watch this saved game.")
@click.option("--games", type=click.IntRange(1), help=f"Trial games to play.  [default: {GAMES}]")
@click.option("--players", type=int, help="Players in each.  [default: each number in turn]")
@click.option("--bot", type=click.Choice(list(BOTS)), help="Who plays them.  [default: random]")
@click.option("--seed", type=int, help="The first trial game's seed.  [default: 0]")
@click.option(
    "--output",
    type=click.Path(path_type=Path),
    help="Write a new save, from just before it first applies or comes nearest.",
)
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text")
def command(
    ruleset: str,
    name: str,
    variants: tuple[str, ...],
    settings: dict[str, str],
    language: str | None,
    scenario: str | None,
    save: Path | None,
    output: Path | None,
    form: str,
    **trial: Any,
) -> None:
    """Say why a rule, card, action or event does or does not apply."""
    trial = {option: value for option, value in trial.items() if value is not None}
    if trial and (save or scenario is not None):
        raise click.UsageError(f"--{next(iter(trial))} is for trial games, not a scenario or save")
    if output and scenario is not None:
        raise click.UsageError("a scenario cannot be saved, so --output does not go with it")
    if output and output.exists():
        raise click.UsageError(sanitize(f"{output} already exists; give --output a new name"))
    where = trial or {"scenario": scenario, "save": read_text(save) if save else None}
    found = why(
        ruleset,
        name,
        variants=variants,
        settings=settings,
        language=language,
        moment=bool(output),
        **where,
    )
    if form == "json":
        click.echo(json.dumps(found, indent=2))
    else:
        _echo(found)
    if output:
        click.echo(sanitize(_write(output, found["moment"])), err=form == "json")


def _echo(found: Explanation) -> None:
    click.echo(sanitize(f"In {found['played']}:"))
    for section in found["sections"]:
        click.echo("\n".join(["", *section_lines(section)]))
    for note in found["notes"]:
        click.echo(f"\nnote: {sanitize(note)}")


def _write(output: Path, moment: Moment | None) -> str:
    if moment is None:
        raise click.ClickException("there is no moment to save, so nothing was written")
    write_atomically(output, moment["save"])
    what = "it first applies" if moment["applies"] else "it comes nearest to applying"
    replay = ["rulecore", "replay", str(output), "--trace"]
    if moment["option"] is None:
        return f"Wrote {output}. Before the first choice, {what}. See: {shlex.join(replay)}"
    replay += ["--then", str(moment["seat"]), moment["option"]]
    return f"Wrote {output}, one choice before {what}. See: {shlex.join(replay)}"
