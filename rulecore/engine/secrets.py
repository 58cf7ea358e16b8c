"""State that only some can see, and what the others take it to be in a resampled game."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import product
from typing import Any

from rulecore.engine.chance import below
from rulecore.engine.program import Code, Variable
from rulecore.engine.state import GameState, charge_for_pass


def cells(state: GameState, variable: Variable) -> Iterator[tuple[int, tuple[int, ...]]]:
    """Each of the variable's slots, with whose value it holds."""
    counts = [len(state.faces)] if variable.deck else [count for _, count, _ in variable.keys]
    for owners in product(*map(range, counts)):
        state.fuel -= 1
        if not variable.deck or state.program.face_decks[state.faces[owners[0]]] is variable.deck:
            offsets = (owner * key[2] for owner, key in zip(owners, variable.keys, strict=True))
            yield variable.slot + sum(offsets), owners


def is_seen_by(
    state: GameState, viewers: Code | None, owners: Sequence[int | None], seat: int | None
) -> bool:
    """A spectator sees only what every seat does."""
    if viewers is None:
        return True
    seats = viewers(state, owners[0] if owners else None)
    return seat in seats if seat is not None else len(set(seats)) == state.program.players


def note_draw(
    state: GameState, slot: int, owner: int | None, chooser: int | None, among: Any
) -> None:
    """Notes what a secret is about to be picked from: a list, or a die's number of sides.

    It is noted before the pick, so that the note cannot depend on how that turns out.
    """
    charge_for_pass(state, state.draws)
    values = range(1, among + 1) if isinstance(among, int) else among
    state.draws = {**state.draws, (slot, owner): (chooser, values)}


def unseen_cells(state: GameState, seat: int) -> list[tuple[Variable, int, tuple[int, ...]]]:
    """The secret values that a seat neither sees nor has chosen."""
    return [
        (variable, slot, owners)
        for variable in state.program.secret_variables
        for slot, owners in cells(state, variable)
        if not (variable.viewers and is_seen_by(state, variable.viewers, owners, seat))
        if _draw_for(state, variable, owners)[0] != seat or variable.guesses
    ]


def _draw_for(state: GameState, variable: Variable, owners: tuple[int, ...]) -> tuple[Any, Any]:
    own = state.draws.get((variable.slot, owners[0])) if owners else None
    return own or state.draws.get((variable.slot, None), (None, ()))


def redraw(state: GameState, unseen: list[tuple[Variable, int, tuple[int, ...]]]) -> None:
    """Each is drawn from the author's guesses, or as it was drawn, or else gets its first value.

    All are wiped before any guess is worked out, so that no guess can read the truth.
    """
    program = state.program
    lengths = {slot: len(state.slots[slot]) for each, slot, _ in unseen if each.guesses_items}
    for variable, slot, owners in unseen:
        if variable.deck:
            state.slots[slot] = program.fresh_marks[variable.slot - program.card_slots]
        else:
            state.slots[slot] = program.slots[slot]
        _pick(state, slot, _draw_for(state, variable, owners)[1])
    for variable, slot, owners in unseen:
        if variable.guesses:
            values = variable.guesses(state, owners[0] if owners else None)
            if slot in lengths and values:
                state.fuel -= lengths[slot]
                values = [tuple(values[below(state, len(values))] for _ in range(lengths[slot]))]
            _pick(state, slot, values)


def _pick(state: GameState, slot: int, values: Sequence[Any]) -> None:
    if values:
        state.slots[slot] = values[below(state, len(values))]
