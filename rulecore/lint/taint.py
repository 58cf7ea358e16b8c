"""Works out which secrets a value depends on, within one routine.

A secret is the face of a card in a zone that somebody cannot see, or state that is `seen by` some.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Mapping
from typing import NamedTuple

from rulecore import kinds as k
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.flow import access_path
from rulecore.ir.signatures import DISCLOSES, READS_FACE, SUMMARISES


class Origin(NamedTuple):
    """A hidden zone that some cards may be from, or some secret state."""

    name: str
    # Whose it is, as far as the code shows, if it is a player's.
    owner: Hashable | None = None
    # The variable that picked these cards out, where they are not the whole zone.
    pick: ir.Variable | None = None
    state: s.StateVariable | None = None


Origins = frozenset[Origin]
NOWHERE: Origins = frozenset()
_OPEN_SOURCES = (ops.CALL, ops.STATE, ops.DISCARDS, ops.IN_PLAY, ops.DISCLOSE)


class Taint:
    """`results` has the secrets that each function's result depends on."""

    def __init__(self, hidden: frozenset[str], results: Mapping[s.Routine, Origins]) -> None:
        self._hidden = hidden
        self._results = results
        # For a variable or target: what `source`, `shown` and `depends` give for its value.
        self.sources: dict[object, Origins] = {}
        self._faces: dict[object, Origins] = {}
        self._depends: dict[object, Origins] = {}
        self.aliases: dict[Hashable, Hashable] = {}

    def bind(self, variable: ir.Variable, value: ir.Expr) -> None:
        self._bind_cards(variable, value)
        self._depends[variable] = self.depends(value)

    def _bind_cards(self, variable: ir.Variable, value: ir.Expr) -> None:
        self.sources[variable], self._faces[variable] = self.source(value), self._face(value)

    def pick(self, variable: ir.Variable, cards: ir.Expr) -> None:
        origins = self.source(cards)
        self.sources[variable] = frozenset(each._replace(pick=variable) for each in origins)

    def pick_by_chance(self, variable: ir.Variable, items: ir.Expr) -> None:
        self._depends[variable] = self.depends(items)

    def hide_in(self, variable: ir.Variable, pile: ir.Expr) -> None:
        """For the depth at which a card is buried secretly."""
        self._faces[variable] = self.source(pile)

    def who(self, player: ir.Expr) -> Hashable | None:
        path = access_path(player)
        return self.aliases.get(path) or path

    def _owner(self, place: ir.Apply) -> Hashable | None:
        return next((self.who(each) for each in place.arguments if each.type is t.PLAYER), None)

    def source(self, cards: ir.Expr) -> Origins:
        """The hidden zones that a card, a list of cards or a zone may be from."""
        if not cards.type.mentions(k.CARD, k.ZONE):
            return NOWHERE
        match cards:
            case ir.Local():
                return self.sources.get(cards.variable, NOWHERE)
            case ir.Query():
                self.sources[cards.variable] = self.source(cards.source)
                return self.source(cards.value)
            case ir.Zone() if cards.subject.id in self._hidden and not cards.part:
                return frozenset([Origin(cards.subject.id, self._owner(cards))])
            case ir.EventField():
                return self.sources.get(cards.subject, NOWHERE)
            case ir.Apply() if cards.operation not in _OPEN_SOURCES:
                return union(map(self.source, cards.arguments))
        return NOWHERE

    def shown(self, value: ir.Expr) -> Origins:
        """What can be read off the value: one card's face, or anything about secret state."""
        return self._face(value) | {each for each in self.depends(value) if each.state}

    def _face(self, value: ir.Expr) -> Origins:
        if value.type.mentions(k.CARD) or not self._hidden:
            return NOWHERE
        match value:
            case ir.Local():
                return self._faces.get(value.variable, NOWHERE)
            case ir.Query(summary=None | ops.FIRST):
                self._bind_cards(value.variable, value.source)
                return self._face(value.value)
            case ir.Apply() if _reads_face(value):
                return self.source(value.arguments[0])
            # Totals and counts over a hand are how games are scored, and give away no one face.
            case ir.Apply() if not {SUMMARISES, DISCLOSES} & value.operation.effects:
                return union(map(self._face, value.arguments))
        return NOWHERE

    def depends(self, value: ir.Expr | None) -> Origins:
        """Every secret that has a say in the value."""
        match value:
            case ir.Local():
                return self._depends.get(value.variable, NOWHERE)
            case ir.Query():
                self.sources[value.variable] = self.source(value.source)
                return union(map(self.depends, (value.source, value.condition, value.value)))
            case ir.Apply() if DISCLOSES not in value.operation.effects:
                return self._read_by(value).union(*map(self.depends, value.arguments))
        return NOWHERE

    def _read_by(self, value: ir.Apply) -> Origins:
        if isinstance(value, ir.State) and value.subject.viewers:
            return frozenset([Origin(value.subject.name, self._owner(value), None, value.subject)])
        if isinstance(value, ir.Call):
            # A function's secrets are taken to be those of the player that it is given.
            results = self._results.get(value.subject, NOWHERE)
            return frozenset(each._replace(owner=self._owner(value)) for each in results)
        return self.source(value.arguments[0]) if _reads_face(value) else NOWHERE


def of_result(function: s.Routine, taint: Taint) -> Origins:
    found = NOWHERE
    for node in ir.walk(*function.body):
        match node:
            case ir.Assign(target=ir.Local(variable=variable), value=value):
                taint.bind(variable, value)
            case ir.For():
                taint.bind(node.variable, node.source)
            case ir.If(condition=value) | ir.Return(value=ir.Apply() | ir.Query() as value):
                found |= taint.depends(value)
            case ir.Return():
                found |= taint.depends(node.value)
    return found


def _reads_face(value: ir.Apply) -> bool:
    is_of_deck = isinstance(value, ir.IsCard) and len(value.subject) == len(value.deck.entries)
    return READS_FACE in value.operation.effects and not is_of_deck


def union(origins: Iterable[Origins]) -> Origins:
    return NOWHERE.union(*origins)
