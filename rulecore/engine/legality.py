"""Works out what may be raised, played and aimed at. Nothing here changes the game."""

from __future__ import annotations

from typing import Any

from rulecore.engine import twins
from rulecore.engine.event_stack import (
    BEFORE,
    CARD,
    COST,
    HOW,
    IS_ANSWER,
    IS_CHOSEN,
    IS_COPY,
    KIND,
    STAYS,
    TARGETS,
)
from rulecore.engine.program import Answer, Code, EventKind, Rule
from rulecore.engine.state import GameState, out_of_steps, too_deep
from rulecore.limits import STACK_DEPTH

# Something that a seat can play: the play, its card if any, and whether it answers this very event
# rather than any time. Outside a window, the last is None.
Offer = tuple[EventKind, int | None, bool | None]


def new_play(
    kind: EventKind, seat: int, card: int | None, targets: tuple[Any, ...], how: int = IS_ANSWER
) -> list[Any]:
    unchosen = (None,) * (len(kind.targets) - len(targets))
    phase = COST if kind.cost and not how & IS_COPY else BEFORE
    how = how | STAYS if kind.rows or card is None else how
    return [kind, phase, 0, 0, None, seat, card, *targets, *unchosen, how, None]


def with_trial_event(state: GameState, event: list[Any], question: Code, *arguments: Any) -> Any:
    """Evaluates `question` as if the event had been raised."""
    events = state.events
    if len(events) > STACK_DEPTH:
        raise too_deep()
    events.append(event)
    result = question(state, len(events) - 1, *arguments)
    events.pop()
    return result


def with_trial_play(state: GameState, event: list[Any], question: Code, *arguments: Any) -> Any:
    """Like `with_trial_event`, with the card already on the table."""
    card, slots, where = event[CARD], state.slots, state.where
    if event[HOW] & STAYS:
        return with_trial_event(state, event, question, *arguments)
    source, table = where[card], state.homes[card].in_play
    if source == table:
        return with_trial_event(state, event, question, *arguments)
    held, laid = slots[source], slots[table]
    place = held.index(card)
    slots[source], slots[table], where[card] = (
        held[:place] + held[place + 1 :],
        (*laid, card),
        table,
    )
    try:
        return with_trial_event(state, event, question, *arguments)
    finally:
        slots[source], slots[table], where[card] = held, laid, source


def forbidding(state: GameState, handle: int) -> Rule | None:
    for rule in state.events[handle][KIND].forbids:
        if rule.condition is None or rule.condition(state, handle):
            if state.observer:
                state.observer.rule_fired(state, rule, handle)
            return rule  # type: ignore[no-any-return]
    return None


def forbidding_rule(state: GameState, event: list[Any]) -> Rule | None:
    return with_trial_event(state, event, forbidding) if event[KIND].forbids else None


def is_allowed(state: GameState, event: list[Any]) -> bool:
    return not event[KIND].forbids or with_trial_event(state, event, forbidding) is None


def fillings(state: GameState, handle: int, place: int) -> tuple[Any, ...]:
    """The values to try for a target. For a list, only the shortest and first is tried."""
    target = state.events[handle][KIND].targets[place]
    candidates: tuple[Any, ...] = target.candidates(state, handle)
    if not target.amount:
        return (*candidates, None) if target.point.optional else candidates
    needed = 0 if target.point.optional else max(target.amount(state, handle), 0)
    return (candidates[:needed],) * (len(candidates) >= needed)


def _can_finish(state: GameState, handle: int, chosen: int) -> bool:
    """Whether the targets after the first `chosen` can be filled in a way that nothing forbids."""
    event = state.events[handle]
    kind = event[KIND]
    if chosen == len(kind.targets):
        return not kind.forbids or forbidding(state, handle) is None
    state.fuel -= 1
    if state.fuel < 0:
        raise out_of_steps()
    for candidate in fillings(state, handle, chosen):
        event[TARGETS + chosen] = candidate
        if _can_finish(state, handle, chosen + 1):
            return True
    return False


