"""Follows a person's picks on a clone of the game, so that they can be taken back.

A play may take several picks: a card and then its targets, or the two cards of a pair. The real
game is given none of them until the play is complete, and nobody else can tell that it has begun.
"""

from __future__ import annotations

from collections.abc import Mapping

from attrs import frozen

from rulecore import Option, RuleError
from rulecore.frontends.browser.rounds import Ask


@frozen
class Pick:
    ask: Ask
    option: str

    def describe(self) -> Option:
        return self.ask.decision.describe(self.option)


@frozen
class Reply:
    """How far a person has got with answering."""

    picks: tuple[Pick, ...]
    # What they are asked next, or None once the play is complete.
    open: Ask | None


def follow(ask: Ask, answers: Mapping[str, str], log_length: int) -> Reply:
    picks: list[Pick] = []
    current: Ask | None = ask
    while current and current.ticket in answers:
        picks.append(Pick(current, answers[current.ticket]))
        current = _next_part(picks[-1], log_length)
    return Reply(tuple(picks), current)


def _next_part(pick: Pick, log_length: int) -> Ask | None:
    """The next question of the same play, if getting to it shows the seat nothing new."""
    ask, game = pick.ask, pick.ask.game.clone()
    try:
        game.choose(ask.seat, pick.option)
        decision = next((each for each in game.pending if each.seat == ask.seat), None)
        if decision is None or game.log(None, since=log_length):
            return None
        asked = game.view(ask.seat)["decision"]
        is_still_sealed = len(ask.game.pending) > 1
        is_same_play = is_still_sealed or (asked and (asked["playing"] or asked["chosen"]))
        if not (is_same_play and game.can_undo(ask.seat)):
            return None
    except RuleError:
        # The fault is reported when the real game gets there.
        return None
    return Ask(game, decision, f"{ask.ticket}>{pick.option}")
