"""One game and the people round it.

Only `_run` moves the game on. A person's click is merely noted against the ticket that it names,
which is why a second or a late click does nothing. Nothing is shown until it is on disk.

With several people, whether and how long the table waits in a window depends on public facts
alone: the event, the ruleset's `stop`, who has cards at all, and what people themselves ask for.
"""

from __future__ import annotations

import asyncio
import contextlib
import time
from collections.abc import Callable
from itertools import takewhile
from typing import Any

from attrs import evolve

import rulecore
from rulecore import Game, RulecoreError, SaveError, View
from rulecore.frontends.browser.rounds import Ask, Round, survey
from rulecore.frontends.browser.store import StoredTable, TableStore
from rulecore.frontends.browser.streams import Stream
from rulecore.frontends.shared.pacing import PASS, passes_unasked

# What a bot seems to take over a window and over a move, and the most that is left for reading.
WINDOW_BEATS = 0.15
ACTION_BEATS = 0.4
MOST_BEATS = 3

# The errors themselves can name a hidden card, so only the host's console gets them.
RULES_FAILED = "The rules went wrong, so the last move was not made. The host's console says why."
SAVE_FAILED = "The game could not be saved, so the last move was not made."


class StaleError(Exception):
    """A click that names a decision which is not, or is no longer, this seat's to make."""


