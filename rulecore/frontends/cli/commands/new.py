"""`rulecore new`"""

from __future__ import annotations

import os
import re
from pathlib import Path

import click

from rulecore.frontends.cli.arguments import ruleset_options
from rulecore.frontends.shared.sanitize import sanitize
from rulecore.frontends.shared.shell import command_line


@click.command("new")
@click.argument("name")
@click.option(
    "--extends",
    "ruleset",
    metavar="RULESET",
    required=True,
    help="The game or variant to build on. `rulecore list` shows the bundled ones.",
)
@ruleset_options
def command(
    name: str,
    ruleset: str,
    variants: tuple[str, ...],
    settings: dict[str, str],
    language: str | None,
) -> None:
    """Write NAME.rules, a working variant with a scenario. No file is ever overwritten."""
    from rulecore.api.loading import build
    from rulecore.frontends.cli.starter import first_draft

    path = _path_for(name)
    if language:
        build(ruleset, variants, settings, language=language).sound()
    try:
        if os.path.lexists(path):
            raise FileExistsError
        text = first_draft(path, ruleset, variants, settings)
        with path.open("x", encoding="utf-8") as file:
            file.write(text)
    except FileExistsError:
        raise click.ClickException(
            sanitize(f"{path} already exists, and is left as it is; choose another name")
        ) from None
    except OSError as error:
        raise click.ClickException(sanitize(f"cannot write {path}: {error.strerror}")) from None
    shown = sanitize(command_line(path.as_posix()))
    click.echo(f"Wrote {shown}. Change it in any text editor, and then:")
    worded = sanitize(f" --language {command_line(language)}") if language else ""
    for step in ("lint", "test", *["translate"] * bool(language), "play"):
        click.echo(f"  rulecore {step} {shown}{worded}")


def _path_for(name: str) -> Path:
    path = Path(name.removesuffix(".rules") + ".rules")
    if not re.fullmatch(r"\w[\w-]{0,99}", path.stem):
        problem = "use up to 100 letters, digits, `-` and `_`, like `my-rule`"
    elif path.stem == "game":
        problem = "game.rules is what a whole game's folder holds; choose another name"
    elif not os.path.isdir(path.parent):  # noqa: PTH112 - never raises
        problem = f"there is no folder {sanitize(str(path.parent))}"
    else:
        return path
    raise click.BadParameter(problem, param_hint="NAME")
