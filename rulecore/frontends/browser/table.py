"""One game and the people round it.

Only `_run` moves the game on. A person's click is merely noted against the ticket that it names,
which is why a second or a late click does nothing. Nothing is shown until the host has kept it.

With several people, whether and how long the table waits in a window depends on public facts
alone: the event, the ruleset's `stop`, who has cards at all, and what people themselves ask for.
"""

from __future__ import annotations

import asyncio
import contextlib
import time
from collections.abc import Sequence
from functools import partial
from itertools import takewhile
from typing import Any

from attrs import define, evolve, field

import rulecore
from rulecore import Game, LogEntry, RulecoreError, SaveError
from rulecore.api.languages import language_of
from rulecore.frontends.browser import scenes
from rulecore.frontends.browser.host import Host
from rulecore.frontends.browser.position import Position
from rulecore.frontends.browser.presence import Presence
from rulecore.frontends.browser.record import Choice, StoredTable, Summary
from rulecore.frontends.browser.replies import Reply, follow
from rulecore.frontends.browser.rounds import Ask, Round, survey
from rulecore.frontends.browser.streams import Stream
from rulecore.frontends.browser.words import page_words
from rulecore.frontends.shared.pacing import PASS, passes_unasked
from rulecore.playtest.bots import DEFAULT_BOT

# What a bot seems to take over a window and over a move, and the most that is left for reading.
WINDOW_BEATS = 0.15
ACTION_BEATS = 0.4
MOST_BEATS = 3

# The errors themselves can name a hidden card, so only the host's console gets them.
RULES_FAILED = "The rules went wrong, so the last move was not made. The host's console says why."
SAVE_FAILED = "The game could not be saved, so the last move was not made."
MOVED_ON = "The game has moved on, so that click did nothing."


class StaleError(Exception):
    """A click that names a decision which is not, or is no longer, this seat's to make."""


@define
class Notices:
    """What lies on the table for people to read. A restart of the server clears it."""

    # By seat, the label of an answer that another one overtook.
    overtaken: dict[int, str] = field(factory=dict)
    reveal: list[LogEntry] = field(factory=list)
    have_seen: set[int] = field(factory=set)
    want_rematch: set[int] = field(factory=set)


def deal(rules: rulecore.Rules, players: int) -> Game:
    # Were only holders asked, the pause for a window would give away bots' cards too.
    return rules.new_game(players, windows="everyone")


