"""The built-in operations that compiled rules call, each keeping its result within the limits."""

from __future__ import annotations

from operator import itemgetter
from typing import Any, NoReturn

from rulecore import limits
from rulecore.engine.observer import Source
from rulecore.engine.program import Code, Phrase
from rulecore.engine.rendering import ValueRenderer, with_translation
from rulecore.engine.state import (
    ITEMS_PER_STEP,
    FaultError,
    GameOver,
    GameState,
    charge_for_pass,
    charge_or_waive,
    out_of_steps,
    too_deep,
)
from rulecore.engine.texts import LONG, LongText

Items = tuple[Any, ...]

# Python's own functions do for these.
any_true, all_true, magnitude = any, all, abs
_RANK = itemgetter(0)
_FIRST_NUMBERS = tuple(range(ITEMS_PER_STEP))


def within_limit(number: int) -> int:
    if -limits.NUMBER <= number <= limits.NUMBER:
        return number
    raise FaultError(f"a number went beyond {limits.NUMBER:,}")


def list_too_long() -> NoReturn:
    raise FaultError(f"a list grew beyond {limits.LIST_LENGTH:,} items")


def steps_exhausted() -> NoReturn:
    raise out_of_steps()


def spend(state: GameState, items: Items) -> Items:
    """Charges for one quick pass over a list."""
    state.fuel -= len(items) // ITEMS_PER_STEP
    if state.fuel < 0:
        raise out_of_steps()
    return items


def spend_deeply(state: GameState, value: Any) -> Any:
    """Lists may share their items, so one that holds lists is charged for all that it holds."""
    if type(value) is tuple:
        state.fuel -= 1
        if tuple in map(type, spend(state, value)):
            for item in value:
                spend_deeply(state, item)
    return value


def spend_widely(state: GameState, items: Items, width: int) -> Items:
    """Charges for a pass over every field of a list of wide records."""
    charge_or_waive(state, len(items) * width)
    return items


def descend(state: GameState) -> None:
    state.depth += 1
    if state.depth > limits.STACK_DEPTH:
        raise too_deep()


def ascend(state: GameState, result: Any = None) -> Any:
    state.depth -= 1
    return result


def recurse(state: GameState, function: Code, *arguments: Any) -> Any:
    descend(state)
    return ascend(state, function(state, *arguments))


def statement_began(state: GameState, source: Source) -> None:
    if state.observer:
        state.observer.statement_began(state, source)


def statement_ended(state: GameState) -> None:
    if state.observer:
        state.observer.statement_ended(state)


def joined(state: GameState, items: Items) -> Items:
    return spend(state, items) if len(items) <= limits.LIST_LENGTH else list_too_long()


def flatten(state: GameState, lists: Items) -> Items:
    if sum(map(len, lists)) > limits.LIST_LENGTH:
        list_too_long()
    return spend(state, tuple([item for items in lists for item in items]))


def without(state: GameState, items: Items, unwanted: Items) -> Items:
    """Takes out one item for each that is unwanted."""
    if len(unwanted) >= ITEMS_PER_STEP:
        charge_or_waive(state, len(unwanted) * ITEMS_PER_STEP)
    for item in unwanted:
        if type(item) is tuple:
            # A list or a record is compared part by part.
            charge_or_waive(state, (len(items) + ITEMS_PER_STEP) * _size(item))
        if item in spend(state, items):
            place = items.index(item)
            items = items[:place] + items[place + 1 :]
    return items


def _size(value: Any) -> int:
    if type(value) is not tuple:
        return 1
    return 1 + (sum(map(_size, value)) if tuple in map(type, value) else len(value))


def numbers(state: GameState, first: int, last: int, step: int = 1) -> Items:
    if step == 1 and 0 <= first <= last < ITEMS_PER_STEP - 1:
        return _FIRST_NUMBERS[first : last + 1]
    if step == 0:
        raise FaultError("a step of 0 never gets anywhere")
    values = range(first, last + (1 if step > 0 else -1), step)
    # `len` would overflow on a range between numbers that a game of semantics 1 can reach.
    length = (last - first) // step + 1
    if length < ITEMS_PER_STEP:
        return tuple(values)
    if length > limits.LIST_LENGTH:
        raise FaultError(
            f"a list holds up to {limits.LIST_LENGTH:,} items, and {first:,} to {last:,} has more; "
            "leave some out, like `0 to 50_000 step 1_000`"
        )
    # Unlike other lists, this one needs memory for each item as well as for itself.
    state.fuel -= length // 2
    return spend(state, tuple(values))


def no_such_item(items: Items, place: int) -> NoReturn:
    places = f"places 0 to {len(items) - 1}" if items else "no items"
    raise FaultError(f"there is no item at place {place:,}: this list has {places}")


def position(items: Items, item: Any) -> int | None:
    return items.index(item) if item in items else None


def distinct(items: Items) -> Items:
    return tuple(dict.fromkeys(items))


def backwards(items: Items) -> Items:
    return items[::-1]


def largest(items: Items) -> Any:
    return max(items) if items else _no_extreme("max")


def smallest(items: Items) -> Any:
    return min(items) if items else _no_extreme("min")


def _no_extreme(name: str) -> NoReturn:
    raise FaultError(f"an empty list has no `{name}`")


def most(ranked: Items) -> Items:
    best, items = ranked and ranked[0][0], []
    for rank, item in ranked:
        if rank == best:
            items.append(item)
        elif rank > best:
            best, items = rank, [item]
    return tuple(items)


def least(ranked: Items) -> Items:
    best, items = ranked and ranked[0][0], []
    for rank, item in ranked:
        if rank == best:
            items.append(item)
        elif rank < best:
            best, items = rank, [item]
    return tuple(items)


def in_order(ranked: Items) -> Items:
    return tuple([item for _, item in sorted(ranked, key=_RANK)])


def has_face(state: GameState, cards: Items, face: int) -> bool:
    return face in [state.faces[card] for card in spend(state, cards)]


def render(state: GameState, phrase: Phrase) -> str:
    text = ValueRenderer.untranslated(state.program).sentence(phrase)
    if len(text) > limits.TEXT_LENGTH:
        raise FaultError(f"a text grew beyond {limits.TEXT_LENGTH:,} characters")
    charge_for_pass(state, text)
    text = LongText(text) if len(text) > LONG else text
    return with_translation(state.program, phrase, text) if state.program.language else text


def fail(state: GameState, phrase: Phrase) -> NoReturn:
    raise FaultError(render(state, phrase))


def end_game(state: GameState, winners: Items, scores: Items, reason: Phrase) -> NoReturn:
    if len(scores) != state.program.players:
        raise FaultError(
            f"`end_game` needs a score for each of {state.program.players} players, "
            f"but got {len(scores)}"
        )
    state.ending = (tuple(sorted(set(winners))), scores, reason)
    raise GameOver
