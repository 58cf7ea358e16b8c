"""`rulecore play`"""

from __future__ import annotations

from pathlib import Path

import click

from rulecore.frontends.cli.arguments import ruleset_options

_USUAL_PLAYERS = 4
_FILE = click.Path(path_type=Path)


@click.command("play")
@click.argument("ruleset", required=False)
@ruleset_options
@click.option("--players", type=int, metavar="N", help="Seats in all. The default is nearest 4.")
@click.option(
    "--humans",
    type=click.IntRange(min=0),
    metavar="N",
    help="Seats for people, who share the keyboard. The default is 1; 0 lets the bots play alone.",
)
@click.option("--bot", metavar="NAME", help="The bot that plays the other seats.")
@click.option("--seed", type=int, metavar="N", help="Makes the dice, cards and bots repeat.")
@click.option("--save", type=_FILE, metavar="FILE", help="Save here, after every move.")
@click.option("--resume", type=_FILE, metavar="FILE", help="Go on with a saved game.")
def command(
    ruleset: str | None,
    variants: tuple[str, ...],
    settings: dict[str, str],
    language: str | None,
    players: int | None,
    humans: int | None,
    bot: str | None,
    seed: int | None,
    save: Path | None,
    resume: Path | None,
) -> None:
    """Play a game in the terminal, against bots or one another."""
    from rulecore.api.rules import load
    from rulecore.frontends.shared.files import contents
    from rulecore.frontends.shared.savefiles import read_save
    from rulecore.frontends.terminal.saving import SaveKeeper, Seating, require_savable, seating_in
    from rulecore.frontends.terminal.session import play_session
    from rulecore.playtest.bots import DEFAULT_BOT

    if resume and (ruleset or variants or settings or players is not None):
        raise click.UsageError(
            "a save has its own rules and players, so --resume takes no RULESET, --with, --set "
            "or --players"
        )
    if save:
        require_savable(save)
    # Noted before the game is read, so that a change in between cannot be overwritten.
    found = contents(path) if (path := save or resume) else None
    usual = Seating(1, DEFAULT_BOT)
    if resume:
        game = read_save(resume, language)
        usual = seating_in(resume) or usual
    elif ruleset:
        rules = load(ruleset, variants=variants, settings=settings, language=language)
        if players is None:
            players = _usual_players(rules.describe()["players"], humans or 0)
        game = rules.new_game(players, seed=seed)
    else:
        raise click.UsageError("name a RULESET (`rulecore list` shows them), or give --resume FILE")
    seating = Seating(usual.humans if humans is None else humans, bot or usual.bot)
    if seating.humans > game.players:
        raise click.UsageError(f"{seating.humans} humans do not fit in {game.players} seats")
    keeper = SaveKeeper(path, seating, found, saves_each_move=bool(seating.humans or save))
    play_session(game, keeper, seed, is_resumed=resume is not None, keep_end=save is not None)


def _usual_players(counts: list[int], humans: int) -> int:
    roomy = [count for count in counts if count >= humans] or counts[-1:]
    return min(roomy, key=lambda count: abs(count - _USUAL_PLAYERS))
