"""The shapes of the results that only the RPC methods give."""

from typing import NotRequired

from typing_extensions import TypedDict

from rulecore.api.types import DecisionKind, Seat


class Pending(TypedDict):
    id: str
    seat: Seat
    kind: DecisionKind
    prompt: str
    stop: bool
    options: tuple[str, ...]
    weights: tuple[int, ...] | None


class Outcome(TypedDict):
    winners: tuple[int, ...]
    scores: tuple[int, ...]
    reason: str


class Standing(TypedDict):
    players: int
    pending: list[Pending]
    outcome: Outcome | None


class Status(Standing):
    game: str


class RulesHandle(TypedDict):
    rules: str


class BotHandle(TypedDict):
    bot: str


class Diagnostic(TypedDict):
    code: str
    severity: str
    message: str
    file: str
    line: int
    column: int
    end_line: int
    end_column: int
    hint: str | None


class ErrorData(TypedDict):
    """`type` is the error's class in Python, and the rest are its attributes."""

    type: str
    diagnostics: NotRequired[list[Diagnostic]]
    message: NotRequired[str]
    file: NotRequired[str]
    line: NotRequired[int]
    column: NotRequired[int]
    causes: NotRequired[list[str]]


class Error(TypedDict):
    code: int
    message: str
    data: NotRequired[ErrorData]
