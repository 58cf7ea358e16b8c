"""Does an `adjust` change what a function gives?"""

from __future__ import annotations

from typing import Any

from rulecore.api.analysis.owners import Adjustment
from rulecore.compile.instance import Instance
from rulecore.engine.state import GameState
from rulecore.playtest.why.chances import Chances
from rulecore.playtest.why.conditions import Condition
from rulecore.playtest.why.funnel import Gate, Verdict, step, times
from rulecore.playtest.why.types import Section
from rulecore.playtest.why.watcher import Event, Watcher

_NOT_IN_FORCE = Verdict(1)


class DoesItAdjust(Chances):
    """Each call of the function is a chance. A fresh list stands for it, as its event."""

    def __init__(self, watcher: Watcher, adjustment: Adjustment) -> None:
        in_force = Gate("the adjustment was in force", "the adjustment was not in force")
        condition = Condition(adjustment.code, watcher.excerpts, adjustment.test)
        super().__init__(watcher, (), condition, [in_force], [])
        self._adjustment = adjustment
        self._call: Event = []

    def listen(self, instance: Instance) -> None:
        function, adjust = map(instance.code, self._adjustment[:2])

        def on_call(state: GameState, *arguments: Any) -> Any:
            outer, self._call = self._call, []
            if state.observer is self.watcher:
                self.note(state, self._call, _NOT_IN_FORCE)
            try:
                return function(state, *arguments)
            finally:
                self.close(self._call)
                self._call = outer

        def on_adjusting(state: GameState, *arguments: Any) -> Any:
            if verdict := self.watcher.aside(state, self.test, *arguments):
                self.note(state, self._call, verdict)
            return adjust(state, *arguments)

        for routine, listener in zip(self._adjustment[:2], (on_call, on_adjusting), strict=True):
            instance.namespace[instance.compiled.names[routine]] = listener

    def section(self) -> Section:
        function, code, _ = self._adjustment
        count, successes = self.funnel.chances, self.funnel.successes
        worked_out = f"worked out {times(count)}" if count else "never worked out"
        return {
            "title": f"`{code.name}` {'' if successes else 'never '}adjusted `{function.name}`",
            "file": code.span.file,
            "line": code.span.line,
            "successes": successes,
            "steps": [
                step(f"`{function.name}` was {worked_out}.", count),
                *self.funnel.steps("it was adjusted"),
            ],
        }
