"""What is wrong with a game as it stands."""

from __future__ import annotations

from rulecore.api.game import Game
from rulecore.diagnostics import Diagnostic
from rulecore.errors import RuleError
from rulecore.lint.invariants import failure


def broken_invariants(game: Game) -> list[Diagnostic]:
    state, declared = game._state, game._built.sound().ruleset.readouts
    return [
        Diagnostic("broken-invariant", "error", message, *invariant.span)
        for invariant, readout in zip(declared, state.program.readouts, strict=True)
        if readout.word == "invariant" and (message := failure(invariant, readout, state))
    ]


def flaws(game: Game) -> list[Diagnostic]:
    """Broken invariants, and any fault in what tables, bots and reports would read now."""
    found = broken_invariants(game)
    words = ("display",) if game.pending else ("display", "measure")
    try:
        for readout in game._state.program.readouts:
            if readout.word in words and not readout.tallied:
                for owner in readout.each_owner:
                    game._reading(readout.read, owner)
        for seat in range(game.players):
            game.score(seat)
    except RuleError as error:
        found.append(as_diagnostic(error))
    return found


def as_diagnostic(error: RuleError) -> Diagnostic:
    place = error.file, error.line, error.column, error.line, error.column + 1
    return Diagnostic("play-fault", "error", error.message, *place)
