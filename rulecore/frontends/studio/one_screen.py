"""A table whose people all share one screen, and hand it round."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from rulecore import Game
from rulecore.frontends.browser.host import Host
from rulecore.frontends.browser.record import Choice, StoredTable
from rulecore.frontends.browser.rounds import Ask
from rulecore.frontends.browser.streams import Stream
from rulecore.frontends.browser.table import Table
from rulecore.frontends.shared.pacing import PASS
from rulecore.frontends.studio.replaying import Move


class OneScreenTable(Table):
    """`seat` is whose view is on the screen. While the device changes hands, it is nobody's."""

    def __init__(
        self, record: StoredTable, game: Game, host: Host, notify: Callable[[str, object], None]
    ) -> None:
        super().__init__(record, game, host)
        self._notify = notify
        self._humans = [seat for seat, each in enumerate(record.sitters) if not each.bot]
        self.seat = self._humans[0] if len(self._humans) == 1 else None
        self._awaited: int | None = None
        self._is_watched = True
        for seat in self._humans:
            self._presence.arrive(seat)

    @property
    def game(self) -> Game:
        return self._position.game

    def open(self, made: Sequence[Move], held: int | None) -> None:
        """The seat that is `held` is asked, even where the table would otherwise pass for it."""
        if held is not None:
            self._holds.add(held)
        self._tell_moves(made, is_new=True)
        self._notify("handover", None)
        self._look_as(self.seat)
        self._publish()

    def watch(self, is_watched: bool) -> None:
        self._is_watched = is_watched
        self._stirred.set()

    def take_over(self) -> None:
        if self._awaited is not None:
            self._look_as(self._awaited)
            self._await(None)
            self._publish()

    def ask_for_rematch(self, seat: int) -> None:
        for each in self._humans or [seat]:
            super().ask_for_rematch(each)

    def _has_company(self) -> bool:
        """No clock runs, since only one person can look at a time."""
        return False

    def _unanswered(self) -> list[Ask]:
        """People are asked in the engine's order, so nobody need follow one who has answered."""
        is_answered = self._round.is_window and any(
            reply.picks and not reply.open and reply.picks[0].option != PASS
            for reply in self._replies.values()
        )
        return [] if is_answered else super()._unanswered()

    def _seconds_to_wait(self) -> float | None:
        return super()._seconds_to_wait() if self._is_watched else None

    async def _play_again(self) -> None:
        await super()._play_again()
        self._tell_moves([], is_new=True)

    async def _keep(self, record: StoredTable, choices: Sequence[Choice] = ()) -> None:
        await super()._keep(record, choices)
        is_window = self._round.is_window
        forced = {ask.seat for ask in self._round.asks if ask.decision.options == (PASS,)}
        # A pass that follows the seat's own answer declines a target, not the window.
        answering = {seat for seat, option in choices if option != PASS}
        self._tell_moves(
            [
                Move(seat, option, is_window and seat not in answering)
                for seat, option in choices
                if not (is_window and seat in forced)
            ]
        )

    def _tell_moves(self, moves: Sequence[Move], *, is_new: bool = False) -> None:
        self._notify(
            "moved",
            {
                "moves": moves,
                "seed": str(self.game.seed) if is_new else None,
                "beat": self.record.beat,
                "every_window": [each.every_window for each in self.record.sitters],
            },
        )

    def _publish(self) -> None:
        asked = [ask.seat for ask in self._unanswered()]
        if not asked or self.seat in asked:
            self._await(None)
        elif not self._has_secrets(asked[0]):
            self._look_as(asked[0])
        elif asked[0] != self._awaited:
            self._look_as(None)
            self._await(asked[0])
        super()._publish()
        for stream in self._streams:
            for event, data in stream.take():
                self._notify(event, data)

    def _has_secrets(self, seat: int) -> bool:
        """Whether that seat is shown anything that a spectator is not, its own options apart."""
        own, public = self._position.view(seat), self._position.public
        knows_more = len(self.game.log(seat, since=self._position.log_length)) > 0
        ignored = {"seat": None, "decision": None}
        return knows_more or {**own, **ignored} != {**public, **ignored}

    def _look_as(self, seat: int | None) -> None:
        self.seat, self._streams = seat, [Stream(seat)]
        self._streams[0].begin(self._opening)

    def _await(self, seat: int | None) -> None:
        if seat != self._awaited:
            self._awaited = seat
            self._notify("handover", None if seat is None else self.record.names[seat])
