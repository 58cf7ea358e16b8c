"""Checks expressions: literals, texts, operators and queries."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import NamedTuple

from attrs import evolve

from rulecore import limits
from rulecore.check import ir, narrowing
from rulecore.check import symbols as s
from rulecore.check import types as t
from rulecore.check.budget import COMPOUND, too_many_parts
from rulecore.check.cells import read_cell
from rulecore.check.members import Members
from rulecore.check.scope import local, mismatch, tuple_of, unknown_value
from rulecore.check.world import AlreadyReportedError
from rulecore.diagnostics import CompileError, Span
from rulecore.syntax import nodes as n

_NARROWABLE = ("optional", "event", "card")


class CardTest(NamedTuple):
    deck: s.Deck
    faces: frozenset[int]


class Expressions(Members, ABC):
    @abstractmethod
    def call(self, node: n.Call) -> ir.Expr: ...

    @abstractmethod
    def can(self, node: n.Can) -> ir.Expr: ...

    def value(self, node: n.Expr, wanted: t.Type | None = None) -> ir.Expr:
        """Checks an expression, reporting any mistake in it rather than raising."""
        try:
            self.world.budget.spend(node.span, 1)
            found = self._narrowed(self._expression(node, wanted))
            if found.type.inner and found.type.parts > limits.PARTS:
                raise too_many_parts(node.span, "parts")
            return self.fit(found, wanted) if wanted else found
        except CompileError as error:
            self.world.report.add(error.diagnostic)
        except AlreadyReportedError:
            pass
        return unknown_value(node.span)

    def _narrowed(self, found: ir.Expr) -> ir.Expr:
        if self.facts and found.type.kind in _NARROWABLE:  # noqa: SIM102
            if known := self.facts.get(narrowing.path(found)):
                return evolve(found, type=known.type)
        return found

    def items(self, node: n.Expr) -> ir.Expr:
        found = self.value(node)
        try:
            return self.as_list(found)
        except CompileError as error:
            self.world.report.add(error.diagnostic)
        except AlreadyReportedError:
            pass
        return unknown_value(node.span)

    def _expression(self, node: n.Expr, wanted: t.Type | None) -> ir.Expr:
        match node:
            case n.Name():
                return self.name(node)
            case n.Member():
                return self._complete(self.member(self.value(node.owner), node.name, node.span))
            case n.Call():
                return self.call(node)
            case n.Operation():
                return self._operation(node, wanted)
            case n.Literal(value=value):
                kind = t.NONE if value is None else t.BOOL if isinstance(value, bool) else t.NUMBER
                return ir.Const(kind, node.span, value)
            case n.Text() if node.holes:
                return ir.Op(t.TEXT, node.span, "render", (self.phrase(node),))
            case n.Text():
                return ir.Const(t.TEXT, node.span, node.pieces[0])
            case n.Cell():
                return read_cell(self.world, node, wanted or t.TEXT)
            case n.ListOf():
                return self._list(node, wanted)
            case n.Every():
                return self._every(node)
            case n.IsTest():
                return self._is(node)
            case n.Query():
                return self.query(node)
            case n.Unreadable():
                raise AlreadyReportedError
        assert isinstance(node, n.Can)
        return self.can(node)

    def phrase(self, node: n.Expr) -> ir.Expr:
        if not isinstance(node, n.Text):
            return ir.Op(t.PHRASE, node.span, "phrase", (self.value(node, t.TEXT),), ("", ""))
        values = map(self.value, node.holes)
        holes = tuple(self.as_list(each) if each.type.kind == "zone" else each for each in values)
        for hole in holes:
            if hole.type.mentions("event", "result"):
                self.world.report.add(mismatch(hole, "something to put in words").diagnostic)
            if hole.type.mentions("card"):
                self.reads_play(hole.span)
        return ir.Op(t.PHRASE, node.span, "phrase", holes, node.pieces)

    def _list(self, node: n.ListOf, wanted: t.Type | None) -> ir.Expr:
        if len(node.items) > limits.LIST_LENGTH:
            raise CompileError(
                "limit", node.span, f"a list holds up to {limits.LIST_LENGTH:,} items"
            )
        each = wanted.item if wanted and wanted.kind == "list" else None
        items = [self.value(item, each) for item in node.items]
        joined = t.NOTHING_YET
        for item in items:
            joined = self.common(joined, item)
        return tuple_of(t.list_of(joined), node.span, items)

    def common(self, so_far: t.Type, value: ir.Expr) -> t.Type:
        joined = t.common(so_far, value.type)
        if joined is None:
            raise mismatch(value, f"{t.spoken(so_far)}, to go with what comes before it")
        return joined

    def _every(self, node: n.Every) -> ir.Expr:
        kind = self.world.named_type(node.type_name)
        result = t.list_of(kind)
        if kind.kind in ("entry", "face"):
            entries = (kind.of or self.world.faces).entries
            self.world.budget.spend(node.span, members=len(entries))
            return ir.Const(result, node.span, tuple(range(len(entries))))
        if kind.kind == "card":
            self.reads_play(node.span)
            return ir.Op(result, node.span, "every_card", (), kind.of)
        if kind is t.PLAYER:
            return ir.Op(result, node.span, "players")
        hint = "after `every` comes `player`, a type or a deck"
        raise CompileError("type-mismatch", node.span, f"`every {kind}` cannot be listed", hint)

    def _is(self, node: n.IsTest) -> ir.Expr:
        subject = self.value(node.subject)
        kind = subject.type.present.kind
        if kind == "unknown":
            raise AlreadyReportedError
        if kind == "event":
            self.reads_play(node.span)
            return ir.Op(t.BOOL, node.span, "is_event", (subject,), self.world.trigger(node.name))
        symbol = None if node.name.text in self.names else self.world.find(node.name)
        if kind == "card" and isinstance(symbol, s.Deck):
            faces = frozenset(face.number for face in self.world.use(node.name, symbol).entries)
            self.world.budget.spend(node.span, members=len(faces))
            self.reads_play(node.span)
            return ir.Op(t.BOOL, node.span, "is_card", (subject,), CardTest(symbol, faces))
        return self._equality("==", subject, self.value(node.name), node.span)

    def _equality(self, operator: str, left: ir.Expr, right: ir.Expr, span: Span) -> ir.Expr:
        if left.type.kind == "face" and right.type.present.kind == "card":
            left, right = right, left
        if left.type.present.kind == "card" and right.type.kind == "face":
            if isinstance(right, ir.Const):
                self.reads_play(span)
                test = CardTest(right.type.of, frozenset([right.value]))
                same = ir.Op(t.BOOL, span, "is_card", (left,), test)
                return same if operator == "==" else ir.Op(t.BOOL, span, "not", (same,))
            left = self.face_of(self.fit(left, t.CARD))
        if t.common(left.type, right.type) is None:
            raise CompileError(
                "type-mismatch",
                span,
                f"{t.spoken(left.type)} can never be the same as {t.spoken(right.type)}",
                self._likely_test(left.type, right.type)
                or self._likely_test(right.type, left.type),
            )
        return ir.Op(t.BOOL, span, operator, (left, right))

    def _likely_test(self, whole: t.Type, part: t.Type) -> str | None:
        whole, part = whole.present, part.present
        is_of_cards = whole.kind == "zone" or whole.item.kind == "card"
        if (whole.kind == "list" and t.common(whole.item, part)) or (
            is_of_cards and part.kind in ("card", "face")
        ):
            return "to test whether one is among several, write `... in ...`"
        fields = self.world.fields_of(whole) if whole.kind in ("entry", "card") else {}
        alike = [name for name, field in fields.items() if field.type.present == part]
        return f"write `.{alike[0]}` after the {whole}" if len(alike) == 1 else None

    def _operation(self, node: n.Operation, wanted: t.Type | None) -> ir.Expr:
        operator, operands, span = node.operator, node.operands, node.span
        match operator:
            case "and" | "or":
                first = self.value(operands[0], t.BOOL)
                with self.nested(narrowing.implied(first, operator == "and")):
                    return ir.Op(t.BOOL, span, operator, (first, self.value(operands[1], t.BOOL)))
            case "not":
                return ir.Op(t.BOOL, span, "not", (self.value(operands[0], t.BOOL),))
            case "if":
                return self._conditional(node, wanted)
            case "[]":
                return self._index(node)
            case "==" | "!=":
                return self._equality(
                    operator, self.value(operands[0]), self.value(operands[1]), span
                )
            case "in":
                return self._membership(self.value(operands[0]), self.items(operands[1]), span)
            case "otherwise":
                return self.otherwise(self.value(operands[0]), operands[1], span)
            case "+" | "-":
                return self.add(operator, self.value(operands[0]), self.value(operands[1]), span)
        numbers = tuple(self.value(operand, t.NUMBER) for operand in operands)
        if operator == "to":
            return ir.Op(t.list_of(t.NUMBER), span, "to", numbers)
        return ir.Op(t.BOOL if operator[0] in "<>" else t.NUMBER, span, operator, numbers)

    def otherwise(self, first: ir.Expr, node: n.Expr, span: Span) -> ir.Expr:
        fallback = self.value(node)
        kind = self.common(first.type.present, fallback)
        return ir.Op(kind, span, "otherwise", (first, fallback))

    def _conditional(self, node: n.Operation, wanted: t.Type | None) -> ir.Expr:
        condition = self.value(node.operands[0], t.BOOL)
        branches = []
        for branch, outcome in zip(node.operands[1:], (True, False), strict=True):
            with self.nested(narrowing.implied(condition, outcome)):
                branches.append(self.value(branch, wanted))
        return ir.Op(
            self.common(branches[0].type, branches[1]), node.span, "if", (condition, *branches)
        )

    def add(self, operator: str, left: ir.Expr, right: ir.Expr, span: Span) -> ir.Expr:
        """Adds or subtracts numbers, or joins to or takes from a list: one item, or a list."""
        if t.UNKNOWN in (left.type, right.type):
            return unknown_value(span)
        if left.type.kind not in ("list", "zone"):
            if left.type.present.kind in ("list", "zone"):
                raise self.unchecked(left)
            if left.type is t.TEXT:
                raise mismatch(left, "a number or a list", 'to join texts, write "{this}{that}"')
            return ir.Op(
                t.NUMBER, span, operator, (self.fit(left, t.NUMBER), self.fit(right, t.NUMBER))
            )
        left = self.as_list(left)
        if right.type.kind == "zone" and left.type.item.kind != "zone":
            right = self.as_list(right)
        if right.type.kind != "list" or t.common(left.type, right.type) is None:
            self.common(left.type.item, right)
            right = tuple_of(t.list_of(right.type), right.span, [right])
        if operator == "+":
            return ir.Op(self.common(left.type, right), span, "join", (left, right))
        return ir.Op(left.type, span, "without", (left, right))

    def _membership(self, item: ir.Expr, items: ir.Expr, span: Span) -> ir.Expr:
        if item.type.kind == "face" and items.type.item.kind == "card":
            self.reads_play(span)
            return ir.Op(t.BOOL, span, "has_face", (items, item))
        if t.common(item.type, items.type.item) is None:
            raise mismatch(item, f"{t.spoken(items.type.item)}, like the items of the list")
        return ir.Op(t.BOOL, span, "in", (item, items))

    def _index(self, node: n.Operation) -> ir.Expr:
        owner, key = node.operands
        self.world.budget.spend(node.span, COMPOUND)
        if isinstance(owner, n.Member):
            found = self.member(self.value(owner.owner), owner.name, owner.span)
            if isinstance(found, ir.Op) and _lacks_key(found):
                keys = (*found.arguments, self.value(key, found.subject.keys[1]))
                return evolve(found, span=node.span, arguments=keys)
            items = self.as_list(self._narrowed(found))
        else:
            items = self.items(owner)
        return ir.Op(items.type.item, node.span, "[]", (items, self.value(key, t.NUMBER)))

    def _complete(self, found: ir.Expr) -> ir.Expr:
        if isinstance(found, ir.Op) and _lacks_key(found):
            name, key = found.subject.name, found.subject.keys[1]
            message = f"there is a `{name}` for each {key}"
            raise CompileError("arguments", found.span, message, f"say which: `{name}[{key}]`")
        return found

    def query(self, node: n.Query, *, is_ranked: bool = False) -> ir.Expr:
        """A ranked query gives pairs of rank and item."""
        if node.ranking and not is_ranked:
            message = "`by` belongs inside `most`, `least` or `sorted`"
            raise CompileError("arguments", node.ranking.span, message)
        source = self.items(node.source)
        if not (node.condition or node.value or node.ranking):
            return source
        self.world.budget.spend(node.span, COMPOUND)
        with self.nested():
            variable = self.declare(node.variable, source.type.item)
            condition = self.value(node.condition, t.BOOL) if node.condition else None
            if condition:
                self.facts |= narrowing.implied(condition, True)
            value = self.value(node.value or node.variable)
            result = t.list_of(value.type)
            if node.ranking:
                rank = self.value(node.ranking)
                rank = self.fit(rank, t.list_of(t.NUMBER) if rank.type.kind == "list" else t.NUMBER)
                value = ir.Op(value.type, node.span, "tuple", (rank, local(variable)))
        return ir.Query(result, node.span, "list", variable, source, condition, value)


def _lacks_key(found: ir.Op) -> bool:
    return found.name == "state" and len(found.arguments) < len(found.subject.keys)
