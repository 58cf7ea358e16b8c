"""A game in play."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import TYPE_CHECKING, Any

from rulecore.api import refusals, saves
from rulecore.api.decision import Decision, Outcome, Seat
from rulecore.api.loading import Build
from rulecore.compile.faults import FAULTS, rule_error
from rulecore.engine import driver, views
from rulecore.engine.state import CHANCE, State
from rulecore.engine.values import Json, Reader
from rulecore.errors import RuleError, SaveError, UsageError

if TYPE_CHECKING:
    from rulecore.api.rules import Rules


class Game:
    """Made by `Rules.new_game`, `restore`, `clone` or `resample`.

    Going back, to undo or after a fault, replays the record from the start. That keeps the
    usual path free of snapshots.
    """

    __slots__ = ("_built", "_origin", "_pending", "_seed", "_state")

    def __init__(self, built: Build, state: State) -> None:
        self._built = built
        self._state = state
        self._seed = state.rng
        self._pending: tuple[Decision, ...] | None = None
        # For a resampled game: its first state, whose log is one seat's alone, and that seat.
        self._origin: tuple[State, int] | None = None
        try:
            driver.begin(state, state.program.start)
        except FAULTS as fault:
            raise self._rule_error(fault, state) from None

    @property
    def rules(self) -> Rules:
        from rulecore.api.rules import Rules

        return Rules(self._built)

    @property
    def players(self) -> int:
        return self._state.program.players

    @property
    def pending(self) -> tuple[Decision, ...]:
        """The decisions awaited: several during a sealed choice, and none once the game is over."""
        if self._pending is None:
            state = self._state
            self._pending = tuple([Decision(state, question) for question in state.questions])
        return self._pending

    @property
    def outcome(self) -> Outcome | None:
        ending = self._state.ending
        if ending is None:
            return None
        return Outcome(ending[0], ending[1], Reader(self._state.program, None).sentence(ending[2]))

    def choose(self, seat: Seat, option: str) -> None:
        """Runs to the next decision. On any error, the game is left as it was."""
        state = self._state
        for decision in self._pending or self.pending:
            if decision.seat == seat and option in decision.options:
                break
        else:
            raise refusals.illegal_choice(state, self.pending, seat, option)
        self._pending = None
        try:
            driver.answer(state, decision._question, decision.options.index(option))
        except FAULTS as fault:
            error = self._rule_error(fault, state)
            self._rewind(state.whole_record()[:-1])
            raise error from None

    def undo(self) -> None:
        """Takes back the last choice. A player who may do this can learn secrets by it."""
        record = self._state.whole_record()
        if len(record) <= self._first_step():
            raise UsageError("there is no choice to take back")
        self._rewind(record[:-1])

    def play_out(self, seed: int, *, limit: int = 100_000) -> Outcome | None:
        """Makes uniformly random choices to the end, or gives None after `limit` of them."""
        state = self._state
        self._pending = None
        try:
            driver.play_out(state, Random(_whole(seed, "a seed")).random, _whole(limit, "`limit`"))
        except FAULTS as fault:
            error = self._rule_error(fault, state)
            self._rewind(state.whole_record()[:-1])
            raise error from None
        return self.outcome

    def clone(self) -> Game:
        twin = Game.__new__(Game)
        twin._built = self._built
        twin._state = self._state.clone()
        twin._seed = self._seed
        twin._pending = self._pending
        twin._origin = self._origin
        return twin

    def resample(self, seat: int, seed: int) -> Game:
        """A clone that looks the same to a deciding seat, with all it cannot see redrawn."""
        if not any(question.seat == self._seat(seat) for question in self._state.questions):
            raise UsageError(f"seat {seat} has no decision to make, so it cannot be resampled for")
        twin = self.clone()
        twin._state = self._reading(driver.resample, seat, _whole(seed, "a seed"))
        twin._pending, twin._seed = None, 0
        twin._origin = twin._state.clone(), seat
        return twin

    def score(self, seat: int) -> int:
        """The ruleset's own estimate of how well a seat stands; 0 if it has none."""
        estimate, seat = self._state.program.score, self._seat(seat)
        return self._reading(estimate, seat) if estimate else 0

    def view(self, seat: int | None) -> Json:
        """All that the seat may know of the present. None is a spectator."""
        decision = next((each for each in self.pending if each.seat == seat), None)
        outcome = self.outcome
        return {
            "seat": seat,
            **self._reading(views.view, self._reader(seat)),
            "decision": decision._as_json() if decision else None,
            "outcome": outcome
            and {
                "winners": [*outcome.winners],
                "scores": [*outcome.scores],
                "reason": outcome.reason,
            },
        }

    def log(self, seat: int | None, *, since: int = 0) -> list[Json]:
        """What the seat has seen happen, without the first `since` entries."""
        reader, entries = self._reader(seat), self._state.whole_log()
        if _whole(since, "`since`") < 0:
            raise UsageError("`since` cannot be negative")
        if self._origin and seat != self._origin[1]:
            del entries[: len(self._origin[0].whole_log())]
        return [views.log_entry(reader, entry) for entry in entries[since:]]

    def save(self) -> str:
        """The whole game as TOML text, rule files included. It reveals every secret."""
        if self._origin:
            raise SaveError(
                "a resampled game cannot be saved: its cards were not dealt by its seed"
            )
        return saves.write(self._built, self._seed, self._state)

    def _seat(self, seat: object) -> int:
        if type(seat) is not int or not 0 <= seat < self.players:
            raise UsageError(f"the seats are 0 to {self.players - 1}, not {seat!r}")
        return seat

    def _reader(self, seat: object) -> Reader:
        return Reader(self._state.program, None if seat in (None, CHANCE) else self._seat(seat))

    def _reading(self, read: Callable[..., Any], *arguments: Any) -> Any:
        """Runs rules that only work things out."""
        state = self._state
        try:
            return driver.reading(state, read, *arguments)
        except FAULTS as fault:
            raise self._rule_error(fault, state) from None

    def _rule_error(self, fault: Exception, state: State) -> RuleError:
        world = self._built.sound().world
        return rule_error(fault, state, (world.named("main") or world.linked.game).span)

    def _first_step(self) -> int:
        return len(self._origin[0].whole_record()) if self._origin else 0

    def _rewind(self, record: list[Any]) -> None:
        state = self._origin[0].clone() if self._origin else driver.restart(self._state, self._seed)
        for step in record[self._first_step() :]:
            driver.answer(state, *driver.recorded_question(state, step))
        self._state, self._pending = state, None


def _whole(number: object, what: str) -> int:
    if not isinstance(number, int):
        raise UsageError(f"{what} is a whole number, not {number!r}")
    return number


def restore(text: str) -> Game:
    """The game that `Game.save` wrote, played by the rule files inside the save."""
    built, seed, state = saves.read(text)
    game = Game.__new__(Game)
    game._built, game._seed, game._state = built, seed, state
    game._pending = game._origin = None
    return game
