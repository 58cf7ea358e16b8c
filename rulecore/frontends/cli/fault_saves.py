"""Reports what goes wrong in trial games, each time with a save that shows it again."""

from __future__ import annotations

import hashlib
import re
import sys

import click
from attrs import evolve

from rulecore.api import saves
from rulecore.api.analysis.layers import layers
from rulecore.api.loading import Build
from rulecore.errors import RulecoreError
from rulecore.frontends.shared.files import write_atomically
from rulecore.frontends.shared.shell import rulecore_command
from rulecore.playtest.probing.games import Mishap, probe
from rulecore.wording import counted


def report_on_play(built: Build, games: int) -> bool:
    """Gives whether it was interrupted."""
    is_hidden = not sys.stderr.isatty()
    seeds = range(1, games + 1)
    with click.progressbar(seeds, label="Playing", file=sys.stderr, hidden=is_hidden) as bar:
        findings, played, was_interrupted, _ = probe(built, bar)
    if was_interrupted:
        click.echo(f"Stopped after {played:,} of {games:,} games.", err=True)
    for finding, times in findings:
        where = f"in {times:,} of {counted(played, 'game')}"
        example = f"{counted(finding.players, 'player')}, seed {finding.seed}"
        hint = f"{where}, such as with {example}; {_save(built, finding)}"
        built.report.add(evolve(finding.diagnostic, hint=hint))
    return was_interrupted


def _save(built: Build, finding: Mishap) -> str:
    """Writes the save, and says how to use it."""
    try:
        if finding.game:
            text = finding.game.save()
        else:
            text = saves.write_unstarted(built, finding.players, finding.seed)
        # Named for what it holds, so that it replaces nothing but a copy of itself.
        ruleset = re.sub(r"[^\w-]", "_", layers(built)[-1].name)[:40]
        file = f"fault-{ruleset}-{hashlib.sha256(text.encode()).hexdigest()[:8]}.toml"
        write_atomically(file, text)
    except RulecoreError as error:
        return f"it could not be saved: {error}"
    words = ["replay", file]
    if finding.choice:
        words += ["--then", *map(str, finding.choice)]
    return f"to see it again: {rulecore_command(*words)}"
