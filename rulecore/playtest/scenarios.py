"""Runs the scenarios that are written in the language."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

from attrs import evolve, frozen

from rulecore.api.loading import Build
from rulecore.compile.assembly import Assembly
from rulecore.compile.compiler import Compiled, Module
from rulecore.compile.faults import FAULTS, rule_error
from rulecore.diagnostics import CompileError, Span
from rulecore.engine.memo import Costly
from rulecore.engine.observer import Source
from rulecore.engine.program import Program
from rulecore.engine.state import ITEMS_PER_STEP, GameState, LoggedLine
from rulecore.errors import RulesetError
from rulecore.ir import symbols as s
from rulecore.limits import SCENARIO_STEPS, STEPS
from rulecore.playtest.scenario_runner import Runner, UnmetError
from rulecore.playtest.tracing import Step, Tracer
from rulecore.playtest.types import Place, ScenarioFailure, ScenarioResult

_STEPS_PER_ROUTINE = 10
_STEPS_PER_LINE_READ = 10


@frozen
class Failure:
    message: str
    span: Span
    expected: str | None
    actual: str | None
    causes: tuple[str, ...]
    log: tuple[str, ...]
    source: str = ""
    is_in_setup: bool = False

    def as_json(self) -> ScenarioFailure:
        return {
            **_place(self.span),
            "message": self.message,
            "expected": self.expected,
            "actual": self.actual,
            "causes": list(self.causes),
            "log": list(self.log),
        }


@frozen
class Result:
    title: str
    span: Span
    failure: Failure | None
    # None if it could not be set up, or ran out of the steps that all scenarios share.
    repeatable: s.Scenario | None = None

    def as_json(self) -> ScenarioResult:
        failure = self.failure.as_json() if self.failure else None
        return {"title": self.title, **_place(self.span), "failure": failure}


def _place(span: Span) -> Place:
    return {"file": span.file, "line": span.line, "column": span.column}


class _Meter:
    """Adds up the steps of a whole run, since each choice and call starts a budget afresh."""

    def __init__(self) -> None:
        self.left = SCENARIO_STEPS
        self._paid: set[Costly] = set()

    def spend(self, steps: int) -> None:
        self.left -= steps
        if self.left < 0:
            raise UnmetError(f"the scenarios take more than {SCENARIO_STEPS:,} steps in all")

    def settle(self, state: GameState) -> None:
        """Counts what a scenario spent after its last choice, and on results that are kept."""
        fresh = set(state.account.paid if state.account else ()) - self._paid
        self._paid |= fresh
        self.left -= STEPS - state.fuel + sum(result.steps for result in fresh)


class _MeteredState(GameState):
    """Tells the meter what was spent, whenever its budget is filled again."""

    def __init__(self, program: Program, meter: _Meter) -> None:
        self._meter, self._fuel = meter, STEPS
        super().__init__(program, 0, True, True)

    @property
    def fuel(self) -> int:
        return self._fuel

    @fuel.setter
    def fuel(self, fuel: int) -> None:
        spent, self._fuel = STEPS - self._fuel, fuel
        if fuel == STEPS and spent > 0:
            self._meter.spend(spent)

    def whole_log(self) -> list[LoggedLine]:
        lines = super().whole_log()
        self.fuel -= _STEPS_PER_LINE_READ * len(lines)
        return lines


def run_scenarios(built: Build, only: str = "") -> Iterator[Result]:
    """Raises RulesetError if the ruleset or a scenario has a mistake in it."""
    stages = built.sound()
    with stages.compiled.lock:
        try:
            module = stages.compiled.scenarios
        except CompileError as error:
            raise RulesetError([error.diagnostic]) from None
    # Scenarios put their runner among a program's globals, so they share none with games.
    assemblies: dict[int, Assembly] = {}
    meter = _Meter()
    for scenario in stages.ruleset.scenarios:
        if only.lower() in scenario.title.lower():
            failure = _run(stages.compiled, module, scenario, assemblies, meter)
            failure = failure and evolve(failure, source=_line(built, failure.span))
            is_whole = meter.left >= 0 and not (failure and failure.is_in_setup)
            yield Result(scenario.title, scenario.span, failure, scenario if is_whole else None)


def _line(built: Build, span: Span) -> str:
    for address, text in built.loader.texts.items():
        if built.loader.shown_as(address) == span.file:
            return text.split("\n")[span.line - 1].strip()
    return ""


def _run(
    compiled: Compiled,
    module: Module,
    scenario: s.Scenario,
    assemblies: dict[int, Assembly],
    meter: _Meter,
) -> Failure | None:
    players, span = len(scenario.seats), scenario.span
    if meter.left < 0:
        message = f"this was not run: the scenarios before it took over {SCENARIO_STEPS:,} steps"
        return Failure(message, span, None, None, (), ())
    try:
        assembly = None if scenario.settings else assemblies.get(players)
        if assembly is None:
            # If setting up fails, it is taken to have spent all that it could.
            meter.left -= compiled.setup_steps + _STEPS_PER_ROUTINE * len(compiled.names)
            assembly = Assembly(compiled, players, scenario.settings)
            meter.left += assembly.instance.scratch.fuel - len(assembly.constants.slots)
            _ = assembly.program
            assembly.instance.load(module)
        if not scenario.settings:
            assemblies[players] = assembly
    except CompileError as refusal:
        found = refusal.diagnostic
        span = Span(found.file, found.line, found.column)
        return Failure(found.message, span, None, None, (), (), is_in_setup=True)
    runner = Runner(_MeteredState(assembly.program, meter), scenario.seats)
    meter.left -= len(assembly.program.slots) // ITEMS_PER_STEP
    try:
        _perform(assembly, scenario, runner)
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
    finally:
        meter.settle(runner.state)
    return None


def _perform(assembly: Assembly, scenario: s.Scenario, runner: Runner) -> None:
    instance = assembly.instance
    instance.namespace["runner"] = runner
    if setup := instance.ruleset.entry_points.get("scenario_setup"):
        runner.start(False, instance.code(setup))
    instance.code(scenario.script)(runner.state)
    runner.finish()


def repeat(
    assembly: Assembly,
    scenario: s.Scenario,
    watching: Callable[[Runner], AbstractContextManager[None]],
) -> None:
    """Runs a result's `repeatable` again, to be watched. Its first run has bounded its work."""
    _ = assembly.program
    assembly.instance.load(assembly.instance.compiled.scenarios)
    runner = Runner(GameState(assembly.program, 0, True, True), scenario.seats)
    with suppress(*FAULTS), watching(runner):
        _perform(assembly, scenario, runner)


def trace(built: Build, result: Result, tell: Callable[[Step], None]) -> None:
    """Tells each change that a scenario made, with the line that made it."""
    if (scenario := result.repeatable) is None:
        return

    @contextmanager
    def watching(runner: Runner) -> Iterator[None]:
        tracer = Tracer(None, lambda step: tell(step._replace(text=runner.with_names(step.text))))
        runner.state.observer = tracer
        tracer.started(runner.state)
        # The scenario's own lines are not traced, so their changes are credited to its title.
        tracer.statement_began(runner.state, Source(scenario.span, "the scenario"))
        try:
            yield
        finally:
            tracer.statement_ended(runner.state)

    compiled = built.sound().compiled
    traced = Assembly(compiled, len(scenario.seats), scenario.settings, is_traced=True)
    repeat(traced, scenario, watching)
