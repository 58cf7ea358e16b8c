"""The shapes of what scenarios and simulations give. The RPC schema is generated from these."""

from typing import Literal, TypeAlias

from typing_extensions import TypedDict

from rulecore.api.types import Value

Unit: TypeAlias = Literal["share", "rate", "number"]
Verdict: TypeAlias = Literal["changed", "unsure", "noise", "too_few", "unmatched"]
ProblemKind: TypeAlias = Literal["faulty", "endless"]


class Place(TypedDict):
    file: str
    line: int
    column: int


class ScenarioFailure(Place):
    message: str
    expected: str | None
    actual: str | None
    causes: list[str]
    log: list[str]


class ScenarioResult(Place):
    title: str
    failure: ScenarioFailure | None


class Figure(TypedDict):
    """`interval` holds the two ends of a 95% interval, unless there were too few games."""

    label: str
    value: float
    interval: list[float] | None
    games: int


class FigureGroup(TypedDict):
    label: str
    unit: Unit
    truncated: bool
    figures: dict[str, Figure]


class Problem(TypedDict):
    """`save` is the text of the first such game's save. The commands give its file's path."""

    kind: ProblemKind
    games: int
    message: str
    save: str | None


class Simulation(TypedDict):
    ruleset: str
    variants: list[str]
    settings: dict[str, Value]
    players: int
    bots: list[str]
    rotate: bool
    seed: int
    games: int
    unfinished: int
    interrupted: bool
    stalled: int | None
    wins: list[int]
    mean_scores: list[float | None]
    groups: dict[str, FigureGroup]
    problems: list[Problem]


class FigureDifference(TypedDict):
    group: str
    figure: str
    base: float | None
    variant: float | None
    difference: float | None
    interval: list[float] | None
    verdict: Verdict


class Headline(TypedDict):
    """One of the differences, in words and rounded numbers that are ready to show."""

    group: str
    figure: str
    label: str
    base: str
    variant: str
    difference: str
    interval: str
    verdict: Verdict


class Comparison(TypedDict):
    summary: str
    applied: dict[str, int]
    headlines: list[Headline]
    base: Simulation
    variant: Simulation
    differences: list[FigureDifference]
