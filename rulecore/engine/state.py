"""All the state of one game in play, call stack and chance included.

Every value in it is immutable, so a copy of the few lists here is a whole clone. When code must
wait for a choice it returns PAUSE, and each level that it returns through calls `suspend` with
what it needs to go on.
"""

from __future__ import annotations

from collections.abc import Callable, Sized
from enum import Enum
from typing import TYPE_CHECKING, Any, Final, NoReturn

from attrs import define

from rulecore import limits
from rulecore.engine.program import ChoicePoint, Code, EventKind, Phrase, Program
from rulecore.engine.view_types import DecisionKind

if TYPE_CHECKING:
    from rulecore.engine.memo import Account
    from rulecore.engine.observer import Observer
    from rulecore.engine.piles import Pin


class Pause(Enum):
    """What code gives in the place of its result when it must wait for a choice."""

    PAUSE = "pause"


PAUSE: Final = Pause.PAUSE
CHANCE: Final = "chance"
EVERYONE: Final = -1
SPECTATOR_BIT: Final = 1 << limits.PLAYERS

# A quick pass over this many items counts as one step of the budget.
ITEMS_PER_STEP: Final = 16

# A line's words, a copy of the event that it was logged in, that event's cause, and a bit for
# each seat that may read it.
LoggedLine = tuple[Phrase, list[Any] | None, EventKind | None, int]
# A function to resume, and its arguments after the state.
Frame = tuple[Code, tuple[Any, ...]]
_NO_DRAWS: dict[tuple[int, int | None], tuple[int | None, Any]] = {}


class FaultError(Exception):
    """The rules did something that cannot be done. Whoever catches it works out where."""


class OutOfStepsError(FaultError):
    pass


class NoHome:
    """Stands for the `Home` of a zone that is no one player's, in a deck that is `per player`."""

    def __init__(self, zone: str) -> None:
        self._zone = zone

    def __getattr__(self, name: str) -> NoReturn:
        raise FaultError(
            f"`{self._zone}` is no one player's, and each has their own deck; "
            "say whose, or use a card's `home`"
        )


class GameOver(Exception):  # noqa: N818 - not an error: it is how ending stops everything at once
    pass


@define(eq=False)
class Question:
    """A choice that play is waiting for. None among the options declines."""

    kind: DecisionKind
    point: ChoicePoint
    seat: Any
    options: tuple[Any, ...]
    prompt: Phrase | None
    labels: dict[Any, Phrase] | None = None
    chosen: tuple[Any, ...] = ()
    weights: tuple[int, ...] | None = None
    stop: bool = False
    # The play, and its card, that a target is being chosen for.
    aiming: tuple[EventKind, int | None] | None = None
    # Of a target that is a list, the items so far.
    picked: tuple[Any, ...] = ()


