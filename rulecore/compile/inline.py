"""The operations that are written out in Python, and so have no runtime function.

Each emitter is given the operation's node and its arguments, already compiled.
"""

from __future__ import annotations

import ast
from collections.abc import Callable

from rulecore import kinds as k
from rulecore.compile.frame import Frame
from rulecore.compile.instance import Instance
from rulecore.compile.pytree import may_be_none
from rulecore.engine.state import ITEMS_PER_STEP
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir.signatures import Operation

Given = list[ast.expr]
Emitter = Callable[[Frame, ir.Op, Given], ast.expr]


def _arithmetic(operator: ast.operator) -> Emitter:
    return lambda frame, op, given: frame.py.binary(given[0], operator, given[1])


def _comparison(operator: ast.cmpop) -> Emitter:
    return lambda frame, op, given: frame.py.compare(given[0], operator, given[1])


def _equality(operator: ast.cmpop, identity: ast.cmpop) -> Emitter:
    """`==` is slow to tell None from a number. Python keeps one copy of any as small as a seat."""

    def emit(frame: Frame, op: ir.Op, given: Given) -> ast.expr:
        right, types = op.arguments[1], [each.type for each in op.arguments]
        is_none_test = isinstance(right, ir.Const) and right.value is None and may_be_none(given[0])
        are_seats = all(each.present.kind is k.PLAYER for each in types)
        may_be_nobody = are_seats and any(each.kind is k.OPTIONAL for each in types)
        is_identity = is_none_test or (may_be_nobody and all(map(may_be_none, given)))
        return frame.py.compare(given[0], identity if is_identity else operator, given[1])

    return emit


def unless_short(frame: Frame, items: ast.expr, charge: str) -> ast.expr:
    """The list, by way of a helper that charges for it if it is long enough to cost a step."""
    py = frame.py
    computed, again = frame.temporary(items)
    is_short = py.compare(py.call("len", computed), ast.Lt(), py.const(ITEMS_PER_STEP))
    return py.choice(is_short, again, py.call(charge, frame.game(), again))


def _join(frame: Frame, op: ir.Op, given: Given) -> ast.expr:
    return unless_short(frame, frame.py.binary(given[0], ast.Add(), given[1]), "joined")


def _extreme(keeps_first: ast.cmpop) -> Emitter:
    def emit(frame: Frame, op: ir.Op, given: Given) -> ast.expr:
        (computed_first, first), (computed_second, second) = map(frame.temporary, given)
        is_first = frame.py.compare(computed_first, keeps_first, computed_second)
        return frame.py.choice(is_first, first, second)

    return emit


def _end(place: int) -> Emitter:
    def emit(frame: Frame, op: ir.Op, given: Given) -> ast.expr:
        computed, items = frame.temporary(given[0])
        return frame.py.choice(computed, frame.py.item(items, place), frame.py.const(None))

    return emit


def _index(frame: Frame, op: ir.Op, given: Given) -> ast.expr:
    py = frame.py
    (fits, items), (computed_place, place) = map(frame.temporary, given)
    if not (isinstance(place, ast.Constant) and place.value == 0):
        ends = [computed_place, py.const(0)]
        fits = py.node(ast.Compare, py.call("len", fits), [ast.Gt(), ast.GtE()], ends)
    return py.choice(fits, py.item(items, place), py.call("no_such_item", items, place))


def _take(frame: Frame, op: ir.Op, given: Given) -> ast.expr:
    py, (computed, amount) = frame.py, frame.temporary(given[1])
    end = py.choice(py.compare(computed, ast.Gt(), py.const(0)), amount, py.const(0))
    return py.item(given[0], py.node(ast.Slice, None, end, None))


def _by_card(attribute: str) -> Emitter:
    return lambda frame, op, given: frame.py.item(frame.game(attribute), given[0])


def _of_home(attribute: str) -> Emitter:
    return lambda frame, op, given: frame.py.attribute(
        _by_card("homes")(frame, op, given), attribute
    )


def _zone_of_deck(frame: Frame, op: ir.Op, given: Given) -> ast.expr:
    py, named = frame.py, op.arguments[0]
    if isinstance(named, ir.Zone) and isinstance(named.subject, s.Deck):
        part = (ops.PILE, ops.DISCARDS, ops.IN_PLAY).index(op.operation)
        return py.binary(given[0], ast.Add(), py.const(part - named.part))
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
    ops.LOWER: _extreme(ast.LtE()),
    ops.HIGHER: _extreme(ast.GtE()),
    ops.COUNT: lambda frame, op, given: frame.py.call("len", *given),
    ops.SUM: lambda frame, op, given: frame.py.call("sum", *given),
    ops.TAKE: _take,
    ops.FIRST: _end(0),
    ops.LAST: _end(-1),
    ops.JOIN: _join,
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
