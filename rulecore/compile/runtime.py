"""All that compiled code can reach: the operations' runtime functions, and a few helpers."""

from __future__ import annotations

from importlib import import_module
from typing import NamedTuple

from rulecore.engine import event_stack, memo, primitives, secrets, targets, tokens, values
from rulecore.engine.program import Code
from rulecore.engine.state import PAUSE, suspend
from rulecore.ir import operations as ops


class RuntimeFunction(NamedTuple):
    # Its name among compiled code's globals.
    name: str
    code: Code
    # Whether it is given the game's state before the operation's arguments.
    takes_state: bool


def _resolve(dotted: str) -> RuntimeFunction:
    module, name = dotted.split(".")
    function = getattr(import_module(f"rulecore.engine.{module}"), name)
    parameters = function.__code__.co_varnames if hasattr(function, "__code__") else ()
    return RuntimeFunction(f"{module}_{name}", function, parameters[:1] == ("state",))


FUNCTIONS = {
    operation: _resolve(operation.runtime)
    for operation in ops.ALL
    if operation.runtime and not operation.in_scenarios_only
}

_HELPERS: list[Code] = [
    primitives.within_limit,
    primitives.list_too_long,
    primitives.joined,
    primitives.no_such_item,
    primitives.steps_exhausted,
    primitives.spend,
    primitives.spend_deeply,
    primitives.spend_widely,
    primitives.descend,
    primitives.ascend,
    primitives.recurse,
    primitives.statement_began,
    primitives.statement_ended,
    event_stack.target_of,
    targets.retarget,
    tokens.every_card,
    secrets.note_draw,
    event_stack.changeable,
    event_stack.not_chosen,
    memo.recall,
    memo.look_up,
    values.snapshot,
    suspend,
    len,
    sum,
    tuple,
]


def namespace() -> dict[str, object]:
    """It has none of Python's builtins but the helpers."""
    return {
        "__builtins__": {},
        "PAUSE": PAUSE,
        **{helper.__name__: helper for helper in _HELPERS},
        **{function.name: function.code for function in FUNCTIONS.values()},
    }
