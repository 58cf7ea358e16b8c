"""Plays a game again, and says which line of which rule made each change.

The game is replayed by a traced program, which tells its observer as each statement begins and
ends. Whatever differs from the last such moment was the work of the innermost open statement.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from rulecore.api import observing
from rulecore.api.decision import Decision
from rulecore.api.game import Game
from rulecore.engine import views
from rulecore.engine.event_stack import BODY, CANCELLED, FIELDS, KIND, MEMO, PHASE, REPLACED
from rulecore.engine.observer import Observer, Source
from rulecore.engine.program import CARD, ZONE, RuntimeType, Variable
from rulecore.engine.rendering import ValueRenderer
from rulecore.engine.secrets import cells, is_seen_by
from rulecore.engine.state import CHANCE, EVERYONE, GameState
from rulecore.engine.values import snapshot
from rulecore.limits import STEPS
from rulecore.link.layers import STANDARD_FOLDER
from rulecore.wording import player_name


class Step(NamedTuple):
    """`kind` is "log", "choice" or "change". A change that the engine made has no source."""

    kind: str
    text: str
    source: Source | None = None
    during: str | None = None


class Tracer(Observer):
    """For a seat, only what its views would hold is told. For None, every secret is."""

    def __init__(self, seat: int | None, tell: Callable[[Step], None]) -> None:
        self._seat = seat
        self._tell = tell
        # The statements that have begun and not ended, each with the event that it runs during.
        self._open: list[tuple[Source, str | None]] = []
        # Whether the engine has run since the last statement began, to call the author's code.
        self._is_in_engine = True

    def replay(self, game: Game) -> Game:
        """Tells the game from its start. Gives the replayed game, for `choose` to go on with."""
        again = observing.traced_again(game, self)
        self._catch_up()
        for decision, option in observing.choices_made(game, again):
            self.choose(again, decision.seat, option)
        return again

    def choose(self, game: Game, seat: int | str, option: str) -> None:
        """Makes a choice in the replayed game, and tells what it does up to any fault."""
        for decision in game.pending:
            if decision.seat == seat and option in decision.options:
                self._tell_choice(decision, option)
        try:
            game.choose(seat, option)
        finally:
            self._is_in_engine = True
            self._catch_up()

    def _tell_choice(self, decision: Decision, option: str) -> None:
        if self._seat in (None, decision.seat):
            who = "Chance" if decision.seat == CHANCE else player_name(decision.seat)
            self._tell(Step("choice", f"{who} chooses: {decision.describe(option)['label']}"))

    # ---- Observing

    def started(self, state: GameState) -> None:
        self._state, self._program, self._logged = state, state.program, 0
        self._cells = self._state_cells()
        self._remember()

    def statement_began(self, state: GameState, source: Source) -> None:
        self._is_in_engine = True
        self._catch_up()
        # A change that the standard library makes is credited to the line that called it.
        if self._open and source.span.file.startswith(f"{STANDARD_FOLDER}/"):
            source = self._open[-1][0]
        events = (event[KIND].name for event in reversed(state.events))
        self._open.append((source, next((x for x in events if x != source.routine), None)))
        self._is_in_engine = False

    def statement_ended(self, state: GameState) -> None:
        self._catch_up()
        self._open.pop()
        self._is_in_engine = True

    def _remember(self) -> None:
        state = self._state
        self._slots, self._where, self._seen = state.slots[:], state.where[:], state.seen[:]
        self._events = [(event, event[:]) for event in state.events]

    def _catch_up(self) -> None:
        state = self._state
        # Wording a value draws on the rules' budget, which must run out where it did in play.
        fuel, state.fuel = state.fuel, STEPS
        if len(state.faces) > len(self._where):
            self._notice_new_cards()
        if self._seat is None:
            self._tell_event_changes()
        if state.slots != self._slots or state.seen != self._seen:
            self._tell_card_changes()
            self._tell_state_changes()
            self._remember()
        else:
            self._events = [(event, event[:]) for event in state.events]
        for entry in (
            x for x in state.log[self._logged :] if self._seat is None or x[3] >> self._seat & 1
        ):
            self._tell(
                Step(
                    "log", views.log_entry(ValueRenderer(self._program, self._seat), entry)["text"]
                )
            )
        self._logged, state.fuel = len(state.log), fuel

    def _notice_new_cards(self) -> None:
        """They are told of as moving from their draw piles."""
        state, known = self._state, len(self._where)
        self._where += [home.pile for home in state.homes[known:]]
        self._seen += state.seen[known:]
        self._slots += state.program.fresh_marks * (len(state.faces) - known)
        self._cells = self._state_cells()

    # ---- Telling

    def _change(self, text: str) -> None:
        self._tell(Step("change", text, *(self._open[-1] if self._open else ())))

    def _words(self, value_type: RuntimeType, value: Any) -> str:
        renderer = ValueRenderer(self._program, self._seat)
        if self._seat is None:
            return renderer.text(value_type, _face_up(self._state, value_type, value))
        return renderer.text_now(self._state, value_type, value)

    def _difference(self, value_type: RuntimeType, was: Any, now: Any) -> str:
        before, after = self._words(value_type, was), self._words(value_type, now)
        if before == after and value_type.table and None not in (was, now):
            before, after = value_type.table.ids[was], value_type.table.ids[now]
        return f"{before} -> {after}"

    def _tell_event_changes(self) -> None:
        for event, was in self._events:
            kind = event[KIND]
            # The log already says when the engine spends a card for nothing.
            if kind.is_play and self._is_in_engine:
                continue
            for place, (name, value_type) in enumerate(kind.fields, FIELDS):
                if event[place] != was[place]:
                    difference = self._difference(value_type, was[place], event[place])
                    self._change(f"{kind.name}.{name}: {difference}")
            if was[PHASE] < BODY and event[PHASE] == REPLACED:
                self._change(f"{kind.name} is replaced with {event[MEMO][KIND].name}")
            elif was[PHASE] < CANCELLED and event[PHASE] == CANCELLED:
                self._change(f"{kind.name} is cancelled")

    def _tell_card_changes(self) -> None:
        state, program = self._state, self._program
        moved = [card for card, zone in enumerate(state.where) if zone != self._where[card]]
        for card in moved:
            origin, goal = self._where[card], state.where[card]
            text = f"{self._words(CARD, card)}: {self._difference(ZONE, origin, goal)}"
            home = state.homes[card]
            if goal == home.in_play or (origin, goal) == (home.in_play, home.discards):
                self._tell(Step("change", text, during="play"))
            else:
                self._change(text)
        for slot, zone in enumerate(program.zones):
            if (
                zone
                and state.slots[zone.bag] > self._slots[zone.bag]
                and slot not in map(state.where.__getitem__, moved)
            ):
                self._change(f"{self._words(ZONE, slot)} is shuffled")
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
        is_seen = is_seen_by(self._state, variable.viewers, owners, self._seat)
        return is_seen and not (variable.name.startswith("_") or is_on_hidden_card)

    def _state_cells(self) -> dict[int, tuple[Variable, tuple[int, ...]]]:
        """Each slot of declared state, with its variable and whose value it holds."""
        state, fuel = self._state, self._state.fuel
        found = {
            slot: (x, owners) for x in self._program.variables for slot, owners in cells(state, x)
        }
        state.fuel = fuel
        return found


def _face_up(state: GameState, value_type: RuntimeType, value: Any) -> Any:
    """A snapshot as if everyone had seen every card."""
    seen, state.seen = state.seen, [EVERYONE] * len(state.seen)
    try:
        return snapshot(state, value_type, value)
    finally:
        state.seen = seen
