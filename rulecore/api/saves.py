"""Writes a game as its rule files and its choices, and restores it by playing them again."""

from __future__ import annotations

import json
from itertools import product
from typing import Any

from rulecore.api import save_format
from rulecore.api.arguments import shown
from rulecore.api.faults import error_from
from rulecore.api.loading import Build, build_from
from rulecore.api.save_format import FORMAT, Save
from rulecore.compile.faults import FAULTS
from rulecore.engine import driver, options
from rulecore.engine.observer import Observer
from rulecore.engine.program import ChoicePoint, Variable
from rulecore.engine.state import GameState, Question
from rulecore.engine.values import IDS, true_id
from rulecore.errors import SaveError
from rulecore.limits import LOG_ITEMS, STEPS
from rulecore.link.loaders import MemoryLoader
from rulecore.semantics import Semantics

# The rules' own budget starts afresh at each choice, so a replay needs one for the whole game.
REPLAY_STEPS = 5_000_000
REPLAY_LOG_LINES = 1_000_000
_STEPS_PER_CHOICE = 10
_CARDS_PER_STEP = 8
_STEPS_PER_OUTCOME = 5


class _Replay(Observer):
    """Plays a game from its start within a budget, noting what chance gives."""

    def __init__(self, state: GameState) -> None:
        self.state = state
        self.outcomes: list[str] = []
        self._steps = 0
        state.observer = self
        driver.begin(state, state.program.start)
        self._spend(STEPS - state.fuel)

    def option_ids(self, question: Question) -> tuple[str, ...]:
        ids = options.identify(self.state, question)[0]
        # Placing a card among the options may take a pass over any zone.
        self._spend(len(ids) + len(self.state.faces) // _CARDS_PER_STEP)
        return ids

    def answer(self, question: Question, index: int) -> None:
        driver.answer(self.state, question, index)
        self._spend(_STEPS_PER_CHOICE + STEPS - self.state.fuel)

    def chance_gave(self, state: GameState, point: ChoicePoint, outcome: Any) -> None:
        assert point.type is not None
        self.outcomes.append(true_id(state, point.type, outcome))
        self._spend(_STEPS_PER_OUTCOME)

    def _spend(self, steps: int) -> None:
        self._steps += steps
        if self._steps > REPLAY_STEPS or len(self.state.log) > REPLAY_LOG_LINES:
            raise SaveError(
                f"this game is too long for a save: replaying it takes over {REPLAY_STEPS:,} steps "
                f"or logs over {REPLAY_LOG_LINES:,} lines"
            )


def _values(state: GameState, variable: Variable) -> list[Any]:
    offsets = [range(0, count * stride, stride) for _, count, stride in variable.keys]
    slots = (variable.slot + sum(each) for each in product(*offsets))
    return [IDS.of(state, variable.type, state.slots[slot]) for slot in slots]


def _digest(state: GameState) -> str:
    """Of the state by name, spelt as option ids are, so that no change of layout affects it."""
    program = state.program
    values = {variable: _values(state, variable) for variable in program.variables}
    marks = sorted((each for each in values if each.deck), key=lambda mark: mark.name)
    zones: list[Any] = []
    for slot, zone in enumerate(program.zones):
        if zone:
            cards = [
                [program.face_table.ids[state.faces[card]]]
                + [values[mark][card] for mark in marks if mark.deck is zone.deck]
                for card in state.slots[slot]
            ]
            shuffled = state.slots[slot + program.bag_offset]
            zones.append([zone.id, sorted(cards[:shuffled], key=json.dumps), cards[shuffled:]])
    plain = [[each.name, values[each]] for each in values if not each.deck]
    parts = [sorted(part, key=json.dumps) for part in (plain, zones)]
    return save_format.sha256([*parts, state.ending and state.ending[:2]])


def write(built: Build, seed: int, state: GameState) -> str:
    # Play records only the places of options, which is quick; their ids come from a replay.
    choices = []
    fresh = GameState(state.program, seed, state.manual, state.ask_everyone)
    try:
        replay = _Replay(fresh)
        for step in state.whole_history():
            question, index = driver.recorded_question(fresh, step)
            choices.append(f"{question.seat} {replay.option_ids(question)[index]}")
            replay.answer(question, index)
        digest = driver.reading(state, _digest)
    except FAULTS as fault:
        raise SaveError(f"this game cannot be saved: {error_from(built, fault, fresh)}") from None
    return _text(built, seed, state, choices, replay.outcomes, digest)


def write_unstarted(built: Build, players: int, seed: int) -> str:
    """For rules that go wrong before their first decision. Restoring it reports that fault."""
    return _text(built, seed, GameState(built.program(players), seed, False, False), [], [], "")


def _text(
    built: Build, seed: int, state: GameState, choices: list[str], outcomes: list[str], digest: str
) -> str:
    save = Save(
        format=FORMAT,
        semantics=built.semantics.number,
        rulesets=list(built.addresses),
        players=state.program.players,
        chance="manual" if state.manual else "auto",
        windows="everyone" if state.ask_everyone else "holders",
        seed=str(seed),
        choices=choices,
        chance_outcomes=outcomes,
        digest=digest,
        settings={name: save_format.stored(value) for name, value in built.settings.items()},
        sources=dict(built.loader.texts),
    )
    return save_format.dumps(save)


def read(text: str) -> tuple[Build, int, GameState]:
    save = save_format.loads(text)
    settings = {name: save_format.unstored(value) for name, value in save.settings.items()}
    built = build_from(
        MemoryLoader(save.sources), save.rulesets, settings, semantics=Semantics(save.semantics)
    )
    for diagnostic in built.report.diagnostics:
        if diagnostic.severity == "error":
            raise SaveError(f"the rules in this save do not load: {diagnostic}")
    if save.players not in built.sound().assemblies:
        raise SaveError(f"this save's rules are not for {shown(save.players)} players")
    seed = int(save.seed)
    state = GameState(
        built.program(save.players), seed, save.chance == "manual", save.windows == "everyone"
    )
    if not built.semantics.bounds_the_log:
        state.log_room = None
    try:
        replay = _Replay(state)
        for number, choice in enumerate(save.choices, 1):
            _replay_choice(replay, number, choice)
        digest = driver.reading(state, _digest)
    except FAULTS as fault:
        error = error_from(built, fault, state)
        raise SaveError(f"this save's rules go wrong when it is replayed: {error}") from None
    state.observer = None
    if state.log_room is None:
        state.log_room = LOG_ITEMS
    if replay.outcomes != save.chance_outcomes or digest != save.digest:
        raise SaveError("replaying this save does not give the game that was saved")
    return built, seed, state


def _replay_choice(replay: _Replay, number: int, choice: str) -> None:
    seat, _, option = choice.partition(" ")
    for question in replay.state.questions:
        if str(question.seat) == seat and option in (ids := replay.option_ids(question)):
            replay.answer(question, ids.index(option))
            return
    raise SaveError(f"choice {number} of this save, {shown(choice)}, is not legal there")
