"""Cards of one deck and a zone of another, given to a procedure that puts the one in the other."""

from __future__ import annotations

from collections.abc import Iterator

from rulecore import kinds as k
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject


def check(subject: Subject) -> Iterator[Finding]:
    # For each procedure, the pairs of its parameters that must be of one deck.
    pairs: dict[s.Routine, set[tuple[int, int]]] = {}
    for routine, flow in subject.flows.items():
        moves = [x.arguments[:2] for x in flow.uses(ops.PUT, ops.DRAW, ops.BURY, ops.MAKE)]
        for call in flow.uses(ops.RUN):
            for places in sorted(pairs.get(call.subject, ())) if isinstance(call, ir.Call) else ():
                cards, zone = (call.arguments[place] for place in places)
                moves.append((cards, zone))
                if (own := _deck(cards)) and (held := _deck(zone)) and own is not held:
                    message = f"this holds `{held.name}` cards, not `{own.name}` cards"
                    yield Finding(zone.span, message, f"use a zone that is `of {own.name}`")
        if moves:
            places_of = _parameters_behind(routine)
            found = ((places_of.get(_root(a)), places_of.get(_root(b))) for a, b in moves)
            pairs[routine] = {(a, b) for a, b in found if a is not None and b is not None}


def _deck(value: ir.Expr) -> s.Deck | None:
    kind = value.type.present
    return (kind.item if kind.kind is k.LIST else kind).deck


def _root(value: ir.Expr) -> ir.Variable | None:
    """The variable that some cards are picked out of."""
    while isinstance(value, ir.Query) and isinstance(value.value, ir.Local):
        value = value.source
    return value.variable if isinstance(value, ir.Local) else None


def _parameters_behind(routine: s.Routine) -> dict[ir.Variable | None, int]:
    """The place of each parameter, which a loop over it shares."""
    places: dict[ir.Variable | None, int] = {x: n for n, x in enumerate(routine.variables)}
    for node in ir.walk(*routine.body):
        if isinstance(node, ir.For) and (source := _root(node.source)) in places:
            places[node.variable] = places[source]
    return places
