"""A choice that a game is waiting for, and how a game ended."""

from __future__ import annotations

from typing import Any

from attrs import frozen

from rulecore.engine import options
from rulecore.engine.state import CHANCE, Question, State
from rulecore.engine.values import Json, Reader
from rulecore.errors import UsageError

Seat = int | str


@frozen
class Outcome:
    winners: tuple[int, ...]
    scores: tuple[int, ...]
    reason: str


class Decision:
    """It keeps describing the moment that it was asked at, however the game goes on."""

    __slots__ = ("_cards", "_chosen", "_number", "_program", "_question", "options", "seat")

    def __init__(self, state: State, question: Question) -> None:
        self.seat: Any = question.seat
        self.options: tuple[str, ...]
        self.options, self._cards = options.identify(state, question)
        self._question = question
        self._program = state.program
        self._chosen = options.frozen_choices(state, question) if question.chosen else ()
        self._number = len(state.whole_record()) if self.seat is CHANCE else state.slots[self.seat]

    @property
    def id(self) -> str:
        """Differs for each decision in a game, and counts only this seat's own."""
        return f"{self.seat}.{self._number}"

    @property
    def kind(self) -> str:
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
        return self._reader().sentence(self._question.prompt) if self._question.prompt else ""

    def describe(self, option: str) -> Json:
        """The option's `label`, its `text`, what it `refers_to`, and a reaction's `timing`."""
        if option not in self.options:
            raise UsageError(f"{option!r} is not one of this decision's options")
        described = options.describe(
            self._reader(), self._question, self.options.index(option), self._cards
        )
        return {"id": option, **described}

    def _reader(self) -> Reader:
        return Reader(self._program, None if self.seat is CHANCE else self.seat)

    def _as_json(self) -> Json:
        reader, question = self._reader(), self._question
        shape = question.site.shape
        return {
            "id": self.id,
            "seat": self.seat,
            "kind": self.kind,
            "prompt": self.prompt,
            "parts": reader.parts(question.prompt) if question.prompt else [],
            "stop": self.stop,
            "options": [self.describe(option) for option in self.options],
            "chosen": [reader.text(shape, value) for value in self._chosen] if shape else [],
            "weights": list(self.weights) if self.weights else None,
        }

    def __repr__(self) -> str:
        return f"Decision(id={self.id!r}, kind={self.kind!r}, options={self.options!r})"
