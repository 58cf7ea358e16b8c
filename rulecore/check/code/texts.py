"""Checks texts with holes in them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from rulecore import kinds as k
from rulecore.check.code.conversions import (
    as_list,
    mismatch,
)
from rulecore.diagnostics import Span
from rulecore.ir import nodes as ir
from rulecore.ir import types as t
from rulecore.syntax import nodes as n

if TYPE_CHECKING:
    from rulecore.check.code.checker import RoutineChecker


def plain_phrase(text: str, span: Span) -> ir.Expr:
    return ir.Phrase(t.PHRASE, span, (), (text,))


def phrase(code: RoutineChecker, node: n.Expr) -> ir.Expr:
    if not isinstance(node, n.Text):
        return ir.Phrase(t.PHRASE, node.span, (code.value(node, t.TEXT),), ("", ""))
    values = map(code.value, node.holes)
    holes = tuple(as_list(code, each) if each.type.kind is k.ZONE else each for each in values)
    for hole in holes:
        if hole.type.mentions(k.EVENT, k.RESULT):
            code.errors.add(mismatch(hole, "something to put in words"))
        if hole.type.mentions(k.CARD):
            # How a card is worded depends on who has seen it.
            code.reads_play(hole.span)
    return ir.Phrase(t.PHRASE, node.span, holes, node.pieces)
