"""The methods behind the Play tab: the browser's table, on one screen, under rules that change."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

from attrs import field, frozen, validators

from rulecore import Game, Rules, UsageError
from rulecore.api.analysis.layers import Cover, heading_of
from rulecore.api.languages import language_of
from rulecore.frontends.browser.actions import BEAT_RANGE, perform, structure
from rulecore.frontends.browser.host import Host
from rulecore.frontends.browser.record import Occupant, StoredTable
from rulecore.frontends.browser.table import StaleError
from rulecore.frontends.shared.sanitize import sanitize
from rulecore.frontends.studio.one_screen import OneScreenTable
from rulecore.frontends.studio.project import Project
from rulecore.frontends.studio.replaying import Move, pass_until, replay
from rulecore.playtest.bots import DEFAULT_BOT
from rulecore.playtest.origins import origin_of

Json = dict[str, Any]


@frozen
class Guest:
    name: str
    is_bot: bool
    every_window: bool = False


@frozen
class KeptGame:
    """All that the page keeps of a game. The seed is text, since JavaScript would round it."""

    seats: tuple[Guest, ...]
    seed: str = field(validator=validators.matches_re(r"-?[0-9]{1,20}"))
    moves: tuple[tuple[int, str, bool], ...] = ()
    beat: float = field(default=0.8, validator=BEAT_RANGE)


class TableMethods:
    """The page is sent the events of a seat's stream, and `moved`, `handover` and `fault`."""

    def __init__(self, project: Project, notify: Callable[[str, object], None]) -> None:
        self._project = project
        self._notify = notify
        self._table: OneScreenTable | None = None

    def heading(self) -> Cover | None:
        """None unless the rules can be played."""
        built = self._project.as_played()
        return built.stages and heading_of(built)

    def prepare(self) -> None:
        """Compiles the rules while people are still choosing their seats."""
        Rules(self._project.as_played()).describe()

    def sit(self, kept_game: object, stop_at: Sequence[Any] | None = None) -> Json:
        """Plays the moves again by the rules as they now are, as far as those allow them.

        `stop_at` is a seat and an option. The table then waits with that choice before that seat.
        """
        kept = structure(kept_game, KeptGame)
        rules = Rules(self._project.as_played())
        counts = rules.describe()["players"]
        players = min(counts, key=lambda count: abs(count - len(kept.seats)))
        game = rules.new_game(players, seed=int(kept.seed), windows="everyone")
        made, left = replay(game, [Move(*each) for each in kept.moves])
        if stop_at:
            made += pass_until(game, *stop_at)
        self.leave()
        record = StoredTable("", _sitters(kept.seats, game), "", kept.beat, 0, "")
        host = Host(lambda message: self._notify("fault", message.partition(": ")[2]))
        self._table = OneScreenTable(record, game, host, self._notify)
        self._table.open(made, stop_at[0] if stop_at else None)
        return {"made": sum(not move.is_idle for move in made), "left": left}

    def leave(self) -> None:
        if self._table:
            self._table.close()
        self._table = None

    def watch(self, is_watched: bool) -> None:
        """Bots wait while nobody is looking."""
        if self._table:
            self._table.watch(is_watched)

    def take_over(self) -> None:
        self._open().take_over()

    async def act(self, verb: str, body: object) -> None:
        table = self._open()
        if table.seat is None and verb != "rematch":
            raise UsageError("Nobody has the device yet.")
        try:
            await perform(table, table.seat or 0, verb, body)
        except StaleError as error:
            raise UsageError(str(error)) from None

    def origin(self, index: int) -> list[Json]:
        """The statements that led to a line of the log on screen, innermost first."""
        table = self._open()
        return [
            {"file": self._project.name(span.file), "line": span.line, "name": routine}
            for span, routine, _ in origin_of(table.game, table.seat, index)
        ]

    def _open(self) -> OneScreenTable:
        if self._table is None:
            raise UsageError("No game is being played.")
        return self._table


def _sitters(guests: Sequence[Guest], game: Game) -> tuple[Occupant, ...]:
    seats = [*guests, *[Guest("", is_bot=True)] * game.players][: game.players]
    return tuple(
        Occupant(
            sanitize(guest.name).strip()[:24] or language_of(game.rules).player(seat),
            bot=DEFAULT_BOT if guest.is_bot else None,
            every_window=guest.every_window,
        )
        for seat, guest in enumerate(seats)
    )
