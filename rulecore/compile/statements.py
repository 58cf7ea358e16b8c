"""Compiles a routine to a Python function that can be left at a pause and entered again.

Code that cannot pause is ordinary Python. In code that can, the places where it may are numbered
in order, and the function takes `pc`, the place to resume at, and all its locals. While `pc` is
not 0 the function skips forward, entering only the branch or loop that holds that place:

    if not pc:
        ...the statements since the last such place...
        result = roll(g)
        if result is PAUSE:
            return suspend(g, this_function, *parameters, 3, *locals)
    elif pc == 3:
        pc = 0
        result = g.answer
"""

from __future__ import annotations

import ast

from rulecore.check import ir
from rulecore.check import symbols as s
from rulecore.compile import runtime
from rulecore.compile.expressions import (
    FREE_OPERATIONS,
    OPERATIONS_PER_STEP,
    Expressions,
)
from rulecore.compile.unit import Unit

Block = list[ast.stmt]


def compile_routine(unit: Unit, routine: s.Routine) -> None:
    unit.functions.append(_Function(unit, routine).definition())


class _Function(Expressions):
    def __init__(self, unit: Unit, routine: s.Routine) -> None:
        super().__init__(unit, routine.name, routine.variables)
        self._routine = routine
        self._places = 0
        # The arguments of each call to `suspend`, to which the locals are added once all are known.
        self._suspensions: list[list[ast.expr]] = []

    def definition(self) -> ast.stmt:
        py, unit, routine = self.py, self.unit, self._routine
        py.move_to(routine.span, routine.name)
        line = py.line
        body = self._block(routine.body)
        py.line = line
        if self.cost > FREE_OPERATIONS or routine in unit.recursive:
            body = self.charge(py.const(1 + self.cost // OPERATIONS_PER_STEP)) + body
            self.cost = 1
        unit.costs[routine] = self.cost
        names, defaults = ["g", *self.parameters], []
        if self._places:
            others = [name for name in self.locals.values() if name not in self.parameters]
            for arguments in self._suspensions:
                arguments += map(py.name, others)
            names += ["pc", *others]
            defaults = [py.const(0), *(py.const(None) for _ in others)]
        return py.function(unit.names[routine], names, defaults, self.prologue() + body)

    def _pc(self) -> ast.expr:
        return self.py.name("pc")

    def _unless_resuming(self, block: Block, otherwise: Block | None = None) -> Block:
        return [self.py.when(self.py.negation(self._pc()), block, otherwise)] if block else []

    def _is_here(self) -> ast.expr:
        """Whether the place to resume at is among those numbered so far."""
        return self.py.compare(self._pc(), ast.LtE(), self.py.const(self._places))

    def _block(self, statements: ir.Block) -> Block:
        guarded: Block = []
        plain: Block = []
        for statement in statements:
            self.py.move_to(statement.span, self.routine_name)
            self.cost += 1
            places_before = self._places
            lead, core, tail = self._statement(statement, plain)
            if self._places == places_before:
                plain += lead + core + tail
            else:
                guarded += self._unless_resuming(plain + lead) + core
                plain = tail
        # Past the block's last place, `pc` is sure to be 0.
        return guarded + plain

    def _statement(self, statement: ir.Statement, plain: Block) -> tuple[Block, Block, Block]:
        """Gives code to run first, code that minds `pc` itself, and code to run after."""
        py = self.py
        match statement:
            case ir.Run():
                return self._run(statement, plain)
            case ir.If():
                return [], [self._branch(statement)], []
            case ir.While():
                return [], [self._while(statement)], []
            case ir.For():
                return self._for(statement)
            case ir.Assign(target=target, value=value):
                stored = self.value(value)
                if isinstance(stored, ast.BinOp) and value.type.kind == "number":
                    stored = self.bounded(stored)
                return [self.store(target, stored)], [], []
            case ir.Return(value=value):
                return [py.give(self.value(value) if value else None)], [], []
        assert isinstance(statement, ir.Jump)
        return [py.node(ast.Break if statement.word == "break" else ast.Continue)], [], []

    def _branch(self, statement: ir.If) -> ast.stmt:
        py, places_before = self.py, self._places
        test = self.value(statement.condition)
        body = self._block(statement.body)
        is_in_body = self._is_here()
        otherwise = self._block(statement.otherwise)
        if self._places == places_before:
            return py.when(test, body, otherwise)
        rest = [py.when(self._is_here(), otherwise)] if otherwise else []
        return py.when(py.choice(self._pc(), is_in_body, test), body, rest)

    def _while(self, statement: ir.While) -> ast.stmt:
        py, places_before, cost_before, line = self.py, self._places, self.cost, self.py.line
        test = self.value(statement.condition)
        body = self._block(statement.body)
        py.line = line
        charge = self.charge(py.const(1 + (self.cost - cost_before) // OPERATIONS_PER_STEP))
        self.cost = cost_before + 1
        if self._places > places_before:
            test = py.choice(self._pc(), self._is_here(), test)
        return py.node(ast.While, test, charge + body, [])

    def _for(self, statement: ir.For) -> tuple[Block, Block, Block]:
        py, places_before, line = self.py, self._places, self.py.line
        items, variable = self.local(statement), self.local(statement.variable)
        lead = [py.assign(items, self.value(statement.source))]
        cost_before = self.cost
        body = self._block(statement.body)
        py.line = line
        lead += self.charge_loop(statement.source, items, cost_before)
        if self._places == places_before:
            return (
                lead,
                [py.node(ast.For, py.target(variable), py.name(items), py.filled(body), [])],
                [],
            )
        done = self.local((statement, "done"))
        has_more = py.compare(py.name(done), ast.Lt(), py.call("len", py.name(items)))
        take_next = [
            py.assign(variable, py.item(py.name(items), py.name(done))),
            py.update(py.name(done), ast.Add(), py.const(1)),
        ]
        test = py.choice(self._pc(), self._is_here(), has_more)
        loop = py.node(ast.While, test, self._unless_resuming(take_next) + body, [])
        return [*lead, py.assign(done, py.const(0))], [loop], []

    def _run(self, statement: ir.Run, plain: Block) -> tuple[Block, Block, Block]:
        py, unit, action = self.py, self.unit, statement.action
        result = self.local(statement.result) if statement.result else "result"
        if action.name == "script":
            return [py.assign(result, self.value(action))], [], []
        function, arguments = self._callee(action)
        lead: Block = []
        tail: Block = []
        if action.name == "raise" and statement.result:
            kind = unit.global_for("kind", action.subject)
            tail = [py.assign(result, py.call("if_kind", py.name(result), kind))]
        if self._routine.mode == "scenario" and (
            unit.can_pause(action) or action.name in ("call", "perform", "end_game")
        ):
            start = py.attribute(py.name(self.parameters[0]), "start")
            call = py.call(start, py.const(statement.result is not None), function, *arguments)
            return [py.assign(result, call)], [], tail
        if self._may_recurse(action):
            lead, tail = (
                [py.do(py.call("descend", self.game()))],
                [py.do(py.call("ascend", self.game()))],
            )
        lead.append(py.assign(result, py.call(function, self.game(), *arguments)))
        if not unit.can_pause(action):
            return lead, [], tail
        # The call joins the plain statements before it, to share their test of `pc`.
        lead[:0], plain[:] = plain, []
        return [], self._pause_point(lead, result), tail

    def _pause_point(self, call: Block, result: str) -> Block:
        py = self.py
        self._places += 1
        own_name = py.name(self.unit.names[self._routine])
        arguments = [self.game(), own_name, *map(py.name, self.parameters), py.const(self._places)]
        self._suspensions.append(arguments)
        suspension = py.give(py.node(ast.Call, py.name("suspend"), arguments, []))
        is_paused = py.compare(py.name(result), ast.Is(), py.name("PAUSE"))
        resumption = py.when(
            py.compare(self._pc(), ast.Eq(), py.const(self._places)),
            [py.assign("pc", py.const(0)), py.assign(result, self.game("answer"))],
        )
        return self._unless_resuming([*call, py.when(is_paused, [suspension])], [resumption])

    def _may_recurse(self, action: ir.Op) -> bool:
        if action.name == "perform":
            return any(entry.effect in self.unit.recursive for entry in action.subject.entries)
        return action.name == "call" and action.subject in self.unit.recursive

    def _callee(self, action: ir.Op) -> tuple[ast.expr, list[ast.expr]]:
        """The function that does an action, and its arguments after the game's state."""
        py, unit, subject = self.py, self.unit, action.subject
        if action.name == "call":
            self.cost += unit.costs.get(subject, 1)
            return py.name(unit.names[subject]), self.values(action)
        if action.name == "perform":
            self.cost += FREE_OPERATIONS // 2
            player, entry = self.values(action)
            return py.item(unit.global_for("effects", subject), entry), [player]
        function = py.name(runtime.WITH_STATE[action.name].__name__)
        if action.name == "raise":
            return function, [self._event(action)]
        arguments = self.values(action)
        if action.name == "choose":
            # Nobody reads the wording of a choice made in a rollout.
            arguments[2:4] = [self._unless_piloted(wording) for wording in arguments[2:4]]
        if action.name == "together":
            arguments.insert(0, py.name(unit.names[subject]))
        elif isinstance(subject, ir.Choice):
            arguments.insert(0, unit.global_for("site", subject))
        return function, arguments

    def _unless_piloted(self, wording: ast.expr) -> ast.expr:
        if isinstance(wording, ast.Constant):
            return wording
        return self.py.choice(self.game("rollout_moves"), self.py.const(None), wording)
