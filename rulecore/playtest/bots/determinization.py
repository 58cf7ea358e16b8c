"""A determinization, or world for short, is a guess at the whole of a game to try things in.

This is the only module of the bots that touches the engine. A world is always resampled, so nothing
that a bot works out from one can depend on a secret.
"""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import lru_cache
from itertools import chain, compress
from operator import ne
from random import Random

from attrs import define, evolve

from rulecore import kinds as k
from rulecore.api.game import Game
from rulecore.api.lookahead import is_window, pressing_options, resampled_state
from rulecore.compile.faults import FAULTS
from rulecore.engine import driver
from rulecore.engine.chance import SEED_MASK
from rulecore.engine.event_stack import KIND, pending
from rulecore.engine.plays import TURN
from rulecore.engine.program import Code, Program
from rulecore.engine.state import GameState, Question
from rulecore.limits import STEPS

__all__ = ["Determinization", "Meter", "OverworkError", "Question", "is_window"]

# One unit of work is a decision made, a position scored, or this many steps of the rules.
_STEPS_PER_UNIT = 200
_SAMPLING_WORK = 3
# Copying this many values of a game's state is a unit too.
_SLOTS_PER_UNIT = 2_000
_LONGEST_DRIFT = 2_000


class OverworkError(Exception):
    """A pick has had all the work that it may, and must go by what it has found so far."""


@define
class Meter:
    """Counts the work for one pick, which unlike time is the same on every run."""

    most: int
    spent: int = 0

    def charge(self, units: int) -> None:
        self.spent += units
        if self.spent > self.most:
            raise OverworkError


@define
class _Start:
    """What all the forks of a world share. In the `quiet` program, nobody can play a card."""

    program: Program
    quiet: Program
    depth: int
    is_answering: bool


