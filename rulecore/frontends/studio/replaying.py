"""Makes a game's choices again under rules that have changed, as far as those allow them.

A new card opens windows that the old game never had, and a removed one closes others. So a pass in
a window is made or left out as needed, and only the other choices must still be legal.
"""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple

from rulecore import Decision, Game, RuleError
from rulecore.frontends.shared.pacing import PASS, is_window

# Passing needs a bound, since rules may open windows for ever.
_MOST_PASSES_IN_A_ROW = 2_000


class Move(NamedTuple):
    seat: int
    option: str
    # Whether it is a pass in a window.
    is_idle: bool = False


def moves_of(game: Game) -> list[Move]:
    """Its history, less the passes of those who could do nothing else."""
    again = game.rules.new_game(game.players, seed=game.seed)
    moves = []
    for seat, option in game.history:
        decision = next(each for each in again.pending if each.seat == seat)
        moves += _choose(again, decision, option)
    return moves


def replay(game: Game, moves: Iterable[Move]) -> tuple[list[Move], int]:
    """Gives the moves that were made, and how many real choices could not be.

    It stops short of a choice that goes wrong, so that the fault shows when that is made again.
    """
    made: list[Move] = []
    left = list(moves)[::-1]
    try:
        while left:
            move = left[-1]
            made += pass_until(game, move.seat, move.option, is_idle=move.is_idle)
            if decision := _offering(game, move.seat, move.option, move.is_idle):
                made += _choose(game, decision, move.option)
            elif not move.is_idle:
                break
            left.pop()
    except RuleError:
        pass
    return made, sum(not move.is_idle for move in left)


def pass_until(game: Game, seat: int, option: str, *, is_idle: bool | None = None) -> list[Move]:
    """Passes in windows until that choice is open, or something other than a window is."""
    made: list[Move] = []
    for _ in range(_MOST_PASSES_IN_A_ROW):
        if _offering(game, seat, option, is_idle) or not game.pending:
            break
        decision = game.pending[0]
        # An old pass must not carry the game through a window that someone may have answered.
        if not is_window(decision) or (is_idle and len(decision.options) > 1):
            break
        made += _choose(game, decision, PASS)
    return made


def _offering(game: Game, seat: int, option: str, is_idle: bool | None) -> Decision | None:
    """`is_idle` tells a window's pass from a menu's. None takes either."""
    for decision in game.pending:
        if decision.seat == seat and option in decision.options:
            is_pass = option == PASS and is_window(decision)
            if not (is_pass and len(decision.options) == 1) and is_idle in (None, is_pass):
                return decision
    return None


def _choose(game: Game, decision: Decision, option: str) -> list[Move]:
    is_idle = option == PASS and is_window(decision)
    is_forced = is_idle and len(decision.options) == 1
    game.choose(decision.seat, option)
    return [] if is_forced else [Move(int(decision.seat), option, is_idle)]
