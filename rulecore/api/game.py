"""A game in play."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from rulecore.api import refusals, saves
from rulecore.api.arguments import as_count, as_seat, as_seed, is_word
from rulecore.api.decision import Decision, Outcome
from rulecore.api.faults import error_from, require_room
from rulecore.api.loading import Build
from rulecore.api.types import LogEntry, Seat, View
from rulecore.compile.faults import FAULTS
from rulecore.engine import driver, views
from rulecore.engine.rendering import ValueRenderer
from rulecore.engine.state import CHANCE, GameState
from rulecore.errors import RuleError, SaveError, UsageError

if TYPE_CHECKING:
    from rulecore.api.rules import Rules

_ROOM_PER_LOG_LINE = 50


class _Origin(NamedTuple):
    """Where a resampled game began. Its history before that happened in another world."""

    state: GameState
    seat: int
    # Where that seat's log starts. The other seats' logs start where the game does.
    log_start: int


class Game:
    """Made by `Rules.new_game`, `restore`, `clone` or `resample`.

    Going back, to undo or after a fault, replays the choices from the start. That keeps the
    usual path free of snapshots.
    """

    __slots__ = ("_built", "_origin", "_pending", "_rules", "_seed", "_state")

    def __init__(self, built: Build, state: GameState, rules: Rules | None = None) -> None:
        if type(built) is not Build:
            raise UsageError("a game is made by `rules.new_game` or `restore`")
        self._built = built
        self._rules = rules
        self._seed = state.rng
        self._state = state
        self._pending: tuple[Decision, ...] | None = None
        self._origin: _Origin | None = None
        try:
            driver.begin(state, state.program.start)
        except FAULTS as fault:
            raise self._rule_error(fault, state) from None

    @property
    def rules(self) -> Rules:
        """What the game is played by. For a restored game, the rules inside the save."""
        if self._rules is None:
            from rulecore.api.rules import Rules

            self._rules = Rules(self._built)
        return self._rules

    @property
    def players(self) -> int:
        return self._state.program.players

    @property
    def pending(self) -> tuple[Decision, ...]:
        """The decisions awaited: several during a sealed choice, and none once the game is over."""
        pending = self._pending
        if pending is None:
            state = self._state
            questions = state.questions
            try:
                if len(questions) == 1:
                    pending = (Decision(state, questions[0]),)
                else:
                    pending = tuple([Decision(state, question) for question in questions])
            except FAULTS as fault:
                raise self._rule_error(fault, state) from None
            self._pending = pending
        return pending

    @property
    def outcome(self) -> Outcome | None:
        ending = self._state.ending
        return ending and Outcome(ending[0], ending[1], ending[2], self._state.program)

    def choose(self, seat: int | str, option: str) -> None:
        """Runs to the next decision. On any error, the game is left as it was."""
        state = self._state
        for decision in self._pending or self.pending:
            # Anything but the very same seat and a plain string takes the careful way.
            if decision._seat is seat and type(option) is str and option in decision._options:
                break
        else:
            decision = refusals.permitted(state, self.pending, seat, option)
        steps = len(state.history)
        try:
            self._pending = None
            driver.answer(state, decision._question, decision._options.index(option))
        except BaseException as fault:
            self._recover(fault, steps)

    def undo(self) -> None:
        """Takes back the last choice. A player who may do this can learn secrets by it."""
        history = self._state.whole_history()
        if len(history) <= self._first_step():
            raise UsageError("there is no choice to take back")
        try:
            self._rewind(history[:-1])
        except FAULTS as fault:
            # `play_out` words no prompts, so a fault in one may show only now.
            raise self._rule_error(fault, self._state) from None

    def play_out(self, seed: int, *, limit: int = 100_000) -> Outcome | None:
        """Makes uniformly random choices to the end, or gives None after `limit` of them.

        On a fault in the rules, the game is left just before the choice that led to it.
        """
        state, rollout_rng, limit = (
            self._state,
            Random(as_seed(seed)).random,
            as_count("limit", limit),
        )
        steps = len(state.history)
        try:
            self._pending = None
            driver.play_out(state, rollout_rng, limit)
        except BaseException as fault:
            self._recover(fault, max(steps, len(state.history) - 1))
        return self.outcome

    def clone(self) -> Game:
        twin = Game.__new__(Game)
        twin._built = self._built
        twin._rules = self._rules
        twin._state = self._state.clone()
        twin._seed = self._seed
        twin._pending = self._pending
        twin._origin = self._origin
        return twin

    def resample(self, seat: int, seed: int) -> Game:
        """A clone that looks the same to a deciding seat, with all it cannot see redrawn."""
        seat, seed = as_seat(seat, self.players), as_seed(seed)
        if not any(question.seat == seat for question in self._state.questions):
            raise UsageError(f"seat {seat} has no decision to make, so it cannot be resampled for")
        twin = self.clone()
        twin._state = self._reading(driver.resample, seat, seed)
        twin._pending, twin._seed = None, 0
        twin._origin = _Origin(twin._state.clone(), seat, self._log_start(seat))
        return twin

    def score(self, seat: int) -> int:
        """The ruleset's own estimate of how well a seat stands; 0 if it has none."""
        estimate, seat = self._state.program.score, as_seat(seat, self.players)
        return self._reading(estimate, seat) if estimate else 0

    def view(self, seat: int | str | None) -> View:
        """All that the seat may know of the present. None is a spectator."""
        seat, renderer = self._viewer(seat)
        decision = next((each for each in self.pending if each.seat == seat), None)
        asked = decision._as_json(renderer) if decision else None
        view: View = self._reading(views.view, renderer, seat, asked)
        require_room(self._built, renderer)
        return view

    def log(self, seat: int | str | None, *, since: int = 0) -> list[LogEntry]:
        """What the seat has seen happen, without the first `since` entries."""
        seat, renderer = self._viewer(seat)
        entries = self._state.log_since(self._log_start(seat) + as_count("since", since))
        renderer.room += _ROOM_PER_LOG_LINE * len(entries)
        log = [views.log_entry(renderer, entry) for entry in entries]
        require_room(self._built, renderer)
        return log

    def save(self) -> str:
        """The whole game as TOML text, rule files included. It reveals every secret."""
        if self._origin:
            raise SaveError(
                "a resampled game cannot be saved: its cards were not dealt by its seed"
            )
        return saves.write(self._built, self._seed, self._state)

    def __copy__(self) -> Game:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Game:
        return self.clone()

    def __reduce__(self) -> NoReturn:
        raise UsageError("a game cannot be pickled; send `game.save()` and `restore` it")

    def _rule_error(self, fault: Exception, state: GameState) -> RuleError:
        return error_from(self._built, fault, state)

    def _viewer(self, seat: object) -> tuple[Seat | None, ValueRenderer]:
        """Whoever stands in for chance sees what a spectator does, and their own decision."""
        program = self._state.program
        if seat is None or is_word(seat, CHANCE):
            return None if seat is None else CHANCE, ValueRenderer(program, None)
        number = as_seat(seat, program.players)
        return number, ValueRenderer(program, number)

    def _log_start(self, seat: Seat | None) -> int:
        origin = self._origin
        if origin is None:
            return 0
        return origin.log_start if seat == origin.seat else origin.state.logged

    def _reading(self, read: Callable[..., Any], *arguments: Any) -> Any:
        """Runs rules that only work things out."""
        state = self._state
        try:
            return driver.reading(state, read, *arguments)
        except FAULTS as fault:
            raise self._rule_error(fault, state) from None

    def _first_step(self) -> int:
        return len(self._origin.state.whole_history()) if self._origin else 0

    def _recover(self, fault: BaseException, steps: int) -> NoReturn:
        """Goes back to when the state's own history had that many steps, and reports the fault."""
        broken = self._state
        while self._state is broken:
            try:
                del broken.history[steps:]
                self._rewind(broken.whole_history())
            except KeyboardInterrupt as interrupt:
                # Giving up now would leave a game that is half-way through a move.
                fault = interrupt
        if isinstance(fault, FAULTS):
            raise self._rule_error(fault, broken) from None
        raise fault

    def _rewind(self, history: list[Any]) -> None:
        origin = self._origin
        state = origin.state.clone() if origin else driver.restart(self._state, self._seed)
        for step in history[self._first_step() :]:
            driver.answer(state, *driver.recorded_question(state, step))
        self._pending = None
        self._state = state


def restore(text: str) -> Game:
    """The game that `Game.save` wrote, played by the rule files inside the save."""
    game = Game.__new__(Game)
    game._built, game._seed, game._state = saves.read(text)
    game._rules = game._pending = game._origin = None
    return game
