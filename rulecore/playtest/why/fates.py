"""Does an event happen, or a card or action take effect? If not, what stops it?"""

from __future__ import annotations

from collections import Counter

from rulecore.engine import program as p
from rulecore.engine.event_stack import AFTER, BODY, CANCELLED, KIND, PHASE
from rulecore.engine.state import GameState
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.playtest.why.chances import who_raises
from rulecore.playtest.why.funnel import Funnel, Gate, Verdict, step, times
from rulecore.playtest.why.types import Section, Step
from rulecore.playtest.why.watcher import GAME_ENDED, UNFINISHED, Event, Fate, Question, Watcher

_MOST_LISTED = 5


class DoesItHappen(Question):
    def __init__(self, watcher: Watcher, event: s.Event, *, is_main: bool) -> None:
        """`is_main` says that no other question tells when the thing applies."""
        self._watcher, self._event, self._is_main = watcher, event, is_main
        self._funnel = Funnel([Gate()])
        self._drawn = 0
        # By name, the rules that fired for it.
        self._fired = Counter[str]()
        # By `id`, events that a rule forbade and that may prove to have been only considered.
        self._ruled_out: dict[int, tuple[Event, Fate]] = {}
        self._considered = Counter[str]()
        self._last_fired: tuple[Event, int] | None = None

    def card_drawn(self, state: GameState, card: int) -> None:
        face = self._event.face
        self._drawn += face is not None and state.faces[card] == face.number

    def rule_fired(self, state: GameState, rule: p.Rule, handle: int) -> None:
        event, declared = state.events[handle], self._watcher.rules.get(rule.bit)
        if event[KIND].number != self._event.number or not declared or declared.timing != "before":
            return
        # A rule on a card fires once as a whole, and again for each copy.
        if not (
            self._last_fired and self._last_fired[0] is event and self._last_fired[1] == rule.bit
        ):
            self._fired[self._watcher.owners.cite(declared.span)] += 1
        self._last_fired = event, rule.bit

    def ruled_out(self, state: GameState, event: Event, fate: Fate) -> None:
        if event[KIND].number == self._event.number:
            self._ruled_out[id(event)] = event, fate

    def event_ended(self, state: GameState, event: Event, fate: Fate) -> None:
        if event[KIND].number != self._event.number:
            return
        is_cut_short = fate in (GAME_ENDED, UNFINISHED)
        if is_cut_short and event[PHASE] >= AFTER:
            return
        self._ruled_out.pop(id(event), None)
        has_begun = fate.has_happened or (is_cut_short and BODY <= event[PHASE] < CANCELLED)
        verdict = self._funnel.success if has_begun else Verdict(0, f"it was {fate.words}")
        self._funnel.count(verdict)
        if self._is_main:
            self._watcher.nearness = max(self._watcher.nearness, verdict.gate)

    def effect_began(self, state: GameState, handle: int) -> None:
        if self._is_main and state.events[handle][KIND].number == self._event.number:
            self._watcher.nearness = 1

    def settle(self, in_progress: set[int]) -> None:
        self._considered.update(fate.words for _, fate in self._ruled_out.values())
        self._ruled_out.clear()

    def section(self) -> Section:
        event, funnel = self._event, self._funnel
        came, worked = ("played", "took effect") if event.is_play else ("raised", "happened")
        steps = self._whereabouts()
        if funnel.chances:
            steps.append(step(f"It was {came} {times(funnel.chances)}.", funnel.chances))
            steps += funnel.steps(f"it {worked}")
        else:
            steps += [step(f"It was never {came}.", 0), *who_raises(self._watcher, [event])]
        for rule, count in self._fired.most_common(_MOST_LISTED):
            steps.append(step(f"Before it, {rule} fired {times(count)}.", count))
        for words, count in self._considered.most_common(_MOST_LISTED) if self._is_main else ():
            text = f"Where the rules only asked whether it could be, it was {words} {times(count)}."
            steps.append(step(text, count))
        noun = "card" if event.face else "action" if event.is_play else "event"
        return {
            "title": f"The {noun} `{event.name}` {'' if funnel.successes else 'never '}{worked}",
            "file": event.span.file,
            "line": event.span.line,
            "successes": funnel.successes,
            "steps": steps,
        }

    def _whereabouts(self) -> list[Step]:
        event, ruleset = self._event, self._watcher.ruleset
        players = {ops.ASK_TO_PLAY, ops.PLAY, ops.COPY} if event.face else {ops.ASK_TO_PLAY}
        if event.is_play and not (event.answers or players & ruleset.actions):
            ways = "`ask_to_play` or `play`" if event.face else "`ask_to_play`"
            moved = " They may move it between zones, but that is not a play." * bool(event.face)
            return [step(f"It answers nothing, and these rules never call {ways}.{moved}")]
        if event.face is None:
            return []
        programs = self._watcher.built.sound().constants.values()
        if not any(event.face.number in program.faces for program in programs):
            return [step("Its deck has no copies of it.", 0)]
        drawn = f"drawn {times(self._drawn)}" if self._drawn else "never drawn"
        return [step(f"It was {drawn}.", self._drawn)]
