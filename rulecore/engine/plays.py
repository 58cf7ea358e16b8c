"""The ways in which the rules have a card or action played, other than as an answer in a window."""

from __future__ import annotations

from rulecore.engine import legality
from rulecore.engine.choices import rollout_choice
from rulecore.engine.event_stack import IS_CHOSEN, IS_COPY, STAYS
from rulecore.engine.events import Raised, aim, announce, fizzle, lay_down
from rulecore.engine.program import ChoicePoint, EventKind, Phrase
from rulecore.engine.state import PAUSE, FaultError, GameState, Pause, Question, suspend
from rulecore.engine.zones import reveal, show

TURN = ChoicePoint()


def _playable(state: GameState, card: int) -> EventKind:
    kind = state.program.plays[state.faces[card]]
    if not kind.is_playable:
        raise FaultError(
            "a card with `answers` or `anytime` is played in a window, not by `play`, "
            "unless it is `playable` too"
        )
    return kind


def play(state: GameState, seat: int, card: int, how: int = 0) -> Raised:
    """With no legal target it is spent for nothing."""
    kind = _playable(state, card)
    event = legality.new_play(kind, seat, card, (), how)
    if not kind.says_targets:
        lay_down(state, event)
        legality.with_trial_event(state, event, announce)
    if how & IS_COPY or legality.meets_condition(state, kind, seat, card):  # noqa: SIM102
        if legality.can_play(state, kind, seat, card, how):
            if not state.seen[card] >> seat & 1:
                show(state, card, (seat,))
            return aim(state, kind, seat, card, how, ())
    return fizzle(state, event)


def copy(state: GameState, seat: int, card: int) -> Raised:
    reveal(state, card)
    return play(state, seat, card, IS_COPY | STAYS)


def ask_to_play(
    state: GameState, seat: int, prompt: Phrase, decline: Phrase | None = None
) -> bool | Pause:
    """A seat that may decline is always asked, so that nobody learns that it has nothing."""
    options = (*legality.turn_plays(state, seat), *[None] * (decline is not None))
    if not options:
        return False
    if state.rollout_moves:
        state.answer = rollout_choice(state, seat, options)
        return _play_chosen(state, seat)
    labels = {None: decline} if decline else None
    state.questions = (Question("action", TURN, seat, options, prompt, labels),)
    return suspend(state, _play_chosen, seat)


def _play_chosen(state: GameState, seat: int) -> bool | Pause:
    if state.answer is None:
        return False
    kind, card, _ = state.answer
    if aim(state, kind, seat, card, IS_CHOSEN, ()) is PAUSE:
        return suspend(state, _was_played)
    return True


def _was_played(state: GameState) -> bool:
    return True
