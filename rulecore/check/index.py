"""What the checker notes for editors. Checking itself never reads it."""

from __future__ import annotations

from typing import TypeAlias, TypeVar

from rulecore.diagnostics import Span
from rulecore.ir import nodes as ir
from rulecore.ir import symbols as s
from rulecore.ir.signatures import Operation
from rulecore.syntax import nodes as n

Named: TypeAlias = s.Symbol | s.Parameter | ir.Variable | Operation
Meant = TypeVar("Meant", bound=Named)


class EditorIndex:
    def __init__(self) -> None:
        # Where each name is used, with what it means there.
        self.uses: list[tuple[Span, Named]] = []
        # For each name that is unknown, the names that would have done in its place.
        self.offered: dict[str, list[str]] = {}

    def use(self, name: n.Name, meant: Meant) -> Meant:
        self.uses.append((name.span, meant))
        return meant
