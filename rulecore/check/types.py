"""The language's types, and which fits where."""

from __future__ import annotations

from typing import Any, NamedTuple

from rulecore.wording import with_article


class Type(NamedTuple):
    """`of` is an entry's type, a record, the deck of a card, face or zone, or a set of events."""

    kind: str
    of: Any = None
    inner: Type | None = None

    @property
    def item(self) -> Type:
        return self.inner or UNKNOWN

    @property
    def present(self) -> Type:
        """This type, once it is known not to be none."""
        return self.item if self.kind == "optional" else self

    @property
    def parts(self) -> int:
        """How many lists, records and plain values this is built from."""
        if self.inner is not None:
            return self.inner.parts + (self.kind == "list")
        return 1 + self.of.parts if self.kind == "record" else 1

    def mentions(self, *kinds: str) -> bool:
        if self.kind == "record" and any(p.type.mentions(*kinds) for p in self.of.parameters):
            return True
        return self.kind in kinds or (self.inner is not None and self.inner.mentions(*kinds))

    def __str__(self) -> str:
        """The type as it is written in a ruleset."""
        if self.kind == "list":
            return "list" if self.item is NOTHING_YET else f"list of {self.item}"
        if self.kind == "optional":
            return f"{self.item}?"
        if self.kind in ("zone", "face") and self.of:
            return f"{self.kind} of {self.of.name}"
        if self.kind == "event":
            return next(iter(self.of)).name if len(self.of) == 1 else "event"
        return str(self.of.name) if self.of else self.kind


NUMBER = Type("number")
TEXT = Type("text")
BOOL = Type("bool")
PLAYER = Type("player")
CARD = Type("card")
FACE = Type("face")
ZONE = Type("zone")
NONE = Type("none")
VOID = Type("void")
PHRASE = Type("phrase")
# The item of an empty list.
NOTHING_YET = Type("nothing yet")
# The type of a mistake that has been reported. It fits everywhere, so that it is reported once.
UNKNOWN = Type("unknown")

PLAIN = {plain.kind: plain for plain in (NUMBER, TEXT, BOOL, PLAYER, CARD, FACE, ZONE)}
CHOOSABLE = ("number", "bool", "player", "entry", "card", "face", "zone", "unknown")


def list_of(item: Type) -> Type:
    return Type("list", None, item)


def optional(item: Type) -> Type:
    return item if item.kind in ("optional", "none", "unknown") else Type("optional", None, item)


def fits(actual: Type, wanted: Type) -> bool:
    if actual == wanted or actual is NOTHING_YET or "unknown" in (actual.kind, wanted.kind):
        return True
    if wanted.kind == "optional":
        return actual is NONE or fits(actual.present, wanted.item)
    if actual.kind != wanted.kind:
        return False
    if actual.kind == "list":
        return fits(actual.item, wanted.item)
    if actual.kind == "event":
        return bool(actual.of <= wanted.of)
    return actual.kind in ("card", "face", "zone") and wanted.of is None


def common(first: Type, second: Type) -> Type | None:
    """The narrowest type that both fit, if there is one."""
    if "unknown" in (first.kind, second.kind):
        return UNKNOWN
    if fits(first, second):
        return second
    if fits(second, first):
        return first
    if NONE in (first, second):
        return optional(second if first is NONE else first)
    if "optional" in (first.kind, second.kind):
        inner = common(first.present, second.present)
        return inner and optional(inner)
    if first.kind != second.kind:
        return None
    if first.kind == "list":
        inner = common(first.item, second.item)
        return inner and list_of(inner)
    if first.kind == "event":
        return Type("event", first.of | second.of)
    return PLAIN[first.kind] if first.kind in ("card", "face", "zone") else None


def spoken(described: Type) -> str:
    """The type as a message names it."""
    special = {"none": "`none`", "void": "nothing", "bool": "true or false", "text": "a text"}
    if described.kind in special:
        return special[described.kind]
    if described is NOTHING_YET:
        return "an item of an empty list"
    if described.kind == "result":
        return f"a finished {described.of.name} event"
    if described.kind == "optional":
        return f"{spoken(described.item)} or `none`"
    name = str(described)
    if described.of and described.kind in ("card", "event") and name != "event":
        name += " card" if described.kind == "card" else " event"
    return with_article(name)
