"""What the commands that take a RULESET have in common."""

from __future__ import annotations

import importlib.util
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def parse_settings(
    ctx: click.Context, param: click.Parameter, pairs: tuple[str, ...]
) -> dict[str, str]:
    """Values stay text: the ruleset knows which type each should be read as."""
    for pair in pairs:
        if "=" not in pair:
            raise click.BadParameter(f"{pair!r} should be NAME=VALUE", ctx, param)
    return {name.strip(): value.strip() for name, value in (pair.split("=", 1) for pair in pairs)}


def language_option(command: Command) -> Command:
    return click.option(
        "--language",
        metavar="CODE",
        help="Word the game in this language, like `is`, or by this `.po` file.",
    )(command)


def ruleset_options(command: Command) -> Command:
    """Adds `--language`, and `--with` and `--set`, which arrive as `variants` and `settings`."""
    command = language_option(command)
    command = click.option(
        "--set",
        "settings",
        metavar="NAME=VALUE",
        multiple=True,
        callback=parse_settings,
        help="Change a setting. May be repeated.",
    )(command)
    return click.option(
        "--with",
        "variants",
        metavar="VARIANT",
        multiple=True,
        help="Add a variant. May be repeated.",
    )(command)


def page_name(ctx: click.Context, param: click.Parameter, path: Path | None) -> Path | None:
    """A slip of the shell's completion must not put a page in the place of rules or a save."""
    if path and path.suffix.lower() in (".rules", ".toml"):
        raise click.BadParameter("that is a name for rules or a save; end it in `.html`")
    if path and path.suffix.lower() in (".csv", ".tsv"):
        raise click.BadParameter("that is a table's name; end it in `.html`")
    return path


def require_extra(extra: str, *modules: str) -> None:
    for module in modules:
        if importlib.util.find_spec(module) is None:
            raise click.ClickException(
                f"this needs the `{extra}` extra; in rulecore's folder: pip install '.[{extra}]'"
            )
