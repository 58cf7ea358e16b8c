"""Games that an `Observer` watches. The playtesting tools get at a game's state only this way."""

from __future__ import annotations

from collections.abc import Callable, Iterator

from rulecore.api.decision import Decision
from rulecore.api.game import Game
from rulecore.api.loading import Build
from rulecore.compile.assembly import Assembly
from rulecore.compile.faults import FAULTS
from rulecore.engine import driver
from rulecore.engine.observer import Observer
from rulecore.engine.state import GameState
from rulecore.errors import RuleError
from rulecore.wording import player_name


def new_game(built: Build, players: int, seed: int, observer: Observer) -> Game:
    return _started(built, GameState(built.program(players), seed, False, False), observer)


def traced_again(game: Game, observer: Observer) -> Game:
    """The same game at its start, with the observer told of every statement too."""
    built, like = game._built, game._state
    program = Assembly(built.sound().compiled, game.players, is_traced=True).program
    return _started(built, GameState(program, game._seed, like.manual, like.ask_everyone), observer)


def _started(built: Build, state: GameState, observer: Observer) -> Game:
    state.observer = observer
    observer.started(state)
    return Game(built, state)


def choices_made(game: Game, again: Game) -> Iterator[tuple[Decision, str]]:
    """The choices of `game`. Make each in `again`, a fresh start of it, before taking the next."""
    for step in game._state.whole_history():
        yield _choice(again, step)


def _choice(game: Game, step: object) -> tuple[Decision, str]:
    question, index = driver.recorded_question(game._state, step)
    decision = next(each for each in game.pending if each.seat == question.seat)
    return decision, decision.options[index]


def roll_out(game: Game, fraction: Callable[[], float], limit: int) -> None:
    """Like `Game.play_out`, but each choice is made by a fraction from 0 up to 1."""
    state, game._pending = game._state, None
    try:
        driver.play_out(state, fraction, limit)
    except FAULTS as fault:
        last = state.history[-1:]
        try:
            game._recover(fault, len(state.history) - len(last))
        except RuleError as error:
            for step in last:
                blame(error, *_choice(game, step))
            raise


def blame(error: RuleError, decision: Decision, option: str) -> None:
    """Notes the choice that led to a fault, since a save stops short of it."""
    who = player_name(decision.seat) if isinstance(decision.seat, int) else "chance"
    error.add_note(f"when {who} chose `{option}`")
