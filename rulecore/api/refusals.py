"""Says why a choice is not allowed, using only what the choosing seat may know."""

from __future__ import annotations

from rulecore.api.decision import Decision
from rulecore.diagnostics import nearest
from rulecore.engine.state import CHANCE, State
from rulecore.errors import IllegalChoice

_MOST_LISTED = 12


def illegal_choice(
    state: State, pending: tuple[Decision, ...], seat: object, option: object
) -> IllegalChoice:
    players = state.program.players
    if state.ending:
        return IllegalChoice("the game is over")
    if seat != CHANCE and not (type(seat) is int and 0 <= seat < players):
        return IllegalChoice(f"there is no seat {seat!r}; the seats are 0 to {players - 1}")
    decision = next((each for each in pending if each.seat == seat), None)
    if decision is None:
        return IllegalChoice(f"seat {seat} has nothing to decide now")
    listed = ", ".join(decision.options[:_MOST_LISTED])
    if len(decision.options) > _MOST_LISTED:
        listed += f" and {len(decision.options) - _MOST_LISTED} more"
    if not isinstance(option, str):
        return IllegalChoice(f"an option is a string, not {option!r}; choose from {listed}")
    guess = nearest(option[:100], decision.options)
    hint = f" (did you mean {guess!r}?)" if guess else ""
    return IllegalChoice(f"{option[:100]!r} is not an option now{hint}; choose from {listed}")
