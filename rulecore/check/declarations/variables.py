"""Declares settings and state."""

from __future__ import annotations

from rulecore import kinds as k
from rulecore.check.code.checker import RoutineChecker
from rulecore.check.code.conversions import storable
from rulecore.check.context import Context
from rulecore.check.declarations import building, entries
from rulecore.check.declarations.clauses import plain_text
from rulecore.diagnostics import CompileError
from rulecore.ir import nodes as ir
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.link.names import Key
from rulecore.syntax import nodes as n


def declare_setting(context: Context, key: Key, node: n.Setting) -> s.Symbol:
    setting = s.Setting(node.name.text, node.name.span, label=plain_text(context, node.label))
    # Its type comes from its own default, whatever it has been set to since.
    declared = [edit.node for edit in context.linked.edits[key] if isinstance(edit.node, n.Setting)]

    def resolve() -> None:
        default = building.constant(context, setting.name, declared[-1].value, None)
        stated = context.types.written(node.type) if node.type else None
        setting.type = stated or storable(default.result, node.span)

    context.resolve_later(setting, resolve)
    context.code_pass.add(_check_value, context, setting, node)
    return setting


def _check_value(context: Context, setting: s.Setting, node: n.Setting) -> None:
    def bounds(code: RoutineChecker) -> ir.Expr:
        return ir.tuple_of(t.VOID, node.span, [code.value(end, t.NUMBER) for end in node.bounds])

    setting.value = building.revised(context, setting.name, building.versions(node), setting.type)
    if node.bounds:
        if not t.fits(setting.type, t.NUMBER):
            raise CompileError("type-mismatch", node.span, "only a number can have a range")
        setting.bounds = building.formula(
            context, setting.name, node.span, None, bounds, "constant"
        )


def declare_state(context: Context, node: n.StateVariable) -> s.Symbol:
    state = s.StateVariable(node.name.text, node.name.span, label=plain_text(context, node.label))
    if node.per[2:]:
        raise CompileError("bad-clause", node.per[2].span, "state is `per` two things at most")
    state.keys = tuple(context.types.owner(x, may_be_a_deck=len(node.per) == 1) for x in node.per)

    def bind(code: RoutineChecker) -> None:
        for name, key in zip(node.per, state.keys, strict=True):
            code.parameter("<card>" if key.kind is k.CARD else name.text, key)

    def resolve() -> None:
        stated = context.types.written(node.type) if node.type else None
        state.type = stated or t.UNKNOWN
        state.initial = building.constant(context, state.name, node.value, stated, bind)
        state.type = stated or storable(state.initial.result, node.value.span)
        if state.type.mentions(k.EVENT, k.RESULT):
            raise CompileError("type-mismatch", node.span, "an event is over too soon to be kept")

    context.resolve_later(state, resolve)
    if state.keys:
        context.code_pass.add(entries.check_not_a_field, context, state, state.keys[0])
    return state
