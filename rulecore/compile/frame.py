"""The names of one compiled function.

`g` is the game's state, `S` its slots and `E` its stack of events. The author's variables are `v0`,
`v1` and so on, and values that are needed twice are kept in `t1`, `t2` and so on.
"""

from __future__ import annotations

import ast
from collections.abc import Hashable, Sequence

from rulecore.compile.pytree import Tree
from rulecore.compile.unit import Unit
from rulecore.ir import nodes as ir


class Frame:
    def __init__(self, unit: Unit, routine_name: str, parameters: Sequence[ir.Variable]) -> None:
        self.unit = unit
        self.compiled = unit.compiled
        self.py: Tree = unit.compiled.tree
        self.routine_name = routine_name
        self.locals: dict[Hashable, str] = {}
        self.parameters = [self.local(variable) for variable in parameters]
        self._aliases: dict[str, str] = {}
        self._temporaries = 0

    def local(self, variable: Hashable) -> str:
        return self.locals.setdefault(variable, f"v{len(self.locals)}")

    def game(self, attribute: str | None = None) -> ast.expr:
        return self.py.attribute(self.py.name("g"), attribute) if attribute else self.py.name("g")

    def slot(self, place: ast.expr) -> ast.expr:
        self._aliases["S"] = "slots"
        return self.py.item(self.py.name("S"), place)

    def event(self, handle: ast.expr) -> ast.expr:
        self._aliases["E"] = "events"
        return self.py.item(self.py.name("E"), handle)

    def prologue(self) -> list[ast.stmt]:
        return [self.py.assign(name, self.game(part)) for name, part in self._aliases.items()]

    def temporary(self, value: ast.expr) -> tuple[ast.expr, ast.expr]:
        """The expression that first computes the value, and one that reads it again."""
        if isinstance(value, ast.Name | ast.Constant):
            return value, value
        self._temporaries += 1
        name = f"t{self._temporaries}"
        return self.py.naming(name, value), self.py.name(name)

    def charge(self, steps: ast.expr) -> list[ast.stmt]:
        py = self.py
        is_spent = py.compare(self.game("fuel"), ast.Lt(), py.const(0))
        return [
            py.update(self.game("fuel"), ast.Sub(), steps),
            py.when(is_spent, [py.do(py.call("steps_exhausted"))]),
        ]

    def charge_for_rounds(self, loop: ir.For | ir.Query, items: str) -> list[ast.stmt]:
        py, each = self.py, self.compiled.costs.steps.get(loop)
        if each is None:
            return []
        rounds = py.call("len", py.name(items))
        return self.charge(rounds if each == 1 else py.binary(rounds, ast.Mult(), py.const(each)))
