"""A session at the table from first screen to last. However it ends, the game is not lost."""

from __future__ import annotations

from contextlib import nullcontext, suppress

import click

from rulecore.api.game import Game
from rulecore.api.languages import language_of
from rulecore.errors import RulecoreError, SaveError
from rulecore.frontends.shared.sanitize import sanitize
from rulecore.frontends.terminal.device import Device, signals_as_interrupts
from rulecore.frontends.terminal.saving import SaveKeeper
from rulecore.frontends.terminal.table import QuitError, TerminalTable


def play_session(
    game: Game, keeper: SaveKeeper, seed: int | None, *, is_resumed: bool, keep_end: bool
) -> None:
    device, seating = Device(language=language_of(game.rules)), keeper.seating
    table = TerminalTable(game, device, keeper, seed)
    if is_resumed:
        table.skip_old_news()
    with signals_as_interrupts():
        try:
            with device.taken_over() if seating.humans else nullcontext():
                table.play()
        except (QuitError, EOFError, KeyboardInterrupt):
            _keep(table.game, keeper)
        except (RulecoreError, OSError, SystemExit):
            # The rules went wrong or the output has gone: rich exits when its pipe is closed.
            if seating.humans or keep_end:
                _keep(table.game, keeper)
            raise
        else:
            try:
                table.show_end()
            finally:
                if keep_end or (seating.humans and not keeper.tidy_up()):
                    _keep(table.game, keeper)


def _keep(game: Game, keeper: SaveKeeper) -> None:
    try:
        try:
            troubles = keeper.save(game)
        except KeyboardInterrupt:
            # Only the first signal interrupts, so this time nothing can.
            troubles = keeper.save(game)
    except SaveError:
        click.echo("No file could be written. To keep the game, copy all below into one.\n")
        click.echo(keeper.text(game))
        raise
    with suppress(OSError):
        for trouble in (*keeper.troubles, *troubles):
            click.echo(f"warning: {sanitize(trouble)}", err=True)
        say, file = language_of(game.rules).say, str(keeper.path)
        if game.outcome:
            saved, words = say("Saved to {file}. To see it again:", file=file), ["replay"]
        else:
            saved, words = say("Saved to {file}. To resume:", file=file), ["play", "--resume"]
        click.echo(sanitize(saved))
        click.echo(sanitize(f"  {keeper.command(*words)}"))