class Determinization:
    """A game with every secret filled in. Forks of one world roll the same dice."""

    __slots__ = ("_luck", "_root", "_start", "_state", "is_broken", "meter", "seat")

    def __init__(self, game: Game, seat: int, seed: int, meter: Meter) -> None:
        self.seat = seat
        self.meter = meter
        meter.charge(_SAMPLING_WORK)
        state = resampled_state(game, seat, seed)
        # Whether the rules have faulted here. Nothing more can be done in such a world.
        self.is_broken = not state.questions
        state.manual = state.ask_everyone = False
        self._state = state
        self._charge(len(state.faces) // 100)
        # Guessed choices have their own stream, so that an extra one does not shift the dice.
        self._luck = seed
        answerable = pending(state)
        depth = answerable[0] if answerable else len(state.events) - 1
        program, quiet = _for_looking_ahead(state.program)
        self._start = _Start(program, quiet, depth, bool(answerable))
        # The event that the bot was asked about, or else inside.
        self._root = state.events[depth] if state.events else None

    def fork(self) -> Determinization:
        self.meter.spent += len(self._state.slots) // _SLOTS_PER_UNIT
        twin = Determinization.__new__(Determinization)
        twin.seat, twin.meter, twin.is_broken = self.seat, self.meter, self.is_broken
        twin._start, twin._luck = self._start, self._luck
        twin._state = self._state.clone()
        twin._root = twin._state.events[self._start.depth] if self._is_root_open() else self._root
        return twin

    def with_other_luck(self) -> Determinization:
        twin = self.fork()
        twin._state.rng = _scrambled(twin._state.rng)
        twin._luck = _scrambled(~twin._luck)
        return twin

    # ---- Reading

    @property
    def players(self) -> int:
        return self._start.program.players

    @property
    def has_score(self) -> bool:
        return self._start.program.score is not None

    @property
    def has_cards(self) -> bool:
        return bool(self._state.faces)

    @property
    def is_sealed(self) -> bool:
        return self._state.sealed is not None

    @property
    def luck(self) -> tuple[int, int]:
        """Changes whenever chance or a guess has a say."""
        return self._state.rng, self._luck

    def has_touched_secrets(self, origin: Determinization) -> bool:
        """Whether play since an earlier world moved or showed a card that the bot had not seen.

        Secret state cannot be followed like that, so it always counts as touched.
        """
        now, then, bit = self._state, origin._state, 1 << self.seat
        moved = compress(then.seen, map(ne, now.moves, then.moves))
        shown = compress(then.seen, map(ne, now.seen, then.seen)) if now.seen != then.seen else ()
        is_hidden = any(not seen & bit for seen in chain(moved, shown))
        return is_hidden or bool(now.program.secret_variables)

    @property
    def question(self) -> Question | None:
        """What to answer next: in a sealed choice, the bot's own part comes first."""
        questions = self._state.questions
        if self.is_broken or not questions:
            return None
        for question in questions:
            if question.seat == self.seat:
                return question
        return questions[0]

    @property
    def ending(self) -> tuple[Sequence[int], Sequence[int]] | None:
        """The winners and the final scores."""
        ending = self._state.ending
        return ending and (ending[0], ending[1])

    def scores(self) -> Sequence[int]:
        """The ruleset's estimate for every seat, or nothing if it has none that works here."""
        state, estimate = self._state, self._start.program.score
        if estimate is None:
            return ()
        try:
            scores: list[int] = driver.reading(state, _every_score, estimate)
        except FAULTS:
            scores = []
        self._charge()
        return scores

    def is_at_rest(self, question: Question, *, is_patient: bool = False) -> bool:
        """Whether all that was under way when the bot was asked has played out.

        Another seat's own move ends the matter, unless the bot is patient.
        """
        if question.kind != "action" or question.chosen:
            return False
        # With no event to go by, a new one that opens with a forced move is a new matter.
        is_new = bool(self._state.events) and len(question.options) == 1
        is_open = not is_new if self._root is None else self._is_root_open()
        if is_open and (self._start.is_answering or question.seat == self.seat):
            return False
        state = self._state
        if is_patient and (self._is_root_open() or not (self._root or state.events)):
            return False
        if state.sealed is not None and len(state.questions) < len(state.sealed.threads):
            return False
        for event in state.events:  # noqa: SIM110 - a generator would cost more than the loop
            if event[KIND].is_play:
                return False
        return True

    def _is_root_open(self) -> bool:
        events, depth = self._state.events, self._start.depth
        return 0 <= depth < len(events) and events[depth] is self._root

    def worth_weighing(self, question: Question) -> Sequence[int]:
        return pressing_options(self._state, question)

    def offers_unseen_cards(self, question: Question) -> bool:
        offered, seen, bit = question.point.type, self._state.seen, 1 << question.seat
        if offered is None or offered.kind is not k.CARD:
            return False
        return any(card is not None and not seen[card] & bit for card in question.options)

    def knowledge(self, question: Question) -> Hashable:
        """Equal for positions that the asked seat has no present means to tell apart."""
        state, bit = self._state, 1 << question.seat
        shared = [variable.slot for variable in self._start.program.variables if not variable.deck]
        cards = zip(state.where, state.faces, state.seen, strict=True)
        return (
            question.seat,
            question.point,
            tuple(state.slots[min(shared) :]) if shared else (),
            tuple(sorted([(zone, face) for zone, face, seen in cards if seen & bit])),
        )

    def name(self, question: Question, index: int) -> Hashable:
        """What an option is called in every world that offers it."""
        option, state = question.options[index], self._state
        if option is None:
            return None
        if is_window(question) or question.point is TURN:
            return option[0].name  # type: ignore[no-any-return]
        if question.point.type and question.point.type.kind is k.CARD:
            is_seen = state.seen[option] >> question.seat & 1
            return state.where[option], state.faces[option] if is_seen else ~index
        return option  # type: ignore[no-any-return]

    # ---- Playing

    def answer(self, question: Question, index: int, *, is_quiet: bool = True) -> None:
        """Runs to the next question. If quiet, it skips windows that only cards answer."""
        state = self._state
        state.program = self._start.quiet if is_quiet else self._start.program
        try:
            driver.answer(state, question, index)
        except FAULTS:
            self.is_broken = True
        self._charge()

    def guess(self, question: Question, *, is_quiet: bool = True) -> None:
        """Passes in a window, and otherwise takes any option."""
        count = len(question.options)
        if count == 1 or is_window(question):
            self.answer(question, count - 1, is_quiet=is_quiet)
        else:
            self._luck = _scrambled(self._luck)
            self.answer(question, (self._luck >> 32) % count, is_quiet=is_quiet)

    def keeps_the_move(self) -> bool:
        """Whether the bot is the next to make a move of its own, if everyone passes until then."""
        while (question := self.question) and question.kind != "action":
            self.guess(question)
        return question is not None and question.seat == self.seat

    def drift(self) -> None:
        """Plays to the end at random, on the fast path. It gives up on a very long game."""
        state = self._state
        if self.question is None:
            return
        state.program = self._start.program
        self._luck = _scrambled(self._luck)
        fraction, charge = Random(self._luck).random, self._charge

        def charging_first() -> float:
            charge()
            return fraction()

        try:
            driver.play_out(state, charging_first, _LONGEST_DRIFT)
        except FAULTS:
            self.is_broken = True
        self._charge()

    def _charge(self, units: int = 1) -> None:
        """Adds the steps that the rules have run since the last charge."""
        state = self._state
        steps, state.fuel = STEPS - state.fuel, STEPS
        self.meter.charge(units + steps // _STEPS_PER_UNIT)


@lru_cache(maxsize=8)
def _for_looking_ahead(program: Program) -> tuple[Program, Program]:
    """The program without a log, and the same with no card to play in a window."""
    unlogged = evolve(program, keeps_log=False)
    return unlogged, evolve(unlogged, playable=((),) * program.players)


def _every_score(state: GameState, estimate: Code) -> list[int]:
    return [estimate(state, seat) for seat in range(state.program.players)]


def _scrambled(luck: int) -> int:
    return (luck * 0x5851F42D4C957F2D + 0x14057B7EF767814F) & SEED_MASK
