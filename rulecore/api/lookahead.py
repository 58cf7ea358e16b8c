"""What a bot may know beyond a view. None of it depends on a secret, so no bot can cheat."""

from __future__ import annotations

from collections.abc import Sequence

from rulecore import kinds as k
from rulecore.api.decision import Decision
from rulecore.api.game import Game
from rulecore.compile.faults import FAULTS
from rulecore.engine import driver
from rulecore.engine.event_stack import KIND
from rulecore.engine.events import REACTION
from rulecore.engine.state import GameState, Question

# Any-time cards get a look at least this often, in case the ruleset seldom says `stop`.
_GLANCE_EVERY = 32


def resampled_state(game: Game, seat: int, seed: int) -> GameState:
    """The state of `game.resample`. If the rules fault, it is a blank one that asks nothing."""
    state = game._state
    try:
        twin: GameState = driver.reading(state, driver.resample, seat, seed)
    except FAULTS:
        twin = GameState(state.program, 0, False, False)
        twin.fuel = 0
    return twin


def numbers_offered(decision: Decision) -> Sequence[int | None] | None:
    """The options as numbers, if that is what they are. None among them declines."""
    question = decision._question
    offered = question.point.type
    return question.options if offered and offered.kind is k.NUMBER else None


def is_window(question: Question) -> bool:
    """In a window, the last option passes."""
    return question.point is REACTION


def index_of_pass(decision: Decision) -> int | None:
    """None unless the decision is a window."""
    return len(decision.options) - 1 if is_window(decision._question) else None


def cards_offered(decision: Decision) -> list[int]:
    """The indexes of a window's options that spend a card, which could be kept for later."""
    question = decision._question
    plays = question.options[:-1] if is_window(question) else ()
    return [i for i, (play, card, _) in enumerate(plays) if card is not None and not play.rows]


def worth_weighing(game: Game, decision: Decision) -> Sequence[int]:
    return pressing_options(game._state, decision._question)


def pressing_options(state: GameState, question: Question) -> Sequence[int]:
    """The options' indexes, without the plays that can just as well wait for the next `stop`."""
    everything = range(len(question.options))
    if not is_window(question) or question.stop or state.slots[question.seat] % _GLANCE_EVERY == 0:
        return everything
    if not state.program.has_stops:
        return everything
    window = state.events[-1][KIND]
    pressing = []
    for index, (play, card, is_specific) in enumerate(question.options[:-1]):
        answers = (
            window.action_answers
            if card is None or play.rows
            else [window.card_answers[state.faces[card]]]
        )
        ways = next(answer.ways for answer in answers if answer.play is play)
        if is_specific or all(condition for condition, _ in ways):
            pressing.append(index)
    return [*pressing, everything[-1]]
