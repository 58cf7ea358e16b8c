"""What is wrong with a game as it stands."""

from __future__ import annotations

from rulecore.api.claims import false_claims, owners, title
from rulecore.api.game import Game
from rulecore.diagnostics import Diagnostic
from rulecore.errors import RuleError


def broken_invariants(game: Game) -> list[Diagnostic]:
    return [
        Diagnostic("broken-invariant", "error", f"{title(readout)} {how}", *readout.span)
        for readout, how in false_claims(game._built.sound().world, game._state, "invariant")
    ]


def flaws(game: Game) -> list[Diagnostic]:
    """Broken invariants, and any fault in what tables, bots and reports would read now."""
    found = broken_invariants(game)
    words = ("display",) if game.pending else ("display", "measure")
    try:
        for readout in game._state.program.readouts:
            if readout.word in words and not readout.tallied:
                for owner in owners(readout):
                    game._reading(readout.read, owner)
        for seat in range(game.players):
            game.score(seat)
    except RuleError as error:
        found.append(as_diagnostic(error))
    return found


def as_diagnostic(error: RuleError) -> Diagnostic:
    place = error.file, error.line, error.column, error.line, error.column + 1
    return Diagnostic("play-fault", "error", error.message, *place)
