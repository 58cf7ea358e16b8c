"""`rulecore list`"""

from __future__ import annotations

import shutil
import textwrap
from collections.abc import Iterator

import click

from rulecore.api.analysis.layers import layers
from rulecore.api.analysis.outline import SECTIONS, Term, outline
from rulecore.api.analysis.value_formatting import players_in_words
from rulecore.api.describing import catalog
from rulecore.api.loading import Build, build
from rulecore.api.rules import Rules
from rulecore.api.types import CatalogGame, Description
from rulecore.frontends.cli.arguments import ruleset_options
from rulecore.frontends.shared.sanitize import sanitize
from rulecore.wording import counted

_WIDEST = 100
_NOTE_COLUMN = 36


@click.command("list")
@click.argument("ruleset", required=False)
@ruleset_options
@click.option("--only", metavar="WORDS", default="", help="Show just what mentions these words.")
def command(
    ruleset: str | None,
    variants: tuple[str, ...],
    settings: dict[str, str],
    language: str | None,
    only: str,
) -> None:
    """List the games; or one game's variants, settings and the names that a variant can change."""
    if ruleset is None:
        if variants or settings:
            raise click.UsageError("--with and --set need a RULESET")
        terms = [_game(game) for game in catalog(language=language)]
        hints = {"Games": "for more about one: rulecore list NAME"}
    else:
        built = build(ruleset, variants, settings, language=language)
        _introduce(Rules(built).describe())
        terms = [*_variants(built), *outline(built)]
        hints = {"Variants": "--with NAME", **SECTIONS}
    terms = [narrowed for term in terms if (narrowed := _mentioning(term, only.lower()))]
    for section, hint in hints.items():
        if found := [term for term in terms if term.section == section]:
            click.echo(click.style(section, bold=True) + f"  ({hint})")
            click.echo("\n".join(line for term in found for line in _lines(term)) + "\n")
    if not terms:
        click.echo(f"Nothing mentions `{sanitize(only)}`.")


def _game(game: CatalogGame) -> Term:
    count = len(game["variants"])
    variants = f", {counted(count, 'variant')}" if count else ""
    languages = f" Also in: {', '.join(game['languages'])}." if game["languages"] else ""
    about = f"{game['title']}: {players_in_words(game['players'])}{variants}.{languages}"
    return Term("Games", game["name"], (about, game["text"]))


def _introduce(game: Description) -> None:
    title = " + ".join(each["title"] for each in (game, *game["variants"]))
    click.echo(
        click.style(sanitize(title), bold=True) + f", for {players_in_words(game['players'])}"
    )
    click.echo("\n".join([*_wrapped(game["text"], 0), ""]))


def _variants(built: Build) -> list[Term]:
    base = layers(built)[0]
    if not base.is_bundled:
        return []
    return [
        Term("Variants", variant["name"], (variant["text"] or variant["title"],))
        for game in catalog(language=built.translation and built.translation.code)
        if game["name"] == base.name
        for variant in game["variants"]
    ]


def _mentioning(term: Term, words: str) -> Term | None:
    if any(words in text.lower() for text in (term.section, term.form, *term.notes)):
        return term
    members = tuple(member for member in term.members if words in member.lower())
    return term._replace(members=members) if members else None


def _wrapped(text: str, indent: int, hanging: int = 0) -> list[str]:
    width = max(min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST), 60) - 1
    return textwrap.wrap(
        sanitize(text),
        width,
        initial_indent=" " * indent,
        subsequent_indent=" " * (indent + hanging),
        break_on_hyphens=False,
        break_long_words=False,
    )


def _lines(term: Term) -> Iterator[str]:
    """The form, with its notes beside it if there is room and below it if not."""
    *form, last = _wrapped(term.form, 2, hanging=4)
    notes = [line for note in term.notes for line in _wrapped(note, _NOTE_COLUMN)]
    if notes and len(last) + 2 <= _NOTE_COLUMN:
        last += click.style(notes.pop(0)[len(last) :], dim=True)
    yield from (*form, last)
    yield from (click.style(line, dim=True) for line in notes)
    yield from _wrapped(", ".join(term.members), 6)
