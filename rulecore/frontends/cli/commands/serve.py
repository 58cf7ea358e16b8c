"""`rulecore serve`: the table in the browser."""

from __future__ import annotations

from pathlib import Path
from urllib.parse import urlsplit

import click

from rulecore.frontends.cli.arguments import require_extra, ruleset_options


def _as_origin(ctx: click.Context, param: click.Parameter, url: str | None) -> str | None:
    """The address as browsers spell it in their Origin header."""
    if url is None:
        return None
    try:
        parts = urlsplit(url.strip())
        host, port = (parts.hostname or "").encode("idna").decode(), parts.port
    except ValueError as error:
        raise click.BadParameter(str(error)) from None
    usual_ports = {"http": 80, "https": 443}
    if parts.scheme not in usual_ports or not host:
        raise click.BadParameter("give a whole address, such as https://games.example.org")
    if parts.path.strip("/") or parts.query or parts.fragment or parts.username:
        raise click.BadParameter("the table needs a host name or port to itself, with no path")
    origin = f"{parts.scheme}://{f'[{host}]' if ':' in host else host}"
    return origin if port in (None, usual_ports[parts.scheme]) else f"{origin}:{port}"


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
    "--public-url",
    callback=_as_origin,
    metavar="URL",
    help="The address that people use, if a proxy stands in front of the server.",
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
    language: str | None,
    port: int,
    host: str,
    tables: Path | None,
    public_url: str | None,
) -> None:
    """Play in the browser, with friends or bots.

    The start page offers the bundled games, with RULESET chosen if you name one.
    """
    if ruleset is None and (variants or settings):
        raise click.UsageError("--with and --set need a RULESET to apply to")
    if not host.strip():
        raise click.UsageError("--host needs an address")
    require_extra("table", "segno", "starlette", "uvicorn")
    from rulecore.frontends.browser.catalog import Catalog
    from rulecore.frontends.browser.server import serve

    serve(Catalog(ruleset, variants, settings, language), host, port, tables, public_url)
