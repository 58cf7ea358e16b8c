"""Does a rule fire?"""

from __future__ import annotations

from typing import Any

from attrs import evolve

from rulecore.compile.instance import Instance
from rulecore.engine import program as p
from rulecore.engine.budget import SharedBudget
from rulecore.engine.event_stack import AIMS, FIRED, KIND
from rulecore.engine.state import PAUSE, GameState
from rulecore.ir import symbols as s
from rulecore.playtest.why.chances import Chances, named, who_raises
from rulecore.playtest.why.conditions import Condition
from rulecore.playtest.why.funnel import Gate, Verdict, of_those, step, times
from rulecore.playtest.why.types import Section
from rulecore.playtest.why.watcher import Event, Fate, Watcher

# How many slots may be copied in all, to learn whether a rule's body changes anything.
_MOST_COMPARED = 100_000_000
_NOT_IN_FORCE = Verdict(1)
_SPENT = Verdict(0, "this had already fired for the event that it replaced")


class DoesItFire(Chances):
    def __init__(self, watcher: Watcher, rule: s.Rule) -> None:
        in_force = Gate("the rule was in force", "the rule was not in force")
        condition = Condition.whole(rule.condition, watcher.excerpts)
        super().__init__(watcher, rule.events, condition, [in_force], [Gate()])
        self._rule = rule
        self._bit = next(bit for bit, each in watcher.rules.items() if each is rule)
        # How often its body changed nothing, and its condition held before the event's effect.
        self._idle = self._held_earlier = 0
        self._compared = 0
        # By `id`, events whose effects are running, and for which the condition held as they began.
        self._held_at_first: dict[int, Event] = {}
        # The rules never run that earlier test themselves, so nothing else bounds its cost.
        self._budget = SharedBudget("tests")

    def listen(self, instance: Instance) -> None:
        """The listener is a rule that never applies, and is tried just before the real one."""
        listener = p.Rule("", None, 0, self._on_its_turn, None)
        for kind in map(instance.kind, self.events):
            rules = list(getattr(kind, self._rule.timing))
            bits = [rule.bit for rule in rules]
            # Rules that a player puts in order are wrapped up as one, with no bit.
            wrapped = (place for place, rule in enumerate(rules) if rule.body and not rule.bit)
            place = bits.index(self._bit) if self._bit in bits else next(wrapped)
            if rules[place].bit == self._bit and rules[place].body:
                rules[place] = evolve(rules[place], body=self._checked(rules[place].body))
            setattr(kind, self._rule.timing, (*rules[:place], listener, *rules[place:]))

    def _on_its_turn(self, state: GameState, handle: int) -> bool:
        event = state.events[handle]
        if state.observer is self.watcher and event[FIRED] & self._bit:
            self.note(state, event, _SPENT)
        elif verdict := self.watcher.aside(state, self._verdict, handle):
            self.note(state, event, verdict)
        return False

    def _rows(self, state: GameState) -> Any:
        return self.watcher.code(self._rule.rows)(state) if self._rule.rows else [()]

    def _verdict(self, state: GameState, handle: int) -> Verdict:
        """A rule that really fires gets a better one, in `rule_fired`."""
        verdicts = (self.test(state, handle, *row) for row in self._rows(state))
        best = max(verdicts, default=_NOT_IN_FORCE)
        if best.gate == self.past_parts:
            return Verdict(best.gate, "a rule that went first put an end to that")
        return best

    def _checked(self, body: p.Code) -> p.Code:
        def checked(state: GameState, handle: int) -> Any:
            if state.observer is not self.watcher:
                return body(state, handle)
            self._compared += len(state.slots)
            before = self._compared <= _MOST_COMPARED and _everything(state)
            result = body(state, handle)
            if before and result is not PAUSE:
                self._idle += before == _everything(state)
            return result

        return checked

    def rule_fired(self, state: GameState, rule: p.Rule, handle: int) -> None:
        if rule.bit == self._bit:
            self.note(state, state.events[handle], self.funnel.success)

    def ruled_out(self, state: GameState, event: Event, fate: Fate) -> None:
        if self._rule.timing == "forbids":
            self.event_ended(state, event, fate)

    def event_ended(self, state: GameState, event: Event, fate: Fate) -> None:
        if self._held_at_first.pop(id(event), None) and fate.has_happened:
            self._held_earlier += 1
        # A play is tested against `forbids` rules before it is made, as another event.
        if not (self._rule.timing == "forbids" and event[KIND].is_play and event[AIMS] is not None):
            super().event_ended(state, event, fate)

    def effect_began(self, state: GameState, handle: int) -> None:
        is_mine = self._rule.timing == "after" and state.events[handle][KIND].number in self.numbers
        if is_mine:
            held = self.watcher.aside(state, self._budget.reading, self._holds, handle)
            if held:
                self._held_at_first[id(state.events[handle])] = state.events[handle]

    def _holds(self, state: GameState, handle: int) -> bool:
        test = self._rule.condition and self.watcher.code(self._rule.condition)
        return bool(test and any(test(state, handle, *row) for row in self._rows(state)))

    def section(self) -> Section:
        rule, funnel, subject = self._rule, self.funnel, named(self.events)
        came = "played" if all(event.is_play for event in self.events) else "raised"
        came += " or considered" * (rule.timing == "forbids")
        if funnel.chances:
            steps = [step(f"{subject} was {came} {times(funnel.chances)}.", funnel.chances)]
            steps += funnel.steps("the rule forbade it" if rule.timing == "forbids" else "it fired")
        else:
            steps = [
                step(f"{subject} was never {came}.", 0),
                *who_raises(self.watcher, self.events),
            ]
        if self._idle and self._compared <= _MOST_COMPARED:
            how_often = of_those(min(self._idle, funnel.successes), funnel.successes)
            steps.append(step(f"{how_often} it changed nothing and logged nothing.", self._idle))
        if self._held_earlier > 2 * funnel.successes and not self._budget.is_spent:
            text = (
                "An `after` rule is tested when the event's effect is over. Just before the effect,"
                f" the whole condition held {times(self._held_earlier)}. Was `before` meant?"
            )
            steps.append(step(text, self._held_earlier))
        title = f"The rule `{rule.name}`" if rule.rows is None else f"A rule of `{rule.name}`"
        return {
            "title": title + (" applied" if funnel.successes else " never applied"),
            "file": rule.span.file,
            "line": rule.span.line,
            "successes": funnel.successes,
            "steps": steps,
        }


def _everything(state: GameState) -> tuple[Any, ...]:
    events = [event[:] for event in state.events]
    return state.slots[:], state.seen[:], events, state.logged + len(state.log)
