"""Writes a game as its rule files and its choices, and restores it by playing them again."""

from __future__ import annotations

import json
from itertools import product
from typing import Any

from rulecore.api import save_format, save_text
from rulecore.api.arguments import shown
from rulecore.api.faults import error_from
from rulecore.api.journal import Journal, Replay
from rulecore.api.loading import Build, build_from
from rulecore.api.save_text import Transcript
from rulecore.compile.faults import FAULTS
from rulecore.engine import driver
from rulecore.engine.program import Variable
from rulecore.engine.state import GameState
from rulecore.engine.values import IDS
from rulecore.errors import SaveError, one_line
from rulecore.link.loaders import MemoryLoader
from rulecore.link.translations import Translation
from rulecore.semantics import Semantics

# The rules' own budget starts afresh at each choice, so a replay needs one for the whole game.
REPLAY_STEPS = 5_000_000


def _values(state: GameState, variable: Variable) -> list[Any]:
    offsets = [range(0, count * stride, stride) for _, count, stride in variable.keys]
    if variable.deck:
        # Cards that were made in play have marks too.
        offsets = [range(0, len(state.faces) * offsets[0].step, offsets[0].step)]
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
            shuffled = state.slots[zone.bag]
            zones.append([zone.id, sorted(cards[:shuffled], key=json.dumps), cards[shuffled:]])
    plain = [[each.name, values[each]] for each in values if not each.deck]
    parts = [sorted(part, key=json.dumps) for part in (plain, zones)]
    return save_format.sha256([*parts, state.ending and state.ending[:2]])


def replay_from_start(built: Build, unstarted: GameState, goal: int) -> Replay:
    if not built.semantics.bounds_the_log:
        unstarted.log_room = None
    return Replay.from_start(unstarted, goal)


def _require_budget(steps: int) -> None:
    if steps > REPLAY_STEPS:
        raise SaveError(
            f"this game is too long for a save: replaying it takes over {REPLAY_STEPS:,} steps"
        )


def write(
    built: Build, seed: int, journal: Journal, earlier: Transcript | None
) -> tuple[str, Transcript]:
    """The text, and a transcript that makes the game's next save quick."""
    move, state = journal.latest.move, journal.latest.state.clone()
    _require_budget(move.steps)
    digest = driver.reading(state, _digest)
    transcript = (earlier or Transcript.empty("manual" if state.manual else "auto")).up_to(move)
    return _text(built, seed, state, transcript, digest), transcript


def write_unstarted(built: Build, players: int, seed: int) -> str:
    """For rules that go wrong before their first decision. Restoring it reports that fault."""
    state = GameState(built.program(players), seed, False, False)
    return _text(built, seed, state, Transcript.empty("auto"), "")


def _text(built: Build, seed: int, state: GameState, transcript: Transcript, digest: str) -> str:
    start = {
        "format": save_format.FORMAT,
        "semantics": built.semantics.number,
        "rulesets": list(built.addresses),
        "players": state.program.players,
        "chance": transcript.chance,
        "windows": "everyone" if state.ask_everyone else "holders",
        "seed": str(seed),
    }
    settings = {name: save_format.stored(value) for name, value in built.settings.items()}
    end = {"digest": digest, "settings": settings}
    return save_text.dumps(start, transcript, end, built.loader.texts)


def read(text: str, translation: Translation | None = None) -> tuple[Build, int, Journal]:
    save = save_format.loads(text)
    settings = {name: save_format.unstored(value) for name, value in save.settings.items()}
    loader, semantics = MemoryLoader(save.sources), Semantics(save.semantics)
    built = build_from(
        loader, save.rulesets, settings, semantics=semantics, translation=translation
    )
    for diagnostic in built.report.diagnostics:
        if diagnostic.severity == "error":
            raise SaveError(f"the rules in this save do not load: {one_line(diagnostic)}")
    if save.players not in built.sound().assemblies:
        raise SaveError(f"this save's rules are not for {shown(save.players)} players")
    seed = int(save.seed)
    state = GameState(
        built.program(save.players), seed, save.chance == "manual", save.windows == "everyone"
    )
    try:
        replay = replay_from_start(built, state, len(save.choices))
        for number, choice in enumerate(save.choices, 1):
            _replay_choice(replay, number, choice)
            _require_budget(replay.move.steps)
        digest = driver.reading(state, _digest)
    except FAULTS as fault:
        error = error_from(built, fault, state)
        raise SaveError(f"this save's rules go wrong when it is replayed: {error}") from None
    outcomes = [each for move in [*replay.move.back_to(-1)][::-1] for each in move.outcomes]
    if outcomes != save.chance_outcomes or digest != save.digest:
        raise SaveError("replaying this save does not give the game that was saved")
    return built, seed, replay.journal()


def _replay_choice(replay: Replay, number: int, choice: str) -> None:
    seat, _, option = choice.partition(" ")
    for question in replay.state.questions:
        if str(question.seat) == seat and option in (ids := replay.option_ids(question)):
            replay.answer(question, ids.index(option), ids)
            return
    raise SaveError(f"choice {number} of this save, {shown(choice)}, is not legal there")
