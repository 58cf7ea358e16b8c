"""A game's choices by option id, with copies of the game at some of them.

Play records only the places of options, which is quick. A journal catches up with it when asked,
by replaying the new choices from its latest checkpoint. So a save, an undo or a look at the history
costs what has happened since the last, however long the game is.

A journal never changes, so clones share it. Its checkpoints lie further apart the older they are,
and number about twice the logarithm of the game's length.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any, NamedTuple

from rulecore.api.types import Seat
from rulecore.engine import driver, options
from rulecore.engine.observer import Observer
from rulecore.engine.program import ChoicePoint
from rulecore.engine.state import GameState, Question
from rulecore.engine.values import true_id
from rulecore.limits import STEPS

# A save must open in every later version, so none of these prices may go up.
_STEPS_PER_CHOICE = 10
_CARDS_PER_STEP = 8
_STEPS_PER_OUTCOME = 5


class Move(NamedTuple):
    """A choice and what followed. The first move, with no `previous`, is the game's setting up."""

    previous: Move | None
    number: int
    seat: Seat
    option: str
    # What automatic chance gave, spelt as option ids.
    outcomes: tuple[str, ...]
    # What it takes to replay the game this far.
    steps: int

    def back_to(self, number: int) -> Iterator[Move]:
        """This move and those before it, latest first, that come after that number."""
        move: Move | None = self
        while move is not None and move.number > number:
            yield move
            move = move.previous


class Checkpoint(NamedTuple):
    move: Move
    # Replays start from a clone of this state, so it never changes.
    state: GameState


class Journal(NamedTuple):
    checkpoints: tuple[Checkpoint, ...]

    @property
    def latest(self) -> Checkpoint:
        return self.checkpoints[-1]

    def at(self, number: int, state: GameState) -> Journal:
        """The journal after that many choices of the game in `state`, later or earlier."""
        if self.latest.move.number == number:
            return self
        replay = Replay([each for each in self.checkpoints if each.move.number <= number], number)
        start = replay.move.number
        for step in state.history_since(start)[: number - start] if number > start else ():
            question, index = driver.recorded_question(replay.state, step)
            replay.answer(question, index, replay.option_ids(question))
        return replay.journal()


def _is_kept(number: int, latest: int) -> bool:
    """A multiple of 8 is kept for 32 choices, one of 16 for 64, and so on."""
    return latest - number < 4 * (number & -number)


class Replay(Observer):
    """Plays on from the last of some checkpoints, up to the choice numbered `goal`."""

    def __init__(self, checkpoints: list[Checkpoint], goal: int) -> None:
        first, *later = checkpoints
        self._kept = [first, *(each for each in later if _is_kept(each.move.number, goal))]
        self._goal = goal
        self._outcomes: list[str] = []
        self.move = checkpoints[-1].move
        self.state = checkpoints[-1].state.clone()
        self.state.observer = self

    @classmethod
    def from_start(cls, unstarted: GameState, goal: int) -> Replay:
        """Plays in `unstarted` itself, so that the caller can tell where a fault left it."""
        replay = cls([Checkpoint(Move(None, 0, 0, "", (), 0), unstarted)], goal)
        replay.state, unstarted.observer = unstarted, replay
        driver.begin(unstarted, unstarted.program.start)
        replay.move = Move(None, 0, 0, "", *replay._aftermath(0))
        replay._kept = [Checkpoint(replay.move, replay.state.clone())]
        return replay

    def journal(self) -> Journal:
        return Journal(tuple(self._kept))

    def option_ids(self, question: Question) -> tuple[str, ...]:
        return options.identify(self.state, question)[0]

    def answer(self, question: Question, index: int, ids: tuple[str, ...]) -> None:
        last, state = self.move, self.state
        # Placing a card among the options may take a pass over any zone.
        steps = last.steps + _STEPS_PER_CHOICE + len(ids) + len(state.faces) // _CARDS_PER_STEP
        driver.answer(state, question, index)
        self.move = Move(last, last.number + 1, question.seat, ids[index], *self._aftermath(steps))
        if _is_kept(self.move.number, self._goal):
            self._kept.append(Checkpoint(self.move, state.clone()))

    def chance_gave(self, state: GameState, point: ChoicePoint, outcome: Any) -> None:
        assert point.type is not None
        self._outcomes.append(true_id(state, point.type, outcome))

    def _aftermath(self, steps: int) -> tuple[tuple[str, ...], int]:
        outcomes, self._outcomes = tuple(self._outcomes), []
        return outcomes, steps + STEPS - self.state.fuel + _STEPS_PER_OUTCOME * len(outcomes)


def resumed_from(state: GameState) -> Journal:
    """For a game that cannot be replayed from before this state."""
    return Journal((Checkpoint(Move(None, state.choices_made, 0, "", (), 0), state.clone()),))
