"""A ruleset as the engine sees it: tables and functions, made for one number of players.

At run time a player, an entry, a card, a face, a zone and a pending event are each an integer, a
list or a record is a tuple, and nothing is None. A `RuntimeType` says which of these a value is.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from attrs import Factory, define, field

from rulecore import kinds as k
from rulecore.semantics import Semantics
from rulecore.translation.language import Language

Code = Callable[..., Any]

# A template followed by the values of its holes: text that is worded only if someone reads it.
Phrase = tuple[Any, ...]


@define(eq=False)
class RuntimeType:
    kind: k.Kind
    item: RuntimeType | None = None
    table: EntryTable | None = None
    fields: tuple[tuple[str, RuntimeType], ...] = ()
    has_cards: bool = False
    # Neither a list nor a record.
    is_plain: bool = True

    @property
    def is_bulky(self) -> bool:
        """Whether a value of this type may take any amount of memory."""
        return self.kind in (k.LIST, k.RECORD, k.RESULT, k.TEXT)


# The places of some bulky values, each with whether it is a list whose length is all its size.
Bulky = tuple[tuple[int, bool], ...]


def bulky_among(types: Iterable[RuntimeType], first: int) -> Bulky:
    return tuple(
        (place, bool(each.item and not (each.item.is_bulky or each.has_cards)))
        for place, each in enumerate(types, first)
        if each.is_bulky
    )


NUMBER = RuntimeType(k.NUMBER)
PLAYER = RuntimeType(k.PLAYER)
CARD = RuntimeType(k.CARD, has_cards=True)
ZONE = RuntimeType(k.ZONE)
TEXT = RuntimeType(k.TEXT)


@define(eq=False)
class Column:
    type: RuntimeType
    values: tuple[Any, ...]


@define(eq=False)
class EntryTable:
    """The entries of one type, or the faces of all cards."""

    name: str
    ids: tuple[str, ...]
    columns: dict[str, Column] = Factory(dict)


@define(eq=False)
class Template:
    pieces: tuple[str, ...]
    holes: tuple[RuntimeType, ...] = ()
    bulky: Bulky = field(init=False)

    def __attrs_post_init__(self) -> None:
        self.bulky = bulky_among(self.holes, 1) if self.holes else ()


@define(eq=False)
class Home:
    """The three zones of a deck, or of one player's part of a deck that is `per player`."""

    pile: int
    discards: int
    in_play: int
    owner: int | None = None

    def checked(self) -> Home:
        return self


@define(eq=False)
class Deck:
    name: str
    label: str
    text: str
    back: str
    fields: tuple[str, ...]
    homes: tuple[Home, ...]
    faces: tuple[int, ...]
    # The zone of its destroyed cards, in a game that destroys any.
    destroyed: int = -1
    # Whether its cards' moves need more than the usual bookkeeping, and `piles.py` its pools.
    has_extras: bool = False
    has_pools: bool = False
    # Whether two of its cards can have the same face.
    has_twins: bool = False


@define(eq=False)
class Zone:
    """`viewers` has a bit for each seat that sees whatever enters, and all bits if it is public."""

    id: str
    name: str
    label: str
    deck: Deck
    # A `Home`, or a `NoHome` for a shared zone of a deck that is `per player`.
    home: Any
    owner_type: RuntimeType | None = None
    owner: int | None = None
    viewers: int = -1
    # The same seats, for views.
    seen_by: tuple[int, ...] = ()
    # Someone holds these cards, so the others cannot follow one by its position.
    is_held: bool = False
    # A hand that its holder cannot see. It keeps its order, and its cards show their marks.
    is_blind: bool = False
    is_sorted: bool = False
    is_playable: bool = False
    # The slot that holds how many of its cards are shuffled.
    bag: int = 0


@define(eq=False)
class Variable:
    """Declared state. `keys` gives the type, count and slot stride of each `per`."""

    name: str
    label: str | None
    type: RuntimeType
    slot: int
    keys: tuple[tuple[RuntimeType, int, int], ...]
    deck: Deck | None = None
    # For a secret: given its first owner, the seats that see it and the values to guess from.
    viewers: Code | None = None
    guesses: Code | None = None
    guesses_items: bool = False


@define(eq=False)
class Setting:
    name: str
    label: str | None
    type: RuntimeType
    value: Any
    bounds: tuple[int, int] | None


@define(eq=False)
class ChoicePoint:
    """A place in the rules where something is chosen. A menu has `names` and no type."""

    type: RuntimeType | None = None
    names: tuple[str, ...] = ()
    optional: bool = False
    may_repeat: bool = False
    # Each possible option's id, where they are few and fixed.
    ids: dict[Any, str] | None = None
    is_secret: bool = False
    labels_read_faces: bool = True


@define(eq=False)
class Rule:
    name: str
    label: str | None
    bit: int
    condition: Code | None
    body: Code | None
    # See `triggers.py`.
    rows: Code | None = None


