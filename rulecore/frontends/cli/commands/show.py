"""`rulecore show`"""

from __future__ import annotations

import json
import textwrap
from collections.abc import Iterator
from pathlib import PurePath

import click

from rulecore.api.analysis.dossiers import Dossier, Passage, show
from rulecore.api.analysis.relations import Mention
from rulecore.frontends.cli.arguments import ruleset_options
from rulecore.frontends.shared.sanitize import sanitize

_WIDTH = 96
_WIDEST_COLUMN = 40
# A longer list of places is cut down to their names.
_MOST_ROWS = 10


@click.command("show")
@click.argument("ruleset")
@click.argument("name")
@ruleset_options
@click.option("--format", "form", type=click.Choice(["text", "json"]), default="text")
def command(
    ruleset: str,
    name: str,
    variants: tuple[str, ...],
    settings: dict[str, str],
    language: str | None,
    form: str,
) -> None:
    """Show a name's definition in force, its values, who changed it and what it relates to."""
    found = show(ruleset, name, variants=variants, settings=settings, language=language)
    if form == "json":
        click.echo(json.dumps(found, indent=2))
    else:
        click.echo("\n\n".join("\n".join(_lines(dossier)) for dossier in found))


def _lines(dossier: Dossier) -> Iterator[str]:
    yield _bold(dossier["summary"])
    heading = ""
    for passage in dossier["passages"]:
        # A `change` of several lines is told as one.
        if heading != (heading := _heading(passage)):
            place = f"{passage['file']}:{passage['line']}" if passage["file"] else ""
            yield f"\n{_bold(heading)}  {_dim(place)}".rstrip()
        if passage["is_in_force"]:
            comment = [f"# {passage['comment']}"] * bool(passage["comment"])
            yield from (f"  {sanitize(x)}" for x in (*comment, *passage["source"].splitlines()))
    if dossier["values"]:
        yield f"\n{_bold('Fields' if dossier['sort'] in ('event', 'action') else 'Values')}"
        yield from _columns([(each["name"], sanitize(each["value"])) for each in dossier["values"]])
    for relation in dossier["relations"]:
        yield f"\n{_bold(relation['title'])}"
        mentions = relation["mentions"]
        if len(mentions) > _MOST_ROWS and not any(each["note"] for each in mentions):
            names = sanitize(", ".join(each["name"] for each in mentions))
            yield from textwrap.wrap(names, _WIDTH, initial_indent="  ", subsequent_indent="  ")
        else:
            yield from _columns([(f"{x['sort']} {x['name']}", _about(x)) for x in mentions])


def _heading(passage: Passage) -> str:
    since = "" if passage["is_in_force"] else ", and since overridden"
    return f"{passage['verb'].capitalize()} by {passage['ruleset']}{since}"


def _about(mention: Mention) -> str:
    place = _dim(f"{PurePath(mention['file']).name}:{mention['line']}")
    return f"{place}  {sanitize(mention['note'])}".rstrip()


def _columns(rows: list[tuple[str, str]]) -> Iterator[str]:
    width = min(max(len(left) for left, _ in rows), _WIDEST_COLUMN)
    return (f"  {sanitize(left):<{width}}  {right}" for left, right in rows)


def _bold(text: str) -> str:
    return click.style(sanitize(text), bold=True)


def _dim(text: str) -> str:
    return click.style(sanitize(text), dim=True) if text else ""
