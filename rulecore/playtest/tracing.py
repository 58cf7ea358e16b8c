"""Plays a game again, and says which line of which rule made each change.

Play itself pays nothing for this. Python's trace hook stops at each line of compiled rules, and
whatever differs from the last stop was the work of the line that has just run.
"""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import product
from types import FrameType
from typing import Any, NamedTuple

from rulecore.api.decision import Decision
from rulecore.api.game import Game
from rulecore.compile.faults import source_of
from rulecore.compile.pytree import Source
from rulecore.engine import driver, legality, views
from rulecore.engine.event_stack import BODY, CANCELLED, FIELDS, KIND, MEMO, PHASE, REPLACED
from rulecore.engine.program import CARD, RuntimeType, Variable
from rulecore.engine.state import CHANCE, EVERYONE, GameState
from rulecore.engine.values import ValueRenderer, freeze
from rulecore.limits import STEPS
from rulecore.link.layers import STANDARD_FOLDER
from rulecore.wording import player_name

_ZONE = RuntimeType("zone")


class Step(NamedTuple):
    """`kind` is "log", "choice" or "change". A change that the engine made has no source."""

    kind: str
    text: str
    source: Source | None = None
    during: str | None = None


class Tracer:
    """For a seat, only what its views would hold is told. For None, every secret is."""

    def __init__(self, game: Game, seat: int | None, tell: Callable[[Step], None]) -> None:
        self._game = game
        self._seat = seat
        self._tell = tell
        self._source: Source | None = None
        self._during: str | None = None
        self._program = game._state.program
        self._cells = dict(self._state_cells())

    def replay(self) -> None:
        """Tells the game from its start to where it stands."""
        ended = self._game._state
        state = GameState(ended.program, self._game._seed, ended.manual, ended.ask_everyone)
        with self._watching(state):
            driver.begin(state, state.program.start)
        for step in ended.whole_history():
            question, index = driver.recorded_question(state, step)
            decision = Decision(state, question)
            self._tell_choice(decision, decision.options[index])
            with self._watching(state):
                driver.answer(state, question, index)

    def choose(self, seat: int | str, option: str) -> None:
        """Makes one more choice in the game, and tells what it does up to any fault."""
        for decision in self._game.pending:
            if decision.seat == seat and option in decision.options:
                self._tell_choice(decision, option)
        with self._watching(self._game._state):
            self._game.choose(seat, option)

    def _tell_choice(self, decision: Decision, option: str) -> None:
        if self._seat in (None, decision.seat):
            who = "Chance" if decision.seat is CHANCE else player_name(decision.seat)
            self._tell(Step("choice", f"{who} chooses: {decision.describe(option)['label']}"))

    # ---- Watching

    @contextmanager
    def _watching(self, state: GameState) -> Iterator[None]:
        self._state, self._source, self._logged = state, None, len(state.log)
        self._is_in_engine = True
        self._remember()
        earlier = sys.gettrace()
        sys.settrace(self._on_call)
        try:
            yield
        finally:
            sys.settrace(earlier)
            self._catch_up()

    def _on_call(self, frame: FrameType, event: str, argument: Any) -> Any:
        return self._on_line if source_of(frame, 0) and not _is_supposed(frame) else None

    def _on_line(self, frame: FrameType, event: str, argument: Any) -> Any:
        self._catch_up()
        running = frame.f_back if event == "return" else frame
        self._is_in_engine = not (running and source_of(running, 0))
        self._source = _authors_line(running)
        routine = self._source[1] if self._source else ""
        events = (event[KIND].name for event in reversed(self._state.events))
        self._during = next((name for name in events if name not in routine.split(".")), None)
        return self._on_line

    def _remember(self) -> None:
        state = self._state
        self._slots, self._where, self._seen = state.slots[:], state.where[:], state.seen[:]
        self._events = [(event, event[:]) for event in state.events]

    def _catch_up(self) -> None:
        state = self._state
        # Wording a value draws on the rules' budget, which must run out where it did in play.
        fuel, state.fuel = state.fuel, STEPS
        if self._seat is None:
            self._tell_event_changes()
        if state.slots != self._slots or state.seen != self._seen:
            self._tell_card_changes()
            self._tell_state_changes()
            self._remember()
        else:
            self._events = [(event, event[:]) for event in state.events]
        for entry in state.log[self._logged :]:
            self._tell(
                Step(
                    "log", views.log_entry(ValueRenderer(self._program, self._seat), entry)["text"]
                )
            )
        self._logged, state.fuel = len(state.log), fuel

    # ---- Telling

    def _change(self, text: str) -> None:
        self._tell(Step("change", text, self._source, self._during))

    def _words(self, value_type: RuntimeType, value: Any) -> str:
        renderer = ValueRenderer(self._program, self._seat)
        if self._seat is None:
            renderer.bit = EVERYONE
            return renderer.text(value_type, _face_up(self._state, value_type, value))
        return renderer.text(value_type, freeze(self._state, value_type, value))

    def _difference(self, value_type: RuntimeType, was: Any, now: Any) -> str:
        before, after = self._words(value_type, was), self._words(value_type, now)
        if before == after and value_type.table and None not in (was, now):
            before, after = value_type.table.ids[was], value_type.table.ids[now]
        return f"{before} -> {after}"

    def _tell_event_changes(self) -> None:
        for event, was in self._events:
            kind = event[KIND]
            # The engine tries each target in turn on a card that has not been played yet.
            if kind.is_play and self._is_in_engine:
                continue
            for place, (name, value_type) in enumerate(kind.fields, FIELDS):
                if event[place] != was[place]:
                    difference = self._difference(value_type, was[place], event[place])
                    self._change(f"{kind.name}.{name}: {difference}")
            if was[PHASE] < BODY and event[PHASE] == REPLACED:
                self._change(f"{kind.name} is replaced with {event[MEMO][KIND].name}")
            elif was[PHASE] < BODY and event[PHASE] == CANCELLED:
                self._change(f"{kind.name} is cancelled")

    def _tell_card_changes(self) -> None:
        state, program = self._state, self._program
        moved = [card for card, zone in enumerate(state.where) if zone != self._where[card]]
        for card in moved:
            origin, goal = self._where[card], state.where[card]
            text = f"{self._words(CARD, card)}: {self._difference(_ZONE, origin, goal)}"
            deck = program.zones[goal].deck
            if goal == deck.in_play or (origin, goal) == (deck.in_play, deck.discards):
                self._tell(Step("change", text, during="play"))
            else:
                self._change(text)
        for slot, zone in enumerate(program.zones):
            bag = slot + program.bag_offset
            if zone and state.slots[bag] > self._slots[bag]:
                self._change(f"{self._words(_ZONE, slot)} is shuffled")
        for card, seen in enumerate(state.seen):
            gained = seen & ~self._seen[card]
            seats = [
                s for s in range(program.players) if gained >> s & 1 and self._seat in (None, s)
            ]
            if seats and card not in moved:
                who = "everyone" if seen == EVERYONE else ", ".join(map(player_name, seats))
                self._change(f"{self._words(CARD, card)} is shown to {who}")

    def _tell_state_changes(self) -> None:
        for slot, (was, now) in enumerate(zip(self._slots, self._state.slots, strict=True)):
            if was != now and slot in self._cells:
                variable, owners = self._cells[slot]
                if self._may_know(variable, owners):
                    names = [
                        self._words(key[0], n) for key, n in zip(variable.keys, owners, strict=True)
                    ]
                    whose = f" ({', '.join(names)})" if names else ""
                    difference = self._difference(variable.type, was, now)
                    self._change(f"{variable.name}{whose}: {difference}")

    def _may_know(self, variable: Variable, owners: tuple[int, ...]) -> bool:
        if self._seat is None:
            return True
        is_on_hidden_card = variable.deck and not self._state.seen[owners[0]] >> self._seat & 1
        return not (variable.name.startswith("_") or is_on_hidden_card)

    def _state_cells(self) -> Iterator[tuple[int, tuple[Variable, tuple[int, ...]]]]:
        """Each slot of declared state, with its variable and whose value it holds."""
        for variable in self._program.variables:
            counts = [count for _, count, _ in variable.keys]
            if variable.deck:
                counts[0] = len(self._program.faces)
            for owners in product(*map(range, counts)):
                offset = sum(n * key[2] for n, key in zip(owners, variable.keys, strict=True))
                yield variable.slot + offset, (variable, owners)


def _face_up(state: GameState, value_type: RuntimeType, value: Any) -> Any:
    """Frozen as if everyone had seen every card."""
    seen, state.seen = state.seen, [EVERYONE] * len(state.seen)
    try:
        return freeze(state, value_type, value)
    finally:
        state.seen = seen


def _is_supposed(frame: FrameType | None) -> bool:
    """Whether the engine is trying out a card or event, to see if it would be allowed."""
    while frame and frame.f_code is not legality.with_trial_event.__code__:
        frame = frame.f_back
    return frame is not None


def _authors_line(frame: FrameType | None) -> Source | None:
    """The innermost line of rules, preferring the game's own to the standard library's."""
    innermost = None
    while frame:
        if source := source_of(frame, frame.f_lineno or 0):
            if not source[0].file.startswith(f"{STANDARD_FOLDER}/"):
                return source
            innermost = innermost or source
        frame = frame.f_back
    return innermost
