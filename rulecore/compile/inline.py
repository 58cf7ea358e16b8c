"""The operations that are written out in Python, and so have no runtime function.

Each emitter is given the operation's node and its arguments, already compiled.
"""

from __future__ import annotations

import ast
from collections.abc import Callable

from rulecore import kinds as k
from rulecore.compile.frame import Frame
from rulecore.compile.instance import Instance
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir.signatures import Operation

Given = list[ast.expr]
Emitter = Callable[[Frame, ir.Op, Given], ast.expr]


def _arithmetic(operator: ast.operator) -> Emitter:
    return lambda frame, op, given: frame.py.binary(given[0], operator, given[1])


def _comparison(operator: ast.cmpop) -> Emitter:
    return lambda frame, op, given: frame.py.compare(given[0], operator, given[1])


def _equality(operator: ast.cmpop, with_none: ast.cmpop) -> Emitter:
    def emit(frame: Frame, op: ir.Op, given: Given) -> ast.expr:
        left, right = op.arguments
        # Python warns of `is` with what it can fold to a literal.
        may_be_none = isinstance(left, ir.Local) or (
            isinstance(left, ir.Apply)
            and left.type.kind is k.OPTIONAL
            and left.operation is not ops.IF
        )
        is_none_test = may_be_none and isinstance(right, ir.Const) and right.value is None
        return frame.py.compare(given[0], with_none if is_none_test else operator, given[1])

    return emit


def _logic(operator: ast.boolop) -> Emitter:
    return lambda frame, op, given: frame.py.node(ast.BoolOp, operator, given)


def _otherwise(frame: Frame, op: ir.Op, given: Given) -> ast.expr:
    computed, again = frame.temporary(given[0])
    return frame.py.choice(frame.py.is_present(computed), again, given[1])


def _index(frame: Frame, op: ir.Op, given: Given) -> ast.expr:
    py = frame.py
    (computed_items, items), (computed_place, place) = map(frame.temporary, given)
    length = py.call("len", computed_items)
    fits = py.node(ast.Compare, length, [ast.Gt(), ast.GtE()], [computed_place, py.const(0)])
    return py.choice(fits, py.item(items, place), py.call("no_such_item", items, place))


def _by_card(attribute: str) -> Emitter:
    return lambda frame, op, given: frame.py.item(frame.game(attribute), given[0])


def _of_home(attribute: str) -> Emitter:
    return lambda frame, op, given: frame.py.attribute(
        _by_card("homes")(frame, op, given), attribute
    )


def _zone_of_deck(frame: Frame, op: ir.Op, given: Given) -> ast.expr:
    py = frame.py
    zone = py.item(py.attribute(frame.game("program"), "zones"), given[0])
    return py.attribute(py.attribute(zone, "home"), op.operation.name)


def _beneath(frame: Frame, op: ir.Op, given: Given) -> ast.expr:
    return frame.py.binary(given[0], ast.Sub(), frame.py.const(1))


def _cause(frame: Frame, op: ir.Op, given: Given) -> ast.expr:
    computed, again = frame.temporary(given[0])
    return frame.py.choice(computed, _beneath(frame, op, [again]), frame.py.const(None))


EMITTERS: dict[Operation, Emitter] = {
    ops.ADD: _arithmetic(ast.Add()),
    ops.SUBTRACT: _arithmetic(ast.Sub()),
    ops.MULTIPLY: _arithmetic(ast.Mult()),
    ops.DIVIDE: _arithmetic(ast.FloorDiv()),
    ops.REMAINDER: _arithmetic(ast.Mod()),
    ops.NEGATE: lambda frame, op, given: frame.py.node(ast.UnaryOp, ast.USub(), *given),
    ops.LESS: _comparison(ast.Lt()),
    ops.AT_MOST: _comparison(ast.LtE()),
    ops.MORE: _comparison(ast.Gt()),
    ops.AT_LEAST: _comparison(ast.GtE()),
    ops.IN: _comparison(ast.In()),
    ops.EQUAL: _equality(ast.Eq(), ast.Is()),
    ops.UNEQUAL: _equality(ast.NotEq(), ast.IsNot()),
    ops.AND: _logic(ast.And()),
    ops.OR: _logic(ast.Or()),
    ops.NOT: lambda frame, op, given: frame.py.negation(*given),
    ops.IF: lambda frame, op, given: frame.py.choice(*given),
    ops.OTHERWISE: _otherwise,
    ops.INDEX: _index,
    ops.TUPLE: lambda frame, op, given: frame.py.tuple(given),
    ops.PLAYERS: lambda frame, op, given: frame.unit.refer(Instance.seats, None),
    ops.PLAYER_COUNT: lambda frame, op, given: frame.unit.refer(Instance.player_count, None),
    ops.SEAT: lambda frame, op, given: given[0],
    ops.CARDS: lambda frame, op, given: frame.slot(given[0]),
    ops.FACE: _by_card("faces"),
    ops.ZONE_OF: _by_card("where"),
    ops.HOME: _of_home("pile"),
    ops.OWNER: _of_home("owner"),
    ops.DISCLOSE: lambda frame, op, given: given[0],
    ops.PILE: _zone_of_deck,
    ops.DISCARDS: _zone_of_deck,
    ops.IN_PLAY: _zone_of_deck,
    ops.ANSWERED: _beneath,
    ops.CAUSE: _cause,
}
