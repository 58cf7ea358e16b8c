"""Asks a seat to choose: once, several times, or sealed at the same time as others."""

from __future__ import annotations

from math import floor
from typing import Any, NamedTuple, TypeVar

from rulecore import kinds as k
from rulecore.engine import twins
from rulecore.engine.chance import shuffled
from rulecore.engine.program import ChoicePoint, Code, Phrase
from rulecore.engine.state import (
    PAUSE,
    FaultError,
    Frame,
    GameState,
    Pause,
    Question,
    run_frames,
    suspend,
)
from rulecore.engine.view_types import DecisionKind
from rulecore.engine.zones import as_seen
from rulecore.limits import STEPS

Chosen = TypeVar("Chosen")


def rollout_choice(state: GameState, seat: int, options: tuple[Chosen, ...]) -> Chosen:
    fraction = state.rollout_rng
    index = floor(fraction() * len(options))
    state.rollout_moves -= 1
    state.history.append(index)
    state.slots[seat] += 1
    state.fuel = STEPS
    return options[index]


def choose(
    state: GameState,
    point: ChoicePoint,
    seat: int,
    candidates: tuple[Any, ...],
    prompt: Phrase | None,
    labels: tuple[tuple[Any, Phrase], ...] | None,
    kind: DecisionKind = "action",
    chosen: tuple[Any, ...] = (),
    named: tuple[Any, ...] = (),
) -> int | Pause | None:
    """Gives the choice, or None if it is declined or there is nothing to choose from."""
    if not (candidates or (point.is_secret and not chosen)):
        return None
    options: tuple[int | None, ...]
    options = _distinct(state, point, seat, candidates, named) if point.may_repeat else candidates
    if point.optional or not options:
        options += (None,)
    if state.rollout_moves:
        return rollout_choice(state, seat, options)
    labelled = dict(labels) if labels else None
    state.questions = (Question(kind, point, seat, options, prompt, labelled, chosen),)
    return PAUSE


def _distinct(
    state: GameState,
    point: ChoicePoint,
    seat: int,
    candidates: tuple[Any, ...],
    named: tuple[Any, ...],
) -> tuple[Any, ...]:
    state.fuel -= len(candidates)
    if point.type is None or point.type.kind is not k.CARD:
        is_distinct = len(set(candidates)) == len(candidates)
        return candidates if is_distinct else tuple(dict.fromkeys(candidates))
    bit, program = 1 << seat, state.program
    if _differ_plainly(state, candidates, bit):
        return candidates
    zones = dict.fromkeys([state.where[card] for card in candidates])
    if not all(program.zones[zone].viewers & bit for zone in zones):
        offered = set(candidates)
        candidates = tuple(
            card for zone in sorted(zones) for card in _fanned(state, zone, seat) if card in offered
        )
    known = [card for card in candidates if state.seen[card] & bit]
    keys = dict(zip(known, twins.keys(state, seat, known, named), strict=True))
    options: dict[Any, int] = {}
    for card in candidates:
        if card in keys:
            alike = keys[card]
            twin = options.setdefault(alike, card)
            # Of two alike, the one that others already know gives less away.
            if state.seen[card] | state.seen[twin] == state.seen[card] != state.seen[twin]:
                options[alike] = card
            continue
        zone = state.where[card]
        if state.slots[zone].index(card) < state.slots[program.zones[zone].bag]:
            raise FaultError(
                f"the shuffled cards of `{program.zones[zone].name}` have no places to choose "
                "between; `draw` them first, or to name a card, choose from the deck's `faces(...)`"
            )
        options[card] = card
    return tuple(options.values())


def _differ_plainly(state: GameState, cards: tuple[int, ...], bit: int) -> bool:
    """Whether the cards lie in one zone that the seat sees, and no two have the same face."""
    if not cards:
        return True
    where, faces = state.where, state.faces
    slot = where[cards[0]]
    zone = state.program.zones[slot]
    if not zone.viewers & bit:
        return False
    for card in cards:
        if where[card] != slot:
            return False
    return len({faces[card] for card in cards} if zone.deck.has_twins else {*cards}) == len(cards)


