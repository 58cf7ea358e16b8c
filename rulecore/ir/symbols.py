"""What a ruleset declares. The checker fills these in, and nothing changes them afterwards."""

from __future__ import annotations

from typing import Literal

from attrs import Factory, define, field

from rulecore.diagnostics import Span
from rulecore.ir import nodes as ir
from rulecore.ir.types import UNKNOWN, VOID, Type

# What a routine may do, each more than the last. A constant is worked out before play.
Mode = Literal["constant", "function", "procedure", "scenario"]


@define(eq=False, repr=False)
class Symbol:
    name: str
    span: Span
    # The ruleset that declares it, if a variant has hidden it behind a name of its own.
    qualifier: str | None = field(default=None, kw_only=True)

    @property
    def id(self) -> str:
        """What views, options and saves call it."""
        return f"{self.qualifier}.{self.name}" if self.qualifier else self.name


@define(eq=False, repr=False)
class Parameter:
    name: str
    span: Span
    type: Type = UNKNOWN
    default: Routine | None = None


@define(eq=False, repr=False)
class Routine(Symbol):
    """Any code: a function or procedure, and also each condition, effect and first value."""

    mode: Mode = "function"
    parameters: list[Parameter] = Factory(list)
    # What it is called with: its parameters, or such things as `event` and `me`.
    variables: list[ir.Variable] = Factory(list)
    result: Type = VOID
    body: ir.Block = Factory(list)
    # Each routine that it calls, with the first place where it does.
    calls: dict[Routine, Span] = Factory(dict)
    # The first place where it reads something that play can change.
    reads_play_at: Span | None = None

    @property
    def formula(self) -> ir.Expr | None:
        """What it gives, if it does nothing but give that."""
        body = self.body
        return body[0].value if len(body) == 1 and isinstance(body[0], ir.Return) else None

    @property
    def constant(self) -> ir.Const | None:
        formula = self.formula
        return formula if isinstance(formula, ir.Const) else None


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
    # For a secret: who sees an owner's value, and what the others may take it to be.
    viewers: Routine | None = None
    guesses: Routine | None = None
    # Whether the guesses are for each item of a list.
    guesses_items: bool = False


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
    # The fields that it got from the `for` of its declaration.
    factors: list[str] = Factory(list)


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
    is_per_player: bool = False


@define(eq=False, repr=False)
class Zone(Symbol):
    label: str = ""
    deck: Deck | None = None
    owner: Type | None = None
    viewers: Routine | None = None
    is_playable: bool = False
    is_sorted: bool = False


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
    # How many to choose, for a target that is a list.
    amount: Routine | None = None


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
    # Its `stop at` clauses: where tables treat an any-time play as a direct answer.
    stops_at: list[Answer] = Factory(list)
    targets: list[Target] = Factory(list)
    cost: Routine | None = None
    # Who puts the `after` rules in order.
    order: Routine | None = None
    # Whether it can be played other than as an answer, and the condition for that.
    is_playable: bool = False
    playable_when: Routine | None = None
    # For an action on a card: gives each copy that offers it, paired with its player.
    rows: Routine | None = None

    @property
    def id(self) -> str:
        return self.face.id if self.face else super().id

    @property
    def deck(self) -> Deck | None:
        return self.face.type.deck if self.face else None

    def parameter(self, name: str) -> Parameter | None:
        for parameter in self.parameters:
            if parameter.name == name:
                return parameter
        return None


@define(eq=False, repr=False)
class Rule(Symbol):
    label: str | None = None
    timing: str = "after"
    events: frozenset[Event] = frozenset()
    condition: Routine | None = None
    body: Routine | None = None
    # For a rule under `while in` or `until`: it fires once for each of these, which it is given.
    rows: Routine | None = None
    face: Entry | None = None
    # Whether it only ends something that lasts `until` its event. These run after all others.
    is_ending: bool = False


@define(eq=False, repr=False)
class Readout(Symbol):
    """A display, measure, check or invariant, as `word` says: a value read from outside play."""

    word: str = "display"
    label: str | None = None
    role: str | None = None
    per: Type | None = None
    tallied: frozenset[Event] = frozenset()
    read: Routine | None = None
    viewers: Routine | None = None


@define(eq=False, repr=False)
class Scenario:
    title: str
    span: Span
    seats: tuple[str, ...]
    settings: dict[Setting, Routine]
    script: Routine
