"""Faces of hidden cards that go straight into public state, the log or a display.

Each routine is judged alone. A card counts as hidden if it comes from a zone that somebody cannot
see, and the routine does nothing that might show that card.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from rulecore.check import ir, narrowing
from rulecore.check import symbols as s
from rulecore.check import types as t
from rulecore.check.callgraph import with_callers
from rulecore.check.warnings.flow import state_of
from rulecore.check.warnings.reach import Reach
from rulecore.check.warnings.reporting import Warner
from rulecore.engine.program import Program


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
# Totals and counts over a hand are how games are scored, and give away no one face.
_SUMMARIES = frozenset(["count", "sum", "any", "all", "has_items", "min_of", "max_of", "call"])
_CHOOSING = {"choose": 1, "choose_several": 1, "random": 0, "draw": 1}


def warn_of_leaks(reach: Reach, programs: Sequence[Program], warner: Warner) -> None:
    world = reach.world
    hidden = frozenset(
        zone.name
        for program in programs
        for zone in program.zones
        if zone and ~zone.viewers & ((1 << program.players) - 1)
    )
    if not hidden:
        return
    showing = (each for each, flow in reach.flows.items() if flow.operations("reveal", "show"))
    revealing = with_callers(world.routines, showing)
    displays = {readout.read for readout in world.readouts if readout.word == "display"}
    plays = {code: play for play in world.events for code in (play.cost, play.body) if play.targets}
    for routine, flow in reach.flows.items():
        if routine.mode != "procedure" and routine not in displays:
            continue
        if not flow.operations("face", "is_card", "has_face") or revealing & {*routine.calls}:
            continue
        if flow.operations("has_seen"):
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
            warner.warn("secret-leak", value.span, message, hint)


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
                found = [
                    each.value for each in target.candidates.body if isinstance(each, ir.Return)
                ]
                self._sources[field.name] = _union(map(self._source, filter(None, found)))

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
                case ir.Return(value=ir.Expr() as value) if is_display:
                    self._publish(value, "everyone can see a display")

    def _bind(self, variable: ir.Variable, value: ir.Expr) -> None:
        self._sources[variable], self._faces[variable] = self._source(value), self._face(value)

    def _pick(self, variable: ir.Variable, cards: ir.Expr) -> None:
        origins = self._source(cards)
        self._sources[variable] = frozenset(each._replace(pick=variable) for each in origins)

    def _who(self, player: ir.Expr) -> Hashable | None:
        path = narrowing.path(player)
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

    def _ask(self, action: ir.Op) -> None:
        seat, _, *wording = action.arguments
        asked = self._who(seat)
        for part in ir.walk(*wording):
            if isinstance(part, ir.Query):
                self._bind(part.variable, part.source)
            elif isinstance(part, ir.Op) and part.name == "phrase":
                for hole in part.arguments:
                    others = (each for each in self._face(hole) if each.owner not in (None, asked))
                    self._publish(hole, _ASKED, frozenset(others))

    def _run(self, action: ir.Op, result: ir.Variable | None) -> None:
        name, given = action.name, action.arguments
        is_from_the_open = name == "draw" and not self._source(given[0])
        if result and name in _CHOOSING and not is_from_the_open:
            self._pick(result, given[_CHOOSING[name]])
        self._has_shown |= name == "show"
        if name in ("choose", "choose_several") and not self._has_shown:
            self._ask(action)
        elif name == "log":
            for hole in ir.parts(given[0]):
                assert isinstance(hole, ir.Expr)
                self._publish(hole, _LOG)
        elif name in ("put", "draw"):
            if not self._source(given[1]):
                self._expose(self._source(given[0]))
            elif isinstance(given[0], ir.Local) and name == "put" and self._source(given[0]):
                self._pick(given[0].variable, given[1])
        elif name in ("reveal", "play", "call", "raise") or _shows_all(action):
            cards = (each for each in given if each.type.mentions("card"))
            self._expose(_union(map(self._source, cards)))

    def _source(self, cards: ir.Expr) -> Origins:
        """The hidden zones that a card, a list of cards or a zone may be from."""
        if not cards.type.mentions("card", "zone"):
            return _NOWHERE
        match cards:
            case ir.Local():
                return self._sources.get(cards.variable, _NOWHERE)
            case ir.Query():
                self._bind(cards.variable, cards.source)
                return self._source(cards.value)
            case ir.Op(name="zone") if cards.subject.name in self._hidden:
                owners = (self._who(each) for each in cards.arguments if each.type is t.PLAYER)
                return frozenset([Origin(cards.subject.name, next(owners, None))])
            case ir.Op(name="event_field"):
                return self._sources.get(cards.subject, _NOWHERE)
            case ir.Op() if cards.name not in ("call", "state", "discards", "in_play"):
                return _union(map(self._source, cards.arguments))
        return _NOWHERE

    def _face(self, value: ir.Expr) -> Origins:
        """The hidden zones whose faces can be read off the value."""
        if value.type.mentions("card"):
            return _NOWHERE
        match value:
            case ir.Local():
                return self._faces.get(value.variable, _NOWHERE)
            case ir.Query(gives="list" | "first"):
                self._bind(value.variable, value.source)
                return self._face(value.value)
            case ir.Op(name="is_card") if len(value.subject.faces) == len(
                value.subject.deck.entries
            ):
                return _NOWHERE
            case ir.Op(name="face" | "is_card" | "has_face"):
                return self._source(value.arguments[0])
            case ir.Op() if value.name not in _SUMMARIES:
                return _union(map(self._face, value.arguments))
        return _NOWHERE


def _shows_all(action: ir.Op) -> bool:
    viewers = action.arguments[1] if action.name == "show" else None
    return isinstance(viewers, ir.Op) and viewers.name in ("players", "call")


def _union(origins: Iterable[Origins]) -> Origins:
    return _NOWHERE.union(*origins)
