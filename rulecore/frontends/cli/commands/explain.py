"""`rulecore explain`"""

from __future__ import annotations

import re
import textwrap

import click

from rulecore.api import explanations
from rulecore.errors import UsageError
from rulecore.spelling import did_you_mean

_EXAMPLE = re.compile(r"^```\w*\n(.*?)\n```$", re.MULTILINE | re.DOTALL)


@click.command("explain")
@click.argument("code", required=False)
def command(code: str | None) -> None:
    """Say what an error or warning means, or list them all."""
    codes = explanations.codes()
    if code is None:
        width = max(map(len, codes))
        for each in codes:
            click.echo(f"{each:{width}}  {': '.join(explanations.headline(each))}")
        return
    # It may have been copied whole, as `error[unknown-name]`.
    code = code.rpartition("[")[2].rstrip("]:").lower()
    if code not in codes:
        hint = did_you_mean(code, codes) or "`rulecore explain` lists them"
        raise UsageError(f"no error or warning has the code `{code}`; {hint}")
    text = _EXAMPLE.sub(lambda block: textwrap.indent(block[1], "    "), explanations.page(code))
    click.echo(f"{click.style(code, bold=True)}\n\n{text}", nl=False)
