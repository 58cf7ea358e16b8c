"""The table of everything that a ruleset declares, and how names and types are looked up in it."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cached_property
from typing import TypeVar

from rulecore import limits
from rulecore.check import symbols as s
from rulecore.check import types as t
from rulecore.check.budget import Budget, too_many_parts
from rulecore.diagnostics import CompileError, Report, Span
from rulecore.link.conflicts import private_name, removed_name
from rulecore.link.linker import Linked
from rulecore.link.names import Key
from rulecore.spelling import did_you_mean
from rulecore.syntax import nodes as n

Found = TypeVar("Found", bound=s.Symbol)
BUILT_IN = Span("<built in>")
_MOST_NAMES_SEARCHED = 1_000_000


class AlreadyReportedError(Exception):
    """Abandons code that depends on a mistake reported elsewhere."""


class World:
    def __init__(self, linked: Linked, report: Report) -> None:
        self.linked = linked
        self.report = report
        self.symbols: dict[Key, s.Symbol] = {}
        self.faces = s.EntryType("face", BUILT_IN)
        self.events: list[s.Event] = []
        self.routines: list[s.Routine] = []
        self.readouts: list[s.Readout] = []
        self.scenarios: list[s.Scenario] = []
        self.option_names = {"pass"}
        # Where each name is used, with the symbol, parameter or variable that it means.
        self.uses: list[tuple[Span, object]] = []
        # For each name that is unknown, the names that would have done in its place.
        self.offered: dict[str, list[str]] = {}
        self.broken = set(linked.broken)
        self.budget = Budget(report, len(linked.player_counts))
        self._plays: dict[s.Deck | None, frozenset[s.Event]] = {}
        self._resolving = 0
        self._names_searched = 0

    def all(self, kind: type[Found]) -> list[Found]:
        return [symbol for symbol in self.symbols.values() if type(symbol) is kind]

    def named(self, name: str) -> s.Symbol | None:
        """What the game itself calls `name`."""
        return self.symbols.get(Key(name, False, None))

    def find(self, name: n.Name, *, is_type: bool = False) -> s.Symbol | None:
        key = self.linked.names.find(name, self.symbols, is_type=is_type)
        return self.symbols[key] if key else None

    def use(self, name: n.Name, symbol: Found) -> Found:
        self.uses.append((name.span, symbol))
        return symbol

    def visible(self, file: str, accepts: Callable[[s.Symbol], bool]) -> list[str]:
        """Names to suggest. A huge ruleset with very many mistakes goes without, in the end."""
        self._names_searched += len(self.symbols)
        if self._names_searched > _MOST_NAMES_SEARCHED:
            return []
        return [
            key.name
            for key, symbol in self.symbols.items()
            if accepts(symbol) and self.linked.names.is_visible(key, file)
        ]

    def unknown(
        self, name: n.Name, message: str, known: Iterable[str], otherwise: str | None = None
    ) -> Exception:
        known = self.offered[name.text] = list(known)
        if name.text in self.broken:
            return AlreadyReportedError()
        for is_type in (False, True):
            if gone := self.linked.names.find(name, self.linked.removed, is_type=is_type):
                return removed_name(name, self.linked.removed[gone], self.linked.names)
        if private := private_name(name, self.linked.names):
            return private
        hint = did_you_mean(name.text, known) or otherwise
        return CompileError("unknown-name", name.span, message, hint)

    def attempt(self, work: Callable[..., object], *arguments: object) -> None:
        try:
            work(*arguments)
        except CompileError as error:
            self.report.add(error.diagnostic)
        except AlreadyReportedError:
            pass

    def resolved(self, symbol: Found, needed_at: Span) -> Found:
        if symbol.is_resolving:
            hint = "take one of the uses out of the circle"
            if isinstance(symbol, s.Routine):
                hint = f"say what `{symbol.name}` gives where it is declared, like `gives number`"
            raise CompileError("cycle", needed_at, f"`{symbol.name}` depends on itself", hint)
        if symbol.resolver:
            if self._resolving >= limits.INFERENCE_DEPTH:
                self.report.give_up(
                    needed_at,
                    f"over {limits.INFERENCE_DEPTH} declarations here each wait for the next one",
                    f"declare `{symbol.name}` further up, before what uses it",
                )
            resolver, symbol.resolver, symbol.is_resolving = symbol.resolver, None, True
            self._resolving += 1
            self.attempt(resolver)
            self._resolving -= 1
            symbol.is_resolving = False
        return symbol

    @cached_property
    def any_event(self) -> t.Type:
        return t.Type("event", frozenset(self.events or [_never("event")]))

    def plays(self, deck: s.Deck | None) -> frozenset[s.Event]:
        """The plays of a deck's cards, or all plays. Code about none at all still has a type."""
        if deck not in self._plays:
            found = [face.play for face in deck.entries] if deck else self.events
            plays = [event for event in found if event and event.is_play]
            self._plays[deck] = frozenset(plays or [_never(deck.name if deck else "play", deck)])
        return self._plays[deck]

    def trigger(self, name: n.Name) -> frozenset[s.Event]:
        """The events meant by an event, card, deck or action, or by `play` for any play."""
        symbol = self.find(name)
        if isinstance(symbol, s.Event):
            return frozenset([self.use(name, symbol)])
        if isinstance(symbol, s.Entry) and symbol.play:
            return frozenset([self.use(name, symbol).play or symbol.play])
        if isinstance(symbol, s.Deck) or name.text == "play":
            events = self.plays(self.use(name, symbol) if isinstance(symbol, s.Deck) else None)
            self.budget.spend(name.span, members=len(events))
            return events
        known = self.visible(name.span.file, _is_trigger)
        message = f"no event, card, deck or action is called `{name.text}`"
        hint = None
        if isinstance(symbol, s.Routine):
            hint = f"`{name.text}` is a {symbol.mode}, and only an `event` can be waited for"
            if symbol.mode == "procedure":
                hint += f"; to add to it, `replace procedure {name.text}` and call `previous` there"
        raise self.unknown(name, message, [] if hint else [*known, "play"], hint)

    def event_type(self, events: frozenset[s.Event]) -> t.Type:
        """No events at all means that their name was wrong, which has been reported."""
        return t.Type("event", events) if events else t.UNKNOWN

    def named_type(self, name: n.Name) -> t.Type:
        symbol = self.find(name, is_type=True) or self.find(name)
        if isinstance(symbol, s.Deck):
            return t.Type("card", self.use(name, symbol))
        if isinstance(symbol, s.EntryType):
            return t.Type("entry", self.use(name, symbol))
        if name.text in t.PLAIN:
            return t.PLAIN[name.text]
        if isinstance(symbol, s.Event) or (name.text == "play" and not symbol):
            return self.event_type(self.trigger(name))
        if isinstance(symbol, s.Record):
            return t.Type("record", self.resolved(self.use(name, symbol), name.span))
        if name.text == "event":
            return self.any_event
        known = self.visible(name.span.file, lambda x: isinstance(x, s.EntryType | s.Record))
        raise self.unknown(
            name,
            f"no type is called `{name.text}`",
            [*known, *t.PLAIN, "event", "play"],
            "write `list of` and the type of its items"
            if name.text == "list"
            else "the plain types are `number`, `text`, `bool`, `player`, `card` and `list of ...`",
        )

    def type(self, node: n.TypeName) -> t.Type:
        try:
            return self._type(node)
        except CompileError as error:
            self.report.add(error.diagnostic)
        except AlreadyReportedError:
            pass
        return t.UNKNOWN

    def _type(self, node: n.TypeName) -> t.Type:
        if node.item is None:
            named = self.named_type(node.name)
            return t.optional(named) if node.optional else named
        item = self._type(node.item)
        if node.name.text == "list":
            if item.parts >= limits.PARTS:
                raise too_many_parts(node.span, "parts")
            return t.list_of(item)
        if node.name.text not in ("zone", "face"):
            message = f"there is no type `{node.name.text} of ...`"
            raise self.unknown(node.name, message, ["list", "zone", "face"])
        if item.present.kind != "card":
            raise CompileError("type-mismatch", node.item.span, "this must be the name of a deck")
        compound = t.Type(node.name.text, item.present.of)
        return t.optional(compound) if item.kind == "optional" else compound

    def fields_of(self, owner: t.Type) -> dict[str, s.Field]:
        if owner.kind == "entry":
            return owner.of.fields  # type: ignore[no-any-return]
        return {**self.faces.fields, **(owner.of.fields if owner.of else {})}

    def routine(self, name: str, span: Span, mode: str) -> s.Routine:
        self.routines.append(s.Routine(name, span, mode=mode))
        return self.routines[-1]


def _is_trigger(symbol: s.Symbol) -> bool:
    return isinstance(symbol, s.Event | s.Deck) or getattr(symbol, "play", None) is not None


def _never(name: str, deck: s.Deck | None = None) -> s.Event:
    """Stands for the members of an empty set of events. It is not among a world's events."""
    fields = [("player", t.PLAYER), ("card", t.Type("card", deck))] if name != "event" else []
    parameters = [s.Parameter(field, BUILT_IN, kind) for field, kind in fields]
    return s.Event(name, BUILT_IN, parameters=parameters, number=-1, is_play=bool(fields))


def real(events: frozenset[s.Event]) -> frozenset[s.Event]:
    """The events that can happen."""
    return events if len(events) > 1 else frozenset(e for e in events if e.number >= 0)
