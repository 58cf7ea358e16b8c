"""Reads the names of types, and the names that stand for a set of events."""

from __future__ import annotations

from functools import cached_property
from typing import TYPE_CHECKING

from rulecore import kinds as k
from rulecore import limits
from rulecore.check.budget import too_many_parts
from rulecore.diagnostics import BUILT_IN, CompileError
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.link.standard import standard_file_with
from rulecore.syntax import nodes as n

if TYPE_CHECKING:
    from rulecore.check.context import Context


class TypeNames:
    def __init__(self, context: Context) -> None:
        self._ruleset = context.ruleset
        self._symbols = context.symbols
        self._errors = context.errors
        self._index = context.index
        self._budget = context.budget
        self._plays: dict[s.Deck | None, frozenset[s.Event]] = {}

    @cached_property
    def any_event(self) -> t.Type:
        return t.event_of(frozenset(self._ruleset.events or [_impossible("event")]))

    def trigger(self, name: n.Name) -> frozenset[s.Event]:
        """The events meant by an event, card, deck or action, or by `play` for any play."""
        symbol = self._symbols.find(name)
        if isinstance(symbol, s.Event):
            return frozenset([self._index.use(name, symbol)])
        if isinstance(symbol, s.Entry) and symbol.play:
            self._index.use(name, symbol)
            return frozenset([symbol.play])
        if isinstance(symbol, s.Deck) or name.text == "play":
            deck = self._index.use(name, symbol) if isinstance(symbol, s.Deck) else None
            events = self._plays_of(deck)
            self._budget.spend(name.span, members=len(events))
            return events
        known = self._symbols.visible(name.span.file, _is_trigger)
        message = f"no event, card, deck or action is called `{name.text}`"
        hint = None
        if isinstance(symbol, s.Routine):
            hint = f"`{name.text}` is a {symbol.mode}, and only an `event` can be waited for"
            if symbol.mode == "procedure":
                hint += f"; to add to it, `replace procedure {name.text}` and call `previous` there"
        elif isinstance(symbol, s.Entry):
            hint = f"wait for an event, and test for it there, like `when ... == {name.text}`"
        elif symbol is None and (file := standard_file_with(name.text)) and name.text == "moved":
            hint = f'add the line `include "{file}"`'
        raise self._symbols.unknown(name, message, [] if hint else [*known, "play"], hint)

    def _plays_of(self, deck: s.Deck | None) -> frozenset[s.Event]:
        """The plays of a deck's cards, or all plays. Code about none at all still has a type."""
        if deck not in self._plays:
            found = [face.play for face in deck.entries] if deck else self._ruleset.events
            plays = [event for event in found if event and event.is_play]
            name = deck.name if deck else "play"
            self._plays[deck] = frozenset(plays or [_impossible(name, deck)])
        return self._plays[deck]

    def named(self, name: n.Name) -> t.Type:
        symbols = self._symbols
        symbol = symbols.find(name, is_type=True) or symbols.find(name)
        if isinstance(symbol, s.Deck):
            return t.card_of(self._index.use(name, symbol))
        if isinstance(symbol, s.EntryType):
            return t.entry_of(self._index.use(name, symbol))
        if name.text in t.PLAIN:
            return t.PLAIN[name.text]
        if isinstance(symbol, s.Event) or (name.text == "play" and not symbol):
            return t.event_of(self.trigger(name))
        if isinstance(symbol, s.Record):
            return t.record_of(symbols.use(name, symbol))
        if name.text == "event":
            return self.any_event
        raise symbols.unknown(
            name,
            f"no type is called `{name.text}`",
            [*self.known(name.span.file), "event", "play"],
            "write `list of` and the type of its items"
            if name.text == "list"
            else "the plain types are `number`, `text`, `bool`, `player`, `card` and `list of ...`",
        )

    def known(self, file: str) -> list[str]:
        declared = self._symbols.visible(file, lambda x: isinstance(x, s.EntryType | s.Record))
        return [*declared, *t.PLAIN]

    def owner(self, name: n.Name, *, may_be_a_deck: bool = False) -> t.Type:
        """What something is declared `per`."""
        owner = self.named(name)
        if not (owner.kind in (k.PLAYER, k.ENTRY) or (may_be_a_deck and owner.deck)):
            allowed = "`player`, a type or a deck" if may_be_a_deck else "`player` or a type"
            raise CompileError("type-mismatch", name.span, f"after `per` comes {allowed}")
        return owner

    def written(self, node: n.TypeName) -> t.Type:
        """Reports any mistake in it rather than raising."""
        return self._errors.attempt(self._written, node) or t.UNKNOWN

    def _written(self, node: n.TypeName) -> t.Type:
        if node.item is None:
            named = self.named(node.name)
            return t.optional(named) if node.optional else named
        item = self._written(node.item)
        if node.name.text == "list":
            if item.parts >= limits.PARTS:
                raise too_many_parts(node.span, "parts")
            return t.list_of(item)
        if node.name.text not in ("zone", "face"):
            message = f"there is no type `{node.name.text} of ...`"
            raise self._symbols.unknown(node.name, message, ["list", "zone", "face"])
        if item.present.kind is not k.CARD:
            raise CompileError("type-mismatch", node.item.span, "this must be the name of a deck")
        compound = (t.zone_of if node.name.text == "zone" else t.face_of)(item.present.deck)
        return t.optional(compound) if item.kind is k.OPTIONAL else compound


def _is_trigger(symbol: s.Symbol) -> bool:
    is_card = isinstance(symbol, s.Entry) and symbol.play is not None
    return is_card or isinstance(symbol, s.Event | s.Deck)


def _impossible(name: str, deck: s.Deck | None = None) -> s.Event:
    """Stands for the members of an empty set of events. It is not among a ruleset's events."""
    fields = [("player", t.PLAYER), ("card", t.card_of(deck))] if name != "event" else []
    parameters = [s.Parameter(field, BUILT_IN, field_type) for field, field_type in fields]
    return s.Event(name, BUILT_IN, parameters=parameters, number=-1, is_play=bool(fields))


def possible(events: frozenset[s.Event]) -> frozenset[s.Event]:
    """Without any stand-in for an empty set."""
    return events if len(events) > 1 else frozenset(e for e in events if e.number >= 0)
