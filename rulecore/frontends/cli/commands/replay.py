"""`rulecore replay`"""

from __future__ import annotations

from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import click

from rulecore.frontends.cli.arguments import language_option
from rulecore.frontends.cli.findings_text import echo_step
from rulecore.frontends.shared.sanitize import sanitize

if TYPE_CHECKING:
    from rulecore.api.game import Game
_PAGE_LINES = 200


@click.command("replay")
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--seat", type=int, metavar="N", help="Tell it as this seat saw it; 0 is Player 1.")
@click.option("--trace", is_flag=True, help="Name the rule and line behind each change.")
@click.option(
    "--then",
    "further",
    nargs=2,
    multiple=True,
    metavar="SEAT OPTION",
    help="Make this choice after the saved ones. May be repeated.",
)
@language_option
def command(
    file: Path,
    language: str | None,
    seat: int | None,
    trace: bool,
    further: tuple[tuple[str, str], ...],
) -> None:
    """Tell the story of a saved game. The file is never changed."""
    from rulecore.api.inspection import flaws
    from rulecore.api.languages import language_of
    from rulecore.frontends.shared.savefiles import read_save
    from rulecore.playtest.tracing import Tracer

    game = read_save(file, language)
    if seat is not None and not 0 <= seat < game.players:
        raise click.BadParameter(
            f"this game's seats are 0 to {game.players - 1}", None, None, "--seat"
        )
    choices = [(_chooser(who), option) for who, option in further]
    about = game.rules.describe(game.players)
    titles = " + ".join(layer["title"] for layer in (about, *about["variants"]))
    players = language_of(game.rules).say_counted(
        "{count} player", "{count} players", count=game.players
    )
    click.secho(sanitize(f"{titles}, {players}"), bold=True)
    if trace:
        tracer = Tracer(seat, echo_step)
        game = tracer.replay(game)
        for choice in choices:
            tracer.choose(game, *choice)
    else:
        told = _echo_log(game, seat, 0)
        for choice in choices:
            game.choose(*choice)
            told = _echo_log(game, seat, told)
    click.secho(sanitize(_standing(game)), bold=True)
    # An invariant may be about what the seat cannot see.
    if seat is None and (found := flaws(game)):
        for flaw in found:
            click.echo(sanitize(str(flaw)), err=True)
        raise SystemExit(1)


def _chooser(word: str) -> int | str:
    if word == "chance":
        return word
    if not (word.isascii() and word.isdigit() and len(word) < 4):
        raise click.BadParameter(
            f"a seat is a number or `chance`, not {word!r}", None, None, "--then"
        )
    return int(word)


def _echo_log(game: Game, seat: int | None, since: int) -> int:
    from rulecore.api.inspection import log_length, sentences

    texts = map(sanitize, sentences(game, seat, since))
    while page := [*islice(texts, _PAGE_LINES)]:
        click.echo("\n".join(page))
    return log_length(game, seat)


def _standing(game: Game) -> str:
    from rulecore.api.languages import language_of

    outcome, language = game.outcome, language_of(game.rules)
    if outcome is None:
        return language.say("The game is not over.")
    scores = (f"{language.player(n)} {language.number(x)}" for n, x in enumerate(outcome.scores))
    return language.say(
        "Game over, won by {winners}. {reason} Scores: {scores}.",
        winners=language.listed([*map(language.player, outcome.winners)])
        or language.text("nobody"),
        reason=outcome.reason,
        scores=", ".join(scores),
    )