class GameState:
    __slots__ = (
        "account",
        "answer",
        "answered",
        "ask_everyone",
        "chances",
        "depth",
        "draws",
        "empty_handed",
        "ending",
        "events",
        "faces",
        "floor",
        "frames",
        "fuel",
        "history",
        "homes",
        "log",
        "log_room",
        "logged",
        "manual",
        "moved",
        "moves",
        "observer",
        "past",
        "pins",
        "pools",
        "program",
        "questions",
        "rng",
        "rollout_moves",
        "rollout_rng",
        "sealed",
        "seen",
        "slots",
        "unanswerable",
        "unseen_pile",
        "waiver",
        "where",
    )

    def __init__(self, program: Program, seed: int, manual: bool, ask_everyone: bool) -> None:
        self.program = program
        self.manual = manual
        self.ask_everyone = ask_everyone
        self.rng = seed
        self.slots = program.slots.copy()
        # By card: its face, its zone, the seats that have seen it, and how often it has moved.
        self.faces = program.faces
        self.where = program.where.copy()
        self.seen = [0] * len(self.faces)
        self.moves = self.seen.copy()
        # The cards left in the pile that was last drawn from, if nobody has been shown any.
        self.unseen_pile: tuple[int, ...] = ()
        self.homes = program.homes
        self.pools = program.pools
        self.pins: tuple[Pin, ...] = ()
        # The moves that `moved` has yet to be raised for: a card, and the zones from and to.
        self.moved: tuple[tuple[int, int, int], ...] = ()
        # See `secrets.note_draw`. It is replaced, never changed.
        self.draws = _NO_DRAWS
        # By seat, a bit for each kind of event that it was found to hold no card to answer.
        self.empty_handed = [0] * program.players
        # The bits that every seat has there.
        self.unanswerable = 0
        self.events: list[list[Any]] = []
        self.frames: list[Frame] = []
        self.depth = 0
        self.questions: tuple[Question, ...] = ()
        self.sealed: Any = None
        self.ending: tuple[tuple[int, ...], tuple[int, ...], Phrase] | None = None
        # What was logged and chosen since the last clone; `past` chains what clones share.
        self.log: list[LoggedLine] = []
        self.history: list[Any] = []
        self.past: Any = None
        # How many lines and choices `past` holds.
        self.logged = 0
        self.answered = 0
        # How many more items the log may keep. None puts no bound on it.
        self.log_room: int | None = limits.LOG_ITEMS
        self.waiver = program.waived_steps
        self.chances = 0
        self.account: Account | None = None
        # The rest matters only while code runs.
        self.floor = 0
        self.answer: Any = None
        self.fuel = limits.STEPS
        # In a rollout, this many more choices are made by random fractions, without a pause.
        self.rollout_moves = 0
        self.rollout_rng: Callable[[], float] = float
        self.observer: Observer | None = None

    def clone(self) -> GameState:
        if self.log or self.history:
            self.past = (self.past, self.log, self.history)
            self.logged += len(self.log)
            self.answered += len(self.history)
            self.log = []
            self.history = []
        twin = GameState.__new__(GameState)
        twin.program = self.program
        twin.manual = self.manual
        twin.ask_everyone = self.ask_everyone
        twin.rng = self.rng
        twin.slots = self.slots.copy()
        twin.faces = self.faces
        twin.where = self.where.copy()
        twin.seen = self.seen.copy()
        twin.moves = self.moves.copy()
        twin.unseen_pile = self.unseen_pile
        twin.homes = self.homes
        twin.pools = self.pools
        twin.pins = self.pins
        twin.moved = self.moved
        twin.draws = self.draws
        twin.unanswerable = self.unanswerable
        twin.empty_handed = self.empty_handed.copy()
        twin.events = [*map(list.copy, self.events)]
        twin.frames = self.frames.copy()
        twin.depth = self.depth
        twin.questions = self.questions
        twin.sealed = self.sealed
        twin.ending = self.ending
        twin.log = []
        twin.history = []
        twin.past = self.past
        twin.logged = self.logged
        twin.answered = self.answered
        twin.log_room = self.log_room
        twin.waiver = self.waiver
        twin.chances = self.chances
        twin.account = self.account and self.account.copy()
        twin.floor = twin.rollout_moves = 0
        twin.answer = twin.observer = None
        twin.fuel = limits.STEPS
        twin.rollout_rng = float
        return twin

    @property
    def choices_made(self) -> int:
        return self.answered + len(self.history)

    def whole_log(self) -> list[LoggedLine]:
        return self.log_since(0)

    def log_since(self, start: int) -> list[LoggedLine]:
        return self._since(start, 1, self.logged, self.log)

    def log_seen_by(self, bit: int, start: int, skipped: int) -> list[LoggedLine]:
        """A reader's lines from that place on, without the first so many of those."""
        if not self.program.has_private_lines:
            return self.log_since(start + skipped)
        return [line for line in self.log_since(start) if line[3] & bit][skipped:]

    def whole_history(self) -> list[Any]:
        return self.history_since(0)

    def history_since(self, start: int) -> list[Any]:
        """Each choice as an index into its options, paired with the seat if it was sealed."""
        return self._since(start, 2, self.answered, self.history)

    def _since(self, start: int, which: int, before: int, latest: list[Any]) -> list[Any]:
        """The items from that place on, found without walking those before it."""
        parts, past = [latest], self.past
        while before > start:
            parts.append(past[which])
            before -= len(past[which])
            past = past[0]
        parts[-1] = parts[-1][start - before :]
        return [item for part in reversed(parts) for item in part]


def card_key(state: GameState, card: int) -> Any:
    """Equal for two cards that are alike in themselves. `twins.py` asks what points at them."""
    program = state.program
    first = program.card_slots + card * program.slots_per_card
    return (
        state.faces[card],
        state.where[card],
        state.homes[card],
        *state.slots[first : first + program.slots_per_card],
    )


def suspend(state: GameState, code: Code, *arguments: Any) -> Pause:
    """On resuming, `code` is called with these arguments and finds its answer in the state."""
    state.frames.insert(state.floor, (code, arguments))
    return PAUSE


def run_frames(state: GameState, answer: Any) -> Any:
    """Resumes the innermost frame and works outwards, until a pause or the last frame's result."""
    frames = state.frames
    while frames:
        code, arguments = frames.pop()
        state.floor = len(frames)
        state.answer = answer
        answer = code(state, *arguments)
        if answer is PAUSE:
            break
    return answer


def charge_for_pass(state: GameState, items: Sized) -> None:
    state.fuel -= len(items) // ITEMS_PER_STEP
    if state.fuel < 0:
        raise out_of_steps()


def charge_or_waive(state: GameState, items: int) -> None:
    """Charges for a pass that earlier semantics left free. Their games have a waiver to use up."""
    if steps := items // ITEMS_PER_STEP:
        waived = min(steps, state.waiver)
        state.waiver -= waived
        state.fuel -= steps - waived
        if state.fuel < 0:
            raise out_of_steps()


def out_of_steps() -> FaultError:
    return OutOfStepsError(
        f"the rules ran for {limits.STEPS:,} steps without asking anyone anything; "
        "is there a loop that never ends?"
    )


def too_deep() -> FaultError:
    return FaultError(
        f"events or calls are nested more than {limits.STACK_DEPTH} deep; "
        "do some rules set each other off in a circle?"
    )
