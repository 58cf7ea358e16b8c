"""The shapes of the data that the API gives. The RPC schema is generated from these."""

from typing_extensions import TypedDict

from rulecore.engine.view_types import (
    Appearance,
    Card,
    Decision,
    DecisionKind,
    Display,
    DisplayHeading,
    Entry,
    LogEntry,
    Option,
    Part,
    Play,
    Reference,
    Seat,
    SeenCard,
    StackEntry,
    Value,
    View,
    Zone,
)

__all__ = [
    "Appearance",
    "Card",
    "CatalogGame",
    "CatalogVariant",
    "Decision",
    "DecisionKind",
    "Description",
    "Display",
    "Entry",
    "Face",
    "Heading",
    "LogEntry",
    "Option",
    "Part",
    "Reference",
    "Seat",
    "SeenCard",
    "Setting",
    "StackEntry",
    "StateHeading",
    "Value",
    "View",
    "Zone",
]


class Heading(TypedDict):
    name: str
    title: str
    text: str


class Setting(TypedDict):
    name: str
    label: str
    type: str
    value: Value
    range: list[int] | None
    choices: list[str] | None


class StateHeading(TypedDict):
    """`per` names the type of each key, outermost first. State on cards has a `deck` instead."""

    name: str
    label: str
    type: str
    per: list[str]
    deck: str | None


class Face(Appearance):
    face: str
    deck: str
    fields: dict[str, Value]
    copies: int


class Deck(TypedDict):
    name: str
    label: str
    back: str
    cards: list[Face]


class Description(Heading):
    """A ruleset as it is for one number of players."""

    variants: list[Heading]
    players: list[int]
    settings: list[Setting]
    state: list[StateHeading]
    types: dict[str, list[Entry]]
    decks: list[Deck]
    actions: list[Play]
    displays: list[DisplayHeading]


class CatalogVariant(Heading):
    players: list[int]


class CatalogGame(CatalogVariant):
    """`languages` has the codes of its translations."""

    languages: list[str]
    variants: list[CatalogVariant]
