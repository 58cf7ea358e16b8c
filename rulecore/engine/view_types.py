"""The shapes of what a game shows. The RPC schema is generated from these.

Later versions may add keys, but none is ever taken away or given another meaning.
"""

from typing import Any, Literal, NotRequired, TypeAlias

# The schema's generator needs this TypedDict before Python 3.12.
from typing_extensions import TypedDict

# A value of the ruleset. A player is a seat, an entry or zone is its id, a card is a `Card`, and a
# record or anything per entry is a dict.
Value: TypeAlias = Any
Seat: TypeAlias = int | Literal["chance"]
DecisionKind: TypeAlias = Literal["action", "reaction", "chance"]


class Appearance(TypedDict):
    name: str
    text: str
    icon: str
    tint: str


class Entry(Appearance):
    id: str
    type: str
    fields: dict[str, Value]


class SeenCard(Appearance):
    face: str
    deck: str
    fields: dict[str, Value]
    state: NotRequired[dict[str, Value]]
    # In words, the state that has changed from its first value.
    marks: NotRequired[list[str]]


class HiddenCard(TypedDict):
    """Its name is what the deck calls the back of a card."""

    face: None
    deck: str
    name: str
    state: NotRequired[dict[str, Value]]
    # In words, the state that has changed from its first value.
    marks: NotRequired[list[str]]


Card: TypeAlias = HiddenCard | SeenCard


class PlayerReference(TypedDict):
    kind: Literal["player"]
    seat: int


class NumberReference(TypedDict):
    kind: Literal["number"]
    value: int


class EntryReference(TypedDict):
    kind: Literal["entry"]
    id: str
    type: str


class NamedReference(TypedDict):
    kind: Literal["face", "zone"]
    id: str


class CardReference(TypedDict):
    """An option also says where its card lies, as a place in that zone's `cards`."""

    kind: Literal["card"]
    card: Card
    zone: NotRequired[str]
    index: NotRequired[int]


Reference: TypeAlias = (
    PlayerReference | NumberReference | EntryReference | NamedReference | CardReference
)


class Part(TypedDict):
    """A stretch of a sentence."""

    text: str
    refers_to: Reference | None


class Option(TypedDict):
    id: str
    label: str
    parts: list[Part]
    text: str
    refers_to: Reference | None
    timing: Literal["answer", "anytime"] | None


class Play(TypedDict):
    """A card or an action."""

    id: str
    name: str
    text: str


class Decision(TypedDict):
    id: str
    seat: Seat
    kind: DecisionKind
    prompt: str
    parts: list[Part]
    stop: bool
    options: list[Option]
    chosen: list[str]
    playing: Play | None
    weights: list[int] | None


class Zone(TypedDict):
    id: str
    name: str
    label: str
    deck: str
    owner: Reference | None
    seen_by: list[int]
    shuffled: int
    # True if the rules keep the cards in order, so that a table should not sort them again.
    is_sorted: NotRequired[bool]
    cards: list[Card]


class DisplayHeading(TypedDict):
    name: str
    label: str
    role: str | None
    per: str | None
    type: str


class Display(DisplayHeading):
    """Per player, `value` and `text` are lists; per entry, they are dicts by id."""

    value: Value
    text: str | list[str] | dict[str, str]


class LogEntry(TypedDict):
    event: str | None
    fields: dict[str, Value]
    cause: str | None
    text: str
    parts: list[Part]


class StackEntry(LogEntry):
    answerable: bool


class Ending(TypedDict):
    winners: list[int]
    scores: list[int]
    reason: str
    parts: list[Part]


class View(TypedDict):
    """All that one seat may know of the present."""

    seat: Seat | None
    players: int
    state: dict[str, Value]
    zones: list[Zone]
    displays: list[Display]
    stack: list[StackEntry]
    waiting_for: list[Seat]
    outcome: Ending | None
    decision: Decision | None
