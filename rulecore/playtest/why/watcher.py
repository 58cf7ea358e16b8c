"""The observer: learns what becomes of each event, and lends the questions what they share."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, NamedTuple

from rulecore import kinds as k
from rulecore.api.analysis.excerpts import Excerpts
from rulecore.api.analysis.owners import Owners
from rulecore.api.loading import Build
from rulecore.compile.assembly import Assembly
from rulecore.compile.faults import FAULTS
from rulecore.compile.fragments import compile_fragment
from rulecore.compile.instance import Instance
from rulecore.compile.wiring import rules_in_order
from rulecore.engine import driver
from rulecore.engine import program as p
from rulecore.engine.event_stack import KIND
from rulecore.engine.observer import Observer, Source
from rulecore.engine.rendering import ValueRenderer
from rulecore.engine.state import EVERYONE, GameState
from rulecore.ir import nodes as ir
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.ruleset import Overrides
from rulecore.playtest.why import obstacles
from rulecore.playtest.why.types import Section

Event = list[Any]
_LONGEST_VALUE = 120


class Fate(NamedTuple):
    """What became of an event. `words` follow "it was", for one that did not happen."""

    has_happened: bool
    words: str = ""


HAPPENED = Fate(True)
GAME_ENDED = Fate(False, "cut short by the end of the game")
UNFINISHED = Fate(False, "still under way when play stopped")


class Question(Observer):
    """One thing to find out. The watcher passes on some of an observer's news, and adds these."""

    def listen(self, instance: Instance) -> None:
        """Puts listeners into a program that nobody else uses."""

    def event_ended(self, state: GameState, event: Event, fate: Fate) -> None:
        """An event that has happened ends again if its `after` rules are cut short."""

    def ruled_out(self, state: GameState, event: Event, fate: Fate) -> None:
        """A rule forbids the event, which may only have been tried."""

    def settle(self, in_progress: set[int]) -> None:
        """Counts the events whose `id` is not among these."""

    def section(self) -> Section:
        raise NotImplementedError


