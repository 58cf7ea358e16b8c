"""`rulecore export`"""

from __future__ import annotations

import os
from pathlib import Path

import click

from rulecore.api.analysis.exporting import exported_files
from rulecore.api.analysis.layers import layers
from rulecore.api.loading import build
from rulecore.frontends.cli.arguments import ruleset_options
from rulecore.frontends.shared.sanitize import sanitize
from rulecore.frontends.shared.shell import command_line
from rulecore.wording import capitalised, in_words

_DELIMITERS = {"comma": ",", "semicolon": ";", "tab": "\t"}


@click.command("export")
@click.argument("ruleset")
@click.argument("folder", type=click.Path(file_okay=False, path_type=Path))
@ruleset_options
@click.option(
    "--delimiter",
    type=click.Choice(list(_DELIMITERS)),
    default="comma",
    help="What stands between cells. Excel expects semicolons where numbers have a decimal comma.",
)
def command(
    ruleset: str,
    folder: Path,
    variants: tuple[str, ...],
    settings: dict[str, str],
    language: str | None,
    delimiter: str,
) -> None:
    """Write a variant in FOLDER, with each table as a CSV file to edit in a spreadsheet."""
    built, name = build(ruleset, variants, settings, language=language), folder.resolve().name
    if any(layer.name == name for layer in layers(built)):
        message = f"a variant needs a name of its own, not `{sanitize(name)}`"
        raise click.BadParameter(message, param_hint="FOLDER")
    words = name.replace("-", " ").replace("_", " ").strip()
    files = exported_files(built, capitalised(words), _DELIMITERS[delimiter])
    if present := [file for file in files if os.path.lexists(folder / file)]:
        message = f"{folder} already has {in_words(present)}, so nothing was written"
        raise click.ClickException(sanitize(f"{message}; choose another folder"))
    folder.mkdir(parents=True, exist_ok=True)
    for file, text in files.items():
        with (folder / file).open("xb") as stream:
            stream.write(text.encode())
    path = folder.as_posix() if "/" in folder.as_posix() else f"./{folder}"
    # A variant cannot reach an author's own game outside its folder, so that must be named too.
    stack = [ruleset, *variants, path] if build(folder).report.failed else [path]
    shown = sanitize(" --with ".join(map(command_line, stack)))
    shown += sanitize(f" --language {command_line(language)}") if language else ""
    click.echo(sanitize(f"Wrote {in_words(list(files))} in {folder}."))
    click.echo("Edit the tables in a spreadsheet, and then:")
    for step in ("lint", "play"):
        click.echo(f"  rulecore {step} {shown}")
