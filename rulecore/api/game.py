"""A game in play."""

from __future__ import annotations

from collections.abc import Callable
from random import Random
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from rulecore.api import refusals, saves
from rulecore.api.arguments import as_count, as_seat, as_seed, is_word
from rulecore.api.decision import Decision, Outcome
from rulecore.api.disclosure import shows_something
from rulecore.api.faults import error_from, require_room
from rulecore.api.journal import Journal, resumed_from
from rulecore.api.loading import Build, Ruleset
from rulecore.api.save_text import Transcript
from rulecore.api.types import LogEntry, Seat, View
from rulecore.compile.faults import FAULTS
from rulecore.diagnostics import CompileError
from rulecore.engine import driver, views
from rulecore.engine.rendering import ValueRenderer
from rulecore.engine.state import CHANCE, SPECTATOR_BIT, FaultError, GameState, LoggedLine
from rulecore.errors import RuleError, RulesetError, SaveError, UsageError
from rulecore.limits import LOG_ITEMS, LOG_PARTS
from rulecore.link import translations
from rulecore.link.loaders import DiskLoader

if TYPE_CHECKING:
    from rulecore.api.rules import Rules

ROOM_PER_LOG_LINE = 50


class _Origin(NamedTuple):
    """Where a resampled game began. Its history before that happened in another world."""

    state: GameState
    seat: int
    # Where that seat's log starts. The other seats' logs start where the game does.
    log_start: int


