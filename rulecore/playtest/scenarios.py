"""Runs the scenarios that are written in the language."""

from __future__ import annotations

from collections.abc import Iterator
from random import Random
from typing import Any

from attrs import evolve, frozen

from rulecore.api.loading import Build
from rulecore.check import symbols as s
from rulecore.compile.assembly import assemble
from rulecore.compile.compiler import Compiled, compile_world
from rulecore.compile.faults import FAULTS, rule_error
from rulecore.compile.instance import Instance
from rulecore.diagnostics import CompileError, Span
from rulecore.engine import driver, legality, options
from rulecore.engine.chance import DIE
from rulecore.engine.event_stack import KIND
from rulecore.engine.events import REACTION
from rulecore.engine.program import Code, RuntimeType
from rulecore.engine.state import CHANCE, EVERYONE, PAUSE, FaultError, GameState, Question
from rulecore.engine.values import ValueRenderer, freeze
from rulecore.errors import RulesetError
from rulecore.limits import STEPS
from rulecore.wording import in_words, player_name

_MOST_UNATTENDED_DECISIONS = 20_000
_RELATIONS = {
    "==": "",
    "!=": "anything but ",
    "<": "less than ",
    "<=": "at most ",
    ">": "more than ",
    ">=": "at least ",
    "in": "one of ",
}


@frozen
class Failure:
    message: str
    span: Span
    expected: str | None
    actual: str | None
    causes: tuple[str, ...]
    log: tuple[str, ...]
    source: str = ""


@frozen
class Result:
    title: str
    span: Span
    failure: Failure | None


class UnmetError(FaultError):
    def __init__(
        self, message: str, expected: str | None = None, actual: str | None = None
    ) -> None:
        super().__init__(message)
        self.expected = expected
        self.actual = actual


def run_scenarios(built: Build, only: str = "") -> Iterator[Result]:
    """Raises RulesetError if the ruleset or a scenario has a mistake in it."""
    try:
        compiled = compile_world(built.sound().world, scenarios=True)
    except CompileError as error:
        raise RulesetError([error.diagnostic]) from None
    instances: dict[int, Instance] = {}
    for scenario in compiled.world.scenarios:
        if only.lower() in scenario.title.lower():
            failure = _run(compiled, scenario, instances)
            failure = failure and evolve(failure, source=_line(built, failure.span))
            yield Result(scenario.title, scenario.node.span, failure)


def _line(built: Build, span: Span) -> str:
    for address, text in built.loader.texts.items():
        if built.loader.shown_as(address) == span.file:
            return text.split("\n")[span.line - 1].strip()
    return ""


def _run(
    compiled: Compiled, scenario: s.Scenario, instances: dict[int, Instance]
) -> Failure | None:
    players, span = len(scenario.node.seats), scenario.node.span
    try:
        if scenario.settings:
            instance = assemble(compiled, players, scenario.settings)
        else:
            instance = instances[players] = instances.get(players) or assemble(compiled, players)
    except CompileError as refusal:
        found = refusal.diagnostic
        return Failure(
            found.message, Span(found.file, found.line, found.column), None, None, (), ()
        )
    runner = Runner(
        GameState(instance.program, 0, True, True), [seat.text for seat in scenario.node.seats]
    )
    try:
        setup = compiled.world.named("scenario_setup")
        if isinstance(setup, s.Routine):
            runner.start(False, instance.code(setup))
        instance.code(scenario.script)(runner.state, runner)
        runner.finish()
    except FAULTS as fault:
        error = rule_error(fault, runner.state, span)
        unmet = fault if isinstance(fault, UnmetError) else None
        return Failure(
            runner.with_names(error.message),
            Span(error.file, error.line, error.column),
            runner.with_names(unmet.expected) if unmet and unmet.expected else None,
            runner.with_names(unmet.actual) if unmet and unmet.actual else None,
            () if unmet else error.causes,
            tuple(runner.log()),
        )
    return None


