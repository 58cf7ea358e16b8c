"""The names of one compiled function, and the statements that are being written for it.

`g` is the game's state, `S` its slots, `E` its stack of events and `e` the routine's own event. The
author's variables are `v0`, `v1` and so on, or `w1` if they belong to a query or an inlined
function and so outlive no pause. Values that one statement needs are kept in `t1`, `t2` and so on.
"""

from __future__ import annotations

import ast
from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count

from rulecore import kinds as k
from rulecore.compile.pytree import Block, Tree
from rulecore.compile.unit import Unit
from rulecore.diagnostics import Span
from rulecore.engine.observer import Source
from rulecore.ir import nodes as ir
from rulecore.ir import symbols as s

Loop = ir.For | ir.While | ir.Query


class Frame:
    def __init__(self, unit: Unit, routine_name: str, parameters: Sequence[ir.Variable]) -> None:
        self.unit = unit
        self.compiled = unit.compiled
        self.py: Tree = unit.compiled.tree
        # The routine whose code is being written, and where it was called if it is inlined.
        self.routine_name = routine_name
        self._caller: Source | None = None
        # What must run before the expression that is being compiled.
        self.lead: Block = []
        # How many loops it lies in.
        self.loops = 0
        # The parts of those loops that are the same in every round, and where each is kept.
        self.invariants: dict[ir.Expr, ast.Name] = {}
        # The variables that a pause must save.
        self.saved: list[str] = []
        self._locals: dict[Hashable, str] = {}
        self._substitutes: dict[ir.Variable, ast.expr] = {}
        self._unsaved = count(1)
        self.temporaries = 0
        self._aliases: dict[str, ast.expr] = {}
        self.parameters = [self.local(variable) for variable in parameters]
        fixed = (x for x in parameters if x.type.kind is k.EVENT and not x.is_assignable)
        self._own_event = next(map(self.local, fixed), None)

    def move_to(self, span: Span) -> None:
        self.py.move_to(Source(span, self.routine_name, self._caller))

    @contextmanager
    def apart(self, loop: Loop | None = None) -> Iterator[Block]:
        """Collects the lead of code that runs only sometimes, or in each round of a loop."""
        if isinstance(loop, ir.Query) and loop.variable not in self._locals:
            self._declare(loop.variable, is_saved=False)
        outer = self.lead, self.loops
        self.lead, self.loops = [], self.loops + bool(loop)
        yield self.lead
        self.lead, self.loops = outer

    @contextmanager
    def inside(self, callee: s.Routine, parameters: Mapping[ir.Variable, str]) -> Iterator[None]:
        """Writes a function's code in the place of the call on the current line."""
        outer = self.routine_name, self._caller, self._locals, self.py.line
        self.routine_name, self._caller = callee.name, self.py.sources[self.py.line]
        self._locals = dict(parameters.items())
        yield
        self.routine_name, self._caller, self._locals, self.py.line = outer

    @contextmanager
    def standing_for(self, variable: ir.Variable, value: ast.expr) -> Iterator[None]:
        """The expression is written wherever the variable is read."""
        self._substitutes[variable] = value
        yield
        del self._substitutes[variable]

    def read(self, variable: ir.Variable) -> ast.expr:
        return self._substitutes.get(variable) or self.py.name(self.local(variable))

    def local(self, variable: Hashable) -> str:
        if variable not in self._locals:
            self._declare(variable, is_saved=self._caller is None)
        return self._locals[variable]

    def _declare(self, variable: Hashable, *, is_saved: bool) -> None:
        self._locals[variable] = f"v{len(self.saved)}" if is_saved else f"w{next(self._unsaved)}"
        self.saved += [self._locals[variable]] * is_saved

    def game(self, attribute: str | None = None) -> ast.expr:
        return self.py.attribute(self.py.name("g"), attribute) if attribute else self.py.name("g")

    def slot(self, place: ast.expr) -> ast.expr:
        self._aliases["S"] = self.game("slots")
        return self.py.item(self.py.name("S"), place)

    def event(self, handle: ast.expr) -> ast.expr:
        if isinstance(handle, ast.Name) and handle.id == self._own_event:
            self._aliases["e"] = self.py.item(self.game("events"), handle)
            return self.py.name("e")
        self._aliases["E"] = self.game("events")
        return self.py.item(self.py.name("E"), handle)

    def prologue(self) -> Block:
        return [self.py.assign(name, value) for name, value in self._aliases.items()]

    def define(self, name: str, result: ast.expr) -> None:
        """Adds a function to the unit, which runs the lead and gives the result."""
        body = [*self.prologue(), *self.lead, self.py.give(result)]
        self.unit.functions.append(self.py.function(name, ["g", *self.parameters], [], body))

    def new_temporary(self) -> str:
        self.temporaries += 1
        return f"t{self.temporaries}"

    def reuse_temporaries(self, kept: int) -> None:
        """Between statements. Inlined ones are part of a statement that is still being written."""
        if self._caller is None:
            self.temporaries = kept

    def temporary(self, value: ast.expr) -> tuple[ast.expr, ast.expr]:
        """The expression that first computes the value, and one that reads it again."""
        if isinstance(value, ast.Name | ast.Constant):
            return value, value
        name = self.new_temporary()
        return self.py.naming(name, value), self.py.name(name)

    def hold(self, value: ast.expr) -> ast.Name:
        """A new variable, which the lead sets to the value."""
        name = self.new_temporary()
        self.lead.append(self.py.assign(name, value))
        return self.py.name(name)

    def named(self, value: ast.expr) -> ast.Name:
        return value if isinstance(value, ast.Name) else self.hold(value)

    def charge(self, steps: ast.expr) -> Block:
        py = self.py
        is_spent = py.compare(self.game("fuel"), ast.Lt(), py.const(0))
        return [
            py.update(self.game("fuel"), ast.Sub(), steps),
            py.when(is_spent, [py.do(py.call("steps_exhausted"))]),
        ]

    def charge_for_rounds(self, loop: ir.For | ir.Query, items: ast.Name) -> Block:
        py, each = self.py, self.compiled.costs.steps.get(loop)
        if each is None:
            return []
        rounds = py.call("len", items)
        return self.charge(rounds if each == 1 else py.binary(rounds, ast.Mult(), py.const(each)))
