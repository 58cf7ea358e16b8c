"""Faces of hidden cards that go straight into public state, the log or a display.

Each routine is judged alone. A card counts as hidden if it comes from a zone that somebody cannot
see, and the routine does nothing that might show that card.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from rulecore import kinds as k
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.callgraph import with_callers
from rulecore.ir.flow import access_path
from rulecore.ir.signatures import (
    READS_FACE,
    READS_SEEN,
    SHOWS,
    SUMMARISES,
)
from rulecore.lint.flow import state_of
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject


class Origin(NamedTuple):
    """A hidden zone that some cards may be from."""

    zone: str
    # Whose zone it is, as far as the code shows, if it is a player's.
    owner: Hashable | None = None
    # The variable that picked these out, where they are not the whole zone.
    pick: ir.Variable | None = None


Origins = frozenset[Origin]
_LOG = "everyone can see the log"
_ASKED = "the player who is asked may not have seen it"
_NOWHERE: Origins = frozenset()
# The operations that pick cards out, each with the place of the argument that they pick from.
_PICKING = {ops.CHOOSE: 1, ops.CHOOSE_SEVERAL: 1, ops.RANDOM: 0, ops.DRAW: 1}


def check(subject: Subject) -> Iterator[Finding]:
    ruleset, reach, programs = subject.ruleset, subject.reach, subject.programs
    hidden = frozenset(
        zone.name
        for program in programs
        for zone in program.zones
        if zone and ~zone.viewers & ((1 << program.players) - 1)
    )
    if not hidden:
        return
    showing = (each for each, flow in reach.flows.items() if flow.has(SHOWS))
    revealing = with_callers(ruleset.routines, showing)
    displays = {readout.read for readout in ruleset.readouts if readout.word == "display"}
    plays = {
        code: play for play in ruleset.events for code in (play.cost, play.body) if play.targets
    }
    for routine, flow in reach.flows.items():
        if routine.mode != "procedure" and routine not in displays:
            continue
        if not flow.has(READS_FACE) or revealing & {*routine.calls}:
            continue
        if flow.has(READS_SEEN):
            continue
        tracker = _Tracker(hidden, plays.get(routine))
        tracker.follow(routine, is_display=routine in displays)
        for value, origins, where in tracker.leaks:
            if not origins:
                continue
            hint = "`reveal` the card first, if everyone may know it"
            if where in (_LOG, _ASKED):
                hint += "; a whole card in a text is named only to those who have seen it"
            zone = min(origin.zone for origin in origins)
            message = f"this gives away a hidden card of `{zone}`: {where}"
            yield Finding(value.span, message, hint)


class _Tracker:
    def __init__(self, hidden: frozenset[str], play: s.Event | None) -> None:
        self._hidden = hidden
        # For a variable or target: where its cards come from, and whose faces its value shows.
        self._sources: dict[object, Origins] = {}
        self._faces: dict[object, Origins] = {}
        self._aliases: dict[Hashable, Hashable] = {}
        self._exposed: set[str] = set()
        self._has_shown = False
        self.leaks: list[tuple[ir.Expr, set[Origin], str]] = []
        if play:
            for field, target in zip(play.parameters[2:], play.targets, strict=True):
                if candidates := target.candidates.formula:
                    self._sources[field.name] = self._source(candidates)

    def follow(self, routine: s.Routine, *, is_display: bool) -> None:
        for node in ir.walk(*routine.body):
            match node:
                case ir.Assign(target=ir.Local(variable=variable)):
                    self._bind(variable, node.value)
                    self._aliases[variable] = self._who(node.value)
                case ir.Assign() if (state := state_of(node.target)) and state.name[0] != "_":
                    self._publish(node.value, f"everyone can see `{state.name}`")
                case ir.For():
                    self._bind(node.variable, node.source)
                    if isinstance(node.source, ir.Query) and node.source.condition:
                        self._pick(node.variable, node.source)
                case ir.Run():
                    self._run(node.action, node.result)
                case ir.Return(value=value) if value and is_display:
                    self._publish(value, "everyone can see a display")

    def _bind(self, variable: ir.Variable, value: ir.Expr) -> None:
        self._sources[variable], self._faces[variable] = self._source(value), self._face(value)

    def _pick(self, variable: ir.Variable, cards: ir.Expr) -> None:
        origins = self._source(cards)
        self._sources[variable] = frozenset(each._replace(pick=variable) for each in origins)

    def _who(self, player: ir.Expr) -> Hashable | None:
        path = access_path(player)
        return self._aliases.get(path) or path

    def _publish(self, value: ir.Expr, where: str, origins: Origins | None = None) -> None:
        faces = self._face(value) if origins is None else origins
        if hidden := {each for each in faces if each.zone not in self._exposed}:
            self.leaks.append((value, hidden, where))

    def _expose(self, origins: Origins) -> None:
        """A card may be named just before it is shown, but showing another does not excuse that."""
        for shown in origins:
            self._exposed.add(shown.zone)
            for _, leaked, _ in self.leaks:
                leaked -= {
                    each
                    for each in leaked
                    if each.zone == shown.zone and shown.pick in (None, each.pick)
                }

    def _ask(self, action: ir.Applied) -> None:
        seat, _, *wording = action.arguments
        asked = self._who(seat)
        for part in ir.walk(*wording):
            if isinstance(part, ir.Query):
                self._bind(part.variable, part.source)
            elif isinstance(part, ir.Phrase):
                for hole in part.arguments:
                    others = (each for each in self._face(hole) if each.owner not in (None, asked))
                    self._publish(hole, _ASKED, frozenset(others))

    def _run(self, action: ir.Applied, result: ir.Variable | None) -> None:
        operation, given = action.operation, action.arguments
        is_from_the_open = operation is ops.DRAW and not self._source(given[0])
        if result and operation in _PICKING and not is_from_the_open:
            self._pick(result, given[_PICKING[operation]])
        self._has_shown |= operation is ops.SHOW
        if operation in (ops.CHOOSE, ops.CHOOSE_SEVERAL) and not self._has_shown:
            self._ask(action)
        elif operation is ops.LOG and isinstance(given[0], ir.Phrase):
            for hole in given[0].arguments:
                self._publish(hole, _LOG)
        elif operation in (ops.PUT, ops.DRAW):
            if not self._source(given[1]):
                self._expose(self._source(given[0]))
            elif isinstance(given[0], ir.Local) and operation is ops.PUT and self._source(given[0]):
                self._pick(given[0].variable, given[1])
        elif operation in (ops.REVEAL, ops.PLAY, ops.RUN, ops.RAISE) or _shows_all(action):
            cards = (each for each in given if each.type.mentions(k.CARD))
            self._expose(_union(map(self._source, cards)))

    def _source(self, cards: ir.Expr) -> Origins:
        """The hidden zones that a card, a list of cards or a zone may be from."""
        if not cards.type.mentions(k.CARD, k.ZONE):
            return _NOWHERE
        match cards:
            case ir.Local():
                return self._sources.get(cards.variable, _NOWHERE)
            case ir.Query():
                self._bind(cards.variable, cards.source)
                return self._source(cards.value)
            case ir.Zone() if cards.subject.id in self._hidden:
                owners = (self._who(each) for each in cards.arguments if each.type is t.PLAYER)
                return frozenset([Origin(cards.subject.id, next(owners, None))])
            case ir.EventField():
                return self._sources.get(cards.subject, _NOWHERE)
            case ir.Apply() if cards.operation not in (
                ops.CALL,
                ops.STATE,
                ops.DISCARDS,
                ops.IN_PLAY,
            ):
                return _union(map(self._source, cards.arguments))
        return _NOWHERE

    def _face(self, value: ir.Expr) -> Origins:
        """The hidden zones whose faces can be read off the value."""
        if value.type.mentions(k.CARD):
            return _NOWHERE
        match value:
            case ir.Local():
                return self._faces.get(value.variable, _NOWHERE)
            case ir.Query(summary=None | ops.FIRST):
                self._bind(value.variable, value.source)
                return self._face(value.value)
            case ir.IsCard() if len(value.subject) == len(value.deck.entries):
                return _NOWHERE
            case ir.Apply() if READS_FACE in value.operation.effects:
                return self._source(value.arguments[0])
            # Totals and counts over a hand are how games are scored, and give away no one face.
            case ir.Apply() if SUMMARISES not in value.operation.effects:
                return _union(map(self._face, value.arguments))
        return _NOWHERE


def _shows_all(action: ir.Applied) -> bool:
    viewers = action.arguments[1] if action.operation is ops.SHOW else None
    return ir.is_op(viewers, ops.PLAYERS, ops.CALL)


def _union(origins: Iterable[Origins]) -> Origins:
    return _NOWHERE.union(*origins)
