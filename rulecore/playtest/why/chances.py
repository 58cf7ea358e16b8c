"""What rules and answers have in common: each event of certain kinds is one chance to apply."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from rulecore.engine.event_stack import KIND
from rulecore.engine.state import GameState
from rulecore.ir import symbols as s
from rulecore.playtest.why.conditions import Condition
from rulecore.playtest.why.funnel import Funnel, Gate, Verdict, step
from rulecore.playtest.why.types import Step
from rulecore.playtest.why.watcher import GAME_ENDED, UNFINISHED, Event, Fate, Question, Watcher
from rulecore.wording import in_words

_MOST_PLACES = 4
_STOPPED = Gate(failed="it did not get this far")
_TOO_SOON = {
    GAME_ENDED: "the game ended before it got this far",
    UNFINISHED: "it had not got this far when play stopped",
}


class Chances(Question):
    """The first gate is for events that are stopped before the thing gets its turn.

    An event may be looked at several times, as when its window opens again. Its best look counts.
    """

    def __init__(
        self,
        watcher: Watcher,
        events: Iterable[s.Event],
        condition: Condition,
        before: Sequence[Gate],
        after: Sequence[Gate],
    ) -> None:
        self.watcher = watcher
        self.events = sorted(events, key=lambda event: event.number)
        self.numbers = {event.number for event in self.events}
        self.condition = condition
        self.funnel = Funnel([_STOPPED, *before, *self.condition.gates, *after])
        self.first_part = 1 + len(before)
        self.past_parts = self.first_part + len(self.condition.gates)
        # By `id`. Each event is kept, so that no other can take its id.
        self._open: dict[int, tuple[Event, Verdict]] = {}

    def note(self, state: GameState, event: Event, verdict: Verdict) -> None:
        known = self._open.get(id(event))
        if known is None or verdict.gate > known[1].gate:
            self._open[id(event)] = event, verdict
        self.watcher.nearness = max(self.watcher.nearness, verdict.gate / len(self.funnel.gates))
        if verdict == self.funnel.success:
            self.funnel.illustrate(verdict, lambda: self._when(state, event))

    def _when(self, state: GameState, event: Event, *values: str) -> str:
        which = f"at `{event[KIND].name}`" if len(self.events) > 1 else ""
        return ", ".join(filter(None, [*values, which, self.watcher.just_after(state)]))

    def test(self, state: GameState, *arguments: Any) -> Verdict:
        """Tests the condition. Call it aside."""
        watcher, held = self.watcher, self.condition.parts_held(self.watcher, state, *arguments)

        def describe() -> str:
            values = self.condition.values(watcher, state, held, *arguments)
            return self._when(state, state.events[-1] if state.events else [], values)

        verdict = Verdict(self.first_part + held)
        if verdict.gate < self.past_parts:
            self.funnel.illustrate(verdict, describe)
        return verdict

    def event_ended(self, state: GameState, event: Event, fate: Fate) -> None:
        if event[KIND].number in self.numbers and not fate.has_happened:
            self.note(state, event, Verdict(0, _TOO_SOON.get(fate, f"it was first {fate.words}")))

    def settle(self, in_progress: set[int]) -> None:
        for key in [key for key in self._open if key not in in_progress]:
            self.funnel.count(self._open.pop(key)[1])

    def close(self, event: Event) -> None:
        """Counts it now, where no later look is possible."""
        if known := self._open.pop(id(event), None):
            self.funnel.count(known[1])


def named(events: Sequence[s.Event]) -> str:
    """Several events are a deck's cards, or every play, or every event."""
    if len(events) == 1:
        return f"`{events[0].name}`"
    decks = {event.deck for event in events}
    if len(decks) == 1 and (deck := decks.pop()):
        return f"a `{deck.name}` card"
    return "a card or action" if all(event.is_play for event in events) else "an event"


def who_raises(watcher: Watcher, events: Sequence[s.Event]) -> list[Step]:
    """Where to look next, when an event never came."""
    if len(events) != 1 or events[0].is_play or events[0] is watcher.ruleset.moved:
        return []
    places = [watcher.owners.cite(span) for span in watcher.owners.raising(events[0])]
    if len(places) > _MOST_PLACES + 1:
        places[_MOST_PLACES:] = [f"{len(places) - _MOST_PLACES} more"]
    return [step(f"It is raised by {in_words(places)}." if places else "Nothing raises it.")]
