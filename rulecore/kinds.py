"""The kinds of value in the language. The checker's types and the engine's both name theirs."""

from enum import StrEnum
from typing import Final


class Kind(StrEnum):
    NUMBER = "number"
    TEXT = "text"
    BOOL = "bool"
    PLAYER = "player"
    ENTRY = "entry"
    CARD = "card"
    FACE = "face"
    ZONE = "zone"
    LIST = "list"
    RECORD = "record"
    # An event in progress, and the fields of one that has finished.
    EVENT = "event"
    RESULT = "result"
    # The kinds below exist only in the checker. No value in play has one.
    OPTIONAL = "optional"
    NONE = "none"
    VOID = "void"
    PHRASE = "phrase"
    NOTHING_YET = "nothing yet"
    UNKNOWN = "unknown"


# Python 3.11 is slow to look up an enum's members, so the code uses these names.
NUMBER: Final = Kind.NUMBER
TEXT: Final = Kind.TEXT
BOOL: Final = Kind.BOOL
PLAYER: Final = Kind.PLAYER
ENTRY: Final = Kind.ENTRY
CARD: Final = Kind.CARD
FACE: Final = Kind.FACE
ZONE: Final = Kind.ZONE
LIST: Final = Kind.LIST
RECORD: Final = Kind.RECORD
EVENT: Final = Kind.EVENT
RESULT: Final = Kind.RESULT
OPTIONAL: Final = Kind.OPTIONAL
NONE: Final = Kind.NONE
VOID: Final = Kind.VOID
PHRASE: Final = Kind.PHRASE
NOTHING_YET: Final = Kind.NOTHING_YET
UNKNOWN: Final = Kind.UNKNOWN

# The texts that every entry and card has as fields.
APPEARANCE: Final = ("name", "text", "icon", "tint")
# What a seat or chance can choose between: each of these has an option id.
CHOOSABLE: Final = frozenset([NUMBER, BOOL, PLAYER, ENTRY, CARD, FACE, ZONE])