@define(eq=False)
class Target:
    point: ChoicePoint
    candidates: Code
    prompt: Code
    labels: Code | None
    # How many to choose, for a target that is a list.
    amount: Code | None = None


@define(eq=False)
class Answer:
    """How a card or action may be played in one event's window.

    Each way is a condition, and whether it names this very event rather than any time.
    """

    play: EventKind
    ways: tuple[tuple[Code | None, bool], ...]


@define(eq=False)
class EventKind:
    """A declared event, or the playing of one card or action."""

    number: int
    name: str
    label: str = ""
    text: str = ""
    fields: tuple[tuple[str, RuntimeType], ...] = ()
    # The place and type of each field that holds cards.
    card_fields: tuple[tuple[int, RuntimeType], ...] = ()
    bulky: Bulky = ()
    forbids: tuple[Rule, ...] = ()
    before: tuple[Rule, ...] = ()
    after: tuple[Rule, ...] = ()
    body: Code | None = None
    says: Code | None = None
    stop: Code | None = None
    # Gives the seats to ask, in order. None if nothing can answer this event.
    priority: Code | None = None
    # Tells it from the other events that can be answered.
    bit: int = 0
    card_answers: tuple[Answer | None, ...] = ()
    action_answers: tuple[Answer, ...] = ()
    # Whether any of those names this very event.
    has_own_answers: bool = False
    is_play: bool = False
    is_answer: bool = False
    # If not, a card that the rules play can be read out before its targets are chosen.
    says_targets: bool = False
    targets: tuple[Target, ...] = ()
    cost: Code | None = None
    is_playable: bool = False
    playable_when: Code | None = None
    # For an action on a card: each copy that offers it, paired with its player.
    rows: Code | None = None
    # The rules by which everyone knows that a seat can answer nothing here, and a play to try.
    bars: tuple[Rule, ...] = ()
    any_answer: EventKind | None = None


@define(eq=False)
class Readout:
    """A display, measure, check or invariant. `read` takes the state, and an owner or event."""

    word: str
    name: str
    label: str | None
    role: str | None
    type: RuntimeType
    per: RuntimeType | None
    owners: int
    tallied: tuple[EventKind, ...]
    read: Code
    viewers: Code | None = None
    # Picks out the slots that it depends on, if they are few and it depends on nothing else.
    inputs: Callable[[list[Any]], Sequence[Any]] | None = None

    @property
    def each_owner(self) -> Sequence[int | None]:
        """What to call `read` with, unless it is a tally."""
        return range(self.owners) if self.per else [None]


@define(eq=False)
class Program:
    """`slots` and `where` are what a new game starts with. `ir.layout` orders the slots."""

    players: int
    semantics: Semantics
    # What a game may spend on working out results that are then remembered.
    memo_steps: int = 0
    # What a game may spend through `charge_or_waive` before it counts as steps.
    waived_steps: int = 0
    # What it is read in, unless that is the language that the rules are written in.
    language: Language | None = None
    slots: list[Any] = Factory(list)
    # By slot: a `Zone`, or None where the slot holds something else.
    zones: list[Any] = Factory(list)
    # Where the marks on cards start.
    card_slots: int = 0
    slots_per_card: int = 0
    fresh_marks: tuple[Any, ...] = ()
    faces: tuple[int, ...] = ()
    where: list[int] = Factory(list)
    homes: tuple[Home, ...] = ()
    pools: tuple[int, ...] = ()
    face_table: EntryTable = Factory(lambda: EntryTable("face", ()))
    face_decks: tuple[Deck, ...] = ()
    decks: tuple[Deck, ...] = ()
    plays: tuple[EventKind, ...] = ()
    # By seat, the zones that cards are played from: as answers, and when asked to play.
    playable: tuple[tuple[int, ...], ...] = ()
    hands: tuple[tuple[int, ...], ...] = ()
    playable_actions: tuple[EventKind, ...] = ()
    moved: EventKind | None = None
    has_private_lines: bool = False
    # Whether any event has a `stop` clause.
    has_stops: bool = False
    # Not in the copy that bots look ahead with.
    keeps_log: bool = True
    events: tuple[EventKind, ...] = ()
    tables: tuple[EntryTable, ...] = ()
    variables: list[Variable] = Factory(list)
    # Those that are marks on cards, that hold cards, and that are secret.
    marks: tuple[Variable, ...] = ()
    card_variables: tuple[Variable, ...] = ()
    secret_variables: tuple[Variable, ...] = ()
    settings: list[Setting] = Factory(list)
    readouts: tuple[Readout, ...] = ()
    # What a view shows, and the parts that `view_cache.py` has kept.
    shown_variables: tuple[Variable, ...] = ()
    shown_zones: tuple[int, ...] = ()
    displays: tuple[Readout, ...] = ()
    view_parts: dict[Any, Any] = Factory(dict)
    start: Code = id
    score: Code | None = None
