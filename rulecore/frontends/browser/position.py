"""A game between two rounds, with what the table reads from it again and again."""

from __future__ import annotations

from collections.abc import Iterable

from attrs import field, frozen

from rulecore import Game, LogEntry, View
from rulecore.api.types import Part
from rulecore.frontends.browser.record import Choice

_ROUNDS_BETWEEN_READINGS = 50


@frozen
class Position:
    """The log is a spectator's. Only its new lines are worded, so a long game costs no more."""

    game: Game
    public: View
    log_length: int
    # The lines logged on the way here from the position before, and the last line of all.
    news: list[LogEntry]
    latest_line: list[Part]
    rounds: int = 0
    _views: dict[tuple[Game, int | None], View] = field(factory=dict, init=False)

    @classmethod
    def of(cls, game: Game) -> Position:
        log = game.log(None)
        return cls(game, game.view(None), len(log), [], log[-1]["parts"] if log else [])

    def __attrs_post_init__(self) -> None:
        # `can_undo` replays all since the history was last read, and is asked of passing clones.
        if self.rounds % _ROUNDS_BETWEEN_READINGS == 0:
            _ = self.game.history

    def after(self, choices: Iterable[Choice]) -> Position:
        game = self.game.clone()
        for seat, option in choices:
            game.choose(seat, option)
        news = game.log(None, since=self.log_length)
        latest_line = news[-1]["parts"] if news else self.latest_line
        log_length = self.log_length + len(news)
        return Position(game, game.view(None), log_length, news, latest_line, self.rounds + 1)

    def view(self, seat: int | None, clone: Game | None = None) -> View:
        """A seat's view of the game, or of a clone in which that seat is being asked."""
        if seat is None:
            return self.public
        game = clone or self.game
        if (game, seat) not in self._views:
            self._views[game, seat] = game.view(seat)
        return self._views[game, seat]
