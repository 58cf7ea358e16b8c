"""Faces of hidden cards that go straight into public state, the log or a display.

Each routine is judged alone. A card counts as hidden if it comes from a zone that somebody cannot
see, and the routine does nothing that might show that zone's cards.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence

from rulecore.check import ir
from rulecore.check import symbols as s
from rulecore.check.callgraph import with_callers
from rulecore.check.warnings.flow import state_of
from rulecore.check.warnings.reach import Reach
from rulecore.check.warnings.reporting import Warner
from rulecore.engine.program import Program

# The names of hidden zones.
Origins = frozenset[str]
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
    showing = (each for each, flow in reach.flows.items() if flow.operations("reveal"))
    revealing = with_callers(world.routines, showing)
    displays = {gauge.read for gauge in world.gauges if gauge.word == "display"}
    plays = {code: play for play in world.events for code in (play.cost, play.body) if play.targets}
    for routine, flow in reach.flows.items():
        if routine.mode != "procedure" and routine not in displays:
            continue
        if not flow.operations("face", "is_card", "has_face") or revealing & {*routine.calls}:
            continue
        tracker = _Tracker(hidden, plays.get(routine))
        tracker.follow(routine, is_display=routine in displays)
        for value, origins, where in tracker.leaks:
            if zones := origins - tracker.exposed:
                hint = "`reveal` the card first, if everyone may know it"
                if where == "the log":
                    hint += "; a whole card in a text is named only to those who have seen it"
                message = (
                    f"this gives away a hidden card of `{min(zones)}`: everyone can see {where}"
                )
                warner.warn("secret-leak", value.span, message, hint)


class _Tracker:
    def __init__(self, hidden: Origins, play: s.Event | None) -> None:
        self._hidden = hidden
        # For a variable or target: where its cards come from, and whose faces its value shows.
        self._sources: dict[object, Origins] = {}
        self._faces: dict[object, Origins] = {}
        self.exposed: set[str] = set()
        self.leaks: list[tuple[ir.Expr, Origins, str]] = []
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
                case ir.Assign() if (state := state_of(node.target)) and state.name[0] != "_":
                    self._publish(node.value, f"`{state.name}`")
                case ir.For():
                    self._bind(node.variable, node.source)
                case ir.Run():
                    self._run(node.action, node.result)
                case ir.Return(value=ir.Expr() as value) if is_display:
                    self._publish(value, "a display")

    def _bind(self, variable: ir.Variable, value: ir.Expr) -> None:
        self._sources[variable], self._faces[variable] = self._source(value), self._face(value)

    def _publish(self, value: ir.Expr, where: str) -> None:
        if origins := self._face(value):
            self.leaks.append((value, origins, where))

    def _run(self, action: ir.Op, result: ir.Variable | None) -> None:
        name, given = action.name, action.arguments
        if result and name in _CHOOSING:
            self._sources[result] = self._source(given[_CHOOSING[name]])
        if name == "log":
            for hole in ir.parts(given[0]):
                assert isinstance(hole, ir.Expr)
                self._publish(hole, "the log")
        elif name in ("put", "draw"):
            if not self._source(given[1]):
                self.exposed |= self._source(given[0])
        elif name in ("reveal", "play", "call", "raise") or _shows_all(action):
            cards = (each for each in given if each.type.mentions("card"))
            self.exposed |= _union(map(self._source, cards))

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
            case ir.Op(name="zone"):
                return self._hidden & {cards.subject.name}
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
