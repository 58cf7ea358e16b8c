"""Declares zones."""

from __future__ import annotations

from rulecore.check.context import Context
from rulecore.check.declarations import building, entries
from rulecore.check.declarations.clauses import clause_map, field_text, only_fields
from rulecore.diagnostics import CompileError
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.syntax import nodes as n
from rulecore.wording import humanised


def declare_zone(context: Context, node: n.Composite) -> s.Symbol:
    clauses = clause_map(context, node, "zone")
    only_fields(context, clauses, ("name",), "a zone")
    zone = s.Zone(node.name.text, node.name.span, deck=entries.deck_of(context, node))
    zone.label = field_text(context, clauses, "name") or humanised(zone.name)
    zone.owner = context.types.owner(node.per[0]) if node.per else None
    zone.is_playable = ("playable", "") in clauses
    zone.is_sorted = ("sorted", "") in clauses
    if zone.is_playable and (test := clauses["playable", ""].value):
        hint = "put the `when` on the cards, or write a `forbids` rule"
        context.errors.error("bad-clause", test.span, "a zone is always `playable`, or never", hint)
    if node.per[1:]:
        raise CompileError("bad-clause", node.per[1].span, "a zone has one owner at most")
    if zone.is_playable and zone.owner is not t.PLAYER:
        message = "cards can be played only from a zone that is `per player`"
        context.errors.error("bad-clause", clauses["playable", ""].span, message)
    if zone.owner:
        context.code_pass.add(entries.check_not_a_field, context, zone, zone.owner)
    if (clause := clauses.get(("seen by", ""))) and clause.value:
        context.code_pass.add(_check_viewers, context, zone, clause.value)
    return zone


def _check_viewers(context: Context, zone: s.Zone, node: n.Expr) -> None:
    zone.viewers = building.viewers(context, zone, zone.owner, node, "constant")
