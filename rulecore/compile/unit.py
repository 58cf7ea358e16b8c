"""What is shared while one ruleset is compiled: its functions, and the globals that they use."""

from __future__ import annotations

import ast
from collections.abc import Hashable
from itertools import islice
from typing import Any

from rulecore.check import ir
from rulecore.check import symbols as s
from rulecore.check.callgraph import callees_first, reading_play, with_callers
from rulecore.check.world import World
from rulecore.compile.layout import Layout
from rulecore.compile.pytree import Tree

_PAUSING = frozenset(
    ["raise", "die", "random", "draw", "play", "choose", "choose_several", "together"]
)
# Operations that cannot go wrong, so that no fault can miss the call that was left out.
_HARMLESS = frozenset(
    ["state", "setting", "field", "same", "and", "or", "not", "==", "!=", "<", "<=", ">", ">="]
)
_MOST_INLINED = 12


class Unit:
    def __init__(self, world: World) -> None:
        self.world = world
        self.layout = Layout(world)
        self.tree = Tree()
        self.functions: list[ast.stmt] = []
        # Objects that are made anew for each number of players: (sort, subject) -> global name.
        self.globals: dict[tuple[str, Any], str] = {}
        self.names = {routine: f"r{place}" for place, routine in enumerate(world.routines)}
        # Roughly how many operations a call takes that are not charged to the step budget.
        self.costs: dict[s.Routine, int] = {}
        self.order, self.recursive = callees_first(world.routines)
        self._changing = reading_play(world)
        asking = (routine for routine in world.routines if _pauses_itself(routine))
        self.pausing = with_callers(world.routines, asking)

    def global_for(self, sort: str, subject: Hashable) -> ast.expr:
        return self.tree.name(self.globals.setdefault((sort, subject), f"c{len(self.globals)}"))

    def can_pause(self, action: ir.Op) -> bool:
        if action.name == "perform":
            return any(entry.effect in self.pausing for entry in action.subject.entries)
        return action.name in _PAUSING or (action.name == "call" and action.subject in self.pausing)

    def is_tabulated(self, routine: s.Routine) -> bool:
        """A function of one player or entry that play cannot change is worked out once."""
        kinds = [variable.type.kind for variable in routine.variables]
        return (
            routine.mode in ("function", "constant")
            and kinds in ([], ["player"], ["entry"])
            and routine not in self._changing
            and routine not in self.recursive
        )

    def inlined(self, routine: s.Routine) -> ir.Expr | None:
        """The formula of a function that is so small that calling it would cost more."""
        match routine.body:
            case [ir.Return(value=ir.Op() as formula)] if formula.name in _HARMLESS:
                parts = list(islice(ir.walk(formula), _MOST_INLINED + 1))
                if len(parts) <= _MOST_INLINED and all(map(_is_harmless, parts)):
                    return formula
        return None


def _is_harmless(part: object) -> bool:
    return part.name in _HARMLESS if isinstance(part, ir.Op) else not isinstance(part, ir.Query)


def _pauses_itself(routine: s.Routine) -> bool:
    waiting = list(routine.body) if routine.mode == "procedure" else []
    while waiting:
        statement = waiting.pop()
        if isinstance(statement, ir.Run) and statement.action.name in _PAUSING:
            return True
        waiting += getattr(statement, "body", []) + getattr(statement, "otherwise", [])
    return False
