"""Declares settings and state."""

from __future__ import annotations

from functools import partial

from rulecore import kinds as k
from rulecore.check.code.checker import RoutineChecker
from rulecore.check.code.conversions import fit, storable
from rulecore.check.context import Context
from rulecore.check.declarations import building, entries, rules
from rulecore.check.declarations.clauses import clause_map, plain_text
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
    context.code_pass.add(_check_clauses, context, state, node)
    return state


def _check_clauses(context: Context, state: s.StateVariable, node: n.StateVariable) -> None:
    clauses, owner = clause_map(context, node, "state"), state.keys[0] if state.keys else None
    if (seen := clauses.get(("seen by", ""))) and seen.value:
        state.viewers = building.viewers(context, state, owner, seen.value)
    if (guess := clauses.get(("guess from", ""))) and (values := guess.value):
        bind, check = building.owner_binder(owner), partial(_guesses, state, values)
        state.guesses = building.formula(context, state.name, guess.span, bind, check)
        if not (seen or state.name.startswith("_")):
            message = f"everyone sees `{state.name}`, so there is nothing to guess"
            context.errors.error("bad-clause", guess.span, message, "add a `seen by` line")
    for clause in clauses.values():
        if clause.word == "until" and clause.name:
            rule = s.Rule(state.name, clause.span, is_ending=True)
            context.ruleset.add(rule)
            rules.check_rule(context, rule, _reset(context, state, node, clause, clause.name))


def _guesses(state: s.StateVariable, node: n.Expr, code: RoutineChecker) -> ir.Expr:
    """For a list, these may be the values of each item."""
    wanted = t.list_of(state.type)
    if state.type.kind is not k.LIST:
        return code.value(node, wanted)
    found = code.value(node)
    state.guesses_items = not t.fits(found.type, wanted)
    return fit(code, found, state.type if state.guesses_items else wanted)


def _reset(
    context: Context, state: s.StateVariable, node: n.StateVariable, until: n.Clause, event: n.Name
) -> n.Rule:
    """The rule that `until` stands for: it gives each owner its first value again."""
    span, name = until.span, n.Name(until.span, node.name.text)
    keys = [n.Name(span, key.text) for key in node.per]
    place: n.Expr = n.Member(span, keys[0], name) if keys else name
    place = n.Operation(span, "[]", (place, keys[1])) if keys[1:] else place
    body: n.Block = (n.Assign(span, place, "=", node.value),)
    if until.value:
        body = (n.If(span, until.value, body, ()),)
        body = (n.Let(span, n.Name(span, "owner"), None, keys[0]), *body) if keys else body
    for key, key_type in zip(reversed(keys), reversed(state.keys), strict=True):
        owners: n.Expr = n.Every(span, key)
        if key_type.deck and context.symbols.find(event) is context.ruleset.moved:
            card, moved = (
                n.Name(span, "<card>"),
                n.Member(span, n.Name(span, "event"), n.Name(span, "card")),
            )
            owners = n.Query(span, card, n.ListOf(span, (moved,)), n.IsTest(span, card, key))
        body = (n.For(span, n.Query(span, key, owners), False, body),)
    return n.Rule(span, name, None, "after", event, None, body)
