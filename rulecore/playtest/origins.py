"""Finds the lines of the rules that wrote a line of the log, by playing the game again."""

from __future__ import annotations

from rulecore.api import observing
from rulecore.api.game import Game
from rulecore.api.rules import build_of
from rulecore.engine.event_stack import KIND
from rulecore.engine.observer import Observer, Source
from rulecore.engine.program import EventKind
from rulecore.engine.state import EVERYONE, GameState
from rulecore.ir import symbols as s


def origin_of(game: Game, seat: int | None, index: int) -> list[Source]:
    """The statements under way when that line of the seat's log was written, innermost first."""
    finder = _Finder(seat, index, build_of(game.rules).sound().ruleset.events)
    again = observing.traced_again(game, finder)
    choices = observing.choices_made(game, again)
    finder.catch_up()
    while finder.found is None and (choice := next(choices, None)):
        again.choose(choice[0].seat, choice[1])
        finder.catch_up()
    return finder.found or []


class _Finder(Observer):
    def __init__(self, seat: int | None, index: int, events: list[s.Event]) -> None:
        self.found: list[Source] | None = None
        self._seat, self._left, self._events = seat, index, events
        self._open: list[Source] = []
        self._logged = 0

    def started(self, state: GameState) -> None:
        self._state = state

    def statement_began(self, state: GameState, source: Source) -> None:
        self.catch_up()
        self._open.append(source)

    def statement_ended(self, state: GameState) -> None:
        self.catch_up()
        self._open.pop()

    def catch_up(self) -> None:
        for _, event, _, readers in self._state.log[self._logged :]:
            if readers == EVERYONE or (self._seat is not None and readers >> self._seat & 1):
                if self._left == 0:
                    self.found = self._sources(event[KIND] if event else None)
                self._left -= 1
        self._logged = len(self._state.log)

    def _sources(self, during: EventKind | None) -> list[Source]:
        """The engine itself announces a card, and that line leads to the card."""
        sources = self._open[::-1]
        play = self._events[during.number] if during and during.is_play else None
        if play and all(each.routine != play.name for each in sources):
            sources.insert(0, Source(play.span, play.name))
        return sources
