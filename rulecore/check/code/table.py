"""Looks operations up in their table, and gives a use of one the type that its entry states."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from rulecore.diagnostics import Span
from rulecore.ir import nodes as ir
from rulecore.ir import types as t
from rulecore.ir.signatures import Gives, Operation
from rulecore.syntax import nodes as n

if TYPE_CHECKING:
    from rulecore.check.code.checker import RoutineChecker


def find(code: RoutineChecker, among: dict[str, Operation], name: n.Name) -> Operation | None:
    operation = among.get(name.text)
    return (
        operation if operation and (code.is_scenario or not operation.in_scenarios_only) else None
    )


def names(code: RoutineChecker, among: dict[str, Operation]) -> list[str]:
    return [name for name, each in among.items() if code.is_scenario or not each.in_scenarios_only]


def apply(
    code: RoutineChecker, operation: Operation, span: Span, given: Sequence[ir.Expr]
) -> ir.Op:
    return code.apply(operation, result_type(code, operation, given), span, *given)


def result_type(code: RoutineChecker, operation: Operation, given: Sequence[ir.Expr]) -> t.Type:
    if isinstance(operation.result, t.Type):
        return operation.result
    first = given[0].type if given else t.UNKNOWN
    match operation.result:
        case Gives.SAME:
            return first
        case Gives.MAYBE_ITEM:
            return t.optional(first.item)
        case Gives.MAYBE_CARD:
            card = t.card_of(first.deck or given[-1].type.deck)
            return first if first is t.UNKNOWN else t.optional(card)
        case Gives.FACE:
            return t.face_of(first.deck)
        case Gives.ZONE:
            return t.zone_of(first.deck)
        case Gives.FACES:
            return t.list_of(t.face_of(first.deck))
        case Gives.CARD:
            return t.card_of(first.deck or given[-1].type.deck)
        case Gives.OWNER:
            return t.PLAYER if first.deck and first.deck.is_per_player else t.optional(t.PLAYER)
        case Gives.MAYBE_EVENT:
            return t.optional(code.context.types.any_event)
        case Gives.EVENTS:
            return t.list_of(code.context.types.any_event)
        case Gives.CHECKED:
            raise AssertionError(f"`{operation.name}` needs code of its own to check it")
