"""The names in a ruleset that a variant can use and change, each written as it is used."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rulecore import kinds as k
from rulecore.api.analysis.excerpts import Excerpts
from rulecore.api.analysis.value_formatting import settings_in_words
from rulecore.api.loading import Build
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.kinds import APPEARANCE
from rulecore.link.names import Key
from rulecore.syntax import nodes as n

# Each section's heading, and how a variant gets at what is in it.
SECTIONS = {
    "Settings": "set NAME = VALUE",
    "State": "read it, or change it with = += -=",
    "Events": "rule NAME before|after|forbids EVENT; call one to make it happen",
    "Procedures": "call one, or: replace procedure NAME",
    "Functions": "call one, or: replace function NAME",
    "Rules": "remove NAME, or: replace rule NAME",
    "Cards and zones": "change NAME, or: remove NAME",
    "Actions": "change NAME, or: remove NAME",
    "Types and their entries": "change NAME, or add one: TYPE NAME",
    "Displays, measures and checks": "remove NAME, or replace it",
}


class Term(NamedTuple):
    section: str
    form: str
    notes: tuple[str, ...] = ()
    members: tuple[str, ...] = ()


def outline(built: Build) -> list[Term]:
    return list(_Outline(built).terms())


class _Outline:
    def __init__(self, built: Build) -> None:
        self._linked, self._symbols = built.sound().linked, built.sound().checked.symbols
        self._excerpts = Excerpts(built.loader)
        self._text = built.language.text
        self._settings = settings_in_words(built, as_source=True)

    def terms(self) -> Iterator[Term]:
        definitions = self._linked.definitions
        # Names that are hidden behind a variant's or the game's are left out.
        for key in sorted(definitions, key=lambda key: key.home is not None):
            is_hidden = key.home is not None and Key(key.name, key.is_type, None) in definitions
            if is_hidden or key.name.startswith("_"):
                continue
            node = definitions[key]
            if term := self._term(self._symbols[key], node):
                notes = (*term.notes, self._excerpts.comment(node.span))
                yield term._replace(notes=tuple(filter(None, notes)))

    def _term(self, symbol: s.Symbol, node: n.Definition) -> Term | None:
        name = symbol.name
        match symbol, node:
            case s.Setting(), n.Setting():
                bounds = " to ".join(self._excerpts.words(bound.span) for bound in node.bounds)
                about = ", ".join(
                    filter(None, [self._text(symbol.label or ""), bounds and f"from {bounds}"])
                )
                return Term("Settings", f"{name} = {self._settings[name]}", (about,))
            case s.StateVariable(), _:
                return Term("State", f"{_reached(name, symbol.keys)}: {symbol.type}")
            case s.Event(is_play=True), _:
                return Term("Actions", name + _targets(symbol), (self._text(symbol.label),))
            case s.Event(), n.Composite():
                return Term("Events", name + self._parameters(symbol, node))
            case s.Record(), n.Composite():
                form = f"record {name}{self._parameters(symbol, node)}"
                return Term("Types and their entries", form)
            case s.Routine(), n.Routine():
                gives = "" if symbol.result.kind is k.VOID else f" gives {symbol.result}"
                form = f"{name}{self._parameters(symbol, node)}{gives}"
                return Term(f"{node.word.capitalize()}s", form)
            case s.Rule(), n.Rule():
                form = f"{name} {node.timing} {node.trigger.text}"
                return Term("Rules", form, (self._text(symbol.label or ""),))
            case s.Deck(), _:
                cards = (card.name + _targets(card.play) for card in _public(symbol.entries))
                return Term("Cards and zones", f"deck {name}{_fields(symbol)}", (), tuple(cards))
            case s.Zone(), _:
                reached = _reached(name, (symbol.owner,) if symbol.owner else ())
                return Term("Cards and zones", f"{reached}: {t.zone_of(symbol.deck)}")
            case s.EntryType(), _:
                entries = tuple(entry.name for entry in _public(symbol.entries))
                return Term("Types and their entries", name + _fields(symbol), (), entries)
            case s.Readout(), _:
                return Term("Displays, measures and checks", f"{symbol.word} {name}")
        return None

    def _parameters(self, symbol: s.Routine | s.Record, node: n.Routine | n.Composite) -> str:
        defaults = {each.name.text: each.default for each in node.parameters}
        for clause in node.clauses if isinstance(node, n.Composite) else ():
            if clause.word == ":" and clause.name:
                defaults[clause.name.text] = clause.value
        written = []
        for parameter in symbol.parameters:
            default = defaults.get(parameter.name)
            fallback = f" = {self._excerpts.words(default.span)}" if default else ""
            written.append(_typed(parameter.name, parameter.type) + fallback)
        is_bare = not written and isinstance(node, n.Routine) and node.word == "function"
        return "" if is_bare else f"({', '.join(written)})"


def _public(entries: list[s.Entry]) -> list[s.Entry]:
    return [entry for entry in entries if not entry.name.startswith("_")]


def _typed(name: str, kind: t.Type) -> str:
    return name if name == str(kind) else f"{name}: {kind}"


def _reached(name: str, keys: tuple[t.Type, ...]) -> str:
    """How state is written: `name`, `player.name` or `player.name[key]`."""
    owner = f"{keys[0]}." if keys else ""
    return owner + name + "".join(f"[{key}]" for key in keys[1:])


def _fields(owner: s.EntryType) -> str:
    names = [name for name in owner.fields if name not in APPEARANCE and not name.startswith("_")]
    fields = [_typed(name, owner.fields[name].type) for name in names]
    return f", with {', '.join(fields)}" if fields else ""


def _targets(play: s.Event | None) -> str:
    targets = play.parameters[2:][: len(play.targets)] if play else []
    return f"({', '.join(target.name for target in targets)})" if targets else ""
