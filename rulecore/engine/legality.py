"""Works out what may be raised, played and aimed at. Nothing here changes the game."""

from __future__ import annotations

from typing import Any

from rulecore.engine.event_stack import BEFORE, CARD, COST, KIND, TARGETS
from rulecore.engine.program import Answer, Code, EventKind, Rule
from rulecore.engine.state import GameState, card_key, out_of_steps, too_deep
from rulecore.limits import STACK_DEPTH

# What can be played in a window: the play, its card if any, and whether it answers this very event.
Reaction = tuple[EventKind, int | None, bool]


def new_play(kind: EventKind, seat: int, card: int | None, targets: tuple[Any, ...]) -> list[Any]:
    unchosen = (None,) * (len(kind.targets) - len(targets))
    return [kind, COST if kind.cost else BEFORE, 0, 0, None, seat, card, *targets, *unchosen, None]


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
    if card is None:
        return with_trial_event(state, event, question, *arguments)
    source, table = where[card], state.program.face_decks[state.faces[card]].in_play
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
    return forbidding_rule(state, event) is None


def _can_finish(state: GameState, handle: int, chosen: int) -> bool:
    """Whether the targets after the first `chosen` can be filled in a way that nothing forbids."""
    event = state.events[handle]
    kind = event[KIND]
    if chosen == len(kind.targets):
        return not kind.forbids or forbidding(state, handle) is None
    state.fuel -= 1
    if state.fuel < 0:
        raise out_of_steps()
    for candidate in kind.targets[chosen].candidates(state, handle):
        event[TARGETS + chosen] = candidate
        if _can_finish(state, handle, chosen + 1):
            return True
    return False


def viable_targets(state: GameState, handle: int, chosen: int) -> tuple[Any, ...]:
    event = state.events[handle]
    viable = []
    for candidate in event[KIND].targets[chosen].candidates(state, handle):
        event[TARGETS + chosen] = candidate
        if _can_finish(state, handle, chosen + 1):
            viable.append(candidate)
    return tuple(viable)


def can_play(state: GameState, kind: EventKind, seat: int, card: int | None) -> bool:
    if not (kind.targets or kind.forbids):
        return True
    return bool(with_trial_play(state, new_play(kind, seat, card, ()), _can_finish, 0))


def can_play_card(state: GameState, seat: int, card: int) -> bool:
    kind = state.program.plays[state.faces[card]]
    return not kind.is_answer and can_play(state, kind, seat, card)


def _stands(state: GameState, handle: int, place: int, chosen: Any, moves: int | None) -> bool:
    candidates = state.events[handle][KIND].targets[place].candidates
    return not _has_moved(state, chosen, moves) and chosen in candidates(state, handle)


def _has_moved(state: GameState, card: Any, moves: int | None) -> bool:
    return moves is not None and state.moves[card] != moves


def targets_stand(state: GameState, handle: int) -> bool:
    """Whether each target is still one.

    A target that a rule has put in its place is trusted. Later targets were chosen to suit the
    one that it replaced, so of those it is asked only that they have not moved.
    """
    event, is_turned = state.events[handle], False
    for place, (chosen, moves) in enumerate(event[-1]):
        if event[TARGETS + place] != chosen:
            is_turned = True
        elif is_turned:
            if _has_moved(state, chosen, moves):
                return False
        elif not _stands(state, handle, place, chosen, moves):
            return False
    return True


def excuse_spent_targets(state: GameState, handle: int) -> None:
    """A play is not spoilt by what its own cost has done to its targets."""
    event = state.events[handle]
    event[-1] = tuple(
        aim if _stands(state, handle, place, *aim) else (None, None)
        for place, aim in enumerate(event[-1])
    )


def reactions(state: GameState, seat: int, handle: int, kind: EventKind) -> list[Reaction]:
    found: list[Reaction] = []
    by_face, faces = kind.card_answers, state.faces
    for zone in state.program.playable[seat]:
        state.fuel -= len(state.slots[zone])
        for card in state.slots[zone]:
            answer = by_face[faces[card]]
            if answer and state.seen[card] >> seat & 1:
                _consider(state, found, answer, seat, handle, card)
    for answer in kind.action_answers:
        _consider(state, found, answer, seat, handle, None)
    return found


def _consider(
    state: GameState,
    found: list[Reaction],
    answer: Answer,
    seat: int,
    handle: int,
    card: int | None,
) -> None:
    for condition, is_specific in answer.ways:
        if condition is None or condition(state, handle, seat, card):
            play = answer.play
            if not _has_twin(state, found, play, card) and can_play(state, play, seat, card):
                found.append((play, card, is_specific))
            return


def _has_twin(state: GameState, found: list[Reaction], play: EventKind, card: int | None) -> bool:
    for other_play, other, _ in found:
        if other_play is play and card is not None and other is not None:  # noqa: SIM102
            if card_key(state, other) == card_key(state, card):
                return True
    return False
