"""The `rulecore` command. A subcommand's module is imported only when it is asked for."""

from __future__ import annotations

import atexit
import gc
import importlib
import io
import os
import pkgutil
import sys
from typing import Any

import click

from rulecore.errors import RulecoreError, RulesetError, UsageError
from rulecore.frontends.cli import commands
from rulecore.frontends.cli.diagnostic_text import echo_diagnostics
from rulecore.frontends.shared.sanitize import sanitize_lines


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(module.name for module in pkgutil.iter_modules(commands.__path__))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = importlib.import_module(f"{commands.__name__}.{cmd_name}").command
        return command

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except RulesetError as error:
            echo_diagnostics(error.diagnostics, err=True)
        except RulecoreError as error:
            click.echo(f"error: {sanitize_lines(str(error))}", err=True)
            ctx.exit(2 if isinstance(error, UsageError) else 1)
        except OSError as error:
            if isinstance(error, BrokenPipeError):
                raise
            place = f"{error.filename}: " if error.filename else ""
            click.echo(sanitize_lines(f"error: {place}{error.strerror or error}"), err=True)
            # If it was the output that failed, Python would otherwise try it again on the way out.
            try:
                sys.stdout.flush()
            except OSError:
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        ctx.exit(1)


@click.group(cls=_Commands, name="rulecore")
@click.version_option(package_name="rulecore")
def main() -> None:
    """Play, check and measure board and card games whose rules are files."""
    # When the process ends, its garbage need not be searched.
    atexit.register(gc.freeze)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")
