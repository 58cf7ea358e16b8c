"""Builds Python syntax trees.

No source text is ever made, and no name in a tree comes from a ruleset: an author's words enter
only as constants. A node's line number is its place in a table of spans, which is how a fault in
running code is traced to the author's line at no cost until it happens.
"""

from __future__ import annotations

import ast
from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from rulecore.diagnostics import Span
from rulecore.engine.observer import Source

Node = TypeVar("Node", bound=ast.AST)
Block = list[ast.stmt]
_LOAD, _STORE = ast.Load(), ast.Store()


def may_be_none(value: ast.expr) -> bool:
    """If not, Python might fold it to a literal, and would then warn of a test by `is`."""
    if isinstance(value, ast.Subscript):
        return may_be_none(value.value)
    return isinstance(value, ast.Name | ast.NamedExpr | ast.Call | ast.Attribute | ast.IfExp)


class Tree:
    def __init__(self) -> None:
        self.sources: list[Source] = [Source(Span(""), "")]
        self.line = 0

    def move_to(self, source: Source) -> None:
        self.line = len(self.sources)
        self.sources.append(source)

    def node(self, kind: Callable[..., Node], *parts: Any, **named: Any) -> Node:
        return kind(*parts, **named, lineno=self.line, col_offset=0)

    def const(self, value: Any) -> ast.expr:
        return ast.Constant(value, lineno=self.line, col_offset=0)

    def name(self, name: str) -> ast.Name:
        return ast.Name(name, _LOAD, lineno=self.line, col_offset=0)

    def target(self, name: str) -> ast.expr:
        return self.node(ast.Name, name, _STORE)

    def attribute(self, owner: ast.expr, name: str) -> ast.expr:
        return self.node(ast.Attribute, owner, name, _LOAD)

    def item(self, owner: ast.expr, index: ast.expr | int) -> ast.expr:
        key = self.const(index) if isinstance(index, int) else index
        return self.node(ast.Subscript, owner, key, _LOAD)

    def call(self, function: ast.expr | str, *arguments: ast.expr) -> ast.expr:
        callee = self.name(function) if isinstance(function, str) else function
        return self.node(ast.Call, callee, list(arguments), [])

    def tuple(self, items: Sequence[ast.expr]) -> ast.expr:
        return self.node(ast.Tuple, list(items), _LOAD)

    def binary(self, left: ast.expr, operator: ast.operator, right: ast.expr) -> ast.expr:
        return self.node(ast.BinOp, left, operator, right)

    def compare(self, left: ast.expr, operator: ast.cmpop, right: ast.expr) -> ast.expr:
        return self.node(ast.Compare, left, [operator], [right])

    def is_present(self, value: ast.expr) -> ast.expr:
        """Python warns of `is` with a literal, so that is decided here."""
        if isinstance(value, ast.Constant):
            return self.const(value.value is not None)
        return self.compare(value, ast.IsNot(), self.const(None))

    def both(self, left: ast.expr, right: ast.expr) -> ast.expr:
        return self.node(ast.BoolOp, ast.And(), [left, right])

    def negation(self, operand: ast.expr) -> ast.expr:
        return self.node(ast.UnaryOp, ast.Not(), operand)

    def choice(self, test: ast.expr, then: ast.expr, otherwise: ast.expr) -> ast.expr:
        return self.node(ast.IfExp, test, then, otherwise)

    def naming(self, name: str, value: ast.expr) -> ast.expr:
        return self.node(ast.NamedExpr, self.target(name), value)

    def assign(self, target: ast.expr | str, value: ast.expr) -> ast.stmt:
        place: Any = self.target(target) if isinstance(target, str) else target
        place.ctx = _STORE
        return self.node(ast.Assign, [place], value)

    def update(self, target: ast.expr, operator: ast.operator, value: ast.expr) -> ast.stmt:
        place: Any = target
        place.ctx = _STORE
        return self.node(ast.AugAssign, place, operator, value)

    def do(self, value: ast.expr) -> ast.stmt:
        return self.node(ast.Expr, value)

    def give(self, value: ast.expr | None) -> ast.stmt:
        return self.node(ast.Return, value)

    def filled(self, block: list[ast.stmt]) -> list[ast.stmt]:
        return block or [self.node(ast.Pass)]

    def when(
        self, test: ast.expr, body: list[ast.stmt], rest: list[ast.stmt] | None = None
    ) -> ast.stmt:
        return self.node(ast.If, test, self.filled(body), rest or [])

    def function(
        self, name: str, parameters: list[str], defaults: list[ast.expr], body: list[ast.stmt]
    ) -> ast.stmt:
        names = [self.node(ast.arg, parameter) for parameter in parameters]
        signature = ast.arguments([], names, None, [], [], None, defaults)
        definition = self.node(ast.FunctionDef, name, signature, self.filled(body), [])
        setattr(definition, "type_params", [])  # noqa: B010 - a field only from Python 3.12
        return definition
