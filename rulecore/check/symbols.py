"""What a ruleset declares, filled in as it is checked."""

from __future__ import annotations

from collections.abc import Callable

from attrs import Factory, define

from rulecore.check import ir
from rulecore.check.types import UNKNOWN, VOID, Type
from rulecore.diagnostics import Span
from rulecore.syntax import nodes as n


@define(eq=False, repr=False)
class Symbol:
    name: str
    span: Span
    # Works out this symbol's type. It runs when the type is first needed, so order is free.
    resolver: Callable[[], None] | None = None
    is_resolving: bool = False


@define(eq=False, repr=False)
class Parameter:
    name: str
    span: Span
    type: Type = UNKNOWN
    default: Routine | None = None


@define(eq=False, repr=False)
class Routine(Symbol):
    """Any code: a function or procedure, and also each condition, effect and initial value.

    `mode` is "constant", "function", "procedure" or "scenario", each allowed more than the last.
    """

    mode: str = "function"
    parameters: list[Parameter] = Factory(list)
    variables: list[ir.Variable] = Factory(list)
    result: Type = VOID
    body: ir.Block = Factory(list)
    calls: dict[Routine, Span] = Factory(dict)
    reads_play_at: Span | None = None


@define(eq=False, repr=False)
class Setting(Symbol):
    label: str | None = None
    type: Type = UNKNOWN
    value: Routine | None = None
    bounds: Routine | None = None


@define(eq=False, repr=False)
class StateVariable(Symbol):
    label: str | None = None
    keys: tuple[Type, ...] = ()
    type: Type = UNKNOWN
    initial: Routine | None = None


@define(eq=False, repr=False)
class Field(Symbol):
    """A column of a type or deck. `cells` gives the code for each entry's value, by its number."""

    type: Type = UNKNOWN
    default: Routine | None = None
    cells: dict[int, Routine] = Factory(dict)


@define(eq=False, repr=False)
class Entry(Symbol):
    """A named member of a type, or the face of a card."""

    type: Type = UNKNOWN
    number: int = 0
    effect: Routine | None = None
    play: Event | None = None


@define(eq=False, repr=False)
class EntryType(Symbol):
    entries: list[Entry] = Factory(list)
    fields: dict[str, Field] = Factory(dict)
    # By field, where a default is given that every entry overrides.
    unused_defaults: dict[str, Span] = Factory(dict)


@define(eq=False, repr=False)
class Deck(EntryType):
    """Its `fields` are those that only its own cards have."""

    label: str = ""
    text: str = ""
    back: str = "a hidden card"


@define(eq=False, repr=False)
class Zone(Symbol):
    label: str = ""
    deck: Deck | None = None
    owner: Type | None = None
    viewers: Routine | None = None
    is_playable: bool = False


@define(eq=False, repr=False)
class Record(Symbol):
    parameters: list[Parameter] = Factory(list)
    # How many parts one value has, those of the records inside it included.
    parts: int = 0


@define(eq=False, repr=False)
class Target:
    choice: ir.Choice
    candidates: Routine
    prompt: Routine
    labels: Routine | None


@define(eq=False, repr=False)
class Answer:
    """An `answers` clause with the events that it names, or `anytime`, which names none."""

    span: Span
    events: frozenset[Event] | None
    condition: Routine | None


@define(eq=False, repr=False)
class Event(Record):
    """A declared event, or the playing of one card or action. Its parameters are its fields."""

    number: int = 0
    label: str = ""
    text: Routine | None = None
    body: Routine | None = None
    says: Routine | None = None
    window: Routine | None = None
    stop: Routine | None = None
    is_play: bool = False
    face: Entry | None = None
    answers: list[Answer] = Factory(list)
    targets: list[Target] = Factory(list)
    cost: Routine | None = None

    def field(self, name: str) -> Parameter | None:
        return next((field for field in self.parameters if field.name == name), None)


@define(eq=False, repr=False)
class Rule(Symbol):
    label: str | None = None
    timing: str = "after"
    events: frozenset[Event] = frozenset()
    condition: Routine | None = None
    body: Routine | None = None


@define(eq=False, repr=False)
class Readout(Symbol):
    word: str = "display"
    label: str | None = None
    role: str | None = None
    per: Type | None = None
    tallied: frozenset[Event] = frozenset()
    read: Routine | None = None


@define(eq=False, repr=False)
class Scenario:
    node: n.Scenario
    title: str
    settings: dict[Setting, Routine]
    script: Routine
