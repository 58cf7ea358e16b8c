"""Checks names, and what follows a dot."""

from __future__ import annotations

from collections import Counter

from attrs import evolve

from rulecore.check import ir, narrowing
from rulecore.check import symbols as s
from rulecore.check import types as t
from rulecore.check.scope import Scope
from rulecore.check.world import AlreadyReportedError
from rulecore.diagnostics import CompileError, Span
from rulecore.syntax import nodes as n
from rulecore.wording import quoted

BUILT_IN_VALUES = ("players", "player_count", "stack")
_OUT_OF_PLACE = {
    "me": "`me` is the player in a card, an action or an entry's effect; in a rule write "
    "`event.player`, and in `window` or `says`, `player`",
    "previous": "it works after `set`, in `replace function` or `procedure`, and under `change` "
    "in an `effect`, a `cost` or an entry's field",
    "event": "there is an `event` only in a rule, or in a card with `answers` or `anytime`",
    "player": "in a card, write `me`; in a rule, `event.player`",
    **dict.fromkeys(["null", "nil"], "write `none`"),
    **dict.fromkeys(["yes", "no"], "write `true` or `false`"),
}
_BUILT_IN_MEMBERS = {
    "player": ("seat",),
    "card": ("face", "zone"),
    "zone": ("pile", "discards", "in_play"),
    "event": ("cause",),
}


def owner_of(symbol: s.Symbol | None) -> t.Type | None:
    """The type that state or a zone is declared `per`."""
    if isinstance(symbol, s.StateVariable) and symbol.keys:
        return symbol.keys[0]
    return symbol.owner if isinstance(symbol, s.Zone) else None


def is_value(symbol: s.Symbol | None) -> bool:
    if isinstance(symbol, s.Routine):
        return symbol.mode == "function"
    is_named = isinstance(symbol, s.Setting | s.StateVariable | s.Entry | s.Zone | s.Deck)
    return is_named and owner_of(symbol) is None


