"""`rulecore serve`: the table in the browser."""

from __future__ import annotations

from pathlib import Path

import click

from rulecore.frontends.cli.arguments import require_extra, ruleset_options


@click.command("serve")
@click.argument("ruleset", required=False)
@ruleset_options
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8642,
    show_default=True,
    metavar="N",
    help="The port to listen on; 0 takes any free one.",
)
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    metavar="ADDRESS",
    help="The address to listen on. Give this machine's own to let other devices join.",
)
@click.option(
    "--tables",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="FOLDER",
    help="Where games are kept between runs.",
)
def command(
    ruleset: str | None,
    variants: tuple[str, ...],
    settings: dict[str, str],
    port: int,
    host: str,
    tables: Path | None,
) -> None:
    """Play in the browser, with friends or bots.

    The start page offers the bundled games, with RULESET chosen if you name one.
    """
    if ruleset is None and (variants or settings):
        raise click.UsageError("--with and --set need a RULESET to apply to")
    if not host.strip():
        raise click.UsageError("--host needs an address")
    require_extra("table", "starlette", "uvicorn")
    from rulecore.frontends.browser.catalog import Catalog
    from rulecore.frontends.browser.server import serve

    serve(Catalog(ruleset, variants, settings), host, port, tables)