class Table:
    def __init__(self, record: StoredTable, game: Game, host: Host) -> None:
        self.record = record
        self._host = host
        self._rules = game.rules.describe(game.players)
        self._opening = {**self._rules, "words": page_words(language_of(game.rules))}
        self._bots = [rulecore.bot(each.bot or DEFAULT_BOT) for each in record.sitters]
        people = [seat for seat, each in enumerate(record.sitters) if not each.bot]
        self._presence = Presence(people, self._publish)
        self._streams: list[Stream] = []
        self._position = Position.of(game)
        self._notices = Notices()
        self._round = Round()
        # By seat, how far each person in the round has got. The rest of the round is for bots.
        self._replies: dict[int, Reply] = {}
        self._holds: set[int] = set()
        self._thoughts: dict[str, asyncio.Task[str]] = {}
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

    @property
    def summary(self) -> Summary:
        return self._summarise(self._position)

    # ---- What pages do

    def join(self, seat: int | None, rematches: int = 0, logged: int = 0) -> Stream:
        """A page that is coming back says which game it had, and how many lines of its log."""
        stream = Stream(seat)
        self._streams.append(stream)
        stream.begin(self._opening, logged if rematches == self.record.rematches else 0)
        if seat is not None:
            had_stand_in = seat in self._presence.stand_ins
            self._presence.arrive(seat)
            if had_stand_in:
                self._begin_round()
            self._start_clock()
        self._is_halted = False
        self._publish()
        return stream

    def leave(self, stream: Stream) -> None:
        stream.close()
        if stream in self._streams:
            self._streams.remove(stream)
            if stream.seat is not None:
                self._presence.depart(stream.seat)
            self._publish()

    async def choose(self, seat: int, ticket: str, option: str) -> None:
        async with self._writing:
            if option not in self._open_ask(seat, ticket).decision.options:
                raise StaleError("That is not one of your options.")
            await self._note({**self.record.answers, ticket: option})
            if self._replies[seat].open is None:
                self._notices.overtaken.pop(seat, None)
                self._notices.have_seen.add(seat)
        self._is_halted = False
        if self._seconds_to_wait() == 0:
            # The move is about to be made, so pages need not see it waiting.
            self._stirred.set()
        else:
            self._publish()

    async def take_back(self, seat: int, ticket: str) -> None:
        """Forgets the seat's last pick, which the game has not been given yet."""
        async with self._writing:
            reply = self._replies.get(seat)
            if not (reply and reply.picks and reply.picks[-1].ask.ticket == ticket):
                raise StaleError("It is too late to take that back.")
            self._holds.add(seat)
            await self._note({key: it for key, it in self.record.answers.items() if key != ticket})
        self._publish()

    def hold(self, seat: int, ticket: str) -> None:
        """Stops the clock until this seat answers. Anyone may, with a card or without."""
        self._holds.add(self._open_ask(seat, ticket).seat)
        self._publish()

    def stand_in(self, absent: int) -> None:
        """Has a bot play a seat until its owner comes back."""
        if absent not in self._presence.overdue:
            raise StaleError("That player is here, or has only just left.")
        if absent not in self._presence.stand_ins:
            self._presence.stand_ins.add(absent)
            self._begin_round()
            self._publish()

    def mark_seen(self, seat: int) -> None:
        """Clears the latest reveal from this seat's table."""
        self._notices.have_seen.add(seat)
        self._publish()

    def ask_for_rematch(self, seat: int) -> None:
        """It starts once everyone who is here has asked, so nobody loses sight of the result."""
        if self._position.game.outcome is None:
            raise StaleError("This game is not over.")
        self._notices.want_rematch.add(seat)
        self._is_halted = False
        self._publish()

    async def prefer(self, seat: int, every_window: bool, beat: float) -> None:
        async with self._writing:
            sitters = list(self.record.sitters)
            sitters[seat] = evolve(sitters[seat], every_window=every_window)
            await self._keep(evolve(self.record, sitters=tuple(sitters), beat=beat))
        self._publish()

    def close(self) -> None:
        self._running.cancel()
        for waiting in self._thoughts.values():
            waiting.cancel()
        for stream in self._streams:
            stream.close()

    # ---- Who is waited for

    def _is_bot(self, seat: int) -> bool:
        return bool(self.record.sitters[seat].bot) or seat in self._presence.stand_ins

    def _has_company(self) -> bool:
        return sum(not self._is_bot(seat) for seat in range(len(self._bots))) > 1

    def _people(self) -> list[Ask]:
        return [ask for ask in self._round.asks if ask.seat in self._replies]

    def _is_timed(self) -> bool:
        return self._has_company() and self._round.is_answerable and bool(self._replies)

    def _must_answer(self, ask: Ask) -> bool:
        if not self._round.is_window or ask.seat in self._holds or self._replies[ask.seat].picks:
            return True
        decision, every_window = ask.decision, self.record.sitters[ask.seat].every_window
        if self._has_company():
            return every_window or decision.stop
        return len(decision.options) > 1 and not passes_unasked(decision, every_window=every_window)

    def _unanswered(self) -> list[Ask]:
        asks = [reply.open for reply in self._replies.values() if reply.open]
        return asks if self._is_timed() else [*filter(self._must_answer, asks)]

    def _open_ask(self, seat: int, ticket: str) -> Ask:
        for ask in self._unanswered():
            if (ask.seat, ask.ticket) == (seat, ticket):
                return ask
        raise StaleError(MOVED_ON)

    def _clock_runs(self) -> bool:
        """It stands still for anyone whose page is closed, so a reload costs no chance."""
        is_here = self._presence.is_here
        return self._is_timed() and all(is_here(s) or self._is_bot(s) for s in self._replies)

    def _seconds_to_wait(self) -> float | None:
        """How long until the round can be played, or None if only a page or a bot can tell."""
        if self._is_halted or not self._streams:
            return None
        if not self._round.asks:
            is_agreed = (
                self._notices.want_rematch and self._notices.want_rematch >= self._presence.here
            )
            return 0 if is_agreed else None
        waited = time.monotonic() - self._since
        thinking = [not thought.done() for thought in self._thoughts.values()]
        unanswered = self._unanswered()
        if not self._round.is_window and self._replies:
            return 0 if not all(thinking) or not (thinking or unanswered) else None
        if any(thinking) or any(map(self._must_answer, unanswered)):
            return None
        if unanswered:
            return max(0, self.record.pause - waited) if self._clock_runs() else None
        return 0 if self.record.answers else max(0, self._beats() * self.record.beat - waited)

    def _beats(self) -> float:
        if self._position.news:
            return min((len(self._position.news) + 1) / 2, MOST_BEATS)
        return WINDOW_BEATS if self._round.is_window else ACTION_BEATS

    # ---- Moving the game on

    async def _run(self) -> None:
        while True:
            self._stirred.clear()
            seconds = self._seconds_to_wait()
            if seconds == 0:
                async with self._host.turn(is_attended=bool(self._presence.here)), self._writing:
                    # Someone may have clicked while the table waited for its turn.
                    if self._seconds_to_wait() == 0:
                        await self._step()
                await asyncio.sleep(0)
                continue
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(seconds):
                    await self._stirred.wait()

    async def _step(self) -> None:
        try:
            await (self._play_round() if self._round.asks else self._play_again())
            self._trouble = ""
        except RulecoreError as error:
            self._halt(error)
            with contextlib.suppress(SaveError):
                await self._keep(evolve(self.record, answers={}))
            self.record = evolve(self.record, answers={})
            self._thoughts.clear()
        self._holds.clear()
        self._begin_round()
        self._publish()

    async def _play_round(self) -> None:
        choices, overtaken = self._choices()
        before, after = self._position, self._position.after(choices)
        is_still_sealed = not self._round.is_window and bool(self._thoughts)
        record = evolve(
            self.record,
            answers=self.record.answers if is_still_sealed else {},
            windows_closed=self.record.windows_closed + self._round.is_window,
            summary=self._summarise(after),
        )
        await self._keep(record, choices)
        self._position = after
        self._notices.overtaken |= overtaken
        if lines := scenes.revealed(before, after):
            self._notices.reveal, self._notices.have_seen = lines, set()

    def _choices(self) -> tuple[list[Choice], dict[int, str]]:
        """What the game is to be given now, and by seat the answers that came too late in line."""
        plays = {
            ask.seat: [thought.result()]
            for ask in self._round.asks
            if (thought := self._thoughts.get(ask.ticket)) and thought.done()
        }
        # In a sealed choice the bots commit first, so that people can change their minds longest.
        if self._round.is_window or not self._thoughts:
            plays |= {seat: [p.option for p in each.picks] for seat, each in self._replies.items()}
        if not self._round.is_window:
            return [(seat, option) for seat, play in plays.items() for option in play], {}
        choices: list[Choice] = []
        overtaken: dict[int, str] = {}
        is_answered = False
        for ask in self._round.asks:
            play = plays[ask.seat] or [PASS]
            if not is_answered:
                choices += [(ask.seat, option) for option in play]
                is_answered = play[0] != PASS
            elif play[0] != PASS and ask.seat in self._replies:
                overtaken[ask.seat] = ask.decision.describe(play[0])["label"]
        return choices, overtaken

    async def _play_again(self) -> None:
        last = self._position.game
        position = Position.of(deal(last.rules, last.players))
        record = evolve(
            self.record,
            save=position.game.save(),
            rematches=self.record.rematches + 1,
            # Tickets count closed windows, so none from the last game can match in this one.
            windows_closed=self.record.windows_closed + 1,
            summary=self._summarise(position),
        )
        await self._keep(record)
        self._position, self._notices = position, Notices()
        for stream in self._streams:
            stream.begin(self._opening)

    def _begin_round(self) -> None:
        try:
            self._round = survey(self._position, self.record.windows_closed)
        except RulecoreError as error:
            self._round = Round()
            self._halt(error)
        self._follow_replies()
        self._let_bots_go_first()
        # In a sealed choice, a bot goes on thinking while others commit.
        self._thoughts = {
            ask.ticket: self._thoughts.get(ask.ticket) or self._think(ask)
            for ask in self._round.asks
            if ask.seat not in self._replies
        }
        self._start_clock()

    def _follow_replies(self) -> None:
        """An answer that someone completed before leaving counts, even once a bot stands in."""
        answers = self.record.answers
        replies = {
            ask.seat: follow(ask, answers, self._position.log_length) for ask in self._round.asks
        }
        self._replies = {
            seat: reply
            for seat, reply in replies.items()
            if not (self._is_bot(seat) and reply.open)
        }

    def _let_bots_go_first(self) -> None:
        """Nobody should be stopped to ponder an answer that a bot ahead of them makes moot."""
        ahead = tuple(takewhile(lambda ask: ask.seat not in self._replies, self._round.asks))
        is_fresh_window = self._round.is_window and not self.record.answers and not self._holds
        if is_fresh_window and ahead and any(map(self._must_answer, self._people())):
            self._round, self._replies = evolve(self._round, asks=ahead), {}

    def _think(self, ask: Ask) -> asyncio.Task[str]:
        async def pick() -> str:
            if len(ask.decision.options) == 1:
                return ask.decision.options[0]
            think = partial(self._bots[ask.seat].pick, ask.game.clone(), ask.decision)
            return await self._host.think(think, is_attended=bool(self._presence.here))

        thought = asyncio.create_task(pick())
        thought.add_done_callback(lambda _: self._stirred.set())
        return thought

    def _start_clock(self) -> None:
        self._since = time.monotonic()
        self._clock_starts += self._is_timed()

    def _halt(self, error: RulecoreError) -> None:
        """The table tries again when someone chooses or reloads."""
        self._host.report(f"table {self.record.name}: {error}")
        self._trouble = SAVE_FAILED if isinstance(error, SaveError) else RULES_FAILED
        self._is_halted = True

    async def _note(self, answers: dict[str, str]) -> None:
        await self._keep(evolve(self.record, answers=answers))
        self._follow_replies()

    async def _keep(self, record: StoredTable, choices: Sequence[Choice] = ()) -> None:
        await self._host.keep(self.record, record, choices)
        self.record = record

    # ---- What pages are shown

    def _summarise(self, position: Position) -> Summary:
        return scenes.summarise(self._rules, self.record.names, position)

    def _publish(self) -> None:
        for stream in self._streams:
            try:
                stream.show(self._scene(stream.seat), self._position.game)
            except RulecoreError as error:
                self._halt(error)
                stream.send("trouble", {"trouble": self._trouble})
        self._stirred.set()

    def _scene(self, seat: int | None) -> dict[str, Any]:
        record, presence = self.record, self._presence
        reply = next((each for own, each in self._replies.items() if own == seat), None)
        picks = reply.picks if reply else ()
        asked = reply.open if reply and reply.open in self._unanswered() else None
        view = self._position.view(seat, asked.game if asked else None)
        is_ticking = self._clock_runs() and not (asked and self._must_answer(asked))
        every_window = seat is not None and record.sitters[seat].every_window
        is_timed = bool(asked and self._is_timed() and not (asked.decision.stop or every_window))
        return {
            "view": view if asked else {**view, "decision": None},
            "peeked": scenes.peeked(view, self._position.public),
            "ticket": asked.ticket if asked else None,
            "answer": picks[0].option if picks and not asked else None,
            "picks": [{**pick.describe(), "ticket": pick.ask.ticket} for pick in picks],
            # The options as they were before the first pick, so that buttons keep their places.
            "first_options": [*map(picks[0].ask.decision.describe, picks[0].ask.decision.options)]
            if picks and asked
            else [],
            "clock": {"seconds": record.pause, "start": self._clock_starts} if is_ticking else None,
            "is_timed": is_timed,
            "is_holding": is_timed and seat in self._holds,
            "overtaken": None if seat is None else self._notices.overtaken.get(seat),
            "reveal": [] if seat in self._notices.have_seen else self._notices.reveal,
            "seats": [
                {
                    "name": name,
                    "bot": bool(record.sitters[place].bot),
                    "here": presence.is_here(place),
                    "is_overdue": place in presence.overdue,
                    "has_stand_in": place in presence.stand_ins,
                    "wants_rematch": place in self._notices.want_rematch,
                }
                for place, name in enumerate(record.names)
            ],
            "every_window": every_window,
            "beat": record.beat,
            "rematches": record.rematches,
            "trouble": self._trouble,
        }
