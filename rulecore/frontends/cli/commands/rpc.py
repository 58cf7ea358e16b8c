"""`rulecore rpc`"""

from __future__ import annotations

import sys
from importlib.resources import files

import click

from rulecore.resources import bundled_folder


@click.command("rpc")
@click.option("--schema", is_flag=True, help="Print the JSON Schema of all messages, and stop.")
@click.option("--types", is_flag=True, help="Print their TypeScript types, and stop.")
def command(schema: bool, types: bool) -> None:
    """Serve the API as JSON-RPC 2.0 on stdio, a message a line."""
    if schema:
        click.echo((bundled_folder("docs") / "rpc.schema.json").read_bytes(), nl=False)
        return
    if types:
        click.echo(files("rulecore").joinpath("rpc.d.ts").read_bytes(), nl=False)
        return
    from rulecore.frontends.rpc.protocol import serve

    if sys.stdin is None or sys.stdout is None:
        raise click.ClickException("this needs both a standard input and a standard output")
    serve(sys.stdin.buffer, sys.stdout.buffer)
