"""Shows diagnostics to a person."""

from __future__ import annotations

from collections.abc import Sequence

import click

from rulecore.diagnostics import Diagnostic
from rulecore.frontends.inert import inert


def echo_diagnostics(diagnostics: Sequence[Diagnostic], *, err: bool = False) -> None:
    for diagnostic in diagnostics:
        click.echo(inert(str(diagnostic)), err=err)
