"""Compiles expressions. None of them can pause or change the game.

In compiled code `g` is the game's state, `S` its slots and `E` its stack of events.
"""

from __future__ import annotations

import ast
from typing import Any

from rulecore import limits
from rulecore.check import ir
from rulecore.check import symbols as s
from rulecore.check.types import Type
from rulecore.compile import runtime
from rulecore.compile.unit import Unit
from rulecore.engine.event_stack import BEFORE, FIELDS, KIND

# One step of the budget is about this many operations.
OPERATIONS_PER_STEP = 32
# Code that takes no more operations than this runs uncharged; its callers answer for it.
FREE_OPERATIONS = 600

_ARITHMETIC = {"+": ast.Add, "-": ast.Sub, "*": ast.Mult, "/": ast.FloorDiv, "mod": ast.Mod}
_COMPARISONS = {
    "<": ast.Lt,
    "<=": ast.LtE,
    ">": ast.Gt,
    ">=": ast.GtE,
    "==": ast.Eq,
    "!=": ast.NotEq,
}
_MAY_FAULT = frozenset(["call", "[]", "/", "mod", "*", "to", "join", "min_of", "max_of"])
_STATE_ALIASES = {"S": "slots", "E": "events"}
_QUERY_START = {"count": 0, "sum": 0, "any": False, "all": True, "first": None}


