"""Says why a choice is not allowed, using only what the choosing seat may know."""

from __future__ import annotations

from rulecore import kinds as k
from rulecore.api.arguments import as_seat, is_word, shown
from rulecore.api.decision import Decision
from rulecore.compile.faults import FAULTS
from rulecore.engine import driver, legality
from rulecore.engine.event_stack import KIND, TARGETS
from rulecore.engine.plays import TURN
from rulecore.engine.program import EventKind, Rule, RuntimeType
from rulecore.engine.state import CHANCE, GameState, Question, out_of_steps
from rulecore.engine.values import PASS, value_id
from rulecore.errors import IllegalChoice, UsageError, one_line
from rulecore.spelling import nearest

_MOST_LISTED = 12
_RESAMPLES = 4


def _asked_of(state: GameState, pending: tuple[Decision, ...], seat: object) -> Decision:
    if state.ending:
        raise IllegalChoice("the game is over")
    try:
        seat = CHANCE if is_word(seat, CHANCE) else as_seat(seat, state.program.players)
    except UsageError as error:
        raise IllegalChoice(str(error)) from None
    decision = next((each for each in pending if each.seat == seat), None)
    if decision is None:
        raise IllegalChoice(_not_asked(state, seat))
    return decision


def require_current(
    state: GameState, pending: tuple[Decision, ...], seat: object, wanted: object
) -> None:
    current = _asked_of(state, pending, seat).id
    if not isinstance(wanted, str):
        raise IllegalChoice(f"a decision's id is a string, like {current!r}, not {shown(wanted)}")
    if wanted != current:
        raise IllegalChoice(f"decision {shown(wanted)} is not pending; this seat's is {current!r}")


def permitted(
    state: GameState, pending: tuple[Decision, ...], seat: object, option: object
) -> Decision:
    """The decision that this choice answers. Raises IllegalChoice if there is none."""
    decision = _asked_of(state, pending, seat)
    if not isinstance(option, str):
        reason = f"an option is a string, not {shown(option)}"
    elif option in decision.options:
        return decision
    else:
        reason = f"{shown(option)} {_not_offered(state, decision, option)}"
    listed = ", ".join(decision.options[:_MOST_LISTED])
    if len(decision.options) > _MOST_LISTED:
        listed += f" and {len(decision.options) - _MOST_LISTED:,} more"
    raise IllegalChoice(one_line(f"{reason}; choose from {listed}"))


def _not_asked(state: GameState, seat: int | str) -> str:
    if seat == CHANCE:
        why = "" if state.manual else ': this game was not started with chance="manual"'
        return f"chance has nothing to decide now{why}"
    if state.sealed and any(thread.seat == seat for thread in state.sealed.threads):
        return f"seat {seat} has made its sealed choice, and waits for the others"
    return f"seat {seat} has nothing to decide now"


def _not_offered(state: GameState, decision: Decision, option: str) -> str:
    question = decision._question
    if option == PASS:
        return "is not an option: this choice cannot be declined"
    if option in question.point.names:
        return "is not on offer now"
    if question.seat is not CHANCE and (reason := _agreed_reason(state, question, option)):
        return f"is not an option: {reason}"
    guess = nearest(option[:100], [each[:100] for each in decision.options[:1_000]])
    is_number = option.lstrip("-").isdigit()
    return "is not an option now" + (
        f" (did you mean {guess!r}?)" if guess and not is_number else ""
    )


def _agreed_reason(state: GameState, question: Question, option: str) -> str | None:
    """Conditions may read hidden cards, so they are never tried on the real ones.

    They are tried on several resampled games that look the same to the seat, which must all agree.
    """
    reasons = set()
    for seed in range(_RESAMPLES):
        try:
            resampled = driver.reading(state, driver.resample, question.seat, seed)
            reasons.add(driver.reading(resampled, _reason, question, option))
        except FAULTS:
            return None
    return reasons.pop() if len(reasons) == 1 else None


