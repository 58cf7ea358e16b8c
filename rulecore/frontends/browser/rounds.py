"""Works out who is asked what, each time that a game stops.

The engine puts a window to one seat after another. A table that did the same would show, by how
long each seat took, who had something to think about. So the table looks ahead on clones, asks
everyone in the window at once, and then hands their answers to the engine in its own order.
"""

from __future__ import annotations

from attrs import frozen

from rulecore import Decision, Game, RuleError, View
from rulecore.frontends.browser.position import Position
from rulecore.frontends.shared.pacing import PASS, is_window


@frozen
class Ask:
    """A decision, with a clone of the game that is waiting for it."""

    game: Game
    decision: Decision
    # Names this asking for good. A decision's own id would not do: a seat that was asked ahead
    # of its place, and then overtaken, has that id again in the next window.
    ticket: str

    @property
    def seat(self) -> int:
        return int(self.decision.seat)


@frozen
class Round:
    asks: tuple[Ask, ...] = ()
    is_window: bool = False
    # Whether the rules have any answer to this very event, whoever may hold it.
    is_answerable: bool = False


def survey(position: Position, windows_closed: int) -> Round:
    game, scene, log_length = position.game, position.public, position.log_length

    def ask(asked: Game, decision: Decision) -> Ask:
        return Ask(asked.clone(), decision, f"{decision.id}.{windows_closed}")

    if not _is_at_window(game):
        return Round(tuple(ask(game, decision) for decision in game.pending))
    asks = [ask(game, game.pending[0])]
    ahead = game.clone()
    while _passes_to_another_window(ahead):
        decision = ahead.pending[0]
        is_repeat = any(each.seat == decision.seat for each in asks)
        if is_repeat or not _still_shows(ahead, scene, log_length):
            break
        asks.append(ask(ahead, decision))
    is_answerable = not scene["stack"] or scene["stack"][-1]["answerable"]
    return Round(tuple(asks), is_window=True, is_answerable=is_answerable)


def _is_at_window(game: Game) -> bool:
    return any(map(is_window, game.pending))


# A fault that lies ahead ends the looking. It is reported if the real game gets there.


def _passes_to_another_window(game: Game) -> bool:
    try:
        game.choose(game.pending[0].seat, PASS)
    except RuleError:
        return False
    return _is_at_window(game)


def _still_shows(game: Game, scene: View, log_length: int) -> bool:
    try:
        return not game.log(None, since=log_length) and game.view(None) == scene
    except RuleError:
        return False
