"""The one path that every event takes.

1. `before` rules may change, replace or cancel it. Each fires once at most.
2. If it can be answered, a window opens. Playing a card is itself an event, nested inside the one
   that it answers, so `GameState.events` is the reaction stack and a counter to a counter is
   nothing special. After each answer the window opens again, until all pass in a row.
3. Its body runs.
4. `after` rules run.

An event's phase is kept in its record and moved on before any step is taken. So when a step
pauses, `_advance` needs to remember nothing: it is simply called again.
"""

from __future__ import annotations

from functools import lru_cache
from typing import Any

from rulecore import kinds as k
from rulecore.engine import legality
from rulecore.engine.choices import choose, rollout_choice
from rulecore.engine.event_stack import (
    AFTER,
    ANSWERED,
    BEFORE,
    BODY,
    CANCELLED,
    CARD,
    COST,
    CURSOR,
    DONE,
    FIELDS,
    FIRED,
    KIND,
    MEMO,
    PAID,
    PHASE,
    REPLACED,
    WINDOW,
    log,
)
from rulecore.engine.program import ChoicePoint, EventKind, Phrase, Template
from rulecore.engine.state import (
    PAUSE,
    FaultError,
    GameState,
    Pause,
    Question,
    out_of_steps,
    suspend,
    too_deep,
)
from rulecore.engine.view_types import DecisionKind
from rulecore.engine.zones import put
from rulecore.limits import EVENTS, STACK_DEPTH

REACTION = ChoicePoint(optional=True)
# The finished event, or None if it came to nothing.
Raised = list[Any] | Pause | None


def raise_event(state: GameState, event: list[Any]) -> Raised:
    """Takes an event all the way. Gives its finished record, or None if it came to nothing."""
    handle = _push(state, event)
    if event[KIND].forbids and legality.forbidding(state, handle):
        state.events.pop()
        return None
    return _advance(state, handle)


def _push(state: GameState, event: list[Any]) -> int:
    """Gives the event's handle, which is its place on the stack."""
    handle = len(state.events)
    state.events.append(event)
    state.fuel -= 1
    if state.fuel < 0:
        raise out_of_steps()
    if handle >= STACK_DEPTH:
        raise too_deep()
    return handle


def _advance(state: GameState, handle: int) -> Raised:
    events = state.events
    event = events[handle]
    kind = event[KIND]

    if kind.cost and _pay(state, handle, event) is PAUSE:
        return suspend(state, _advance, handle)

    while event[PHASE] < BODY:
        if event[PHASE] == ANSWERED:
            # An answer that changed the event gives the rules that have not fired another try.
            event[PHASE] = WINDOW if event[MEMO] == event[FIELDS:] else BEFORE
            event[CURSOR] = 0
        if kind.before and event[PHASE] == BEFORE:
            step = _run_before_rules(state, handle, event)
        elif kind.priority:
            step = _poll(state, handle, event)
        else:
            event[PHASE], step = BODY, None
        if step is PAUSE:
            return suspend(state, _advance, handle)

    if event[PHASE] == BODY:
        event[PHASE] = DONE
        if kind.targets and not legality.targets_stand(state, handle):
            _spend_for_nothing(state, event, "has no effect")
        elif kind.body:
            if state.observer:
                state.observer.effect_began(state, handle)
            if kind.body(state, handle) is PAUSE:
                return suspend(state, _advance, handle)

    if kind.is_play and event[PHASE] != AFTER:
        _discard(state, event)

    if event[PHASE] >= CANCELLED:
        events.pop()
        return _take_its_place(state, event) if event[PHASE] == REPLACED else None

    if state.observer and event[PHASE] == DONE:
        state.observer.event_happened(state, handle)
    if kind.after and _run_after_rules(state, handle, event) is PAUSE:
        return suspend(state, _advance, handle)
    return events.pop()


def _pay(state: GameState, handle: int, event: list[Any]) -> Any:
    if event[PHASE] == COST:
        event[PHASE] = PAID
        if event[KIND].cost(state, handle) is PAUSE:
            return PAUSE
    if event[PHASE] == PAID:
        event[PHASE] = BEFORE
        legality.excuse_spent_targets(state, handle)
    return None


def _run_before_rules(state: GameState, handle: int, event: list[Any]) -> Any:
    for rule in event[KIND].before[event[CURSOR] :]:
        event[CURSOR] += 1
        if event[FIRED] & rule.bit or (rule.condition and not rule.condition(state, handle)):
            continue
        event[FIRED] |= rule.bit
        if state.observer:
            state.observer.rule_fired(state, rule, handle)
        step = rule.body(state, handle)
        if step is PAUSE or event[PHASE] != BEFORE:
            return step
    event[PHASE], event[CURSOR] = WINDOW, 0
    return None


def _run_after_rules(state: GameState, handle: int, event: list[Any]) -> Any:
    if event[PHASE] == DONE:
        event[PHASE], event[CURSOR] = AFTER, 0
    for rule in event[KIND].after[event[CURSOR] :]:
        event[CURSOR] += 1
        if rule.condition and not rule.condition(state, handle):
            continue
        if state.observer:
            state.observer.rule_fired(state, rule, handle)
        if rule.body(state, handle) is PAUSE:
            return PAUSE
    return None


def _take_its_place(state: GameState, replaced: list[Any]) -> Raised:
    # Copied, because a clone made since the replacement was named shares it.
    replacement = list(replaced[MEMO])
    replacement[FIRED] = replaced[FIRED]
    return raise_event(state, replacement)


# ---- The window


