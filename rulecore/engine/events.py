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

from functools import cache, partial, reduce
from operator import and_
from typing import Any

from rulecore.engine import legality, targets
from rulecore.engine.choices import choose, rollout_choice
from rulecore.engine.event_stack import (
    AFTER,
    AIMS,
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
    HOW,
    IS_ANSWER,
    IS_CHOSEN,
    KIND,
    MEMO,
    PAID,
    PHASE,
    PLAYER,
    REPLACED,
    STAYS,
    WINDOW,
    log,
)
from rulecore.engine.program import CARD as CARD_TYPE
from rulecore.engine.program import PLAYER as PLAYER_TYPE
from rulecore.engine.program import TEXT, ChoicePoint, EventKind, Template
from rulecore.engine.state import (
    EVERYONE,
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
from rulecore.limits import STACK_DEPTH

REACTION = ChoicePoint(optional=True)
# The finished event, or None if it came to nothing.
Raised = list[Any] | Pause | None


def raise_event(state: GameState, event: list[Any]) -> Raised:
    """Takes an event all the way. Gives its finished record, or None if it came to nothing."""
    events, kind = state.events, event[KIND]
    handle = len(events)
    events.append(event)
    state.fuel -= 1
    if state.fuel < 0 or handle >= STACK_DEPTH:
        raise _past_limit(state)
    if kind.forbids and (rule := legality.forbidding(state, handle)):
        if state.observer:
            state.observer.event_forbidden(state, event, rule)
        events.pop()
        return None
    # This is `_advance` for an event that nobody answers, stops or watches, as most are.
    if state.observer:
        return _advance(state, handle)
    if kind.before:
        if _run_before_rules(state, handle, event) is PAUSE:
            return suspend(state, _advance, handle)
        if event[PHASE] != WINDOW:
            return _advance(state, handle)
    if kind.priority and not state.unanswerable & kind.bit:
        if _poll(state, handle, event) is PAUSE:
            return suspend(state, _advance, handle)
        if event[PHASE] != BODY:
            return _advance(state, handle)
    event[PHASE] = DONE
    if body := kind.body:
        if body(state, handle) is PAUSE:
            return suspend(state, _advance, handle)
        if event[PHASE] != DONE:
            return _advance(state, handle)
    if kind.after and _run_after_rules(state, handle, event) is PAUSE:
        return suspend(state, _advance, handle)
    return events.pop()


def _push(state: GameState, event: list[Any]) -> int:
    """Gives the event's handle, which is its place on the stack."""
    handle = len(state.events)
    state.events.append(event)
    state.fuel -= 1
    if state.fuel < 0 or handle >= STACK_DEPTH:
        raise _past_limit(state)
    return handle


def _past_limit(state: GameState) -> FaultError:
    return out_of_steps() if state.fuel < 0 else too_deep()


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
        elif kind.priority and not state.unanswerable & kind.bit:
            step = _poll(state, handle, event)
        else:
            event[PHASE], step = BODY, None
        if step is PAUSE:
            return suspend(state, _advance, handle)

    if event[PHASE] == BODY:
        event[PHASE] = DONE
        if kind.targets and not targets.drop_gone(state, handle):
            _have_no_effect(state, event)
        elif kind.body:
            if state.observer:
                state.observer.effect_began(state, handle)
            if kind.body(state, handle) is PAUSE:
                return suspend(state, _advance, handle)

    if kind.is_play and event[PHASE] != AFTER:
        _discard(state, event)
        if state.moved and announce_moves(state) is PAUSE:
            return suspend(state, _advance, handle)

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
        targets.excuse_spent(state, handle)
    return None


def _run_before_rules(state: GameState, handle: int, event: list[Any]) -> Any:
    rules, cursor = event[KIND].before, event[CURSOR]
    for rule in rules[cursor:] if cursor else rules:
        cursor += 1
        condition = rule.condition
        if event[FIRED] & rule.bit or (condition and not condition(state, handle)):
            continue
        event[FIRED] |= rule.bit
        event[CURSOR] = cursor
        if state.observer:
            state.observer.rule_fired(state, rule, handle)
        step = rule.body(state, handle)
        if step is PAUSE or event[PHASE] != BEFORE:
            return step
    event[PHASE], event[CURSOR] = WINDOW, 0
    return None


def _run_after_rules(state: GameState, handle: int, event: list[Any]) -> Any:
    rules, cursor = event[KIND].after, 0 if event[PHASE] == DONE else event[CURSOR]
    event[PHASE] = AFTER
    for rule in rules[cursor:] if cursor else rules:
        cursor += 1
        if (condition := rule.condition) and not condition(state, handle):
            continue
        event[CURSOR] = cursor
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
    # In a bot's look ahead, there may be no cards to answer with.
    may_answer = kind.action_answers or state.program.playable[0]
    seats, cursor = kind.priority(state, handle) if may_answer else (), event[CURSOR]
    empty_handed, bit = state.empty_handed, kind.bit
    for seat in seats[cursor:] if cursor else seats:
        cursor += 1
        if empty_handed[seat] & bit:
            continue
        found = legality.reactions(state, seat, handle, kind)
        if not (found or (state.ask_everyone and legality.might_answer(state, seat, kind))):
            if found is None and not state.ask_everyone:
                empty_handed[seat] |= bit
                state.unanswerable = reduce(and_, empty_handed)
            continue
        options, event[CURSOR] = (*(found or ()), None), cursor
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
    return aim(state, kind, seat, card, IS_ANSWER, ())


# ---- Playing a card or action


def fizzle(state: GameState, event: list[Any]) -> Raised:
    lay_down(state, event)
    handle = _push(state, event)
    _have_no_effect(state, event)
    return _advance(state, handle)


def aim(
    state: GameState,
    kind: EventKind,
    seat: int,
    card: int | None,
    how: int,
    chosen: tuple[Any, ...],
    picked: tuple[Any, ...] = (),
) -> Raised:
    """Asks for the targets one by one, and plays. `picked` is the start of a list of targets."""
    while len(chosen) < len(kind.targets):
        event = legality.new_play(kind, seat, card, chosen, how)
        choice = _ask_for_target(state, event, chosen, picked)
        if choice is PAUSE:
            return suspend(state, _go_on_aiming, kind, seat, card, how, chosen, picked)
        if choice is None and not (picked or _may_be_empty(state, event, len(chosen))):
            return fizzle(state, event)
        chosen, picked = _with_choice(kind, chosen, picked, choice)
    event = legality.new_play(kind, seat, card, chosen, how)
    event[AIMS] = tuple(map(partial(targets.aim_at, state), kind.targets, chosen)) if chosen else ()
    lay_down(state, event)
    handle = _push(state, event)
    if kind.says_targets or how & (IS_ANSWER | IS_CHOSEN):
        announce(state, handle)
    # A list of targets, or none, was not tried whole when the play was offered.
    if kind.forbids and (None in chosen or tuple in map(type, chosen)):  # noqa: SIM102
        if legality.forbidding(state, handle):
            _have_no_effect(state, event)
    if state.moved and announce_moves(state) is PAUSE:
        return suspend(state, _advance, handle)
    return _advance(state, handle)


def _go_on_aiming(
    state: GameState,
    kind: EventKind,
    seat: int,
    card: int | None,
    how: int,
    chosen: tuple[Any, ...],
    picked: tuple[Any, ...],
) -> Raised:
    return aim(state, kind, seat, card, how, *_with_choice(kind, chosen, picked, state.answer))


def _with_choice(
    kind: EventKind, chosen: tuple[Any, ...], picked: tuple[Any, ...], choice: Any
) -> tuple[tuple[Any, ...], tuple[Any, ...]]:
    if not kind.targets[len(chosen)].amount:
        return (*chosen, choice), ()
    return ((*chosen, picked), ()) if choice is None else (chosen, (*picked, choice))


def _may_be_empty(state: GameState, event: list[Any], place: int) -> bool:
    target = event[KIND].targets[place]
    return bool(
        target.point.optional
        or (target.amount and legality.with_trial_event(state, event, target.amount) <= 0)
    )


def _ask_for_target(
    state: GameState, event: list[Any], chosen: tuple[Any, ...], picked: tuple[Any, ...]
) -> Any:
    """Gives None if there is nothing more to choose."""
    kind, trial = event[KIND], partial(legality.with_trial_event, state, event)
    target = kind.targets[len(chosen)]
    if target.amount and len(picked) >= trial(target.amount):
        return None
    candidates = legality.with_trial_play(
        state, event, legality.viable_targets, len(chosen), picked
    )
    prompt = labels = None
    if candidates and not state.rollout_moves:
        prompt, labels = trial(target.prompt), target.labels and trial(target.labels, candidates)
    asked_as: DecisionKind = "reaction" if event[HOW] & IS_ANSWER else "action"
    seat, named = event[PLAYER], (event[CARD], *chosen)
    choice = choose(state, target.point, seat, candidates, prompt, labels, asked_as, chosen, named)
    if choice is PAUSE:
        state.questions[0].aiming, state.questions[0].picked = (kind, event[CARD]), picked
    return choice


def lay_down(state: GameState, event: list[Any]) -> None:
    card = event[CARD]
    if not event[HOW] & STAYS and state.where[card] != state.homes[card].in_play:
        put(state, card, state.homes[card].in_play)


def announce(state: GameState, handle: int) -> None:
    kind = state.events[handle][KIND]
    log(state, kind.says(state, handle))
    if state.observer:
        state.observer.play_announced(state, kind)


def announce_moves(state: GameState) -> Pause | None:
    while state.moved:
        move, state.moved = state.moved[0], state.moved[1:]
        if raise_event(state, [state.program.moved, BEFORE, 0, 0, None, *move]) is PAUSE:
            return suspend(state, announce_moves)
    return None


def _have_no_effect(state: GameState, event: list[Any]) -> None:
    if state.observer:
        state.observer.play_fizzled(state, event)
    _spend_for_nothing(state, event, "has no effect")


def _spend_for_nothing(state: GameState, event: list[Any], why: str) -> None:
    event[PHASE] = CANCELLED
    program, kind, card = state.program, event[KIND], event[CARD]
    is_card = card is not None and program.plays[state.faces[card]] is kind
    says_whose = program.semantics.says_whose_play
    line = _spent(why, is_card, says_whose)
    spent = (state.faces[card], EVERYONE) if is_card else kind.label
    log(state, (line, event[PLAYER], spent) if says_whose else (line, spent))


@cache
def _spent(why: str, is_card: bool, says_whose: bool) -> Template:
    spent = CARD_TYPE if is_card else TEXT
    if says_whose:
        template = Template(("", "'s ", f" {why}."), (PLAYER_TYPE, spent))
    else:
        template = Template(("", f" {why}."), (spent,))
    # Lines share an action's label, so it takes none of the log's room however long it is.
    template.bulky = ()
    return template


def _discard(state: GameState, event: list[Any]) -> None:
    """A card that its own effect has put somewhere else stays there."""
    card = event[CARD]
    if not event[HOW] & STAYS and state.where[card] == state.homes[card].in_play:
        put(state, card, state.homes[card].discards)


# ---- What rules and answers can do to a pending event


def cancel(state: GameState, handle: int, replacement: list[Any] | None = None) -> None:
    event = state.events[handle]
    if BODY <= event[PHASE] < CANCELLED:
        raise FaultError(f"`{event[KIND].name}` has already happened, so it cannot be stopped")
    if event[PHASE] >= CANCELLED:
        return
    if state.observer:
        state.observer.event_cancelled(state, event, replacement)
        if event[KIND].is_play:
            state.observer.play_countered(state, event[KIND])
    if replacement:
        event[PHASE], event[MEMO] = REPLACED, replacement
    elif event[KIND].is_play:
        _spend_for_nothing(state, event, "is cancelled")
    else:
        event[PHASE] = CANCELLED


def abandon(state: GameState, handle: int) -> None:
    """An event's own effect finds that it comes to nothing, so no `after` rule runs."""
    event = state.events[handle]
    if event[PHASE] == DONE:
        if state.observer:
            state.observer.event_cancelled(state, event, None)
        event[PHASE] = CANCELLED
