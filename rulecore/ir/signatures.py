"""The terms in which `operations.py` describes an operation."""

from __future__ import annotations

from enum import Enum, IntEnum, auto
from typing import Final

from attrs import frozen

from rulecore.ir.types import Type


class Form(Enum):
    """How an operation is written."""

    OPERATOR = auto()
    # A bare name, like `players`.
    VALUE = auto()
    # After a dot, like `card.face`.
    MEMBER = auto()
    # A call, like `count(xs)`.
    BUILTIN = auto()
    # A statement, or a part of one, that the checker translates.
    INTERNAL = auto()


class Takes(Enum):
    """A parameter that no one type describes."""

    ANYTHING = auto()
    # Any list. A zone does for the list of its cards.
    LIST = auto()
    # A list of things that have option ids.
    CHOICES = auto()
    # What the first argument is a list of.
    ITEM = auto()
    # A query with `by`, which becomes pairs of rank and item.
    RANKING = auto()
    # One player or a list of them, which becomes a list.
    SEATS = auto()
    # A zone for the same deck as the first argument.
    SAME_DECK = auto()
    ENTRY = auto()
    # An event in progress.
    EVENT = auto()
    # A call to an event.
    NEW_EVENT = auto()
    # The name of an event, card, deck or action.
    TRIGGER = auto()
    # An option's name, id or value, which becomes a runtime type and a value.
    OPTION = auto()


class Gives(Enum):
    """A result whose type follows from the arguments."""

    # The type of the first argument.
    SAME = auto()
    # An item of the first argument, or none.
    MAYBE_ITEM = auto()
    # A card of the arguments' deck, or none.
    MAYBE_CARD = auto()
    # A face, a zone, or a list of faces, of the first argument's deck.
    FACE = auto()
    ZONE = auto()
    FACES = auto()
    # A card of the first argument's deck.
    CARD = auto()
    # A player if the first argument's deck is `per player`, and otherwise perhaps none.
    OWNER = auto()
    MAYBE_EVENT = auto()
    EVENTS = auto()
    # The code that checks this operation works it out.
    CHECKED = auto()


class Effect(IntEnum):
    """What an operation does besides giving its result, and what that result depends on."""

    # The result can differ as play goes on.
    READS = auto()
    # It depends on a card's face, which may be a secret.
    READS_FACE = auto()
    # It depends on who has seen what, which SHOWS changes.
    READS_SEEN = auto()
    # It depends on which events are pending, which CANCELS changes.
    READS_STACK = auto()
    # It runs the author's code, and so may read whatever that does.
    CALLS = auto()
    # It can go wrong, in which case the error points at this very expression.
    FAULTS = auto()
    # It picks a fixed part out of its arguments, so no action can change the result.
    SELECTS = auto()
    # Its argument may be made public, whatever secrets it was worked out from.
    DISCLOSES = auto()
    # It sums up a list, and so gives away no one item.
    SUMMARISES = auto()

    # An operation with any of the rest is an action: it needs a statement of its own.
    WRITES = auto()
    SHOWS = auto()
    # It moves a card, which rules may be watching for.
    MOVES = auto()
    CANCELS = auto()
    LOGS = auto()
    # It may wait for a choice, by a seat or by chance.
    PAUSES = auto()
    # Play never goes on to the next statement.
    ENDS = auto()


READS: Final = Effect.READS
READS_FACE: Final = Effect.READS_FACE
READS_SEEN: Final = Effect.READS_SEEN
READS_STACK: Final = Effect.READS_STACK
CALLS: Final = Effect.CALLS
FAULTS: Final = Effect.FAULTS
SELECTS: Final = Effect.SELECTS
DISCLOSES: Final = Effect.DISCLOSES
SUMMARISES: Final = Effect.SUMMARISES
WRITES: Final = Effect.WRITES
MOVES: Final = Effect.MOVES
SHOWS: Final = Effect.SHOWS
CANCELS: Final = Effect.CANCELS
LOGS: Final = Effect.LOGS
PAUSES: Final = Effect.PAUSES
ENDS: Final = Effect.ENDS

_ACTIONS: Final = frozenset([WRITES, SHOWS, CANCELS, LOGS, PAUSES, ENDS])


class Cost(Enum):
    """What an operation draws from the step budget, beyond counting as one operation."""

    # Nothing, or what its runtime function charges itself.
    FLAT = auto()
    # A pass over its first argument, or its last, if that is a list or holds one.
    SCANS_FIRST = auto()
    SCANS_LAST = auto()
    # A pass over each argument that is a list.
    SCANS_ALL = auto()
    # A pass over its result, if that is a list of lists.
    BUILDS = auto()


@frozen(eq=False)
class Operation:
    form: Form
    name: str
    parameters: dict[str, Type | Takes]
    result: Type | Gives
    effects: frozenset[Effect]
    # `module.function` in the engine, or for a scenario a method of its runner. With None, a back
    # end writes the operation out in place.
    runtime: str | None
    help: str
    cost: Cost = Cost.FLAT
    # How many of the last parameters may be left out.
    optional: int = 0
    # Whether the last parameter takes any number of arguments.
    repeats: bool = False
    in_scenarios_only: bool = False

    @property
    def is_action(self) -> bool:
        return not self.effects.isdisjoint(_ACTIONS)

    @property
    def is_pure(self) -> bool:
        """Whether the same arguments always give the same result, and nothing else happens."""
        return not (self.is_action or READS in self.effects or CALLS in self.effects)

    @property
    def usage(self) -> str:
        """How it is written, with `?` after what may be left out."""
        names = list(self.parameters)
        if self.form is Form.VALUE:
            return self.name
        if self.form is Form.MEMBER:
            return f"{names[0]}.{self.name}"
        needed = len(names) - self.optional
        written = [name + "?" * (place >= needed) for place, name in enumerate(names)]
        return f"{self.name}({', '.join(written + ['...'] * self.repeats)})"