class Members(Scope):
    def name(self, node: n.Name) -> ir.Expr:
        span, world = node.span, self.world
        if meaning := self.names.get(node.text):
            if isinstance(meaning, ir.Local):
                world.uses.append((span, meaning.variable))
                return ir.Local(meaning.type, span, meaning.variable)
            if isinstance(meaning, ir.Op) and meaning.name == "event_field":
                (event,) = meaning.arguments[0].type.of
                world.uses.append((span, event.field(meaning.subject)))
            return evolve(meaning, span=span)
        if node.text == "previous" and self.previous and self.previous[0].mode == "function":
            return self._global(world.use(node, self.previous[0]), span)
        symbol = world.find(node)
        if symbol and is_value(symbol):
            return self._global(world.resolved(world.use(node, symbol), span), span)
        if node.text == "players":
            return ir.Op(t.list_of(t.PLAYER), span, "players")
        if node.text == "player_count":
            return ir.Op(t.NUMBER, span, "player_count")
        if node.text == "stack":
            self.reads_play(span)
            return ir.Op(t.list_of(world.any_event), span, "stack")
        if owner := owner_of(symbol):
            raise CompileError(
                "unknown-name",
                span,
                f"every {owner} has its own `{node.text}`",
                f"say whose, like `{owner}.{node.text}`",
            )
        if symbol and node.text not in world.broken:
            raise CompileError(
                "type-mismatch",
                span,
                f"`{node.text}` is not a value",
                f"to run it, write `{node.text}(...)`"
                if isinstance(symbol, s.Routine | s.Record)
                else None,
            )
        message = f"nothing is called `{node.text}`"
        if node.text in _OUT_OF_PLACE and node.text not in world.broken:
            raise CompileError("unknown-name", span, f"{message} here", _OUT_OF_PLACE[node.text])
        hint = None
        if world.find(node, is_type=True):
            hint = f"that is a type; `every {node.text}` is the list of its entries"
        raise world.unknown(node, message, [] if hint else self.value_names(span.file), hint)

    def value_names(self, file: str) -> list[str]:
        """Nearest first."""
        own = [name for name in reversed([*self.names]) if not name.startswith("<")]
        declared = self.world.visible(file, is_value)
        return [*own, *declared, *BUILT_IN_VALUES, "true", "false", "none", "previous"]

    def _global(self, symbol: s.Symbol, span: Span) -> ir.Expr:
        match symbol:
            case s.Entry():
                return ir.Const(symbol.type, span, symbol.number)
            case s.Setting():
                return ir.Op(symbol.type, span, "setting", (), symbol)
            case s.StateVariable():
                self.reads_play(span)
                return ir.Op(symbol.type, span, "state", (), symbol)
            case s.Deck():
                return ir.Op(t.Type("zone", symbol), span, "zone", (), symbol)
            case s.Zone():
                return ir.Op(t.Type("zone", symbol.deck), span, "zone", (), symbol)
            case s.Routine() if all(parameter.default for parameter in symbol.parameters):
                defaults = tuple(self.default(each, span) for each in symbol.parameters)
                return self.call_to(symbol, defaults, span)
        names = (
            ", ".join(p.name for p in symbol.parameters) if isinstance(symbol, s.Routine) else ""
        )
        message = f"`{symbol.name}` needs values in brackets"
        raise CompileError("arguments", span, message, f"write `{symbol.name}({names})`")

    def default(self, parameter: s.Parameter, span: Span) -> ir.Expr:
        assert parameter.default is not None
        return ir.constant_result(parameter.default) or self.call_to(parameter.default, (), span)

    def member(self, owner: ir.Expr, name: n.Name, span: Span) -> ir.Expr:
        if owner.type is t.UNKNOWN:
            raise AlreadyReportedError
        if owner.type.kind == "optional":
            raise self.unchecked(owner)
        found = (
            self._own_member(owner, name, span)
            or self._attached_member(owner, name, span)
            or self._built_in_member(owner, name.text, span)
        )
        if found:
            return found
        if owner.type.kind in ("event", "card") and narrowing.is_doubtful(self.facts):
            raise AlreadyReportedError
        known = self.member_names(owner.type, name.span.file)
        who = t.spoken(owner.type)
        hint = f"{who} has {quoted(known)}" if known else None
        if owner.type.kind in ("list", "zone") and name.text in ("count", "length", "size"):
            known, hint = [], "write `count(...)` round it"
        shared = self.world.find(name)
        if isinstance(shared, s.StateVariable | s.Zone) and is_value(shared):
            known, hint = [], f"there is one `{name.text}` for the whole game: write it alone"
            if owner.type.kind in ("player", "entry"):
                hint += f", or declare it `per {owner.type}`"
        if owner.type.kind == "event" and any(event.field(name.text) for event in owner.type.of):
            message = f"only some of the events that this could be have `{name.text}`"
            raise CompileError("unknown-name", name.span, message, "test which it is with `is`")
        raise self.world.unknown(name, f"{who} has no `{name.text}`", known, hint)

    def member_names(self, owner: t.Type, file: str) -> list[str]:
        names = self.world.visible(file, lambda symbol: _belongs(symbol, owner))
        if owner.kind in ("entry", "face", "card"):
            names += self.world.fields_of(owner)
        elif owner.kind in ("record", "result"):
            names += [part.name for part in owner.of.parameters]
        elif owner.kind == "event":
            events = sorted(owner.of, key=lambda event: event.number)
            having = Counter(part.name for event in events for part in event.parameters)
            needed = 1 if all(event.is_play for event in events) else len(events)
            names += [name for name, count in having.items() if count >= needed]
        return [*names, *_BUILT_IN_MEMBERS.get(owner.kind, ())]

    def _own_member(self, owner: ir.Expr, name: n.Name, span: Span) -> ir.Expr | None:
        kind = owner.type.kind
        if kind == "event":
            return self.event_field(owner, name, span)
        if kind in ("record", "result"):
            for place, part in enumerate(owner.type.of.parameters):
                if part.name == name.text:
                    self.world.uses.append((name.span, part))
                    return ir.Op(part.type, span, "part", (owner,), (place, kind == "result"))
        elif kind in ("entry", "face", "card"):
            field = self.world.fields_of(owner.type).get(name.text)
            if field:
                entry = self.face_of(owner) if kind == "card" else owner
                return ir.Op(field.type, span, "field", (entry,), self.world.use(name, field))
        return None

    def face_of(self, card: ir.Expr) -> ir.Expr:
        self.reads_play(card.span)
        return ir.Op(t.Type("face", card.type.of), card.span, "face", (card,))

    def event_field(self, event: ir.Expr, name: n.Name, span: Span) -> ir.Expr | None:
        joined = t.NOTHING_YET
        self.world.budget.spend(span, members=2 * len(event.type.of))
        kinds = sorted(event.type.of, key=lambda kind: kind.number)
        if all(kind.is_play for kind in kinds):
            # A target that only some of the cards have is `none` for the others.
            kinds = [kind for kind in kinds if kind.field(name.text)] or kinds
        for kind in kinds:
            field = kind.field(name.text)
            if field and field.type is t.UNKNOWN:
                field = self.world.resolved(kind, name.span).field(name.text)
            wider = field and t.common(joined, field.type)
            if not wider:
                return None
            joined = wider
        self.world.uses.append((name.span, field))
        self.reads_play(span)
        joined = joined if len(kinds) == len(event.type.of) else t.optional(joined)
        return ir.Op(joined, span, "event_field", (event,), name.text)

    def _attached_member(self, owner: ir.Expr, name: n.Name, span: Span) -> ir.Expr | None:
        symbol = self.world.find(name)
        if symbol is None or not _belongs(symbol, owner.type):
            return None
        self.world.resolved(self.world.use(name, symbol), name.span)
        if isinstance(symbol, s.Zone):
            return ir.Op(t.Type("zone", symbol.deck), span, "zone", (owner,), symbol)
        assert isinstance(symbol, s.StateVariable)
        self.reads_play(span)
        return ir.Op(symbol.type, span, "state", (owner,), symbol)

    def _built_in_member(self, owner: ir.Expr, name: str, span: Span) -> ir.Expr | None:
        if name not in _BUILT_IN_MEMBERS.get(owner.type.kind, ()):
            return None
        if name == "seat":
            return ir.Op(t.NUMBER, span, "same", (owner,))
        if name == "face":
            return evolve(self.face_of(owner), span=span)
        self.reads_play(span)
        if name == "cause":
            return ir.Op(t.optional(self.world.any_event), span, "cause", (owner,))
        operation = "zone_of" if name == "zone" else name
        return ir.Op(t.Type("zone", owner.type.of), span, operation, (owner,))


def _belongs(symbol: s.Symbol, owner: t.Type) -> bool:
    declared = owner_of(symbol)
    return declared is not None and t.fits(owner, declared)
