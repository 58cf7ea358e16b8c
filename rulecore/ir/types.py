"""The language's types, and which fits where."""

from __future__ import annotations

from typing import TYPE_CHECKING, NamedTuple, cast

from rulecore import kinds as k
from rulecore.kinds import Kind
from rulecore.wording import with_article

if TYPE_CHECKING:
    from rulecore.ir.symbols import Deck, EntryType, Event, Record

_OF_A_DECK = (k.CARD, k.FACE, k.ZONE)


class Type(NamedTuple):
    kind: Kind
    # What a list or an optional holds.
    inner: Type | None = None
    # An entry's type, or the deck of a card, face or zone. A plain `card` is of any deck.
    table: EntryType | None = None
    # A record's declaration, or the event that a result is of.
    record: Record | None = None
    # The events that an event may be.
    events: frozenset[Event] = frozenset()

    @property
    def item(self) -> Type:
        return self.inner or UNKNOWN

    @property
    def present(self) -> Type:
        """This type, once it is known not to be none."""
        return self.item if self.kind is k.OPTIONAL else self

    @property
    def deck(self) -> Deck | None:
        return cast("Deck | None", self.table) if self.kind in _OF_A_DECK else None

    @property
    def parts(self) -> int:
        """How many lists, records and plain values this is built from."""
        if self.inner is not None:
            return self.inner.parts + (self.kind is k.LIST)
        return 1 + self.record.parts if self.record and self.kind is k.RECORD else 1

    @property
    def holds_lists(self) -> bool:
        """Whether there are lists among its items or fields."""
        return (self.item if self.kind is k.LIST else self).mentions(k.LIST)

    def mentions(self, *kinds: Kind) -> bool:
        if self.kind in kinds:
            return True
        if self.record and self.kind is k.RECORD:
            return any(field.type.mentions(*kinds) for field in self.record.parameters)
        return self.inner is not None and self.inner.mentions(*kinds)

    def __str__(self) -> str:
        """The type as it is written in a ruleset."""
        if self.kind is k.LIST:
            return "list" if self.item is NOTHING_YET else f"list of {self.item}"
        if self.kind is k.OPTIONAL:
            return f"{self.item}?"
        if self.kind in (k.ZONE, k.FACE) and self.table:
            return f"{self.kind} of {self.table.name}"
        if len(self.events) == 1:
            return next(iter(self.events)).name
        declared = self.table or self.record
        return declared.name if declared else str(self.kind)


NUMBER = Type(k.NUMBER)
TEXT = Type(k.TEXT)
BOOL = Type(k.BOOL)
PLAYER = Type(k.PLAYER)
CARD = Type(k.CARD)
FACE = Type(k.FACE)
ZONE = Type(k.ZONE)
NONE = Type(k.NONE)
VOID = Type(k.VOID)
# For signatures that take an event of whatever kind.
ANY_EVENT = Type(k.EVENT)
# A text that is put into words only when someone reads it, and as that reader may.
PHRASE = Type(k.PHRASE)
# The item of an empty list.
NOTHING_YET = Type(k.NOTHING_YET)
# The type of a mistake that has been reported. It fits everywhere, so that it is reported once.
UNKNOWN = Type(k.UNKNOWN)

# The types that need no declaration, by name.
PLAIN = {str(plain): plain for plain in (NUMBER, TEXT, BOOL, PLAYER, CARD, FACE, ZONE)}


def list_of(item: Type) -> Type:
    return Type(k.LIST, item)


def optional(item: Type) -> Type:
    return item if item.kind in (k.OPTIONAL, k.NONE, k.UNKNOWN) else Type(k.OPTIONAL, item)


def entry_of(table: EntryType) -> Type:
    return Type(k.ENTRY, None, table)


def card_of(deck: Deck | None) -> Type:
    return Type(k.CARD, None, deck)


def face_of(deck: Deck | None) -> Type:
    return Type(k.FACE, None, deck)


def zone_of(deck: Deck | None) -> Type:
    return Type(k.ZONE, None, deck)


def record_of(record: Record) -> Type:
    return Type(k.RECORD, record=record)


def result_of(event: Event) -> Type:
    return Type(k.RESULT, record=event)


def event_of(events: frozenset[Event]) -> Type:
    """No events at all means that their name was wrong, which has been reported."""
    return Type(k.EVENT, events=events) if events else UNKNOWN


def fits(actual: Type, wanted: Type) -> bool:
    if actual == wanted or actual is NOTHING_YET or k.UNKNOWN in (actual.kind, wanted.kind):
        return True
    if wanted.kind is k.OPTIONAL:
        return actual is NONE or fits(actual.present, wanted.item)
    if actual.kind is not wanted.kind:
        return False
    if actual.kind is k.LIST:
        return fits(actual.item, wanted.item)
    if actual.kind is k.EVENT:
        return actual.events <= wanted.events
    return actual.kind in _OF_A_DECK and wanted.table is None


def common(first: Type, second: Type) -> Type | None:
    """The narrowest type that both fit, if there is one."""
    if k.UNKNOWN in (first.kind, second.kind):
        return UNKNOWN
    if fits(first, second):
        return second
    if fits(second, first):
        return first
    if NONE in (first, second):
        return optional(second if first is NONE else first)
    if k.OPTIONAL in (first.kind, second.kind):
        inner = common(first.present, second.present)
        return inner and optional(inner)
    if first.kind is not second.kind:
        return None
    if first.kind is k.LIST:
        inner = common(first.item, second.item)
        return inner and list_of(inner)
    if first.kind is k.EVENT:
        return event_of(first.events | second.events)
    return PLAIN[first.kind] if first.kind in _OF_A_DECK else None


_SPOKEN: dict[Kind, str] = {
    k.NONE: "`none`",
    k.VOID: "nothing",
    k.BOOL: "true or false",
    k.NOTHING_YET: "an item of an empty list",
}


def spoken(described: Type) -> str:
    """The type as a message names it."""
    if described.kind in _SPOKEN:
        return _SPOKEN[described.kind]
    if described.kind is k.RESULT:
        return f"a finished {described} event"
    if described.kind is k.OPTIONAL:
        return f"{spoken(described.item)} or `none`"
    name = str(described)
    if (described.events or (described.kind is k.CARD and described.table)) and name != "event":
        name += f" {described.kind}"
    return with_article(name)