class Game:
    """Made by `Rules.new_game`, `restore`, `clone` or `resample`.

    Saving and going back, to undo or after a fault, use a `Journal` that is brought up to date only
    then. That keeps the usual path free of snapshots.
    """

    __slots__ = (
        "_built",
        "_journal",
        "_origin",
        "_pending",
        "_rules",
        "_seed",
        "_state",
        "_transcript",
    )

    def __init__(self, built: Build, state: GameState, rules: Rules | None = None) -> None:
        if type(built) is not Build:
            raise UsageError("a game is made by `rules.new_game` or `restore`")
        self._built = built
        self._rules = rules
        self._seed = state.rng
        self._state = state
        self._pending: tuple[Decision, ...] | None = None
        self._origin: _Origin | None = None
        self._journal: Journal | None = None
        self._transcript: Transcript | None = None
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

    @property
    def seed(self) -> int:
        """The 64 bits that all the game's luck follows from. It is for the host alone."""
        self._require_own_past("seed")
        return self._seed

    @property
    def history(self) -> tuple[tuple[Seat, str], ...]:
        """The seat and option of each choice so far, secret ones included."""
        self._require_own_past("history")
        moves = self._journal_now().latest.move.back_to(0)
        return tuple([(move.seat, move.option) for move in moves][::-1])

    def choose(self, seat: int | str, option: str, *, decision: str | None = None) -> None:
        """Runs to the next decision. On any error, the game is left as it was.

        With `decision`, the choice is refused unless that is the id of the seat's pending decision.
        """
        state = self._state
        if decision is not None:
            refusals.require_current(state, self.pending, seat, decision)
        for asked in self._pending or self.pending:
            # Anything but the very same seat and a plain string takes the careful way.
            if asked._seat is seat and type(option) is str and option in asked._options:
                break
        else:
            asked = refusals.permitted(state, self.pending, seat, option)
        steps = len(state.history)
        try:
            self._pending = None
            driver.answer(state, asked._question, asked._options.index(option))
        except BaseException as fault:
            self._recover(fault, steps)

    def undo(self) -> None:
        """Takes back the last choice. A player can learn secrets by it, unless `can_undo`."""
        made = self._state.choices_made
        if made == self._first_choice():
            raise UsageError("there is no choice to take back")
        try:
            self._rewind(made - 1)
        except FAULTS as fault:
            # `play_out` words no prompts, so a fault in one may show only now.
            raise self._rule_error(fault, self._state) from None

    def can_undo(self, seat: int | str) -> bool:
        """Whether the last choice was that seat's, and has shown nobody anything, luck included."""
        if is_word(seat, CHANCE):
            return False
        seat = as_seat(seat, self.players)
        if self._state.choices_made == self._first_choice():
            return False
        last = self._journal_now().latest.move
        if last.seat != seat:
            return False
        before = self.clone()
        before.undo()
        return not shows_something(before, seat, last.option)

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
        twin._journal = self._journal
        twin._transcript = self._transcript
        return twin

    def resample(self, seat: int, seed: int) -> Game:
        """A clone that looks the same to a deciding seat, with all it cannot see redrawn."""
        seat, seed = as_seat(seat, self.players), as_seed(seed)
        if not any(question.seat == seat for question in self._state.questions):
            raise UsageError(f"seat {seat} has no decision to make, so it cannot be resampled for")
        twin = self.clone()
        twin._state = self._reading(driver.resample, seat, seed)
        twin._pending = twin._journal = twin._transcript = None
        twin._seed = 0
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

    def log(
        self, seat: int | str | None, *, since: int = 0, limit: int | None = None
    ) -> list[LogEntry]:
        """What the seat has seen happen: up to `limit` entries, after the first `since`."""
        seat, renderer = self._viewer(seat)
        lines = self._lines(seat, as_count("since", since))
        if limit is not None:
            del lines[as_count("limit", limit) :]
        renderer.room += ROOM_PER_LOG_LINE * len(lines)
        log, parts = [], 0
        for line in lines:
            log.append(entry := views.log_entry(renderer, line))
            parts += 1 + len(entry["parts"]) + len(entry["fields"])
            if parts > LOG_PARTS:
                fault = FaultError("this log is too long to read at once; give `since` or `limit`")
                raise self._rule_error(fault, self._state)
        require_room(self._built, renderer)
        return log

    def save(self) -> str:
        """The whole game as TOML text, rule files included. It reveals every secret."""
        if self._origin:
            raise SaveError(
                "a resampled game cannot be saved: its cards were not dealt by its seed"
            )
        try:
            journal = self._journal = self._journal_at(self._state.choices_made)
            text, self._transcript = saves.write(self._built, self._seed, journal, self._transcript)
        except FAULTS as fault:
            error = self._rule_error(fault, self._state)
            raise SaveError(f"this game cannot be saved: {error}") from None
        return text

    def __copy__(self) -> Game:
        return self.clone()

    def __deepcopy__(self, memo: object) -> Game:
        return self.clone()

    def __reduce__(self) -> tuple[Any, ...]:
        return restore_translated, (self.save(), translations.as_record(self._built.translation))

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

    def _lines(self, seat: Seat | None, since: int) -> list[LoggedLine]:
        bit = 1 << seat if isinstance(seat, int) else SPECTATOR_BIT
        return self._state.log_seen_by(bit, self._log_start(seat), since)

    def _log_length(self, seat: Seat | None) -> int:
        if self._state.program.has_private_lines:
            return len(self._lines(seat, 0))
        return self._state.logged + len(self._state.log) - self._log_start(seat)

    def _reading(self, read: Callable[..., Any], *arguments: Any) -> Any:
        """Runs rules that only work things out."""
        state = self._state
        try:
            return driver.reading(state, read, *arguments)
        except FAULTS as fault:
            raise self._rule_error(fault, state) from None

    def _require_own_past(self, wanted: str) -> None:
        if self._origin:
            raise UsageError(f"a resampled game has no `{wanted}`: nothing would replay it")

    def _first_choice(self) -> int:
        return self._origin.state.choices_made if self._origin else 0

    def _journal_now(self) -> Journal:
        try:
            self._journal = self._journal_at(self._state.choices_made)
        except FAULTS as fault:
            raise self._rule_error(fault, self._state) from None
        return self._journal

    def _journal_at(self, choices: int) -> Journal:
        journal, state = self._journal, self._state
        if journal is None and self._origin:
            journal = resumed_from(self._origin.state)
        elif journal is None:
            unstarted = GameState(state.program, self._seed, state.manual, state.ask_everyone)
            journal = saves.replay_from_start(self._built, unstarted, 0).journal()
        return journal.at(choices, state)

    def _recover(self, fault: BaseException, steps: int) -> NoReturn:
        """Goes back to when the state's own history had that many steps, and reports the fault."""
        broken = self._state
        while self._state is broken:
            try:
                self._rewind(broken.answered + steps)
            except KeyboardInterrupt as interrupt:
                # Giving up now would leave a game that is half-way through a move.
                fault = interrupt
        if isinstance(fault, FAULTS):
            raise self._rule_error(fault, broken) from None
        raise fault

    def _rewind(self, choices: int) -> None:
        self._adopt(self._journal_at(choices))

    def _adopt(self, journal: Journal) -> None:
        state = journal.latest.state.clone()
        if state.log_room is None:
            # A save from before the bound replays without one. What is played next has it.
            state.log_room = LOG_ITEMS
        self._pending, self._journal, self._state = None, journal, state


def restore(text: str, *, language: Ruleset | None = None) -> Game:
    """The game that `Game.save` wrote, played by the rule files inside the save.

    A save holds no translation, so `language` is the code of a bundled one or a `.po` file's path.
    """
    if language is None:
        return restore_translated(text, None)
    loader = DiskLoader()
    try:
        chosen = translations.choose(loader, language)
    except CompileError as error:
        raise RulesetError([error.diagnostic]) from None
    game = restore_translated(text, translations.as_record(chosen))
    translations.require_known(loader, game._built.sound().linked.layers, chosen)
    return game


def restore_translated(text: str, record: object) -> Game:
    """`record` is what `languages.record_of` gave. Pickles name this function, so it stays."""
    game = Game.__new__(Game)
    game._built, game._seed, journal = saves.read(text, translations.from_record(record))
    game._rules = game._origin = game._transcript = None
    game._adopt(journal)
    return game