class Table:
    def __init__(
        self, record: StoredTable, game: Game, store: TableStore, report: Callable[[str], None]
    ) -> None:
        self.record = record
        self._game = game
        self._store = store
        self._report = report
        self._rules = game.rules.describe(game.players)
        self._bots = {
            seat: rulecore.bot(each.bot) for seat, each in enumerate(record.sitters) if each.bot
        }
        self._has_company = game.players - len(self._bots) > 1
        self._streams: list[Stream] = []
        self._round = Round()
        self._thoughts: dict[str, asyncio.Task[str]] = {}
        self._holds: set[str] = set()
        self._lines_read = len(game.log(None))
        self._clock_starts = 0
        self._since = 0.0
        self._trouble = ""
        self._is_halted = False
        self._stirred = asyncio.Event()
        self._writing = asyncio.Lock()
        self._begin_round()
        self._running = asyncio.create_task(self._run())
        # Asking for the result has asyncio print any bug that ended the task.
        self._running.add_done_callback(lambda task: task.cancelled() or task.result())

    # ---- What pages do

    def join(self, seat: int | None) -> Stream:
        stream = Stream(seat)
        self._streams.append(stream)
        stream.send("rules", self._rules)
        if seat is not None:
            self._start_clock()
        self._is_halted = False
        self._publish()
        return stream

    def leave(self, stream: Stream) -> None:
        self._streams.remove(stream)
        self._publish()

    async def choose(self, seat: int, ticket: str, option: str) -> None:
        async with self._writing:
            if option not in self._open_ask(seat, ticket).decision.options:
                raise StaleError("That is not one of your options.")
            await self._keep(evolve(self.record, answers={**self.record.answers, ticket: option}))
        self._is_halted = False
        self._publish()

    def hold(self, seat: int, ticket: str) -> None:
        """Stops the clock until this seat answers. Anyone may, with a card or without."""
        self._holds.add(self._open_ask(seat, ticket).ticket)
        self._publish()

    async def prefer(self, seat: int, every_window: bool, beat: float) -> None:
        async with self._writing:
            sitters = list(self.record.sitters)
            sitters[seat] = evolve(sitters[seat], every_window=every_window)
            await self._keep(evolve(self.record, sitters=tuple(sitters), beat=beat))
        self._publish()

    def close(self) -> None:
        self._running.cancel()
        for stream in self._streams:
            stream.close()

    # ---- Who is waited for

    def _people(self) -> list[Ask]:
        return [ask for ask in self._round.asks if ask.seat not in self._bots]

    def _is_timed(self) -> bool:
        return self._has_company and self._round.is_answerable and bool(self._people())

    def _must_answer(self, ask: Ask) -> bool:
        if not self._round.is_window or ask.ticket in self._holds:
            return True
        decision, every_window = ask.decision, self.record.sitters[ask.seat].every_window
        if self._has_company:
            return every_window or decision.stop
        return len(decision.options) > 1 and not passes_unasked(decision, every_window=every_window)

    def _unanswered(self) -> list[Ask]:
        return [
            ask
            for ask in self._people()
            if (self._is_timed() or self._must_answer(ask))
            and ask.ticket not in self.record.answers
        ]

    def _open_ask(self, seat: int, ticket: str) -> Ask:
        for ask in self._unanswered():
            if (ask.seat, ask.ticket) == (seat, ticket):
                return ask
        raise StaleError("The game has moved on, so that click did nothing.")

    def _is_here(self, seat: int) -> bool:
        return any(stream.seat == seat for stream in self._streams)

    def _clock_runs(self) -> bool:
        """It stands still for anyone whose page is closed, so a reload costs no chance."""
        return self._is_timed() and all(self._is_here(ask.seat) for ask in self._people())

    def _seconds_to_wait(self) -> float | None:
        """How long until the round can be played, or None if only a page or a bot can tell."""
        if self._is_halted or not self._streams or not self._round.asks:
            return None
        waited = time.monotonic() - self._since
        thinking = [not thought.done() for thought in self._thoughts.values()]
        unanswered = self._unanswered()
        if not self._round.is_window and self._people():
            return 0 if self.record.answers or not all(thinking) else None
        if any(thinking) or any(map(self._must_answer, unanswered)):
            return None
        if unanswered:
            return self.record.pause - waited if self._clock_runs() else None
        return 0 if self.record.answers else self._beats * self.record.beat - waited

    # ---- Moving the game on

    async def _run(self) -> None:
        while True:
            self._stirred.clear()
            async with self._writing:
                seconds = self._seconds_to_wait()
                if seconds is not None and seconds <= 0:
                    await self._play_round()
                    continue
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._stirred.wait()

    async def _play_round(self) -> None:
        game = self._game.clone()
        try:
            self._make_choices(game)
            save = await asyncio.to_thread(game.save)
            closed = self.record.windows_closed + self._round.is_window
            await self._keep(evolve(self.record, save=save, answers={}, windows_closed=closed))
        except RulecoreError as error:
            self._halt(error)
            self.record = evolve(self.record, answers={})
            self._thoughts.clear()
        else:
            self._game, self._trouble = game, ""
        self._begin_round()
        self._publish()

    def _make_choices(self, game: Game) -> None:
        for ask in self._round.asks:
            thought = self._thoughts.get(ask.ticket)
            is_ready = thought is not None and thought.done()
            option = thought.result() if thought and is_ready else None
            option = self.record.answers.get(ask.ticket, option)
            if self._round.is_window:
                game.choose(ask.seat, option or PASS)
                if option not in (None, PASS):
                    return
            elif option is not None:
                game.choose(ask.seat, option)

    def _begin_round(self) -> None:
        try:
            self._round = survey(self._game, self.record.windows_closed)
        except RulecoreError as error:
            self._round = Round()
            self._halt(error)
        self._holds.clear()
        self._let_bots_go_first()
        # In a sealed choice, a bot goes on thinking while others commit.
        self._thoughts = {
            ask.ticket: self._thoughts.get(ask.ticket) or self._think(ask)
            for ask in self._round.asks
            if ask.seat in self._bots
        }
        news = len(self._game.log(None, since=self._lines_read))
        self._lines_read += news
        least = WINDOW_BEATS if self._round.is_window else ACTION_BEATS
        self._beats = min((news + 1) / 2, MOST_BEATS) if news else least
        self._start_clock()

    def _let_bots_go_first(self) -> None:
        """Nobody should be stopped to ponder an answer that a bot ahead of them makes moot."""
        asks = self._round.asks
        ahead = tuple(takewhile(lambda ask: ask.seat in self._bots, asks))
        if self._round.is_window and ahead and any(map(self._must_answer, self._people())):
            self._round = evolve(self._round, asks=ahead)

    def _think(self, ask: Ask) -> asyncio.Task[str]:
        async def pick() -> str:
            if len(ask.decision.options) == 1:
                return ask.decision.options[0]
            return await asyncio.to_thread(self._bots[ask.seat].pick, ask.game, ask.decision)

        thought = asyncio.create_task(pick())
        thought.add_done_callback(lambda _: self._stirred.set())
        return thought

    def _start_clock(self) -> None:
        self._since = time.monotonic()
        self._clock_starts += self._is_timed()

    def _halt(self, error: RulecoreError) -> None:
        """The table tries again when someone chooses or reloads."""
        self._report(f"table {self.record.name}: {error}")
        self._trouble = SAVE_FAILED if isinstance(error, SaveError) else RULES_FAILED
        self._is_halted = True

    async def _keep(self, record: StoredTable) -> None:
        await asyncio.to_thread(self._store.write, record)
        self.record = record

    # ---- What pages are shown

    def _publish(self) -> None:
        for stream in self._streams:
            try:
                stream.show(self._scene(stream.seat), self._game)
            except RulecoreError as error:
                self._halt(error)
                stream.send("trouble", {"trouble": self._trouble})
        self._stirred.set()

    def _scene(self, seat: int | None) -> dict[str, Any]:
        record = self.record
        own = next((ask for ask in self._people() if ask.seat == seat), None)
        asked = own if own in self._unanswered() else None
        view = (asked.game if asked else self._game).view(seat)
        is_ticking = self._clock_runs() and not (asked and self._must_answer(asked))
        return {
            "view": view if asked else {**view, "decision": None},
            "peeked": _peeked(view, self._game.view(None)),
            "ticket": asked.ticket if asked else None,
            "answer": record.answers.get(own.ticket) if own else None,
            "clock": {"seconds": record.pause, "start": self._clock_starts} if is_ticking else None,
            "seats": [
                {"name": each.name, "bot": bool(each.bot), "here": self._is_here(place)}
                for place, each in enumerate(record.sitters)
            ],
            "every_window": seat is not None and record.sitters[seat].every_window,
            "beat": record.beat,
            "trouble": self._trouble,
        }


def _peeked(view: View, public: View) -> dict[str, list[str]]:
    """By zone, the faces that this seat has seen and the whole table has not."""
    peeked = {}
    for own, common in zip(view["zones"], public["zones"], strict=True):
        faces = {card["face"] for card in own["cards"]} - {card["face"] for card in common["cards"]}
        if faces and view["seat"] not in own["seen_by"]:
            peeked[own["id"]] = sorted(filter(None, faces))
    return peeked
