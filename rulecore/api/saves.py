"""Writes a game as its rule files and its choices, and restores it by playing them again."""

from __future__ import annotations

import hashlib
import json
import tomllib
from typing import Any

import tomli_w
from attrs import asdict, frozen

from rulecore.api.loading import Build, build_from
from rulecore.compile.faults import FAULTS
from rulecore.engine import driver, options, views
from rulecore.engine.chance import SEED_MASK
from rulecore.engine.program import Site
from rulecore.engine.state import State
from rulecore.errors import SaveError
from rulecore.link.shelves import SavedShelf

FORMAT = 1
# Raised whenever a change to the engine makes the same rules and choices play differently.
SEMANTICS = 1
MOST_CHARACTERS = 20_000_000


@frozen
class Save:
    format: int
    semantics: int
    rulesets: list[str]
    players: int
    chance: str
    windows: str
    seed: str
    # Each is a seat and an option's id, like "2 brazen".
    choices: list[str]
    chance_outcomes: list[str]
    digest: str
    settings: dict[str, Any]
    sources: dict[str, str]


def _witnessed(state: State, outcomes: list[str]) -> State:
    def witness(site: Site, outcome: Any) -> None:
        program, shape = state.program, site.shape
        assert shape is not None
        is_card = shape.kind == "card"
        face = program.face_table.ids[state.faces[outcome]] if is_card else None
        outcomes.append(face or options.value_id(program, shape, outcome))

    state.witness = witness
    driver.begin(state, state.program.start)
    return state


def _digest(state: State) -> str:
    named = json.dumps(views.named_state(state), sort_keys=True)
    return hashlib.sha256(named.encode()).hexdigest()


def write(built: Build, seed: int, state: State) -> str:
    # Play records only the places of options, which is quick; their ids come from a replay.
    outcomes: list[str] = []
    choices = []
    replay = _witnessed(State(state.program, seed, state.manual, state.ask_everyone), outcomes)
    for step in state.whole_record():
        question, index = driver.recorded_question(replay, step)
        choices.append(f"{question.seat} {options.identify(replay, question)[0][index]}")
        driver.answer(replay, question, index)
    save = Save(
        FORMAT,
        SEMANTICS,
        list(built.addresses),
        state.program.players,
        "manual" if state.manual else "auto",
        "everyone" if state.ask_everyone else "holders",
        str(seed),
        choices,
        outcomes,
        _digest(state),
        built.settings,
        dict(built.shelf.texts),
    )
    return tomli_w.dumps(asdict(save), multiline_strings=True)


def read(text: str) -> tuple[Build, int, State]:
    save = _parse(text)
    built = build_from(SavedShelf(save.sources), save.rulesets, save.settings)
    if built.report.failed:
        raise SaveError(f"the rules in this save do not load: {built.report.diagnostics[0]}")
    if save.players not in built.programs:
        raise SaveError(f"this save's rules are not for {save.players} players")
    seed = int(save.seed)
    state = State(
        built.programs[save.players], seed, save.chance == "manual", save.windows == "everyone"
    )
    outcomes: list[str] = []
    try:
        _witnessed(state, outcomes)
        for number, choice in enumerate(save.choices, 1):
            _replay_choice(state, number, choice)
    except FAULTS:
        raise SaveError("this save's rules go wrong when its choices are replayed") from None
    state.witness = None
    if outcomes != save.chance_outcomes or _digest(state) != save.digest:
        raise SaveError(
            "this save has been changed: replaying it does not give the game that was saved"
        )
    return built, seed, state


def _replay_choice(state: State, number: int, choice: str) -> None:
    seat, _, option = choice.partition(" ")
    for question in state.questions:
        ids = options.identify(state, question)[0]
        if str(question.seat) == seat and option in ids:
            driver.answer(state, question, ids.index(option))
            return
    raise SaveError(f"this save has been changed: choice {number}, {choice!r}, is not legal there")


def _parse(text: str) -> Save:
    import cattrs

    if not isinstance(text, str):
        raise SaveError(f"a save is text, not {type(text).__name__}")
    try:
        data = tomllib.loads(text.removeprefix("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise SaveError(f"this is not a whole saved game: {error}") from None
    for key, newest in (("format", FORMAT), ("semantics", SEMANTICS)):
        if type(data.get(key)) is not int or data[key] < 1:
            raise SaveError(f"this is not a saved game: it has no `{key}` number")
        if data[key] > newest:
            raise SaveError(
                f"this save has {key} {data[key]}, and this rulecore reads up to {newest}; "
                "open it with a newer rulecore"
            )
    converter = cattrs.Converter(forbid_extra_keys=True)
    for plain in (int, str):
        converter.register_structure_hook(plain, _exactly)
    try:
        save = converter.structure(data, Save)
    except cattrs.BaseValidationError as error:
        raise SaveError(f"this save is damaged: {cattrs.transform_error(error)[0]}") from None
    is_seed = save.seed.isascii() and save.seed.isdigit() and len(save.seed) < 21
    modes_are_known = save.chance in ("auto", "manual") and save.windows in ("holders", "everyone")
    if not (is_seed and int(save.seed) <= SEED_MASK and modes_are_known and save.rulesets):
        raise SaveError("this save is damaged: its seed, modes or rulesets are not valid")
    return save


def _exactly(value: object, wanted: type) -> object:
    if type(value) is not wanted:
        raise TypeError(f"expected {wanted.__name__}")
    return value
