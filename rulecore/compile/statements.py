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
from typing import NamedTuple, assert_never

from rulecore import kinds as k
from rulecore.compile import event_fields, expressions, runtime
from rulecore.compile.faults import SOURCES
from rulecore.compile.frame import Frame
from rulecore.compile.instance import Instance
from rulecore.compile.pytree import Block
from rulecore.compile.unit import Unit
from rulecore.ir import flow
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.signatures import CALLS


class _Compiled(NamedTuple):
    """A statement's code. `core` minds `pc` itself; the rest runs only when not resuming."""

    lead: Block
    core: Block
    tail: Block


def compile_routine(unit: Unit, routine: s.Routine) -> None:
    frame = Frame(unit, routine.name, routine.variables)
    unit.functions.append(_Function(frame, routine, expressions.value).definition())


def function_body(frame: Frame, function: s.Routine, result: expressions.Compile) -> Block:
    """The statements of a function that is being inlined."""
    return _Function(frame, function, result).block(function.body)


class _Function:
    def __init__(self, frame: Frame, routine: s.Routine, result: expressions.Compile) -> None:
        self._frame = frame
        self._py = frame.py
        self._compiled = frame.compiled
        self._routine = routine
        self._result = result
        self._places = 0
        # The arguments of each call to `suspend`, to which the locals are added once all are known.
        self._suspensions: list[list[ast.expr]] = []

    def definition(self) -> ast.stmt:
        py, frame, routine = self._py, self._frame, self._routine
        frame.move_to(routine.span)
        line = py.line
        body = self.block(routine.body)
        py.line = line
        if steps := self._compiled.costs.steps.get(routine):
            body = frame.charge(py.const(steps)) + body
        names, defaults = ["g", *frame.parameters], []
        if self._places:
            others = frame.saved[len(frame.parameters) :]
            for arguments in self._suspensions:
                arguments += map(py.name, others)
            names += ["pc", *others]
            defaults = [py.const(0), *(py.const(None) for _ in others)]
        return py.function(self._compiled.names[routine], names, defaults, frame.prologue() + body)

    def _value(self, expr: ir.Expr) -> ast.expr:
        return expressions.value(self._frame, expr)

    def _pc(self) -> ast.expr:
        return self._py.name("pc")

    def _unless_resuming(self, block: Block, otherwise: Block | None = None) -> Block:
        return [self._py.when(self._py.negation(self._pc()), block, otherwise)] if block else []

    def _is_here(self) -> ast.expr:
        """Whether the place to resume at is among those numbered so far."""
        return self._py.compare(self._pc(), ast.LtE(), self._py.const(self._places))

    def block(self, statements: ir.Block, loop: ir.For | ir.While | None = None) -> Block:
        frame, guarded, temporaries = self._frame, [], self._frame.temporaries
        # `plain` is the statements since the last place to resume at, and the next one's lead.
        with frame.apart(loop) as plain:
            for statement in statements:
                frame.move_to(statement.span)
                frame.reuse_temporaries(temporaries)
                places_before = self._places
                began, ended = self._tracing(statement)
                plain += began
                lead, core, tail = self._statement(statement)
                if self._places == places_before:
                    plain += lead + core + tail + ended
                else:
                    guarded += self._unless_resuming(plain + lead) + core
                    plain[:] = tail + ended
        # Past the block's last place, `pc` is sure to be 0.
        return guarded + plain

    def _tracing(self, statement: ir.Statement) -> tuple[Block, Block]:
        py, frame = self._py, self._frame
        is_store = isinstance(statement, ir.Assign) and not isinstance(statement.target, ir.Local)
        if not (frame.unit.is_traced and (is_store or isinstance(statement, ir.Run))):
            return [], []
        began = py.call("statement_began", frame.game(), py.item(py.name(SOURCES), py.line))
        return [py.do(began)], [py.do(py.call("statement_ended", frame.game()))]

    def _statement(self, statement: ir.Statement) -> _Compiled:
        py = self._py
        match statement:
            case ir.Run():
                return self._run(statement)
            case ir.If():
                return _Compiled([], [self._branch(statement)], [])
            case ir.While():
                return _Compiled([], [self._while(statement)], [])
            case ir.For():
                return self._for(statement)
            case ir.Assign():
                return _Compiled([self._assign(statement)], [], [])
            case ir.Return(value=value):
                result = self._result(self._frame, value) if value else None
                return _Compiled([py.give(result)], [], [])
            case ir.Jump(word=word):
                return _Compiled([py.node(ast.Break if word == "break" else ast.Continue)], [], [])
            case _:
                assert_never(statement)

    def _assign(self, statement: ir.Assign) -> ast.stmt:
        frame, target, stored = self._frame, statement.target, self._value(statement.value)
        is_sum = isinstance(stored, ast.BinOp) and statement.value.type.kind is k.NUMBER
        if is_sum and not self._compiled.semantics.limits_every_sum:
            stored = expressions.limited(frame, stored)
        if isinstance(target, ir.EventField):
            return event_fields.write(frame, target, self._value(target.arguments[0]), stored)
        return self._py.assign(self._value(target), stored)

    def _branch(self, statement: ir.If) -> ast.stmt:
        py, places_before = self._py, self._places
        test = expressions.test(self._frame, statement.condition)
        body = self.block(statement.body)
        is_in_body = self._is_here()
        otherwise = self.block(statement.otherwise)
        if self._places == places_before:
            return py.when(test, body, otherwise)
        rest = [py.when(self._is_here(), otherwise)] if otherwise else []
        return py.when(py.choice(self._pc(), is_in_body, test), body, rest)

    def _while(self, statement: ir.While) -> ast.stmt:
        py, frame, places_before, line = self._py, self._frame, self._places, self._py.line
        with frame.apart(statement) as lead:
            test = expressions.test(frame, statement.condition)
        body = self.block(statement.body, statement)
        py.line = line
        body = frame.charge(py.const(self._compiled.costs.steps[statement])) + body
        can_pause = self._places > places_before
        if can_pause:
            test, lead = py.choice(self._pc(), self._is_here(), test), self._unless_resuming(lead)
        if lead:
            leaving = py.when(py.negation(test), [py.node(ast.Break)])
            test, body = py.const(True), [*lead, leaving, *body]
        return py.node(ast.While, test, body, [])

    def _for(self, statement: ir.For) -> _Compiled:
        """A loop that can pause counts its rounds, since Python's own iterator cannot be cloned."""
        py, frame, places_before, line = self._py, self._frame, self._places, self._py.line
        source, variable = (
            frame.named(self._value(statement.source)),
            frame.local(statement.variable),
        )
        body = self.block(statement.body, statement)
        py.line = line
        charge = frame.charge_for_rounds(statement, source)
        if self._places == places_before:
            plain = py.node(ast.For, py.target(variable), source, py.filled(body), [])
            return _Compiled([], self._peeled(statement, source, [*charge, plain]), [])
        items, done = frame.local(statement), frame.local((statement, "done"))
        has_more = py.compare(py.name(done), ast.Lt(), py.call("len", py.name(items)))
        take_next = [
            py.assign(variable, py.item(py.name(items), py.name(done))),
            py.update(py.name(done), ast.Add(), py.const(1)),
        ]
        test = py.choice(self._pc(), self._is_here(), has_more)
        loop = py.node(ast.While, test, self._unless_resuming(take_next) + body, [])
        return _Compiled(
            [*charge, py.assign(items, source), py.assign(done, py.const(0))], [loop], []
        )

    def _peeled(self, statement: ir.For, items: ast.expr, loop: Block) -> Block:
        """A loop that opens with a way out is not started if its first item takes that way.

        Most walks along a line of a board end so, and starting a loop costs more than a round.
        """
        py, frame, guard = self._py, self._frame, flow.opening_guard(statement)
        if guard is None:
            return loop
        with frame.standing_for(statement.variable, py.item(items, 0)):
            leaves = py.both(items, expressions.test(frame, guard.condition))
            leaving = [] if isinstance(guard.body[0], ir.Jump) else self.block(guard.body)
        return [py.when(leaves, leaving, loop)]

    def _run(self, statement: ir.Run) -> _Compiled:
        py, frame, action = self._py, self._frame, statement.action
        effects = self._compiled.effects
        result = frame.local(statement.result) if statement.result else "result"
        if action.operation.in_scenarios_only:
            return _Compiled([py.assign(result, self._value(action))], [], [])
        function, arguments = self._callee(action)
        lead: Block = []
        tail: Block = []
        if isinstance(action, ir.NewEvent) and statement.result and action.type is t.BOOL:
            tail = [py.assign(result, py.is_present(py.name(result)))]
        elif isinstance(action, ir.NewEvent) and statement.result:
            finished = event_fields.result(frame, action.subject, py.name(result))
            tail = [py.assign(result, finished)]
        if self._routine.mode == "scenario" and (
            effects.can_pause(action)
            or CALLS in action.operation.effects
            or action.operation is ops.END_GAME
        ):
            # A scenario never pauses. Its runner starts the action, and later lines answer for it.
            start = py.attribute(py.name("runner"), "start")
            call = py.call(start, py.const(statement.result is not None), function, *arguments)
            return _Compiled([py.assign(result, call)], [], tail)
        if effects.may_recurse(action):
            lead = [py.do(py.call("descend", frame.game()))]
            tail = [py.do(py.call("ascend", frame.game()))]
        lead += self._note_draw(statement)
        call = py.call(function, frame.game(), *arguments)
        if not effects.can_pause(action):
            lead.append(py.assign(result, call) if statement.result else py.do(call))
            return _Compiled(lead, [], tail)
        if statement.result:
            lead, call = [*lead, py.assign(result, call)], py.name(result)
        # The call joins the plain statements before it, to share their test of `pc`.
        lead[:0], frame.lead[:] = frame.lead, []
        return _Compiled([], self._pause_point(lead, call, statement.result), tail)

    def _note_draw(self, statement: ir.Run) -> Block:
        py, compiled, given, notes = self._py, self._compiled, statement.action.arguments, []
        is_choice = statement.action.operation is ops.CHOOSE
        for secret in compiled.secrets.draws.get(statement, ()):
            chooser = self._value(given[0]) if is_choice else py.const(None)
            owner = chooser if secret.keys[:1] == (t.PLAYER,) else py.const(None)
            noted = (
                py.const(compiled.layout.slot[secret]),
                owner,
                chooser,
                self._value(given[is_choice]),
            )
            notes.append(py.do(py.call("note_draw", self._frame.game(), *noted)))
        return notes if compiled.semantics.notes_secret_draws else []

    def _pause_point(self, lead: Block, call: ast.expr, result: ir.Variable | None) -> Block:
        py, frame = self._py, self._frame
        self._places += 1
        own_name = py.name(self._compiled.names[self._routine])
        arguments = [
            frame.game(),
            own_name,
            *map(py.name, frame.parameters),
            py.const(self._places),
        ]
        self._suspensions.append(arguments)
        suspension = py.give(py.node(ast.Call, py.name("suspend"), arguments, []))
        is_paused = py.compare(call, ast.Is(), py.name("PAUSE"))
        answer = [py.assign(frame.local(result), frame.game("answer"))] if result else []
        resumption = py.when(
            py.compare(self._pc(), ast.Eq(), py.const(self._places)),
            [py.assign("pc", py.const(0)), *answer],
        )
        return self._unless_resuming([*lead, py.when(is_paused, [suspension])], [resumption])

    def _callee(self, action: ir.Applied) -> tuple[ast.expr, list[ast.expr]]:
        """The function that does an action, and its arguments after the game's state."""
        py, frame, names = self._py, self._frame, self._compiled.names
        if isinstance(action, ir.Choose) and action.operation is ops.CHOOSE:
            return py.name(runtime.FUNCTIONS[action.operation].name), self._asking(action)
        given = expressions.arguments(frame, action)
        match action:
            case ir.Call(operation=ops.RUN):
                return py.name(names[action.subject]), given
            case ir.Perform():
                return py.item(frame.unit.refer(Instance.effects, action.subject), given[1]), given[
                    :1
                ]
            case ir.Call():
                given.insert(0, py.name(names[action.subject]))
            case ir.NewEvent():
                given = [expressions.new_event(frame, action, given)]
            case ir.Choose():
                given.insert(0, frame.unit.refer(Instance.choice_point, action.subject))
        return py.name(runtime.FUNCTIONS[action.operation].name), given

    def _asking(self, action: ir.Choose) -> list[ast.expr]:
        py, frame = self._py, self._frame
        wording = action.arguments[2:]

        def argument(frame: Frame, expr: ir.Expr) -> ast.expr:
            if expr not in wording or isinstance(expr, ir.Const):
                return expressions.value(frame, expr)
            # Nobody reads the wording of a choice that is made in a rollout.
            return expressions.either(frame, frame.game("rollout_moves"), py.const(None), expr)

        given = expressions.in_order(frame, action.arguments, argument)
        if named := [py.name(frame.local(each)) for each in action.subject.named_cards]:
            given += [py.const("action"), py.const(()), py.tuple(named)]
        return [frame.unit.refer(Instance.choice_point, action.subject), *given]
