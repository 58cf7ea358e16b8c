"""Can a card or action be played: in a window, or when the rules ask for a play?"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any

from rulecore.compile import runtime
from rulecore.compile.instance import Instance
from rulecore.diagnostics import Span
from rulecore.engine import legality
from rulecore.engine import program as p
from rulecore.engine.event_stack import IS_ANSWER, IS_CHOSEN
from rulecore.engine.state import GameState
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.playtest.why.chances import Chances, named, who_raises
from rulecore.playtest.why.conditions import Condition
from rulecore.playtest.why.funnel import Gate, Verdict, step, times
from rulecore.playtest.why.obstacles import obstacle
from rulecore.playtest.why.types import Section, Step
from rulecore.playtest.why.watcher import Watcher

_NOT_HELD, _NOT_ASKED = Verdict(1), Verdict(2)


class _CanItBePlayed(Chances):
    def __init__(
        self, watcher: Watcher, play: s.Event, events: Iterable[s.Event], test: s.Routine | None
    ) -> None:
        has, asked = "had it in a `playable` zone", "whoever had it was"
        if not play.face:
            has = "had the card that gives it"
        gates = [
            Gate(f"someone {has}", f"nobody {has}"),
            Gate(f"{asked} among those asked", f"{asked} not among those asked"),
        ]
        super().__init__(watcher, events, Condition.whole(test, watcher.excerpts), gates, [Gate()])
        self.play = play

    def verdict(self, state: GameState, asked: Sequence[int], how: int, *answered: int) -> Verdict:
        """The best of all who hold it. Call it aside."""
        kind, best = state.program.events[self.play.number], _NOT_HELD
        for seat in range(state.program.players):
            for card in (
                _held(state, kind, seat) if self.play.face else legality.sources(state, kind, seat)
            ):
                verdict = self.test(state, *answered, seat, card) if seat in asked else _NOT_ASKED
                if verdict.gate == self.past_parts:
                    play = legality.new_play(kind, seat, card, (), how)
                    if (reason := obstacle(state, self.watcher, play)) is None:
                        return self.funnel.success
                    verdict = Verdict(verdict.gate, reason)
                best = max(best, verdict)
        return best

    def told(self, when: str, span: Span, opening: list[Step]) -> Section:
        could = "could be played" if self.funnel.successes else "could never be played"
        return {
            "title": f"`{self.play.name}` {could} {when}",
            "file": span.file,
            "line": span.line,
            "successes": self.funnel.successes,
            "steps": opening + self.funnel.steps("it could be played"),
        }


class CanItAnswer(_CanItBePlayed):
    """For one `answers` or `anytime` clause."""

    def __init__(self, watcher: Watcher, play: s.Event, answer: s.Answer) -> None:
        events = answer.events
        if events is None:
            events = frozenset(event for event in watcher.ruleset.events if event.window)
        super().__init__(watcher, play, events, answer.condition)
        self._answer = answer

    def listen(self, instance: Instance) -> None:
        for kind in map(instance.kind, self.events):
            assert kind.priority is not None
            kind.priority = self._on_opening(kind.priority)

    def _on_opening(self, priority: p.Code) -> p.Code:
        def listener(state: GameState, handle: int) -> Any:
            asked = priority(state, handle)
            if verdict := self.watcher.aside(state, self.verdict, asked, IS_ANSWER, handle):
                self.note(state, state.events[handle], verdict)
            return asked

        return listener

    def section(self) -> Section:
        count, is_anytime = self.funnel.chances, self._answer.events is None
        subject = "an event with a `window`" if is_anytime else named(self.events)
        came = "played" if all(event.is_play for event in self.events) else "raised"
        if not self.events:
            opening = [step("No event or deck has a `window` clause, which `anytime` needs.", 0)]
        elif count:
            opening = [step(f"{subject} was {came} {times(count)}.", count)]
        else:
            opening = [step(f"{subject} was never {came}.", 0)]
            opening += who_raises(self.watcher, self.events)
        when = "by its `anytime`" if is_anytime else f"in answer to {subject}"
        return self.told(when, self._answer.span, opening)


class CanItBeChosen(_CanItBePlayed):
    """For `ask_to_play`."""

    def __init__(self, watcher: Watcher, play: s.Event) -> None:
        super().__init__(watcher, play, (), play.playable_when)

    def listen(self, instance: Instance) -> None:
        name = runtime.FUNCTIONS[ops.ASK_TO_PLAY].name
        ask = instance.namespace[name]

        def listener(state: GameState, seat: int, *words: Any) -> Any:
            if verdict := self.watcher.aside(state, self.verdict, [seat], IS_CHOSEN):
                self.note(state, [], verdict)
            return ask(state, seat, *words)

        instance.namespace[name] = listener

    def section(self) -> Section:
        count = self.funnel.chances
        text = f"`ask_to_play` ran {times(count)}." if count else "`ask_to_play` never ran."
        return self.told("by `ask_to_play`", self.play.span, [step(text, count)])


def _held(state: GameState, kind: p.EventKind, seat: int) -> list[int]:
    program = state.program
    cards = (card for zone in program.hands[seat] for card in state.slots[zone])
    return [c for c in cards if program.plays[state.faces[c]] is kind and state.seen[c] >> seat & 1]
