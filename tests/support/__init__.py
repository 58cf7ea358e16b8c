"""Helpers that several test modules share."""

import functools
import os
import random
from pathlib import Path

import pytest
from click.testing import CliRunner

import rulecore
from rulecore.frontends.cli import main
from rulecore.link.loaders import DiskLoader

ROOT = Path(__file__).resolve().parent.parent.parent
_ADDRESSES = DiskLoader().bundled()
BUNDLED = list(_ADDRESSES)
GAMES = [name for name, address in _ADDRESSES.items() if "/variants/" not in address]
VARIANTS = [name for name in BUNDLED if name not in GAMES]


@functools.cache
def bundled(name, *variants):
    return rulecore.load(name, variants=variants)


def skip_outside_ci(reason):
    """For a test that needs something which a contributor's machine may lack."""
    if os.environ.get("CI") == "true":
        pytest.fail(f"{reason}, and CI may not skip this")
    pytest.skip(reason, allow_module_level=True)


def run(*arguments, input=None):
    """Runs the command line in this process. An exception that would be a traceback is raised."""
    return CliRunner().invoke(main, [*map(str, arguments)], input=input, catch_exceptions=False)


def play_randomly(game, seed, decisions=100_000):
    """Makes random choices through the public API, and yields before each."""
    chooser = random.Random(seed)
    for _ in range(decisions):
        if game.outcome:
            return
        yield game
        decision = chooser.choice(game.pending)
        game.choose(decision.seat, chooser.choice(decision.options))


def advanced(game, seed, decisions):
    for _ in play_randomly(game, seed, decisions):
        pass
    return game