def _fanned(state: GameState, zone: int, seat: int) -> list[int]:
    """Someone else's cards are mixed for each blind pick, so that none can be followed."""
    cards, details = as_seen(state, zone, 1 << seat), state.program.zones[zone]
    if details.is_held and not details.viewers >> seat & 1:
        known = sum(state.seen[card] >> seat & 1 for card in cards)
        cards[known:] = shuffled(state, cards[known:])
    return cards


def choose_several(
    state: GameState,
    point: ChoicePoint,
    seat: int,
    candidates: tuple[Any, ...],
    prompt: Phrase | None,
    labels: Any,
    amount: int,
    chosen: tuple[Any, ...] = (),
    is_resuming: bool = False,
) -> tuple[int, ...] | Pause:
    while is_resuming or len(chosen) < amount:
        if is_resuming:
            choice, is_resuming = state.answer, False
        else:
            choice = choose(state, point, seat, candidates, prompt, labels, chosen=chosen)
        if choice is PAUSE:
            asked = (point, seat, candidates, prompt, labels, amount)
            return suspend(state, choose_several, *asked, chosen, True)
        if choice is None:
            break
        place = candidates.index(choice)
        candidates = candidates[:place] + candidates[place + 1 :]
        chosen += (choice,)
    return chosen


class Thread(NamedTuple):
    """One seat's part in a sealed choice: waiting on its question, or done with its result."""

    seat: int
    question: Question | None
    frames: tuple[Frame, ...]
    result: Any


class Sealed(NamedTuple):
    chooser: Code
    captured: tuple[Any, ...]
    threads: tuple[Thread, ...]
    # Whether it is a secret who takes part.
    is_secret: bool


def choose_together(
    state: GameState, chooser: Code, seats: tuple[int, ...], *captured: Any
) -> tuple[Any, ...] | Pause:
    """Runs `chooser` for every seat at once, and gives their results when all have finished."""
    if len(set(seats)) < len(seats):
        raise FaultError("a player cannot take part twice in one sealed choice")
    # A rollout is held back, so that chance is used in the same order as in a replay.
    rollout_moves, state.rollout_moves = state.rollout_moves, 0
    threads = tuple(_begin(state, chooser, seat, captured) for seat in seats)
    state.rollout_moves = rollout_moves
    is_secret = any(each.question and each.question.point.is_secret for each in threads)
    return _settle(state, Sealed(chooser, captured, threads, is_secret))


def commit(state: GameState, seat: int, choice: Any) -> Any:
    sealed: Sealed = state.sealed
    threads = [
        _advance(state, seat, list(thread.frames), choice) if thread.seat == seat else thread
        for thread in sealed.threads
    ]
    return _settle(state, Sealed(sealed.chooser, sealed.captured, tuple(threads), sealed.is_secret))


def reopen_others(state: GameState, seat: int) -> None:
    sealed: Sealed = state.sealed
    threads = tuple(
        thread
        if thread.seat == seat
        else _begin(state, sealed.chooser, thread.seat, sealed.captured)
        for thread in sealed.threads
    )
    _settle(state, sealed._replace(threads=threads))


def _begin(state: GameState, chooser: Code, seat: int, captured: tuple[Any, ...]) -> Thread:
    return _advance(state, seat, [(chooser, (seat, *captured))], None)


def _advance(state: GameState, seat: int, frames: list[Frame], answer: Any) -> Thread:
    outer = state.frames, state.floor
    state.frames = frames
    result = run_frames(state, answer)
    state.frames, state.floor = outer
    if result is PAUSE:
        return Thread(seat, state.questions[0], tuple(frames), None)
    return Thread(seat, None, (), result)


def _settle(state: GameState, sealed: Sealed) -> tuple[Any, ...] | Pause:
    state.questions = tuple([thread.question for thread in sealed.threads if thread.question])
    if state.questions:
        state.sealed = sealed
        return PAUSE
    state.sealed = None
    return tuple(thread.result for thread in sealed.threads)
