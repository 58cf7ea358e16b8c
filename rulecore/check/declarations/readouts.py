"""Declares displays, measures, checks and invariants."""

from __future__ import annotations

from rulecore import kinds as k
from rulecore.check.code.checker import RoutineChecker
from rulecore.check.context import Context
from rulecore.check.declarations import building
from rulecore.check.declarations.clauses import clause_map, plain_text
from rulecore.check.declarations.roles import ROLES
from rulecore.check.type_names import possible
from rulecore.diagnostics import CompileError
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.spelling import did_you_mean
from rulecore.syntax import nodes as n
from rulecore.wording import quoted


def declare_readout(context: Context, node: n.Readout) -> s.Symbol:
    readout = s.Readout(node.name.text, node.name.span)
    context.code_pass.add(_check_readout, context, readout, node)
    return readout


def _check_readout(context: Context, readout: s.Readout, node: n.Readout) -> None:
    readout.word, readout.label = node.word, plain_text(context, node.label)
    surplus = [
        *node.per[1:],
        node.role if node.word != "display" else None,
        node.tally if node.word != "measure" or node.per else None,
    ]
    for name in filter(None, surplus):
        raise CompileError(
            "bad-clause", name.span, f"this {node.word} cannot have `{name.text}` here"
        )
    readout.per = context.types.owner(node.per[0]) if node.per else None
    tallied = context.types.trigger(node.tally) if node.tally else frozenset()
    readout.tallied = possible(tallied)

    def bind(code: RoutineChecker) -> None:
        if node.tally:
            code.parameter("event", t.event_of(tallied))
        else:
            code.parameter(node.per[0].text if node.per else "<owner>", readout.per or t.NONE)

    wanted = t.BOOL if node.word in ("check", "invariant") else None
    readout.read = building.formula(
        context,
        readout.name,
        node.span,
        bind,
        lambda code: code.value(node.value, wanted),
    )
    context.ruleset.readouts.append(readout)
    if (clause := clause_map(context, node, node.word).get(("seen by", ""))) and clause.value:
        readout.viewers = building.viewers(context, readout, readout.per, clause.value)
    if readout.read.result.mentions(k.EVENT, k.RESULT):
        raise CompileError(
            "type-mismatch", node.value.span, "an event cannot be shown; use its fields"
        )
    if node.role:
        readout.role = _role(node.role, readout.per, readout.read.result.present)


def _role(name: n.Name, per: t.Type | None, kind: t.Type) -> str:
    if name.text not in ROLES:
        hint = did_you_mean(name.text, ROLES) or f"the roles are {quoted(ROLES)}"
        raise CompileError("unknown-name", name.span, f"no role is called `{name.text}`", hint)
    role = ROLES[name.text]
    if not kind.mentions(k.UNKNOWN) and not (
        (per and per.kind) in role.pers and role.accepts(kind)
    ):
        raise CompileError("type-mismatch", name.span, f"a `{name.text}` display is {role.form}")
    return name.text


def display_state(context: Context) -> None:
    """Labelled state is displayed. With no labels and no displays, all state is."""
    ruleset = context.ruleset
    state = [each for each in ruleset.all(s.StateVariable) if not each.name.startswith("_")]
    labelled = [variable for variable in state if variable.label]
    has_hints = labelled or any(readout.word == "display" for readout in ruleset.readouts)
    for variable in labelled if has_hints else state:
        if not any(key.kind is k.CARD for key in variable.keys):
            ruleset.readouts.append(_display_of(context, variable))
    order = {key.name: place for place, key in enumerate(context.linked.definitions)}
    ruleset.readouts.sort(key=lambda readout: order[readout.name])


def _display_of(context: Context, variable: s.StateVariable) -> s.Readout:
    per, span = variable.keys[0] if variable.keys else None, variable.span

    def read(code: RoutineChecker) -> ir.Expr:
        owner = code.parameter("<owner>", per or t.NONE)
        if len(variable.keys) < 2:
            return ir.State(variable.type, span, (owner,) if per else (), variable)
        key = ir.Variable("key", variable.keys[1], span)
        keys: ir.Expr = ir.op(ops.PLAYERS, t.list_of(key.type), span)
        if key.type.table:
            keys = ir.Const(keys.type, span, tuple(range(len(key.type.table.entries))))
        value = ir.State(variable.type, span, (owner, ir.local(key)), variable)
        return ir.Query(t.list_of(variable.type), span, key, keys, None, value)

    display = s.Readout(variable.name, span, qualifier=variable.qualifier, label=variable.label)
    display.per, display.read = per, building.formula(context, variable.name, span, None, read)
    display.viewers = variable.viewers
    return display
