"""Notices which rules fire, and which cards and actions take effect, as games are played."""

from __future__ import annotations

from collections.abc import Iterable
from typing import Any

from rulecore.check import symbols as s
from rulecore.check.warnings.reach import Reach
from rulecore.check.warnings.reporting import Warner
from rulecore.check.world import World
from rulecore.engine.program import Code, Program
from rulecore.wording import quoted

_MOST_NAMED = 8


class Firings:
    """It changes the programs that it watches, so they must not be shared."""

    def __init__(self, world: World, programs: Iterable[Program]) -> None:
        self._world = world
        self._fired: set[str | int] = set()
        self._dealt: set[int] = set()
        for program in programs:
            self._watch(program)

    def _watch(self, program: Program) -> None:
        self._dealt.update(program.faces)
        for rule in {rule for kind in program.events for rule in (*kind.before, *kind.after)}:
            rule.body = self._noting(rule.name, rule.body)
        for rule in {rule for kind in program.events for rule in kind.forbids}:
            rule.condition = self._noting_if_true(rule.name, rule.condition)
        for kind in program.events:
            if kind.is_play and kind.body:
                kind.body = self._noting(kind.number, kind.body)

    def _noting(self, key: str | int, body: Code | None) -> Code:
        def run(*arguments: Any) -> Any:
            self._fired.add(key)
            return body and body(*arguments)

        return run

    def _noting_if_true(self, key: str, condition: Code | None) -> Code:
        def test(*arguments: Any) -> Any:
            applies = condition is None or condition(*arguments)
            if applies:
                self._fired.add(key)
            return applies

        return test

    def warn_of_idle(self, games: int, warner: Warner) -> None:
        """Leaves out whatever is already known, without playing, to be impossible."""
        world, possible = self._world, Reach(self._world).events
        during = f"in {games:,} game{'s' * (games != 1)}"
        hint = "if it is just rare, play more games, or end its line with `# allow never-fired`"
        for rule in world.all(s.Rule):
            if rule.name not in self._fired and rule.events & possible:
                message = f"`{rule.name}` never fired {during}"
                warner.warn_unused("never-fired", rule.span, message, hint)
        by_deck: dict[object, list[s.Event]] = {}
        for play in world.events:
            is_due = play in possible and (not play.face or play.face.number in self._dealt)
            is_idle = play.is_play and play.body and is_due and play.number not in self._fired
            is_wanted = warner.is_topmost(play.span)
            if is_idle and is_wanted and not warner.is_silenced("never-fired", play.span):
                by_deck.setdefault(play.face.type.of if play.face else play, []).append(play)
        for plays in by_deck.values():
            names = quoted(play.name for play in plays[:_MOST_NAMED])
            if len(plays) > _MOST_NAMED:
                names = f"{len(plays)} cards, among them {names},"
            warner.warn("never-fired", plays[0].span, f"{names} never took effect {during}", hint)
