"""The one way to watch a game from inside: traces, firing counts, measures and saves all use it.

A game with no observer pays only for testing that it has none. Clones start without one, so a
bot's look-ahead is never watched.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, NamedTuple

from rulecore.diagnostics import Span

if TYPE_CHECKING:
    from rulecore.engine.program import ChoicePoint, EventKind, Rule
    from rulecore.engine.state import GameState


class Source(NamedTuple):
    """A place in the rules, with the name of the routine, rule or card that it is part of."""

    span: Span
    routine: str
    # Where the routine was called, if its code was compiled in the place of that call.
    caller: Source | None = None


class Observer:
    """Override what is of interest. An observer must leave the game as it finds it."""

    def started(self, state: GameState) -> None:
        """Nothing has run yet."""

    def chance_gave(self, state: GameState, point: ChoicePoint, outcome: Any) -> None:
        """A die, a random pick or a draw from a shuffled pile, unless chance is manual."""

    def card_drawn(self, state: GameState, card: int) -> None:
        """The card is about to move."""

    def play_announced(self, state: GameState, play: EventKind) -> None:
        """A card or action has been read out."""

    def play_countered(self, state: GameState, play: EventKind) -> None:
        """A rule or an answer has cancelled or replaced it."""

    def rule_fired(self, state: GameState, rule: Rule, handle: int) -> None:
        """Its body is about to run. A `forbids` rule fires for events that are only tried, too."""

    def event_forbidden(self, state: GameState, event: list[Any], rule: Rule) -> None:
        """It was raised in earnest, and nothing will come of it."""

    def event_cancelled(
        self, state: GameState, event: list[Any], replacement: list[Any] | None
    ) -> None:
        """A rule or an answer is about to cancel or replace it."""

    def play_fizzled(self, state: GameState, event: list[Any]) -> None:
        """It cannot be played after all, or its targets have gone, so it is spent for nothing."""

    def game_ended(self, state: GameState) -> None:
        """The events that the end cuts short are still on the stack."""

    def effect_began(self, state: GameState, handle: int) -> None:
        """The event has survived its window, and its `effect` is about to run."""

    def event_happened(self, state: GameState, handle: int) -> None:
        """Its effect is over, and its `after` rules are about to run."""

    # These two are called only by a program that was assembled to be traced, and only around
    # statements that can change the game. They nest, and stay open across pauses.

    def statement_began(self, state: GameState, source: Source) -> None:
        """The statement is about to run."""

    def statement_ended(self, state: GameState) -> None:
        """The innermost statement that began is over."""