def viable_targets(
    state: GameState, handle: int, chosen: int, picked: tuple[Any, ...]
) -> tuple[Any, ...]:
    event = state.events[handle]
    target, viable = event[KIND].targets[chosen], []
    for candidate in target.candidates(state, handle):
        event[TARGETS + chosen] = (*picked, candidate) if target.amount else candidate
        if _can_finish(state, handle, chosen + 1):
            viable.append(candidate)
    return tuple([each for each in viable if each not in picked]) if picked else tuple(viable)


def can_play(
    state: GameState, kind: EventKind, seat: int, card: int | None, how: int = IS_ANSWER
) -> bool:
    if not (kind.targets or kind.forbids):
        return True
    return bool(with_trial_play(state, new_play(kind, seat, card, (), how), _can_finish, 0))


def can_play_card(state: GameState, seat: int, card: int) -> bool:
    kind = state.program.plays[state.faces[card]]
    return meets_condition(state, kind, seat, card) and can_play(state, kind, seat, card, 0)


def meets_condition(state: GameState, kind: EventKind, seat: int, card: int | None) -> bool:
    """Whether it may be played other than as an answer."""
    return kind.is_playable and (not kind.playable_when or kind.playable_when(state, seat, card))


def reactions(state: GameState, seat: int, handle: int, kind: EventKind) -> list[Offer] | None:
    """None if the seat has no way to answer such an event at all, until it gets another card."""
    found: list[Offer] = []
    by_face, faces, has_way = kind.card_answers, state.faces, False
    for zone in state.program.playable[seat]:
        cards = state.slots[zone]
        state.fuel -= len(cards)
        for card in cards:
            if answer := by_face[faces[card]]:
                has_way = True
                if state.seen[card] >> seat & 1:
                    _consider(state, found, answer, seat, handle, card)
    if not kind.action_answers:
        return found if has_way else None
    for answer in kind.action_answers:
        for card in sources(state, answer.play, seat) if answer.play.rows else (None,):
            _consider(state, found, answer, seat, handle, card)
    return found


def sources(state: GameState, action: EventKind, seat: int) -> list[int | None]:
    """The seat's cards that offer an action."""
    if action.rows is None:
        return [None]
    rows = action.rows(state)
    return [card for card, player in rows if player == seat and state.seen[card] >> seat & 1]


def turn_plays(state: GameState, seat: int) -> list[Offer]:
    program, found = state.program, list[Offer]()
    held = (card for zone in program.hands[seat] for card in state.slots[zone])
    tried: list[tuple[EventKind, int | None]]
    tried = [(program.plays[state.faces[c]], c) for c in held if state.seen[c] >> seat & 1]
    tried += [(kind, c) for kind in program.playable_actions for c in sources(state, kind, seat)]
    state.fuel -= len(tried)
    for kind, card in tried:
        is_new = meets_condition(state, kind, seat, card) and not _has_twin(
            state, found, kind, seat, card
        )
        if is_new and can_play(state, kind, seat, card, IS_CHOSEN):
            found.append((kind, card, None))
    return found


def might_answer(state: GameState, seat: int, kind: EventKind) -> bool:
    """As far as the others can tell. Being passed over for public reasons gives nothing away."""
    if not (kind.action_answers or any(map(state.slots.__getitem__, state.program.playable[seat]))):
        return False
    if not kind.bars:
        return True
    assert kind.any_answer is not None
    trial = new_play(kind.any_answer, seat, None, ())
    return not any(
        rule.condition and with_trial_event(state, trial, rule.condition) for rule in kind.bars
    )


def _consider(
    state: GameState,
    found: list[Offer],
    answer: Answer,
    seat: int,
    handle: int,
    card: int | None,
) -> None:
    for condition, is_specific in answer.ways:
        if condition is None or condition(state, handle, seat, card):
            play = answer.play
            is_new = not (found and _has_twin(state, found, play, seat, card))
            if is_new and can_play(state, play, seat, card):
                found.append((play, card, is_specific))
            return


def _has_twin(
    state: GameState, found: list[Offer], play: EventKind, seat: int, card: int | None
) -> bool:
    for other_play, other, _ in found:
        if other_play is play and card is not None and other is not None:  # noqa: SIM102
            if twins.are_alike(state, seat, other, card):
                return True
    return False
