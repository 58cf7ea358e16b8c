"""Checks displays, measures, checks and invariants."""

from __future__ import annotations

from rulecore.check import ir, routines
from rulecore.check import symbols as s
from rulecore.check import types as t
from rulecore.check.asking import Asking
from rulecore.check.roles import ROLES
from rulecore.check.scope import local
from rulecore.check.world import World, real
from rulecore.diagnostics import CompileError
from rulecore.spelling import did_you_mean
from rulecore.syntax import nodes as n
from rulecore.wording import quoted


def owner_type(world: World, name: n.Name, kinds: tuple[str, ...] = ("player", "entry")) -> t.Type:
    kind = world.named_type(name)
    if kind.kind not in kinds or kind is t.CARD:
        allowed = "`player`, a type or a deck" if "card" in kinds else "`player` or a type"
        raise CompileError("type-mismatch", name.span, f"after `per` comes {allowed}")
    return kind


def check_readout(world: World, readout: s.Readout, node: n.Readout) -> None:
    readout.word, readout.label = node.word, routines.plain_text(world, node.label)
    surplus = [
        *node.per[1:],
        node.role if node.word != "display" else None,
        node.tally if node.word != "measure" or node.per else None,
    ]
    for name in filter(None, surplus):
        raise CompileError(
            "bad-clause", name.span, f"this {node.word} cannot have `{name.text}` here"
        )
    readout.per = owner_type(world, node.per[0]) if node.per else None
    tallied = world.trigger(node.tally) if node.tally else frozenset()
    readout.tallied = real(tallied)

    def bind(code: Asking) -> None:
        if node.tally:
            code.parameter("event", world.event_type(tallied))
        else:
            code.parameter(node.per[0].text if node.per else "<owner>", readout.per or t.NONE)

    wanted = t.BOOL if node.word in ("check", "invariant") else None
    readout.read = routines.formula(
        world,
        readout.name,
        node.span,
        "function",
        bind,
        lambda code: code.value(node.value, wanted),
    )
    world.readouts.append(readout)
    if readout.read.result.mentions("event", "result"):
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
    if not kind.mentions("unknown") and not (
        (per and per.kind) in role.pers and role.accepts(kind)
    ):
        raise CompileError("type-mismatch", name.span, f"a `{name.text}` display is {role.form}")
    return name.text


def display_state(world: World, variable: s.StateVariable) -> None:
    """Shows state as it stands, as if a display had been declared for it."""
    per = variable.keys[0] if variable.keys else None
    if per and per.kind == "card":
        return
    span = variable.span

    def read(code: Asking) -> ir.Expr:
        owner = code.parameter("<owner>", per or t.NONE)
        if len(variable.keys) < 2:
            return ir.Op(variable.type, span, "state", (owner,) if per else (), variable)
        key = ir.Variable("key", variable.keys[1], span)
        keys: ir.Expr = ir.Op(t.list_of(key.type), span, "players")
        if key.type.of:
            keys = ir.Const(keys.type, span, tuple(range(len(key.type.of.entries))))
        value = ir.Op(variable.type, span, "state", (owner, local(key)), variable)
        return ir.Query(t.list_of(variable.type), span, "list", key, keys, None, value)

    reader = routines.formula(world, variable.name, span, "function", None, read)
    world.readouts.append(
        s.Readout(variable.name, span, label=variable.label, per=per, read=reader)
    )
