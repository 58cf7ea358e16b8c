"""What the menus take and give, as JSON."""

from __future__ import annotations

from typing import Any, Literal, NotRequired, TypedDict

Mark = Literal["", "added", "changed", "removed"]
Timing = Literal["after", "before", "forbids"]


class Place(TypedDict):
    file: str
    line: int


class Origin(TypedDict):
    """A declaration of the entry file. A procedure may be replaced several times: see `turn`."""

    name: str
    # Which `replace` of that name it is, counting from 0.
    turn: NotRequired[int]


class Rewrite(TypedDict):
    """The whole new text of one file."""

    file: str
    text: str


# ---- Browsing


class Looks(TypedDict):
    id: str
    name: str
    icon: str
    tint: str


class Control(TypedDict):
    """How a value is entered. One that is "fixed" can be changed only in the text."""

    kind: Literal["number", "text", "bool", "choice", "list", "fixed"]
    is_optional: bool
    choices: NotRequired[list[Looks]]
    item: NotRequired[Control]


class Field(TypedDict):
    """A setting, or one field of an entry. `was` is in words, where the variant has changed it."""

    name: str
    label: str
    control: Control
    value: Any
    note: str
    was: str | None
    can_put_back: bool


class Thing(Looks):
    """An entry, a card or a rule. `value` is the number that a table shows on a card."""

    text: str
    mark: Mark
    copies: NotRequired[int]
    value: NotRequired[int]
    # For a rule: where it is written, and which declaration it is if it is the entry file's.
    place: NotRequired[Place]
    origin: NotRequired[Origin]
    # Whether it can be changed or removed only in the text.
    is_fixed: NotRequired[bool]


class Section(TypedDict):
    """`id` is the name of the type or deck, and `noun` what one of its things is called."""

    id: str
    sort: Literal["deck", "type", "rules"]
    title: str
    noun: str
    about: str
    is_minor: bool
    is_board: bool
    things: list[Thing]


class Stale(TypedDict):
    """A rule or card whose words state a number that it no longer has. `words` are the new ones."""

    origin: Origin
    name: str
    words: str


class Contents(TypedDict):
    game: str
    is_variant: bool
    heading: list[Field]
    settings: list[Field]
    sections: list[Section]
    warnings: list[str]
    stale: list[Stale]


class Details(TypedDict):
    fields: list[Field]
    place: Place | None
    can_put_back: bool
    can_remove: bool
    # Whether the entry file declares it, with an effect.
    can_reopen: bool


# ---- Building


class Trigger(TypedDict):
    """Something that happens in a game, which a rule or card can follow."""

    id: str
    words: str
    hint: str
    group: str
    timings: list[Timing]


class Slot(TypedDict):
    """`label` is set if the phrase's words have no place for it. `first` is what it starts as."""

    type: str
    label: str
    hint: str
    first: Node


class Node(TypedDict):
    """A phrase with its slots filled. `typed` is for a plain number or text."""

    id: str
    parts: list[Node]
    typed: NotRequired[str]


class Wording(TypedDict):
    """`words` has `{0}` for the first slot. `yours` is the same, for when that is "you"."""

    words: str
    yours: str
    hint: str
    icon: str
    group: str
    type: str
    slots: list[Slot]
    # Whether it has a value only once the rule is running, so that no condition can use it.
    is_late: bool
    # For a condition that compares the players: the value that it compares.
    about: str


class Menus(TypedDict):
    """Each list has the ids of phrases, the likeliest first."""

    phrases: dict[str, Wording]
    # By the type of a slot, what fits there.
    options: dict[str, list[str]]
    # What a condition can be about, and by its type the ways of testing it.
    subjects: list[str]
    tests: dict[str, list[str]]
    deeds: list[str]


class Way(TypedDict):
    id: Literal["plain", "anytime", "answers"]
    words: str


class Form(TypedDict):
    """What a new rule, card or entry needs. With no `ways`, it can have no effect."""

    fields: list[Field]
    ways: list[Way]
    triggers: list[Trigger]


class Draft(TypedDict, total=False):
    """A new rule, or with an `owner` a new card of that deck or entry of that type."""

    # The declaration that it takes the place of.
    origin: Origin
    owner: str
    after: str
    # A rule's are `name` and `text`. Whatever is left out or empty keeps the game's default.
    fields: dict[str, Any]
    way: str
    trigger: str
    timing: Timing
    needs_all: bool
    tests: list[Node]
    deeds: list[Node]
    # Whether changes of state go unlogged, as in a card that was typed so.
    is_silent: bool


class Preview(TypedDict):
    """`words` says what it does, and is its text unless the author writes one."""

    source: str
    words: str
