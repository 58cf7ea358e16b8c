"""`rulecore translate`"""

from __future__ import annotations

import os
from pathlib import Path

import click

from rulecore.api.analysis.layers import layers
from rulecore.api.analysis.translating import top_layer, updated
from rulecore.api.languages import code_of
from rulecore.api.loading import build
from rulecore.frontends.cli.arguments import ruleset_options
from rulecore.frontends.shared.files import write_atomically
from rulecore.frontends.shared.sanitize import sanitize
from rulecore.frontends.shared.shell import command_line


@click.command("translate")
@click.argument("ruleset")
@ruleset_options
def command(
    ruleset: str, variants: tuple[str, ...], settings: dict[str, str], language: str | None
) -> None:
    """Write or update CODE.po, with every text that has no translation yet.

    The file lies beside the last ruleset named. For a bundled one, it goes in this folder.
    """
    if language is None:
        raise click.UsageError("say which language, like --language is")
    code, built = code_of(language), build(ruleset, variants, settings)
    top, last = top_layer(built), [ruleset, *variants][-1]
    is_bundled_name = last == top.name and any(
        x.is_bundled for x in layers(built) if x.name == last
    )
    if language.lower().endswith(".po"):
        path, chosen = Path(language), language
    elif is_bundled_name:
        path = Path(chosen := f"{code}.po")
    else:
        path, chosen = Path(top.span.file).with_name(f"{code}.po"), code
    is_new = not os.path.lexists(path)
    result = updated(built, code, path)
    if is_new and not (result.translated or result.missing):
        click.echo(f"Every text already has a translation into `{code}`, so nothing was written.")
        return
    if is_new:
        path.touch()
    write_atomically(path, result.text, mode=path.stat().st_mode)
    counts = [f"{result.translated:,} translated", f"{result.missing:,} to translate"]
    counts += [f"{result.fuzzy:,} to check, since the original has changed"] * bool(result.fuzzy)
    click.echo(sanitize(f"{'Wrote' if is_new else 'Updated'} {path}: {', '.join(counts)}."))
    click.echo("Edit it in Poedit or any text editor, and then:")
    stack = " --with ".join(map(command_line, [ruleset, *variants]))
    for step in ("lint", "play"):
        click.echo(sanitize(f"  rulecore {step} {stack} --language {command_line(chosen)}"))