class Watcher(Observer):
    """One of these watches any number of games, one at a time."""

    def __init__(self, built: Build) -> None:
        self.built = built
        self.ruleset = built.sound().ruleset
        self.excerpts = Excerpts(built.loader)
        self.owners = Owners(built)
        self.questions: list[Question] = []
        self.rules = {1 << place: rule for place, rule in enumerate(rules_in_order(self.ruleset))}
        # How near the thing has come to applying since this was last reset: 1 if it has applied.
        self.nearness = -1.0
        # A scenario has its own names for the players.
        self.with_names: Callable[[str], str] = str
        self._instances: dict[p.Program, Instance] = {}
        self._fragments: dict[tuple[p.Program, ir.Expr], p.Code] = {}
        self._source: Source | None = None

    def assemble(self, players: int, overrides: Overrides | None = None) -> Assembly:
        assembly = Assembly(self.built.sound().compiled, players, overrides, is_traced=True)
        self._instances[assembly.program] = assembly.instance
        for question in self.questions:
            question.listen(assembly.instance)
        return assembly

    def settle(self) -> None:
        """Call it between choices."""
        in_progress = set(map(id, self._state.events))
        for question in self.questions:
            question.settle(in_progress)

    @contextmanager
    def watching(self, state: GameState) -> Iterator[None]:
        self._state, self._instance, state.observer = state, self._instances[state.program], self
        try:
            yield
        finally:
            self._cut_short(state, UNFINISHED)
            for question in self.questions:
                question.settle(set())

    # ---- For the questions

    def aside(self, state: GameState, look: Callable[..., Any], *arguments: Any) -> Any:
        """Runs rules unseen and at no cost to the game. A fault gives None: play will meet it too.

        Copies of the game, such as a bot's, run the same listeners, and get None.
        """
        if state.observer is not self:
            return None
        fuel, state.observer = state.fuel, None
        try:
            with suppress(*FAULTS):
                return driver.reading(state, look, *arguments)
        finally:
            state.fuel, state.observer = fuel, self

    def fragment(self, routine: s.Routine, part: ir.Expr) -> p.Code:
        key = self._instance.program, part
        if key not in self._fragments:
            self._fragments[key] = compile_fragment(self._instance, routine, part)
        return self._fragments[key]

    def code(self, routine: s.Routine) -> p.Code:
        return self._instance.code(routine)

    def words(self, state: GameState, value_type: t.Type, value: Any) -> str:
        """Every card is named, whoever has seen it."""
        if value is None or value_type.kind is k.BOOL:
            return str(value if value is None else bool(value)).lower()
        if value_type.present.kind is k.EVENT:
            return f"`{state.events[value][KIND].name}`"
        if value_type.present.kind is k.LIST and value_type.mentions(k.EVENT):
            return (
                ", ".join(self.words(state, value_type.present.item, x) for x in value) or "empty"
            )
        seen, state.seen = state.seen, [EVERYONE] * len(state.seen)
        try:
            renderer = ValueRenderer.for_all_seats(state.program)
            words = renderer.text_now(state, self._instance.runtime_type(value_type), value)
        finally:
            state.seen = seen
        return "empty" if value == () else _shortened(self.with_names(words))

    def just_after(self, state: GameState) -> str:
        """Says when it is, by the log's last line."""
        lines = state.log_since(max(state.logged + len(state.log) - 1, 0))
        said = lines and ValueRenderer.for_all_seats(state.program).sentence(lines[0][0])
        return f'just after "{_shortened(self.with_names(said)).rstrip(".")}"' if said else ""

    def forbidden_by(self, rule: p.Rule) -> Fate:
        declared = self.rules[rule.bit]
        label = f' "{declared.label}"' if declared.label else ""
        return Fate(False, f"forbidden by {self.owners.cite(declared.span, label)}")

    # ---- Observing

    def statement_began(self, state: GameState, source: Source) -> None:
        self._source = source

    def rule_fired(self, state: GameState, rule: p.Rule, handle: int) -> None:
        # A rule with no bit is the wrapper round rules that a player puts in order.
        is_ban = rule.bit and self.rules[rule.bit].timing == "forbids"
        for question in self.questions:
            question.rule_fired(state, rule, handle)
            if is_ban:
                question.ruled_out(state, state.events[handle], self.forbidden_by(rule))

    def card_drawn(self, state: GameState, card: int) -> None:
        for question in self.questions:
            question.card_drawn(state, card)

    def effect_began(self, state: GameState, handle: int) -> None:
        for question in self.questions:
            question.effect_began(state, handle)

    def event_forbidden(self, state: GameState, event: Event, rule: p.Rule) -> None:
        self._ended(state, event, self.forbidden_by(rule))

    def event_cancelled(self, state: GameState, event: Event, replacement: Event | None) -> None:
        what = f"replaced with `{replacement[KIND].name}`" if replacement else "cancelled"
        assert self._source is not None
        self._ended(state, event, Fate(False, f"{what} by {self.owners.cite(self._source.span)}"))

    def play_fizzled(self, state: GameState, event: Event) -> None:
        reason = self.aside(state, obstacles.why_spent, self, event) or "it could not be played"
        self._ended(state, event, Fate(False, f"spent for nothing, because {reason}"))

    def event_happened(self, state: GameState, handle: int) -> None:
        self._ended(state, state.events[handle], HAPPENED)

    def game_ended(self, state: GameState) -> None:
        self._cut_short(state, GAME_ENDED)

    def _cut_short(self, state: GameState, fate: Fate) -> None:
        for event in state.events:
            self._ended(state, event, fate)

    def _ended(self, state: GameState, event: Event, fate: Fate) -> None:
        for question in self.questions:
            question.event_ended(state, event, fate)


def _shortened(words: str) -> str:
    return words if len(words) <= _LONGEST_VALUE else f"{words[:_LONGEST_VALUE]}..."
