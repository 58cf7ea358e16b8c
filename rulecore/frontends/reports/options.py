"""The options that `simulate` and `compare` share."""

from __future__ import annotations

from math import inf
from pathlib import Path
from typing import NamedTuple

import click

from rulecore.frontends.cli.arguments import Command, page_name

_MOST_JOBS = 1024


class Options(NamedTuple):
    games: int
    players: int | None
    bots: tuple[str, ...]
    rotate: bool
    seed: int
    limit: int
    time_limit: float
    jobs: int | None
    scheduler: str | None
    format: str
    report: Path | None
    saves: Path


def _names(ctx: click.Context, param: click.Parameter, text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(","))


def _seconds(ctx: click.Context, param: click.Parameter, seconds: float) -> float:
    if not seconds > 0:
        raise click.BadParameter(f"give a number of seconds above 0, not {seconds:g}")
    return seconds


_OPTIONS = [
    click.option(
        "--games",
        type=click.IntRange(min=1),
        default=1_000,
        metavar="N",
        help="How many games to play. The default is 1000.",
    ),
    click.option(
        "--players",
        type=int,
        metavar="N",
        help="Seats. The default is one for each of several bots, or else the count nearest 4.",
    ),
    click.option(
        "--bots",
        default="random",
        metavar="NAME,...",
        callback=_names,
        help="A bot for each seat; the last one fills the rest. The default is random.",
    ),
    click.option("--rotate", is_flag=True, help="Move the bots one seat on for each game."),
    click.option(
        "--seed",
        default=0,
        metavar="N",
        help="The same seed plays the same games. The default is 0.",
    ),
    click.option(
        "--limit",
        type=click.IntRange(min=1),
        default=100_000,
        metavar="N",
        help="Decisions after which a game counts as endless. The default is 100000.",
    ),
    click.option(
        "--time-limit",
        default=inf,
        callback=_seconds,
        metavar="SECONDS",
        help="Stop after this long, and report the games so far.",
    ),
    click.option(
        "--jobs",
        type=click.IntRange(1, _MOST_JOBS),
        metavar="N",
        help="Processes to play in. The default is one for each core.",
    ),
    click.option("--scheduler", metavar="ADDRESS", help="Play on this Dask cluster instead."),
    click.option("--format", type=click.Choice(["text", "json"]), default="text"),
    click.option(
        "--report",
        type=click.Path(dir_okay=False, writable=True, path_type=Path),
        callback=page_name,
        metavar="FILE",
        help="Also write an HTML page of charts.",
    ),
    click.option(
        "--saves",
        type=click.Path(file_okay=False, path_type=Path),
        default="unfinished-games",
        metavar="FOLDER",
        help="Where faulty and endless games are saved. The default is unfinished-games.",
    ),
]


def simulation_options(command: Command) -> Command:
    """Adds an option for each field of `Options`."""
    for option in reversed(_OPTIONS):
        command = option(command)
    return command