def _poll(state: GameState, handle: int, event: list[Any]) -> Raised:
    """Asks the seats that have not yet passed, until one answers or must be waited for."""
    kind, event[PHASE] = event[KIND], WINDOW
    hands, slots = state.program.playable, state.slots
    for seat in kind.priority(state, handle)[event[CURSOR] :]:
        event[CURSOR] += 1
        # This much is public, so being passed over for it gives nothing away.
        for hand in hands[seat]:
            if slots[hand]:
                break
        else:
            if not kind.action_answers:
                continue
        found = legality.reactions(state, seat, handle, kind)
        if not (found or state.ask_everyone):
            continue
        options = (*found, None)
        if not state.rollout_moves:
            stop = kind.stop is not None and kind.stop(state, handle, seat)
            prompt = kind.says(state, handle)
            state.questions = (Question("reaction", REACTION, seat, options, prompt, stop=stop),)
            return suspend(state, _react, seat)
        state.answer = rollout_choice(state, seat, options)
        if state.answer:
            return _react(state, seat)
    event[PHASE] = BODY
    return None


def _react(state: GameState, seat: int) -> Raised:
    if state.answer is None:
        return None
    kind, card, _ = state.answer
    answered = state.events[-1]
    answered[PHASE] = ANSWERED
    answered[MEMO] = answered[FIELDS:]
    return _aim(state, kind, seat, card, "reaction", ())


# ---- Playing a card or action


def play(state: GameState, seat: int, card: int) -> Raised:
    """Plays a card because the rules say so. With no legal target it is spent for nothing."""
    kind = state.program.plays[state.faces[card]]
    if kind.is_answer:
        raise FaultError("a card with `answers` or `anytime` is played in a window, not by `play`")
    event = legality.new_play(kind, seat, card, ())
    if not kind.says_targets:
        _lay_down(state, card)
        legality.with_trial_event(state, event, _announce)
    if legality.can_play(state, kind, seat, card):
        state.seen[card] |= 1 << seat
        return _aim(state, kind, seat, card, "action", ())
    return _fizzle(state, event)


def _fizzle(state: GameState, event: list[Any]) -> Raised:
    _lay_down(state, event[CARD])
    handle = _push(state, event)
    _spend_for_nothing(state, event, "has no effect")
    return _advance(state, handle)


def _aim(
    state: GameState,
    kind: EventKind,
    seat: int,
    card: int | None,
    asked_as: DecisionKind,
    targets: tuple[Any, ...],
) -> Raised:
    """Asks for the targets one by one, then puts the play on the stack."""
    event = legality.new_play(kind, seat, card, targets)
    if len(targets) < len(kind.targets):
        target = kind.targets[len(targets)]
        candidates = legality.with_trial_play(state, event, legality.viable_targets, len(targets))
        if not candidates:
            return _fizzle(state, event)
        prompt = labels = None
        if not state.rollout_moves:
            prompt = legality.with_trial_event(state, event, target.prompt)
            labels = target.labels and legality.with_trial_event(
                state, event, target.labels, candidates
            )
        state.answer = choose(
            state, target.point, seat, candidates, prompt, labels, asked_as, targets
        )
        if state.answer is PAUSE:
            state.questions[0].aiming = kind, card
            return suspend(state, _take_aim, kind, seat, card, asked_as, targets)
        return _take_aim(state, kind, seat, card, asked_as, targets)
    event[-1] = tuple(
        (chosen, state.moves[chosen] if value_type.kind is k.CARD else None)
        for chosen, (_, value_type) in zip(targets, kind.fields[2:], strict=True)
    )
    _lay_down(state, card)
    handle = _push(state, event)
    if kind.says_targets or asked_as == "reaction":
        _announce(state, handle)
    return _advance(state, handle)


def _take_aim(
    state: GameState,
    kind: EventKind,
    seat: int,
    card: int | None,
    asked_as: DecisionKind,
    targets: tuple[Any, ...],
) -> Raised:
    return _aim(state, kind, seat, card, asked_as, (*targets, state.answer))


def _lay_down(state: GameState, card: int | None) -> None:
    if card is not None:
        table = state.program.face_decks[state.faces[card]].in_play
        if state.where[card] != table:
            put(state, card, table)


def _announce(state: GameState, handle: int) -> None:
    kind = state.events[handle][KIND]
    log(state, kind.says(state, handle))
    if state.observer:
        state.observer.play_announced(state, kind)


def _spend_for_nothing(state: GameState, event: list[Any], why: str) -> None:
    event[PHASE] = CANCELLED
    log(state, _spent(event[KIND].label, why))


@lru_cache(maxsize=2 * EVENTS)
def _spent(label: str, why: str) -> Phrase:
    """Lines share this phrase, since a label may be long and the log keeps every line."""
    return (Template((f"{label} {why}.",)),)


def _discard(state: GameState, event: list[Any]) -> None:
    """A card that its own effect has put somewhere else stays there."""
    card = event[CARD]
    if card is not None:
        deck = state.program.face_decks[state.faces[card]]
        if state.where[card] == deck.in_play:
            put(state, card, deck.discards)


# ---- What rules and answers can do to a pending event


def cancel(state: GameState, handle: int, replacement: list[Any] | None = None) -> None:
    event = state.events[handle]
    if BODY <= event[PHASE] < CANCELLED:
        raise FaultError(f"`{event[KIND].name}` has already happened, so it cannot be stopped")
    if event[PHASE] >= CANCELLED:
        return
    if state.observer and event[KIND].is_play:
        state.observer.play_countered(state, event[KIND])
    if replacement:
        event[PHASE], event[MEMO] = REPLACED, replacement
    elif event[KIND].is_play:
        _spend_for_nothing(state, event, "is cancelled")
    else:
        event[PHASE] = CANCELLED
