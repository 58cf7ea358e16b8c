"""A choice that a game is waiting for, and how a game ended."""

from __future__ import annotations

from operator import itemgetter
from typing import Any, NoReturn

from rulecore.api.arguments import shown
from rulecore.engine import options
from rulecore.engine import view_types as v
from rulecore.engine.program import Phrase, Program
from rulecore.engine.rendering import ValueRenderer
from rulecore.engine.state import CHANCE, GameState, Question
from rulecore.errors import UsageError


class Outcome:
    """How a game ended. `scores` has one number for each seat."""

    __slots__ = ("_program", "_reason", "_scores", "_winners")

    def __init__(
        self,
        winners: tuple[int, ...],
        scores: tuple[int, ...],
        reason: str | Phrase,
        program: Program | None = None,
    ) -> None:
        self._winners = winners
        self._scores = scores
        self._reason = reason
        self._program = program

    @property
    def winners(self) -> tuple[int, ...]:
        return self._winners

    @property
    def scores(self) -> tuple[int, ...]:
        return self._scores

    @property
    def reason(self) -> str:
        # Worded on first reading, since a search never asks.
        if not isinstance(self._reason, str):
            assert self._program is not None
            self._reason = ValueRenderer(self._program, None).sentence(self._reason)
        return self._reason

    def _values(self) -> tuple[tuple[int, ...], tuple[int, ...], str]:
        return self._winners, self._scores, self.reason

    def __eq__(self, other: object) -> bool:
        return self._values() == other._values() if isinstance(other, Outcome) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._values())

    def __reduce__(self) -> tuple[Any, ...]:
        return Outcome, self._values()

    def __repr__(self) -> str:
        return f"Outcome(winners={self.winners}, scores={self.scores}, reason={self.reason!r})"


class Decision:
    """It keeps describing the moment that it was asked at, however the game goes on."""

    __slots__ = ("_cards", "_chosen", "_number", "_options", "_program", "_question", "_seat")

    def __init__(self, state: GameState, question: Question) -> None:
        seat = question.seat
        self._seat: v.Seat = seat
        self._options: tuple[str, ...]
        if ids := question.point.ids:
            offered, self._cards = question.options, None
            self._options = itemgetter(*offered)(ids) if len(offered) > 1 else (ids[offered[0]],)
        else:
            self._options, self._cards = options.identify(state, question)
        self._question = question
        self._program = state.program
        self._chosen = options.earlier_picks(state, question) if question.chosen else ()
        self._number = state.chances if seat is CHANCE else state.slots[seat]

    @property
    def seat(self) -> v.Seat:
        """A seat's number, or `CHANCE`."""
        return self._seat

    @property
    def options(self) -> tuple[str, ...]:
        return self._options

    @property
    def id(self) -> str:
        """Differs for each decision in a game, and counts only this seat's own."""
        return f"{self.seat}.{self._number}"

    @property
    def kind(self) -> v.DecisionKind:
        return self._question.kind

    @property
    def weights(self) -> tuple[int, ...] | None:
        """How likely each option of a chance decision is, relative to the others."""
        return self._question.weights

    @property
    def stop(self) -> bool:
        """Whether the ruleset asks frontends not to pass over this window for the player."""
        return self._question.stop

    @property
    def prompt(self) -> str:
        return self._renderer().sentence(self._question.prompt) if self._question.prompt else ""

    def describe(self, option: str) -> v.Option:
        """The option's `label`, its `text`, what it `refers_to`, and a reaction's `timing`."""
        if not isinstance(option, str) or option not in self.options:
            raise UsageError(f"{shown(option)} is not one of this decision's options")
        return self._option(self._renderer(), self.options.index(option))

    def _renderer(self) -> ValueRenderer:
        return ValueRenderer(self._program, None if self._seat == CHANCE else self._seat)

    def _option(self, renderer: ValueRenderer, index: int) -> v.Option:
        return options.describe(renderer, self._question, index, self._cards, self._options[index])

    def _as_json(self, renderer: ValueRenderer) -> v.Decision:
        question = self._question
        parts = renderer.parts(question.prompt) if question.prompt else []
        return {
            "id": self.id,
            "seat": self.seat,
            "kind": self.kind,
            "prompt": "".join([part["text"] for part in parts]),
            "parts": parts,
            "stop": self.stop,
            "options": [self._option(renderer, index) for index in range(len(self.options))],
            "chosen": [renderer.sentence(pick) for pick in self._chosen],
            "playing": options.playing(renderer, question),
            "weights": list(self.weights) if self.weights else None,
        }

    def __copy__(self) -> Decision:
        return self

    def __deepcopy__(self, memo: object) -> Decision:
        return self

    def __reduce__(self) -> NoReturn:
        raise UsageError("a decision cannot be pickled; send `game.view(seat)`, which holds it")

    def __repr__(self) -> str:
        return f"Decision(id={self.id!r}, kind={self.kind!r}, options={self.options!r})"
