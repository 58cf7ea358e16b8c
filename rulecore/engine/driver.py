"""Runs a game from one decision to the next."""

from __future__ import annotations

from collections.abc import Callable
from itertools import accumulate, compress
from typing import Any

from rulecore.engine import choices, secrets, zones
from rulecore.engine.chance import SEED_MASK, shuffled
from rulecore.engine.program import Code
from rulecore.engine.state import CHANCE, PAUSE, GameOver, GameState, Question, run_frames
from rulecore.limits import STEPS


def begin(state: GameState, code: Code, *arguments: Any) -> Any:
    state.frames.append((code, arguments))
    return _resume(state, None)


def reading(state: GameState, read: Code, *arguments: Any) -> Any:
    """Runs code that only works things out, and leaves no trace even if it goes wrong."""
    events, depth, waiver = len(state.events), state.depth, state.waiver
    paid = len(state.account.paid) if state.account else 0
    state.fuel = STEPS
    try:
        return read(state, *arguments)
    finally:
        del state.events[events:]
        state.depth, state.waiver = depth, waiver
        if state.account:
            state.account.refund(paid)


def answer(state: GameState, question: Question, index: int) -> Any:
    choice, seat = question.options[index], question.seat
    state.fuel = STEPS
    if seat is CHANCE:
        state.chances += 1
    else:
        state.slots[seat] += 1
    if state.sealed is None:
        state.history.append(index)
    else:
        state.history.append((seat, index))
        choice = choices.commit(state, seat, choice)
        if choice is PAUSE:
            return PAUSE
    return _resume(state, choice)


def _resume(state: GameState, choice: Any) -> Any:
    try:
        result = run_frames(state, choice)
    except GameOver:
        result = None
        if state.observer:
            state.observer.game_ended(state)
        state.frames.clear()
        state.events.clear()
    if result is not PAUSE:
        state.questions = ()
    return result


def recorded_question(state: GameState, step: Any) -> tuple[Question, int]:
    """The question that a step of a game's record answered, and the option that it took."""
    if isinstance(step, int):
        return state.questions[0], step
    return next(question for question in state.questions if question.seat == step[0]), step[1]


def play_out(state: GameState, rollout_rng: Callable[[], float], limit: int) -> None:
    """Makes up to `limit` random choices, most of them without pausing."""
    state.rollout_rng = rollout_rng
    while state.questions and limit > 0:
        question = state.questions[0]
        if question.weights:
            point = rollout_rng() * sum(question.weights)
            index = sum(1 for reach in accumulate(question.weights) if reach <= point)
        else:
            index = int(rollout_rng() * len(question.options))
        # A seat that has yet to commit must not be overtaken by a later one.
        rollout_moves = state.rollout_moves = 0 if len(state.questions) > 1 else limit - 1
        answer(state, question, index)
        limit -= 1 + rollout_moves - state.rollout_moves
    state.rollout_moves = 0


def resample(state: GameState, seat: int, seed: int) -> GameState:
    """A clone that the seat cannot tell from this one, with all that it cannot see redrawn."""
    twin = state.clone()
    twin.rng = seed & SEED_MASK
    # The others' decision counts would tell how often they have been asked to react.
    twin.slots[: state.program.players] = [0] * state.program.players
    twin.slots[seat] = state.slots[seat]
    unseen = secrets.unseen_cells(state, seat) if state.program.secret_variables else []
    _redraw_faces(twin, seat)
    secrets.redraw(twin, unseen)
    if twin.sealed is not None:
        choices.reopen_others(twin, seat)
    return twin


def _redraw_faces(state: GameState, seat: int) -> None:
    program, faces, seen, bit = state.program, list(state.faces), state.seen, 1 << seat
    unseen: dict[object, list[int]] = {deck: [] for deck in program.decks}
    every_zone = list(compress(enumerate(program.zones), program.zones))
    for slot, zone in every_zone:
        if state.slots[slot] and not zone.viewers & bit:
            if zone.is_sorted:
                # Its order comes from the true faces.
                state.slots[slot] = tuple(sorted(state.slots[slot]))
            cards = [card for card in state.slots[slot] if not seen[card] & bit]
            for card in cards if zone.deck.has_pools else ():
                unseen.setdefault(state.pools[card], []).append(card)
            unseen[zone.deck] += () if zone.deck.has_pools else cards
    for cards in unseen.values():
        # Sort the unseen faces before shuffling, so that the result cannot depend on the real deal.
        pool = sorted(map(faces.__getitem__, cards))
        for card, face in zip(cards, shuffled(state, pool), strict=True):
            faces[card] = face
    state.faces = tuple(faces)
    state.empty_handed, state.unanswerable = [0] * program.players, 0
    if state.pins:
        state.pins = tuple(each for each in state.pins if each.knowers & bit)
    for slot, zone in every_zone:
        if zone.is_sorted:
            zones.sort(state, slot)
