"""`rulecore lsp`"""

from __future__ import annotations

import click

from rulecore.frontends.cli.arguments import require_extra


@click.command("lsp")
# Some editors add this whether or not it is needed.
@click.option("--stdio", is_flag=True, hidden=True, expose_value=False)
def command() -> None:
    """Serve an editor: mistakes as you type, completion, hover and go to definition."""
    require_extra("lsp", "pygls")
    from rulecore.frontends.lsp.server import serve

    serve()