class Runner:
    """What a scenario's own statements call. Whoever is not mentioned passes."""

    def __init__(self, state: GameState, seat_names: list[str]) -> None:
        self.state = state
        self._seat_names = seat_names
        self._renderer = ValueRenderer(state.program, None)
        self._renderer.bit = EVERYONE
        self._dice: list[int] = []
        self._draws: list[str] = []
        self._random = Random(0)
        self._result: Any = None
        self._sought: str | None = None
        self._patience = _MOST_UNATTENDED_DECISIONS

    def with_names(self, text: str) -> str:
        for seat in reversed(range(len(self._seat_names))):
            text = text.replace(player_name(seat), self._seat_names[seat])
        return text

    def log(self) -> list[str]:
        return [
            self.with_names(self._renderer.sentence(entry[0])) for entry in self.state.whole_log()
        ]

    def start(self, wants_result: bool, code: Code, *arguments: Any) -> Any:
        self.settle()
        if self.state.ending:
            raise UnmetError("the game is already over")
        if self.state.questions:
            raise UnmetError(f"this cannot begin yet: {self._waiting()}")
        self.state.fuel = STEPS
        self._result = driver.begin(self.state, code, *arguments)
        self._resolve_chance()
        if wants_result:
            self.settle()
            if self._result is PAUSE or self.state.ending:
                raise UnmetError(f"this has given no value: {self._waiting()}")
        return self._result

    def finish(self) -> None:
        self.settle()
        if unused := [*map(str, self._dice), *self._draws]:
            raise UnmetError(f"these fixed dice or draws were never used: {', '.join(unused)}")

    # ---- Steering

    def dice(self, *faces: int) -> None:
        self._dice += faces

    def draws(self, *shaped: Any) -> None:
        self._draws += map(self._id, shaped[::2], shaped[1::2])

    def pick(self, seat: int, value_type: RuntimeType, value: Any) -> None:
        wanted = self._id(value_type, value)
        while True:
            question = self._question_for(seat)
            index = self._find(question, wanted, value_type, value) if question else None
            if question and index is not None and not (wanted == options.PASS and self._window()):
                self._answer(question, index)
                return
            if not self._pass_once():
                raise UnmetError(f"{player_name(seat)} cannot pick `{wanted}`: {self._waiting()}")

    def wait_for(self, kinds: frozenset[int], name: str) -> None:
        while not (self._window() and self.state.events[-1][KIND].number in kinds):
            if not self._pass_once():
                raise UnmetError(f"no window opened for `{name}`: {self._waiting()}")

    def everyone_passes(self) -> None:
        if not self._window():
            raise UnmetError(f"no window is open: {self._waiting()}")
        event = self.state.events[-1]
        while self._window() and self.state.events[-1] is event:
            self._pass_once()

    def settle(self) -> None:
        while self._pass_once():
            pass

    # ---- Observing

    def winners(self) -> tuple[int, ...]:
        return self.state.ending[0] if self.state.ending else ()

    def asked(self, seat: int) -> bool:
        return self._question_for(seat) is not None

    def offered(self, seat: int, value_type: RuntimeType, value: Any) -> bool:
        state, wanted = self.state, self._id(value_type, value)
        if not any(kind.is_answer and kind.name == wanted for kind in state.program.events):
            self.settle()
        if self._window():
            found = legality.reactions(state, seat, len(state.events) - 1, state.events[-1][KIND])
            return any(play.name == wanted for play, _, _ in found)
        question = self._question_for(seat)
        return question is not None and self._find(question, wanted, value_type, value) is not None

    def logged(self, text: str) -> bool:
        self._sought = f'a line with "{text}"'
        return any(self.with_names(text) in line for line in self.log())

    def expect(self, holds: bool, compared: tuple[Any, ...]) -> None:
        sought, self._sought = self._sought, None
        if holds:
            return
        operator, *sides = compared
        if not sides and sought:
            raise UnmetError(
                "the log is not as expected", f"a test of {sought} to hold", "it does not"
            )
        if not sides:
            raise UnmetError("this is not so", "true", f"false; {self._waiting()}")
        actual, expected = (
            self._renderer.text(value_type, freeze(self.state, value_type, value))
            for value_type, value in (sides[:2], sides[2:])
        )
        raise UnmetError("this is not so", _RELATIONS[operator] + expected, actual)

    # ---- Driving the game

    def _id(self, value_type: RuntimeType, value: Any) -> str:
        program = self.state.program
        if value_type.kind == "card" and value is not None:
            return program.face_table.ids[self.state.faces[int(value)]]
        return options.value_id(program, value_type, value)

    def _find(
        self, question: Question, wanted: str, value_type: RuntimeType, value: Any
    ) -> int | None:
        offered = question.point.type
        if (
            value_type.kind == "card"
            and offered
            and offered.kind == "card"
            and value in question.options
        ):
            return question.options.index(value)
        ids = options.identify(self.state, question)[0]
        return ids.index(wanted) if wanted in ids else None

    def _question_for(self, seat: int) -> Question | None:
        return next((each for each in self.state.questions if each.seat == seat), None)

    def _window(self) -> Question | None:
        return next((each for each in self.state.questions if each.point is REACTION), None)

    def _pass_once(self) -> bool:
        question = self._window()
        if question:
            self._answer(question, len(question.options) - 1)
        return question is not None

    def _answer(self, question: Question, index: int) -> None:
        self._result = driver.answer(self.state, question, index)
        self._resolve_chance()

    def _resolve_chance(self) -> None:
        state = self.state
        while True:
            self._patience -= 1
            if self._patience < 0:
                raise UnmetError("play goes on and on without coming to a choice")
            if not state.questions or state.questions[0].seat is not CHANCE:
                return
            question = state.questions[0]
            self._result = driver.answer(state, question, self._chance_outcome(question))

    def _chance_outcome(self, question: Question) -> int:
        ids = options.identify(self.state, question)[0]
        if question.point is DIE and self._dice:
            face = str(self._dice.pop(0))
            if face not in ids:
                raise UnmetError(f"a die with {len(ids)} sides cannot show {face}")
            return ids.index(face)
        if question.point is not DIE and self._draws and self._draws[0] in ids:
            return ids.index(self._draws.pop(0))
        return self._random.choices(range(len(ids)), question.weights)[0]

    def _waiting(self) -> str:
        if not self.state.questions:
            return "the game is over" if self.state.ending else "nobody is being asked anything"
        question = self.state.questions[0]
        ids = [f"`{option}`" for option in options.identify(self.state, question)[0]]
        listed = in_words(ids, "or") if len(ids) <= 12 else f"{', '.join(ids[:12])}, ..."
        prompt = self._renderer.sentence(question.prompt) if question.prompt else ""
        return f'{player_name(question.seat)} is asked "{prompt}" and may pick {listed}'
