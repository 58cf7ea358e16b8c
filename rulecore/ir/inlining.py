"""Finds the calls that can be saved: by inlining the function, or by keeping its results."""

from __future__ import annotations

from itertools import islice

from rulecore import kinds as k
from rulecore.ir import flow
from rulecore.ir import nodes as ir
from rulecore.ir import symbols as s
from rulecore.ir.costs import Costs
from rulecore.ir.effects import Effects

_MOST_NODES = 120
_DEEPEST_BLOCK = 6
_KEYS = (k.NUMBER, k.BOOL, k.PLAYER, k.ENTRY, k.FACE)


class Inlining:
    """`study` each routine after those that it calls, and after measuring its costs."""

    def __init__(self, effects: Effects, costs: Costs) -> None:
        self._effects = effects
        self._costs = costs
        # In nodes, those of the functions that may be inlined into it included.
        self.sizes: dict[s.Routine, int] = {}
        # The variables that these functions assign to.
        self.changed: set[ir.Variable] = set()
        # The functions whose results are kept instead: play cannot change them, and they loop.
        self.tabulated: set[s.Routine] = set()

    def study(self, routine: s.Routine) -> None:
        if routine.mode != "function" or self._effects.is_memoized(routine):
            return
        if self._is_worth_tabulating(routine):
            self.tabulated.add(routine)
            return
        nodes = list(islice(ir.walk(*routine.body), _MOST_NODES + 1))
        callees = [node.subject for node in nodes if isinstance(node, ir.Call)]
        size = len(nodes) + sum(self.sizes.get(callee, 0) for callee in callees)
        if size > _MOST_NODES or routine in self._costs.steps:
            return
        is_shallow = all(depth <= _DEEPEST_BLOCK for _, depth in flow.statements(routine.body))
        if is_shallow and _has_plain_exits(routine.body):
            self.sizes[routine] = size
            targets = (node.target for node in nodes if isinstance(node, ir.Assign))
            self.changed.update(each.variable for each in targets if isinstance(each, ir.Local))

    def _is_worth_tabulating(self, function: s.Routine) -> bool:
        return (
            function not in self._effects.reading_play
            and function not in self._effects.recursing
            and all(each.type.present.kind in _KEYS for each in function.variables)
            and (
                not self.tabulated.isdisjoint(function.calls)
                or any(isinstance(x, ir.Query | ir.For | ir.While) for x in ir.walk(*function.body))
            )
        )


def _has_plain_exits(block: ir.Block, *, in_loop: bool = False) -> bool:
    """Whether each `return` can be made with `else` and `break` alone, Python having no jump."""
    for statement in block:
        inner = [each for each, _ in flow.statements([statement])]
        if isinstance(statement, ir.Return) or not any(isinstance(x, ir.Return) for x in inner):
            continue
        if isinstance(statement, ir.If):
            branches = ir.blocks(statement)
            if not (in_loop or any(isinstance(x[-1], ir.Return) for x in branches if x)):
                return False
            if not all(_has_plain_exits(each, in_loop=in_loop) for each in branches):
                return False
        elif (
            in_loop
            or not isinstance(statement, ir.For)
            or any(isinstance(each, ir.Jump) and each.word == "break" for each in inner)
            or not _has_plain_exits(statement.body, in_loop=True)
        ):
            return False
    return True
