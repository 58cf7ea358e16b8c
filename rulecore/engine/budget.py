"""One budget for many readings, each of which would otherwise start with a whole one."""

from __future__ import annotations

from itertools import islice
from typing import Any

from rulecore import limits
from rulecore.engine import driver
from rulecore.engine.memo import Costly
from rulecore.engine.program import Code
from rulecore.engine.state import FaultError, GameState

# Short code runs uncharged, so even a reading that took no steps has a price.
_STEPS_PER_READING = 10


class BudgetSpentError(FaultError):
    pass


class SharedBudget:
    """A reading that starts within the budget may finish, so it is overdrawn by one at most."""

    def __init__(self, what: str, steps: int = limits.READOUT_STEPS) -> None:
        self._what = what
        self._steps = steps
        self._paid: set[Costly] = set()
        self.spent = 0

    @property
    def is_spent(self) -> bool:
        return self.spent >= self._steps

    def reading(self, state: GameState, read: Code, *arguments: Any) -> Any:
        if self.is_spent:
            raise BudgetSpentError(f"{self._what} take more than {self._steps:,} steps in all")
        return driver.reading(state, self._metered, read, *arguments)

    def _metered(self, state: GameState, read: Code, *arguments: Any) -> Any:
        paid = len(state.account.paid) if state.account else 0
        waiver = state.waiver
        try:
            return read(state, *arguments)
        finally:
            self.spent += _STEPS_PER_READING + limits.STEPS - state.fuel + waiver - state.waiver
            if state.account:
                # A remembered result is worked out once, however many readings use it.
                results = islice(reversed(state.account.paid), len(state.account.paid) - paid)
                fresh = set(results) - self._paid
                self.spent += sum(result.steps for result in fresh)
                self._paid |= fresh
