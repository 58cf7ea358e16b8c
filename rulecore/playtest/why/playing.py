"""Plays the games that a watcher watches: trial games, a ruleset's scenarios, or a saved game."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import AbstractContextManager, suppress
from typing import NamedTuple

from rulecore.api.game import Game
from rulecore.api.save_format import Save
from rulecore.api.types import Seat
from rulecore.compile.assembly import Assembly
from rulecore.engine.program import Program
from rulecore.engine.state import GameState
from rulecore.errors import IllegalChoice, RuleError, SaveError
from rulecore.playtest import scenarios
from rulecore.playtest.bots import Bot
from rulecore.playtest.probing.games import DECISIONS
from rulecore.playtest.scenario_runner import Runner
from rulecore.playtest.why.types import Moment
from rulecore.playtest.why.watcher import Watcher

Choice = tuple[Seat, str]
# Gives a game's next choice, or None to stop.
Chooser = Callable[[Game], Choice | None]
_MOST_NOTES = 3


class _Candidate(NamedTuple):
    """The game just after a choice in which the thing came this near to applying."""

    nearness: float
    choices: int
    game: Game
    choice: Choice | None


class Session:
    def __init__(self, watcher: Watcher) -> None:
        self._watcher = watcher
        self._assemblies: dict[int, Assembly] = {}
        self._best: _Candidate | None = None
        self.unfinished = 0
        self._notes: dict[str, None] = {}

    @property
    def notes(self) -> list[str]:
        notes = list(self._notes)
        more = len(notes) - _MOST_NOTES
        return notes[:_MOST_NOTES] + [f"There are {more:,} more such notes."] * (more > 0)

    def note(self, text: str) -> None:
        self._notes[text] = None

    def trial(self, players: int, seed: int, bot: Bot) -> None:
        state = GameState(self._program(players), seed, False, False)

        def choose(game: Game) -> Choice | None:
            if state.choices_made == DECISIONS:
                self.unfinished += 1
                self.note(f"A game was stopped, unfinished, after {DECISIONS:,} decisions.")
                return None
            return game.pending[0].seat, bot.pick(game, game.pending[0])

        self._play(state, choose)

    def replay(self, saved: Game, save: Save) -> None:
        """Makes the saved game's choices again, as far as the watched rules allow them."""
        choices, ways = iter(saved.history), (save.chance == "manual", save.windows == "everyone")
        state = GameState(self._program(saved.players), saved.seed, *ways)
        with suppress(IllegalChoice):
            self._play(state, lambda game: next(choices, None))
        if state.choices_made < len(save.choices):
            self.note(
                f"By these rules, only the first {state.choices_made:,} of the save's"
                f" {len(save.choices):,} choices can be made."
            )

    def scenario(self, result: scenarios.Result) -> None:
        watcher, scenario = self._watcher, result.repeatable

        def watching(runner: Runner) -> AbstractContextManager[None]:
            watcher.with_names = runner.with_names
            return watcher.watching(runner.state)

        if scenario:
            assembly = watcher.assemble(len(scenario.seats), scenario.settings)
            scenarios.repeat(assembly, scenario, watching)
        if failure := result.failure:
            place, message = f"{failure.span.file}:{failure.span.line}", failure.message
            if failure.expected is not None:
                message = f"expected {failure.expected}, and got {failure.actual}"
            self.note(f'"{result.title}" fails at {place}: {message}.')

    def moment(self) -> Moment | None:
        """Of the moments that came nearest, the one with the fewest choices before it."""
        if self._best is None:
            return None
        game, (seat, option) = self._best.game, self._best.choice or (None, None)
        try:
            if self._best.choice:
                game.undo()
            save = game.save()
        except (RuleError, SaveError) as error:
            self.note(f"The moment could not be saved: {error}")
            return None
        return {"save": save, "applies": self._best.nearness == 1, "seat": seat, "option": option}

    def _program(self, players: int) -> Program:
        if players not in self._assemblies:
            self._assemblies[players] = self._watcher.assemble(players)
        return self._assemblies[players].program

    def _play(self, state: GameState, choose: Chooser) -> None:
        watcher = self._watcher
        watcher.nearness = -1
        try:
            with watcher.watching(state):
                game = Game(watcher.built, state)
                self._consider(game, 0, None)
                while game.pending and (choice := choose(game)):
                    game.choose(*choice)
                    watcher.settle()
                    self._consider(game, state.choices_made, choice)
        except RuleError as error:
            self.note(f"A game went wrong at {error.file}:{error.line}: {error.message}.")

    def _consider(self, game: Game, made: int, choice: Choice | None) -> None:
        nearness, best = self._watcher.nearness, self._best
        if nearness >= 0 and (best is None or (nearness, -made) > (best.nearness, -best.choices)):
            self._best = _Candidate(nearness, made, game.clone(), choice)
        self._watcher.nearness = -1