class Expressions:
    """Compiles the expressions of one Python function."""

    def __init__(self, unit: Unit, routine_name: str, parameters: list[ir.Variable]) -> None:
        self.unit = unit
        self.py = unit.tree
        self.routine_name = routine_name
        self.locals: dict[object, str] = {}
        self.parameters = [self.local(variable) for variable in parameters]
        self.cost = 1
        self._aliases: dict[str, None] = {}
        self._temporaries = 0

    def local(self, variable: object) -> str:
        return self.locals.setdefault(variable, f"v{len(self.locals)}")

    def game(self, attribute: str | None = None) -> ast.expr:
        return self.py.attribute(self.py.name("g"), attribute) if attribute else self.py.name("g")

    def _alias(self, name: str) -> ast.expr:
        self._aliases[name] = None
        return self.py.name(name)

    def prologue(self) -> list[ast.stmt]:
        return [self.py.assign(name, self.game(_STATE_ALIASES[name])) for name in self._aliases]

    def _temporary(self, value: ast.expr) -> tuple[ast.expr, ast.expr]:
        """The expression that first computes the value, and one that reads it again."""
        if isinstance(value, ast.Name):
            return value, value
        self._temporaries += 1
        name = f"t{self._temporaries}"
        return self.py.naming(name, value), self.py.name(name)

    def charge(self, steps: ast.expr) -> list[ast.stmt]:
        py = self.py
        is_spent = py.compare(self.game("fuel"), ast.Lt(), py.const(0))
        return [
            py.update(self.game("fuel"), ast.Sub(), steps),
            py.when(is_spent, [py.do(py.call("steps_exhausted"))]),
        ]

    def charge_loop(self, source: ir.Expr, items: str, cost_before: int) -> list[ast.stmt]:
        """Charges for a loop whose body has just been compiled, unless it is plainly short."""
        each, self.cost = self.cost - cost_before + 1, cost_before
        rounds = FREE_OPERATIONS + 1
        if isinstance(source, ir.Const):
            rounds = len(source.value)
        elif isinstance(source, ir.Op) and source.name == "players":
            rounds = self.unit.layout.seats
        if rounds * each <= FREE_OPERATIONS:
            self.cost += rounds * each
            return []
        steps = self.py.call("len", self.py.name(items))
        if each >= OPERATIONS_PER_STEP:
            steps = self.py.binary(
                steps, ast.Mult(), self.py.const(1 + each // OPERATIONS_PER_STEP)
            )
        return self.charge(steps)

    def value(self, expr: ir.Expr) -> ast.expr:
        self.cost += 1
        if isinstance(expr, ir.Local):
            return self.py.name(self.local(expr.variable))
        if isinstance(expr, ir.Const):
            return self.py.const(expr.value)
        if isinstance(expr, ir.Query):
            return self._weighed(self._query(expr), expr.type)
        assert isinstance(expr, ir.Op)
        outer_line = self.py.line
        if expr.name in _MAY_FAULT:
            self.py.move_to(expr.span, self.routine_name)
        compiled = self._operation(expr)
        if expr.name in ("tuple", "join"):
            compiled = self._weighed(compiled, expr.type)
        self.py.line = outer_line
        return compiled

    def _weighed(self, value: ast.expr, kind: Type) -> ast.expr:
        if not _holds_lists(kind):
            return value
        return self.py.call("spend_deeply", self.game(), value)

    def values(self, expr: ir.Op) -> list[ast.expr]:
        return [self.value(argument) for argument in expr.arguments]

    def _operation(self, op: ir.Op) -> ast.expr:
        py, name = self.py, op.name
        if name in _ARITHMETIC:
            result = py.binary(
                self.value(op.arguments[0]), _ARITHMETIC[name](), self.value(op.arguments[1])
            )
            # Adding a literal cannot run away, so it is checked only when the sum is stored.
            is_tame = name != "*" and any(isinstance(each, ir.Const) for each in op.arguments)
            return result if is_tame or name in ("/", "mod") else self.bounded(result)
        if name == "[]":
            return self._item(op)
        if name in _COMPARISONS:
            return self._comparison(op)
        if name in ("and", "or"):
            return py.node(ast.BoolOp, ast.And() if name == "and" else ast.Or(), self.values(op))
        if name in runtime.WITH_STATE:
            return py.call(runtime.WITH_STATE[name].__name__, self.game(), *self.values(op))
        if name in runtime.WITHOUT_STATE:
            return py.call(runtime.WITHOUT_STATE[name].__name__, *self.values(op))
        if name in runtime.OVER_A_LIST:
            rest = map(self.value, op.arguments[1:])
            return py.call(
                runtime.OVER_A_LIST[name].__name__, self._scanned(op.arguments[0]), *rest
            )
        compiled: ast.expr = getattr(self, f"_{name}")(op)
        return compiled

    def bounded(self, number: ast.expr) -> ast.expr:
        py = self.py
        computed, again = self._temporary(number)
        ends = [computed, py.const(limits.NUMBER)]
        is_within = py.node(ast.Compare, py.const(-limits.NUMBER), [ast.LtE(), ast.LtE()], ends)
        return py.choice(is_within, again, py.call("number_too_large"))

    def _scanned(self, items: ir.Expr) -> ast.expr:
        if _holds_lists(items.type.present):
            return self._weighed(self.value(items), items.type.present)
        if isinstance(items, ir.Const):
            self.cost += len(items.value)
        if isinstance(items, ir.Const | ir.Query):
            return self.value(items)
        return self.py.call("spend", self.game(), self.value(items))

    def _comparison(self, op: ir.Op) -> ast.expr:
        left, right = op.arguments
        operator: ast.cmpop = _COMPARISONS[op.name]()
        # Python warns of `is` with what it can fold to a literal.
        may_be_none = isinstance(left, ir.Local) or (
            isinstance(left, ir.Op) and left.type.kind == "optional" and left.name != "if"
        )
        if may_be_none and isinstance(right, ir.Const) and right.value is None:
            operator = ast.Is() if op.name == "==" else ast.IsNot()
        is_long = left.type.kind == "list" or _holds_lists(left.type.present)
        first = self._scanned(left) if is_long else self.value(left)
        return self.py.compare(first, operator, self.value(right))

    def _item(self, op: ir.Op) -> ast.expr:
        py = self.py
        computed_items, items = self._temporary(self.value(op.arguments[0]))
        computed_place, place = self._temporary(self.value(op.arguments[1]))
        length = py.call("len", computed_items)
        fits = py.node(ast.Compare, length, [ast.Gt(), ast.GtE()], [computed_place, py.const(0)])
        return py.choice(fits, py.item(items, place), py.call("no_such_item", items, place))

    def _in(self, op: ir.Op) -> ast.expr:
        return self.py.compare(
            self.value(op.arguments[0]), ast.In(), self._scanned(op.arguments[1])
        )

    def _not(self, op: ir.Op) -> ast.expr:
        return self.py.negation(*self.values(op))

    def _negate(self, op: ir.Op) -> ast.expr:
        return self.py.node(ast.UnaryOp, ast.USub(), *self.values(op))

    def _if(self, op: ir.Op) -> ast.expr:
        return self.py.choice(*self.values(op))

    def _is_present(self, value: ast.expr) -> ast.expr:
        if isinstance(value, ast.Constant):
            return self.py.const(value.value is not None)
        return self.py.compare(value, ast.IsNot(), self.py.const(None))

    def _otherwise(self, op: ir.Op) -> ast.expr:
        computed, again = self._temporary(self.value(op.arguments[0]))
        return self.py.choice(self._is_present(computed), again, self.value(op.arguments[1]))

    def _same(self, op: ir.Op) -> ast.expr:
        return self.value(op.arguments[0])

    def _tuple(self, op: ir.Op) -> ast.expr:
        return self.py.tuple(self.values(op))

    def _part(self, op: ir.Op) -> ast.expr:
        place, is_event = op.subject
        return self.py.item(self.value(op.arguments[0]), place + FIELDS * is_event)

    def _players(self, op: ir.Op) -> ast.expr:
        return self.unit.global_for(op.name, None)

    _player_count = _players

    def _every_card(self, op: ir.Op) -> ast.expr:
        return self.unit.global_for(op.name, op.subject)

    _shape = _every_card

    def _setting(self, op: ir.Op) -> ast.expr:
        return self.py.item(self.unit.global_for("column", op.subject), 0)

    def _field(self, op: ir.Op) -> ast.expr:
        return self.py.item(self.unit.global_for("column", op.subject), self.value(op.arguments[0]))

    def _call(self, op: ir.Op) -> ast.expr:
        py, unit, callee = self.py, self.unit, op.subject
        arguments = self.values(op)
        if unit.is_tabulated(callee):
            return py.item(unit.global_for("results", callee), arguments[0] if arguments else 0)
        names = [each.id for each in arguments if isinstance(each, ast.Name)]
        if len(names) == len(arguments) and (formula := unit.inlined(callee)):
            outer, self.locals = self.locals, dict(zip(callee.variables, names, strict=True))
            inlined, self.locals = self.value(formula), outer
            return inlined
        self.cost += unit.costs.get(callee, 1)
        if callee in unit.recursive:
            return py.call("recurse", self.game(), py.name(unit.names[callee]), *arguments)
        return py.call(unit.names[callee], self.game(), *arguments)

    def _slot(self, symbol: s.Symbol, keys: tuple[ir.Expr, ...], strides: list[int]) -> ast.expr:
        py = self.py
        slot = py.const(self.unit.layout.slot[symbol])
        for key, stride in zip(keys, strides, strict=False):
            offset = self.value(key)
            slot = py.binary(
                slot,
                ast.Add(),
                offset if stride == 1 else py.binary(offset, ast.Mult(), py.const(stride)),
            )
        return slot

    def _state(self, op: ir.Op) -> ast.expr:
        slot = self._slot(op.subject, op.arguments, self.unit.layout.strides(op.subject))
        return self.py.item(self._alias("S"), slot)

    def _zone(self, op: ir.Op) -> ast.expr:
        return self._slot(op.subject, op.arguments, [1])

    def _cards(self, op: ir.Op) -> ast.expr:
        return self.py.item(self._alias("S"), *self.values(op))

    def _face(self, op: ir.Op) -> ast.expr:
        return self.py.item(self.game("faces"), *self.values(op))

    def _zone_of(self, op: ir.Op) -> ast.expr:
        return self.py.item(self.game("where"), *self.values(op))

    def _discards(self, op: ir.Op) -> ast.expr:
        py = self.py
        zone = py.item(py.attribute(self.game("program"), "zones"), *self.values(op))
        return py.attribute(py.attribute(zone, "deck"), op.name)

    _pile = _in_play = _discards

    def _is_among(self, op: ir.Op, key: Any, members: frozenset[int]) -> ast.expr:
        py, subject = self.py, op.arguments[0]
        if subject.type.kind != "optional":
            return py.compare(key(self.value(subject)), ast.In(), py.const(members))
        computed, again = self._temporary(self.value(subject))
        tests = [self._is_present(computed), py.compare(key(again), ast.In(), py.const(members))]
        return py.node(ast.BoolOp, ast.And(), tests)

    def _is_card(self, op: ir.Op) -> ast.expr:
        return self._is_among(
            op, lambda card: self.py.item(self.game("faces"), card), op.subject.faces
        )

    def _kind_number(self, handle: ast.expr) -> ast.expr:
        return self.py.attribute(
            self.py.item(self.py.item(self._alias("E"), handle), KIND), "number"
        )

    def _is_event(self, op: ir.Op) -> ast.expr:
        return self._is_among(op, self._kind_number, _numbers(op.subject))

    def _current(self, op: ir.Op) -> ast.expr:
        return self.py.call("innermost", self.game(), self.py.const(_numbers(op.subject)))

    def _beneath(self, op: ir.Op) -> ast.expr:
        return self.py.binary(self.value(op.arguments[0]), ast.Sub(), self.py.const(1))

    def _cause(self, op: ir.Op) -> ast.expr:
        py = self.py
        computed, again = self._temporary(self.value(op.arguments[0]))
        return py.choice(computed, py.binary(again, ast.Sub(), py.const(1)), py.const(None))

    def _event_field(self, op: ir.Op) -> ast.expr:
        py, event = self.py, op.arguments[0]
        if _is_partial(op):
            return py.call("target_of", self.game(), self.value(event), py.const(op.subject))
        handle, again = self._temporary(self.value(event))
        field = self._field_of(op, py.item(self._alias("E"), handle), again)
        is_target = op.subject not in ("player", "card") and any(k.is_play for k in event.type.of)
        if not is_target or op.type.kind == "optional":
            return field
        # While a play is only being considered, rules can see it before its targets are chosen.
        computed, target = self._temporary(field)
        missing = py.call("not_chosen", py.const(op.subject))
        return py.choice(self._is_present(computed), target, missing)

    def _field_of(self, op: ir.Op, record: ast.expr, handle: ast.expr) -> ast.expr:
        py, places = self.py, _field_places(op)
        if len(set(places.values())) == 1:
            return py.item(record, max(places.values()))
        by_kind = tuple(places.get(number) for number in range(max(places) + 1))
        return py.item(record, py.item(py.const(by_kind), self._kind_number(handle)))

    def store(self, target: ir.Expr, value: ast.expr) -> ast.stmt:
        py = self.py
        if not isinstance(target, ir.Op) or target.name != "event_field":
            return py.assign(self.value(target), value)
        handle, again = self._temporary(self.value(target.arguments[0]))
        if _is_partial(target):
            return py.do(py.call("retarget", self.game(), handle, py.const(target.subject), value))
        record = py.call("changeable", self.game(), handle)
        return py.assign(self._field_of(target, record, again), value)

    def _event(self, op: ir.Op) -> ast.expr:
        header = [
            self.unit.global_for("kind", op.subject),
            *map(self.py.const, (BEFORE, 0, 0, None)),
        ]
        return self.py.node(ast.List, [*header, *self.values(op)], ast.Load())

    def _phrase(self, op: ir.Op) -> ast.expr:
        holes = [self._frozen(hole) for hole in op.arguments]
        wording = (op.subject, tuple(hole.type for hole in op.arguments))
        return self.py.tuple([self.unit.global_for("template", wording), *holes])

    def _frozen(self, hole: ir.Expr) -> ast.expr:
        if not hole.type.mentions("card"):
            return self._scanned(hole) if hole.type.kind == "list" else self.value(hole)
        return self.py.call(
            "freeze", self.game(), self.unit.global_for("shape", hole.type), self.value(hole)
        )

    def _menu(self, op: ir.Op) -> ast.expr:
        """The numbers of the options on offer. To be able only to decline is to have no choice."""
        py, declined = self.py, op.subject
        offered: ast.expr | None = None
        for place, condition in enumerate(op.arguments):
            option = py.const((place,))
            if not (isinstance(condition, ir.Const) and condition.value):
                option = py.choice(self.value(condition), option, py.const(()))
            offered = py.binary(offered, ast.Add(), option) if offered else option
        assert offered is not None
        if declined is None:
            return offered
        computed, again = self._temporary(offered)
        return py.choice(
            py.compare(computed, ast.NotEq(), py.const((declined,))), again, py.const(())
        )

    def _script(self, op: ir.Op) -> ast.expr:
        runner, *arguments = self.values(op)
        return self.py.call(self.py.attribute(runner, op.subject), *arguments)

    def _query(self, query: ir.Query) -> ast.expr:
        """A query becomes a function of its own, with a plain loop that can stop early."""
        py, unit = self.py, self.unit
        captured = ir.free_variables([query.condition, query.value], query.variable)
        inner = Expressions(unit, self.routine_name, captured)
        step = inner._query_step(query)
        if query.condition:
            step = py.when(inner.value(query.condition), [step])
        loop = py.node(
            ast.For, py.target(inner.local(query.variable)), py.name("items"), [step], []
        )
        charge = inner.charge_loop(query.source, "items", 1)
        start = (
            py.node(ast.List, [], ast.Load())
            if query.gives == "list"
            else py.const(_QUERY_START[query.gives])
        )
        result = py.name("result")
        finish = {"list": py.call("tuple", result), "sum": inner.bounded(result)}.get(
            query.gives, result
        )
        body = [*inner.prologue(), *charge, py.assign("result", start), loop, py.give(finish)]
        name = f"q{len(unit.functions)}"
        unit.functions.append(py.function(name, ["g", "items", *inner.parameters], [], body))
        self.cost += inner.cost
        arguments = [py.name(self.local(variable)) for variable in captured]
        return py.call(name, self.game(), self.value(query.source), *arguments)

    def _query_step(self, query: ir.Query) -> ast.stmt:
        py, value = self.py, self.value(query.value)
        if query.gives == "list":
            return py.do(py.call(py.attribute(py.name("result"), "append"), value))
        if query.gives == "first":
            return py.give(value)
        if query.gives in ("count", "sum"):
            return py.update(
                py.name("result"), ast.Add(), value if query.gives == "sum" else py.const(1)
            )
        is_decided = value if query.gives == "any" else py.negation(value)
        return py.when(is_decided, [py.give(py.const(query.gives == "any"))])


def _field_places(op: ir.Op) -> dict[int, int]:
    fields = {kind: kind.field(op.subject) for kind in op.arguments[0].type.of}
    return {kind.number: FIELDS + kind.parameters.index(f) for kind, f in fields.items() if f}


def _is_partial(op: ir.Op) -> bool:
    """Whether this is a target that only some of the possible plays have."""
    return len(_field_places(op)) < len(op.arguments[0].type.of)


def _holds_lists(kind: Type) -> bool:
    return kind.item.mentions("list") if kind.kind == "list" else kind.mentions("list")


def _numbers(events: frozenset[s.Event]) -> frozenset[int]:
    return frozenset(event.number for event in events)
