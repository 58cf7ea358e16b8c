"""Remembers the results of functions that play cannot change, for all games by the same rules.

Whether a game stays within its budget must not depend on which games came before it. So a result
is either free, if working it out took no more than its share of `Program.memo_steps`, or costly.
Each game pays once for each costly result that it uses, whoever worked it out.

That is for functions of one player or entry at most. Others can have any number of results, so
`look_up` keeps those only while there is room, and charges the same steps with or without them.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from attrs import Factory, define

from rulecore.engine.program import Code
from rulecore.engine.state import GameState, out_of_steps

# A result can be no larger than its steps allow, so room for results is counted in steps.
TABLE_ROOM = 200_000
_ROOM_PER_RESULT = 8


@define(eq=False)
class Memo:
    """Compiled code looks in `free` itself, and calls `recall` only for what is not there."""

    work_out: Callable[[GameState, int], Any]
    free_steps: int
    free: dict[int, Any] = Factory(dict)
    costly: dict[int, Costly] = Factory(dict)


@define(eq=False)
class Costly:
    value: Any
    # Its own steps, and the other costly results that it was worked out from.
    steps: int
    needs: tuple[Costly, ...]


@define(eq=False)
class Account:
    """What one game has paid for, in order."""

    paid: dict[Costly, None] = Factory(dict)
    spent: int = 0
    # While a result is being worked out, the costly ones that it has used so far.
    needs: dict[Costly, None] | None = None

    def copy(self) -> Account:
        return Account(dict(self.paid), self.spent)

    def refund(self, kept: int) -> None:
        while len(self.paid) > kept:
            self.spent -= self.paid.popitem()[0].steps


def recall(state: GameState, memo: Memo, key: int) -> Any:
    account = state.account = state.account or Account()
    outer = fuel, _, needs = state.fuel, state.depth, account.needs
    spent = account.spent
    # A result that another is waiting for has only what that one has left.
    left = state.program.memo_steps - spent if needs is None else fuel
    result = memo.costly.get(key)
    try:
        if result is None:
            state.fuel, state.depth, account.needs = left + memo.free_steps, 0, {}
            value = memo.work_out(state, key)
            steps = left + memo.free_steps - state.fuel - (account.spent - spent)
            if steps <= memo.free_steps and not account.needs:
                return memo.free.setdefault(key, value)
            result = memo.costly.setdefault(key, Costly(value, steps, tuple(account.needs)))
        _pay(state, account, result)
    except Exception:
        if result is None:
            # Work that ends in a fault is not remembered, so whoever catches it must see its cost.
            outer = fuel - (left + memo.free_steps - state.fuel), *outer[1:]
        raise
    finally:
        state.fuel, state.depth, account.needs = outer
    if needs is not None:
        needs[result] = None
        state.fuel -= account.spent - spent
    return result.value


@define(eq=False)
class Room:
    """What is left of `TABLE_ROOM`, which all of a program's tables share."""

    left: int = 0


@define(eq=False)
class Table:
    room: Room
    # By a function's arguments, its result and the steps that working it out took.
    results: dict[tuple[Any, ...], tuple[Any, int]] = Factory(dict)


def look_up(state: GameState, table: Table, function: Code, arguments: tuple[Any, ...]) -> Any:
    fuel, known = state.fuel, table.results.get(arguments)
    if known is not None and known[1] <= fuel:
        state.fuel = fuel - known[1]
        return known[0]
    value = function(state, *arguments)
    steps = fuel - state.fuel
    # A costly result may have gone into this one, and each game must pay for that itself.
    if table.room.left > steps and not (state.account and state.account.paid):
        table.room.left -= _ROOM_PER_RESULT + steps
        table.results[arguments] = value, steps
    return value


def _pay(state: GameState, account: Account, result: Costly) -> None:
    waiting = [result]
    while waiting:
        if (result := waiting.pop()) not in account.paid:
            account.paid[result] = None
            account.spent += result.steps
            waiting += result.needs
    if account.spent > state.program.memo_steps:
        raise out_of_steps()
