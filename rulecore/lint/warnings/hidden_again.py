"""A card that is revealed and then passed from hand to hand, which hides it again."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator

from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir.flow import access_path
from rulecore.ir.signatures import (
    SHOWS,
)
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject

NEEDS_WHOLE_GAME = True


def check(subject: Subject) -> Iterator[Finding]:
    zones = (zone for program in subject.programs for zone in program.zones)
    hands = frozenset(zone.name for zone in zones if zone and zone.is_held)
    message = "the others lose sight of a card that goes from hand to hand, even a revealed one"
    for routine, flow in subject.flows.items():
        if flow.has(SHOWS):
            for move in _passed_on(routine, hands):
                yield Finding(move.span, message, "`put` it first, and then `reveal` it")


def _passed_on(routine: s.Routine, hands: frozenset[str]) -> Iterable[ir.Run]:
    """Only a card that is known to come from a hand is forgotten as it leaves."""
    held: set[ir.Variable] = set()
    moves: dict[Hashable, ir.Run] = {}

    def is_hand(node: ir.Node) -> bool:
        return isinstance(node, ir.Zone) and node.subject.id in hands

    def is_held(cards: ir.Expr) -> bool:
        parts = ir.walk(cards)
        return any(is_hand(x) or (isinstance(x, ir.Local) and x.variable in held) for x in parts)

    def follow(block: ir.Block, revealed: set[Hashable]) -> None:
        for statement in block:
            match statement:
                case ir.Run(action=ir.Op(operation=ops.REVEAL | ops.SHOW, arguments=(card, *_))):
                    moves.pop(access_path(card), None)
                    if statement.action.operation is ops.REVEAL and is_held(card):
                        revealed.add(access_path(card))
                case ir.Run(action=ir.Op(operation=ops.PUT, arguments=(card, zone))):
                    key = access_path(card)
                    if key and key in revealed and is_hand(zone):
                        moves[key] = statement
                    revealed.discard(key)
                case (
                    ir.For(variable=name, source=cards)
                    | ir.Assign(target=ir.Local(variable=name), value=cards)
                    | ir.Run(result=ir.Variable() as name, action=cards)
                ) if is_held(cards):
                    held.add(name)
            for inner in ir.blocks(statement):
                follow(inner, set(revealed))

    follow(routine.body, set())
    return moves.values()