def _reason(state: GameState, question: Question, option: str) -> str | None:
    if question.aiming:
        return _bad_target(state, question, option)
    value_type = question.point.type
    is_offer = value_type is None and not question.point.names
    if not (is_offer or (value_type and value_type.kind is k.CARD)):
        return None
    kind = next((k for k in state.program.events if k.is_play and k.name == option), None)
    if kind is None:
        return None
    seat, is_card = question.seat, kind in state.program.plays
    held = _held(state, seat, kind, is_offer) if is_card else legality.sources(state, kind, seat)
    if not held:
        return f"you do not hold {kind.label}" if is_offer and is_card else None
    if question.point is TURN:
        if not legality.meets_condition(state, kind, seat, held[0]):
            return f"{kind.label} cannot be played now" + _quoting(kind)
        return _cannot_play(state, seat, kind, held[0])
    if is_offer:
        return _cannot_react(state, seat, kind, held[0])
    if not is_card:
        return None
    obstacle = _cannot_play(state, seat, kind, held[0]) if kind.is_playable else None
    return obstacle or f"{kind.label} is not among the cards that may be chosen here"


def _held(state: GameState, seat: int, kind: EventKind, is_offer: bool) -> list[int | None]:
    program = state.program
    own = [
        slot
        for slot, zone in enumerate(program.zones)
        if zone and zone.owner == seat and zone.owner_type.kind is k.PLAYER
    ]
    return [
        card
        for zone in (program.playable[seat] if is_offer else own)
        for card in state.slots[zone]
        if state.seen[card] >> seat & 1 and program.plays[state.faces[card]] is kind
    ]


def _cannot_react(state: GameState, seat: int, kind: EventKind, card: int | None) -> str | None:
    handle = len(state.events) - 1
    event = state.events[handle][KIND]
    answers = (*event.card_answers, *event.action_answers)
    answer = next((each for each in answers if each and each.play is kind), None)
    if answer is None:
        return f"{kind.label} does not answer this event" + _quoting(kind)
    if not any(test is None or test(state, handle, seat, card) for test, _ in answer.ways):
        return f"the condition for playing {kind.label} is not met" + _quoting(kind)
    return _cannot_play(state, seat, kind, card)


def _quoting(kind: EventKind) -> str:
    return f' (it reads "{kind.text}")' if kind.text else ""


def _cannot_play(state: GameState, seat: int, kind: EventKind, card: int | None) -> str | None:
    if legality.can_play(state, kind, seat, card):
        return None
    rule = legality.with_trial_event(state, legality.new_play(kind, seat, card, ()), _obstacle, 0)
    return _forbidden(rule) if rule else f"{kind.label} has no target"


def _bad_target(state: GameState, question: Question, option: str) -> str | None:
    assert question.aiming is not None
    assert question.point.type is not None
    (kind, card), value_type, place = question.aiming, question.point.type, len(question.chosen)
    event = legality.new_play(kind, question.seat, card, question.chosen)
    for candidate in legality.with_trial_event(state, event, kind.targets[place].candidates):
        if _known_id(state, question.seat, value_type, candidate) == option:
            is_list = kind.targets[place].amount
            event[TARGETS + place] = (*question.picked, candidate) if is_list else candidate
            rule = legality.with_trial_event(state, event, _obstacle, place + 1)
            return _forbidden(rule) if rule else f"it leaves {kind.label} with no further target"
    return None


def _known_id(state: GameState, seat: int, value_type: RuntimeType, value: int) -> str | None:
    if value_type.kind is not k.CARD:
        return value_id(state.program, value_type, value)
    face = state.program.face_table.ids[state.faces[value]]
    return face if state.seen[value] >> seat & 1 else None


def _obstacle(state: GameState, handle: int, chosen: int) -> Rule | None:
    """The rule that forbids the first way of filling in the targets; None if there is no way."""
    event = state.events[handle]
    targets = event[KIND].targets
    if chosen == len(targets):
        return legality.forbidding(state, handle)
    state.fuel -= 1
    if state.fuel < 0:
        raise out_of_steps()
    for candidate in legality.fillings(state, handle, chosen):
        event[TARGETS + chosen] = candidate
        if rule := _obstacle(state, handle, chosen + 1):
            return rule
    return None


def _forbidden(rule: Rule) -> str:
    name = f'"{rule.label}"' if rule.label else f"`{rule.name}`"
    return f"it is forbidden by the rule {name}"
