"""`rulecore rulebook`"""

from __future__ import annotations

from pathlib import Path

import click

from rulecore.api.loading import build
from rulecore.frontends.cli.arguments import page_name, ruleset_options
from rulecore.frontends.shared.sanitize import sanitize


@click.command("rulebook")
@click.argument("ruleset")
@ruleset_options
@click.option(
    "--output",
    metavar="FILE",
    type=click.Path(dir_okay=False, path_type=Path),
    callback=page_name,
    help="Write the page here, not to standard output.",
)
@click.option(
    "--cards",
    is_flag=True,
    help="Write sheets of cards to cut out. With a variant, only the new and changed ones.",
)
@click.option(
    "--only",
    metavar="NAME",
    multiple=True,
    help="With --cards, print all of this deck or type, and nothing else. May be repeated.",
)
def command(
    ruleset: str,
    variants: tuple[str, ...],
    settings: dict[str, str],
    language: str | None,
    output: Path | None,
    cards: bool,
    only: tuple[str, ...],
) -> None:
    """Write a printable HTML rulebook of the rules in force, with variants' changes marked."""
    from rulecore.frontends.rulebook.cards import card_sheets
    from rulecore.frontends.rulebook.page import rulebook

    if only and not cards:
        raise click.UsageError("--only goes with --cards")
    built = build(ruleset, variants, settings, language=language)
    if cards:
        text, summary = card_sheets(built, only)
        click.echo(sanitize(summary), err=output is None)
    else:
        text = rulebook(built)
    # Bytes, since the page says that it is UTF-8 whatever the terminal uses.
    page = text.encode()
    if output is None:
        click.echo(page, nl=False)
        return
    try:
        output.write_bytes(page)
    except OSError as error:
        raise click.ClickException(sanitize(f"cannot write {output}: {error.strerror}")) from None
    click.echo(f"Wrote {sanitize(str(output))}. Open it in a browser to read or print it.")
