"""Turns the files and folders on a command line into the whole rulesets to check."""

from __future__ import annotations

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

import click

from rulecore.api.analysis.discovery import is_ruleset_folder, rulesets_under
from rulecore.api.analysis.holders import is_table, rulesets_holding
from rulecore.frontends.cli.arguments import Command
from rulecore.frontends.shared.sanitize import sanitize


def selection_options(command: Command) -> Command:
    """Adds `RULESET...` and `--all`, which arrive as `rulesets` and `is_all`."""
    command = click.option(
        "--all",
        "is_all",
        is_flag=True,
        help="Take every game and variant under the folders named, or under this one.",
    )(command)
    return click.argument("rulesets", metavar="RULESET...", nargs=-1)(command)


def whole_rulesets(names: Sequence[str], is_all: bool) -> list[str | Path]:
    """Each ruleset once, however many of its files are named."""
    if not (names or is_all):
        raise click.UsageError("name a ruleset, or use --all for every one under this folder")
    wholes: dict[str, str | Path] = {}
    for name in names or ["."]:
        for whole in _under(name) if is_all else _meant_by(name):
            wholes.setdefault(os.path.realpath(whole) if isinstance(whole, Path) else whole, whole)
    return list(wholes.values())


def _under(name: str) -> list[Path]:
    if not os.path.isdir(name):  # noqa: PTH112 - never raises
        raise click.UsageError(sanitize(f"--all takes folders, and `{name}` is not one"))
    if found := rulesets_under(Path(name)):
        return found
    raise click.ClickException(sanitize(f"there is no game or variant under `{name}`"))


def _meant_by(name: str) -> Iterator[str | Path]:
    # A bare word is a bundled name, whatever folders there are.
    is_path = name in (".", "..") or Path(name).name != name
    if is_path and os.path.isdir(name):  # noqa: PTH112 - never raises
        is_whole = is_ruleset_folder(Path(name))
        yield from ([] if is_whole else rulesets_under(Path(name))) or [Path(name)]
    elif not ((name.endswith(".rules") or is_table(name)) and os.path.isfile(name)):  # noqa: PTH113
        yield name
    elif holders := rulesets_holding(Path(name)):
        for holder in holders:
            is_below = not Path(name).is_absolute() and holder.is_relative_to(Path.cwd())
            yield holder.relative_to(Path.cwd()) if is_below else holder
    elif not is_table(name):
        yield name
    else:
        # A script may pass every changed CSV and TOML file, whatever it is for.
        click.echo(f"Skipped {sanitize(name)}: no ruleset has it as a table.", err=True)
