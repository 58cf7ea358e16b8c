"""What frontends and playtesting read of a game beyond the public API."""

from __future__ import annotations

from collections.abc import Iterator

from rulecore.api.faults import error_from, require_room
from rulecore.api.game import ROOM_PER_LOG_LINE, Game
from rulecore.compile.faults import FAULTS
from rulecore.diagnostics import Diagnostic
from rulecore.engine.budget import SharedBudget
from rulecore.errors import RuleError
from rulecore.limits import STEPS
from rulecore.lint.invariants import failure


def log_length(game: Game, seat: int | None) -> int:
    return game._log_length(seat)


def sentences(game: Game, seat: int | None, since: int) -> Iterator[str]:
    """The texts of `game.log`, one at a time, so that a vast log needs little memory."""
    viewer, renderer = game._viewer(seat)
    for phrase, *_ in game._lines(viewer, since):
        renderer.room += ROOM_PER_LOG_LINE
        text = renderer.sentence(phrase)
        require_room(game._built, renderer)
        yield text


def steps_just_taken(game: Game) -> int:
    """By the last choice, if nothing has been read since."""
    return STEPS - game._state.fuel


def readout_budget() -> SharedBudget:
    return SharedBudget("the invariants, displays and measures")


def broken_invariants(game: Game, budget: SharedBudget | None = None) -> list[Diagnostic]:
    state, declared = game._state, game._built.sound().ruleset.readouts
    budget, found = budget or readout_budget(), []
    for invariant, readout in zip(declared, state.program.readouts, strict=True):
        if readout.word == "invariant" and (message := failure(invariant, readout, state, budget)):
            found.append(Diagnostic("broken-invariant", "error", message, *invariant.span))
            if budget.is_spent:
                break
    return found


def flaws(game: Game, budget: SharedBudget | None = None) -> list[Diagnostic]:
    """Broken invariants, and any fault in what tables, bots and reports would read now."""
    budget, state = budget or readout_budget(), game._state
    found = broken_invariants(game, budget)
    if found and budget.is_spent:
        return found
    words = ("display",) if game.pending else ("display", "measure")
    try:
        for readout in state.program.readouts:
            if readout.word in words and not readout.tallied:
                for owner in readout.each_owner:
                    budget.reading(state, readout.read, owner)
        if score := state.program.score:
            for seat in range(game.players):
                budget.reading(state, score, seat)
    except FAULTS as fault:
        found.append(as_diagnostic(error_from(game._built, fault, state)))
    return found


def as_diagnostic(error: RuleError) -> Diagnostic:
    place = error.file, error.line, error.column, error.line, error.column + 1
    return Diagnostic("play-fault", "error", error.message, *place)
