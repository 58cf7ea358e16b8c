"""Makes a value fit the type that is wanted, or says why it does not."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulecore import kinds as k
from rulecore.check.code import hints
from rulecore.diagnostics import CompileError, Span
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import types as t

if TYPE_CHECKING:
    from rulecore.check.code.checker import RoutineChecker

_UNCHOOSABLE_HINTS: dict[k.Kind, str] = {
    k.OPTIONAL: "leave out the missing ones with `where ... != none`",
    k.RECORD: "a record to choose may hold all of those but cards, and no lists or texts",
    k.TEXT: "declare an `enum` for the choices, or list them as `option` lines",
}


def unknown_value(span: Span) -> ir.Expr:
    """Stands in for an expression whose mistake has been reported."""
    return ir.Const(t.UNKNOWN, span, None)


def mismatch(value: ir.Expr, wanted: str, hint: str | None = None) -> CompileError:
    message = f"this must be {wanted}, but it is {t.spoken(value.type)}"
    return CompileError("type-mismatch", value.span, message, hint)


def fit(code: RoutineChecker, value: ir.Expr, wanted: t.Type) -> ir.Expr:
    """The value as the wanted type. A zone will do for the list of its cards."""
    if value.type.kind is k.ZONE and wanted.present.kind is k.LIST:
        value = as_list(code, value)
    if t.fits(value.type, wanted):
        return value
    if value.type.kind is k.OPTIONAL and t.fits(value.type.item, wanted):
        raise code.scope.unchecked(value)
    raise mismatch(value, t.spoken(wanted), hints.conversion(code, value, wanted))


def as_list(code: RoutineChecker, value: ir.Expr) -> ir.Expr:
    if value.type.kind is k.OPTIONAL and value.type.item.kind is k.ZONE:
        raise code.scope.unchecked(value)
    if value.type.kind is k.ZONE:
        return code.apply(ops.CARDS, t.list_of(t.card_of(value.type.deck)), value.span, value)
    return of_kind(code, value, k.LIST, "a list")


def as_seats(code: RoutineChecker, value: ir.Expr) -> ir.Expr:
    """One player or a list of them, as a list."""
    if value.type.present is t.PLAYER:
        return ir.tuple_of(t.list_of(t.PLAYER), value.span, [fit(code, value, t.PLAYER)])
    return fit(code, value, t.list_of(t.PLAYER))


def as_face(code: RoutineChecker, card: ir.Expr) -> ir.Expr:
    return code.apply(ops.FACE, t.face_of(card.type.deck), card.span, card)


def of_kind(code: RoutineChecker, value: ir.Expr, kind: k.Kind, wanted: str) -> ir.Expr:
    if value.type.kind is kind or value.type is t.UNKNOWN:
        return value
    if value.type.present.kind is kind:
        raise code.scope.unchecked(value)
    raise mismatch(value, wanted)


def widened(so_far: t.Type, value: ir.Expr) -> t.Type:
    """The type that holds the earlier items or branches, and this one too."""
    joined = t.common(so_far, value.type)
    if joined is None:
        raise mismatch(value, f"{t.spoken(so_far)}, to go with what comes before it")
    return joined


def has_id(item: t.Type) -> bool:
    """Whether it can be an option. A card's id depends on who has seen it, so no record has one."""
    if item.record and item.kind is k.RECORD:
        fields = [field.type for field in item.record.parameters]
        return bool(fields) and all(has_id(x) and x.kind is not k.CARD for x in fields)
    return item.kind in k.CHOOSABLE or item is t.UNKNOWN


def choosable(items: ir.Expr) -> t.Type:
    """The type of a list's items, which must be something that can be chosen."""
    item = items.type.item
    if not has_id(item):
        wanted = "a list of players, cards, entries, zones, numbers or records"
        raise mismatch(items, wanted, _UNCHOOSABLE_HINTS.get(item.kind))
    return item


def storable(first: t.Type, span: Span) -> t.Type:
    """The type for something that is declared by its first value."""
    if first.mentions(k.NOTHING_YET, k.NONE):
        example = "`: player? = none`" if first is t.NONE else "`: list of player = []`"
        raise CompileError(
            "type-mismatch",
            span,
            "this value does not show what will be kept here",
            f"state the type after the name, like {example}",
        )
    return first
