"""Checks statements, and follows what is known about values from one to the next."""

from __future__ import annotations

from rulecore.check import ir, narrowing
from rulecore.check import types as t
from rulecore.check.calls import Calls
from rulecore.check.scope import local, unknown_value
from rulecore.check.world import AlreadyReportedError
from rulecore.diagnostics import CompileError, Span
from rulecore.syntax import nodes as n

_NEVER_PAUSES = frozenset(["log", "show", "reveal", "put", "shuffle"])
_LEAVES_VALUES_ALONE = frozenset(["die", "random", "log", "show", "reveal"])


def storable(kind: t.Type, span: Span) -> t.Type:
    """The type for something that is declared by its first value."""
    if kind is t.NONE or kind.mentions("nothing yet", "none"):
        example = "`: player? = none`" if kind is t.NONE else "`: list of player = []`"
        raise CompileError(
            "type-mismatch",
            span,
            "this value does not show what will be kept here",
            f"state the type after the name, like {example}",
        )
    return kind


class Statements(Calls):
    loop_depth = 0
    # Whether the routine's result is still being inferred from its `return`s.
    infers_result = False
    out: ir.Block

    def block(self, nodes: n.Block) -> ir.Block:
        outer_block, outer_names = getattr(self, "out", []), self.names
        self.out, self.names = [], self.names.new_child()
        for node in nodes:
            try:
                self.world.budget.spend(node.span, 1, len(self.facts))
                self.statement(node)
            except (CompileError, AlreadyReportedError) as failure:
                if isinstance(failure, CompileError):
                    self.world.report.add(failure.diagnostic)
                if isinstance(node, n.Do | n.Return):
                    # It may have been meant to leave the block.
                    self.out.append(ir.Return(node.span, None))
        checked, self.out, self.names = self.out, outer_block, outer_names
        return checked

    def statement(self, node: n.Statement) -> None:
        match node:
            case n.Let():
                self._let(node)
            case n.Assign():
                self._assign(node)
            case n.Do():
                self._do(node)
            case n.If():
                self.branch(
                    self.value(node.condition, t.BOOL), node.body, node.otherwise, node.span
                )
            case n.While():
                self._while(node)
            case n.For():
                self._for(node)
            case n.Return():
                self._return(node)
            case n.Jump() if self.loop_depth:
                self.out.append(ir.Jump(node.span, node.word))
            case n.Jump():
                raise CompileError("misplaced", node.span, f"`{node.word}` belongs inside a loop")
            case n.Log():
                self.run(ir.Op(t.VOID, node.span, "log", (self.phrase(node.text),)))
            case n.Cancel():
                self._cancel(node)
            case _:
                raise CompileError("misplaced", node.span, "this line belongs in a scenario")

    def needs_effects(self, span: Span) -> None:
        if self.routine.mode not in ("procedure", "scenario"):
            raise CompileError(
                "effect-in-function",
                span,
                "a function only works something out: it cannot change the game, roll or ask",
                f"declare `{self.routine.name}` with `procedure` instead",
            )

    def run(self, action: ir.Expr, *, keep: bool = False) -> ir.Expr:
        """Does something that has an effect, and gives its result if that is to be kept."""
        if not isinstance(action, ir.Op):
            return action
        self.needs_effects(action.span)
        if keep and action.type is t.VOID:
            hint = "a procedure that gives a value says so, like `gives number`"
            raise CompileError("type-mismatch", action.span, "this gives no value", hint)
        result = ir.Variable("result", action.type, action.span)
        self.out.append(ir.Run(action.span, result if keep else None, action))
        self.count(action.span, variables=keep, actions=action.name not in _NEVER_PAUSES)
        if action.name not in _LEAVES_VALUES_ALONE:
            self.forget(narrowing.PLAY)
        if action.name in ("show", "reveal"):
            self.forget("has_seen", narrowing.CALL)
        if action.name not in _NEVER_PAUSES:
            self.pauses()
        return local(result)

    def pauses(self) -> None:
        self.forget(narrowing.PAUSE)

    def keep(self, value: ir.Expr) -> ir.Expr:
        """Evaluates something once, for use more than once."""
        if isinstance(value, ir.Const | ir.Local):
            return value
        held = local(ir.Variable("held", value.type, value.span))
        self.out.append(ir.Assign(value.span, held, value))
        return held

    def _right_side(self, node: n.Expr, wanted: t.Type | None) -> ir.Expr:
        call, fallback = node, None
        if isinstance(node, n.Operation) and node.operator == "otherwise":
            call, fallback = node.operands
        if not (isinstance(call, n.Call) and self.has_effect(call)):
            return self.value(node, wanted)
        try:
            result = self.run(self.any_call(call), keep=True)
            result = self.otherwise(result, fallback, node.span) if fallback else result
            return self.fit(result, wanted) if wanted else result
        except CompileError as error:
            self.world.report.add(error.diagnostic)
        except AlreadyReportedError:
            pass
        return unknown_value(node.span)

    def _let(self, node: n.Let) -> None:
        stated = self.world.type(node.type) if node.type else None
        value = self._right_side(node.value, stated)
        is_duplicate = node.name.text in self.names.maps[0]
        variable = self.declare(node.name, stated or t.UNKNOWN)
        if is_duplicate:
            message = f"`{node.name.text}` already has a value here"
            raise CompileError(
                "duplicate", node.name.span, message, "to change it, leave out `let`"
            )
        kind = stated or storable(value.type, value.span)
        if self.routine.mode == "scenario" and kind.mentions("event"):
            message = "a scenario cannot keep an event, which may be over by its next line"
            raise CompileError("type-mismatch", value.span, message, "keep one of its fields")
        variable.type, variable.is_from_let = kind, True
        self.names[node.name.text] = local(variable)
        self._store(local(variable), value, node.span)

    def _assign(self, node: n.Assign) -> None:
        try:
            target = self._changeable(self._expression(node.target, None))
        except (CompileError, AlreadyReportedError):
            self._right_side(node.value, None)
            self.facts = {**self.facts, **narrowing.DOUBT}
            raise
        if node.operator == "=":
            known = self.facts
            value = self._right_side(node.value, target.type)
            if self.facts is not known:
                # The place is found after the call, which may have undone what was tested.
                target = self._expression(node.target, None)
        else:
            change = self._right_side(node.value, None)
            item = target.type.present.item
            is_unchecked = change.type.kind == "optional" and item.kind != "optional"
            if node.operator == "+=" and is_unchecked and t.fits(change.type.item, item):
                raise self.unchecked(change)
            value = self.add(node.operator[0], self.value(node.target), change, node.span)
        if isinstance(target, ir.Op) and target.name == "event_field":
            for event in sorted(target.arguments[0].type.of, key=lambda event: event.number):
                if field := event.field(target.subject):
                    self.fit(value, field.type)
        self._store(target, self.fit(value, target.type), node.span)

    def _changeable(self, target: ir.Expr) -> ir.Expr:
        hint = None
        match target:
            case ir.Local() if target.variable.is_assignable:
                return target
            case ir.Op(name="state"):
                self.needs_effects(target.span)
                return target
            case ir.Op(name="event_field", arguments=(event,), subject=name):
                self.needs_effects(target.span)
                if not self.may_set_results:
                    self._still_pending(event, "changed", target.span)
                if name != "card" or not any(kind.is_play for kind in event.type.of):
                    return target
            case ir.Op(name="setting"):
                hint = "a setting is fixed for the whole game; declare `state` for what changes"
            case ir.Op(name="field"):
                hint = "a field is fixed for the whole game; declare `state ... per ...` instead"
            case ir.Op(name="zone" | "zone_of"):
                hint = "move cards with `put` or `draw`"
            case ir.Op(name="part", subject=(_, True)):
                raise _already_happened("changed", target.span)
            case ir.Op(name="part" | "[]"):
                hint = "a list or record never changes; make a new one and store that"
        raise CompileError("read-only", target.span, "this cannot be changed", hint)

    def _store(self, target: ir.Expr, value: ir.Expr, span: Span) -> None:
        self.out.append(ir.Assign(span, target, value))
        if isinstance(target, ir.Local):
            self.forget(target.variable)
        elif isinstance(target, ir.Op):
            self.forget(target.subject, narrowing.CALL)
        if value.type is t.UNKNOWN and target.type.kind == "optional":
            self.facts = {**self.facts, **narrowing.DOUBT}
        elif isinstance(target, ir.Local) and value.type != target.type:  # noqa: SIM102
            if value.type.kind not in ("none", "unknown", "list", "nothing yet"):
                self.facts = {**self.facts, **narrowing.fact(target, value.type)}

    def _do(self, node: n.Do) -> None:
        call = node.call
        if isinstance(call, n.Name) and call.text not in self.names:
            call = n.Call(call.span, call, ())
        found = self.any_call(call) if isinstance(call, n.Call) else self.value(call)
        if self.has_effect(call):
            self.run(found)
        elif found.type is not t.UNKNOWN:
            message = "this works something out and then does nothing with it"
            raise CompileError("misplaced", node.span, message, "keep it with `let`, or store it")

    def branch(self, condition: ir.Expr, body: n.Block, otherwise: n.Block, span: Span) -> None:
        if_so, if_not = narrowing.implied(condition, True), narrowing.implied(condition, False)
        blocks = self.alternatives([(if_so, body), (if_not, otherwise)])
        self.out.append(ir.If(span, condition, *blocks))

    def alternatives(self, ways: list[tuple[narrowing.Facts, n.Block]]) -> list[ir.Block]:
        """Checks blocks of which exactly one runs, each with what is known on entering it."""
        before, blocks = self.facts, []
        after: narrowing.Facts | None = None
        for known, nodes in ways:
            self.facts = {**before, **known}
            blocks.append(self.block(nodes))
            if ir.falls_through(blocks[-1]):
                after = self.facts if after is None else narrowing.either(after, self.facts)
        self.facts = before if after is None else after
        return blocks

    def forget_for_loop(self, body: n.Block) -> None:
        """A later round of a loop may have changed what an earlier test found."""
        if not self.facts:
            return
        changed: list[object] = []
        if self.routine.mode != "function":
            changed += [narrowing.PLAY, narrowing.PAUSE]
        for part in (part for statement in body for part in n.walk(statement)):
            if isinstance(part, n.Assign) and isinstance(part.target, n.Name):
                changed.append(getattr(self.names.get(part.target.text), "variable", part))
        self.forget(*changed)

    def loop_body(self, body: n.Block, known: narrowing.Facts) -> ir.Block:
        self.loop_depth += 1
        with self.nested(known):
            checked = self.block(body)
        self.loop_depth -= 1
        return checked

    def _while(self, node: n.While) -> None:
        self.forget_for_loop(node.body)
        condition = self.value(node.condition, t.BOOL)
        body = self.loop_body(node.body, narrowing.implied(condition, True))
        self.out.append(ir.While(node.span, condition, body))

    def _for(self, node: n.For) -> None:
        source = self.query(node.query)
        if self.routine.mode == "scenario" and source.type.mentions("event"):
            message = "a scenario cannot loop over events, which may be over by its next line"
            raise CompileError(
                "type-mismatch", source.span, message, "use `all(...)` or `any(...)`"
            )
        self.forget_for_loop(node.body)
        with self.nested():
            variable = self.declare(node.query.variable, source.type.item)
            self.out.append(ir.For(node.span, variable, source, self.loop_body(node.body, {})))

    def _return(self, node: n.Return) -> None:
        routine, value = self.routine, None
        if node.value and self.infers_result:
            value = self.value(node.value)
            routine.result = self.common(routine.result, value)
        elif node.value and routine.result is not t.VOID:
            value = self._right_side(node.value, routine.result)
        self.out.append(ir.Return(node.span, value))
        if node.value and routine.result is t.VOID:
            hint = "a procedure that gives a value says so, like `gives number`"
            raise CompileError(
                "type-mismatch", node.span, "nothing is waiting for a value here", hint
            )
        if not node.value and routine.result is not t.VOID:
            raise CompileError("type-mismatch", node.span, "this `return` needs a value")

    def _cancel(self, node: n.Cancel) -> None:
        event = self.value(node.event)
        if event.type.present.kind == "result":
            raise _already_happened("replaced" if node.replacement else "cancelled", node.span)
        event = self.of_kind(event, "an event", "event")
        replacement = (self.event(node.replacement),) if node.replacement else ()
        self._still_pending(event, "replaced" if replacement else "cancelled", node.span)
        self.needs_effects(node.span)
        self.out.append(
            ir.Run(node.span, None, ir.Op(t.VOID, node.span, "cancel", (event, *replacement)))
        )
        self.forget("current", "stack", narrowing.CALL)

    def _still_pending(self, event: ir.Expr, verb: str, span: Span) -> None:
        if isinstance(event, ir.Local) and event.variable is self.settled:
            raise _already_happened(verb, span)


def _already_happened(verb: str, span: Span) -> CompileError:
    return CompileError(
        "already-happened",
        span,
        f"by now the event has happened, so it cannot be {verb}",
        "do this in a `before` rule, or in a card that answers it",
    )
