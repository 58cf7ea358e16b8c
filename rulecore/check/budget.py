"""Stops at a ruleset whose parts multiply, such as very many rules about very many cards."""

from __future__ import annotations

from rulecore import limits
from rulecore.diagnostics import CompileError, Report, Span

# An index, a query or a pause compiles to about as much as this many more expressions.
COMPOUND = 5
# An entry or event in a set costs this much less than an expression does.
_MEMBERS_PER_EXPRESSION = 20


class Budget:
    def __init__(self, report: Report, table_sizes: int) -> None:
        self._report = report
        self._table_sizes = table_sizes
        self._code = limits.EXPRESSIONS * _MEMBERS_PER_EXPRESSION
        self._values = limits.SETUP_VALUES

    def spend(self, span: Span, expressions: int = 0, members: int = 0) -> None:
        """Charges for code that is checked and compiled."""
        self._code -= expressions * _MEMBERS_PER_EXPRESSION + members
        if self._code < 0:
            self._report.give_up(
                span,
                f"written out in full, the rules have over {limits.EXPRESSIONS:,} expressions",
                "move what is repeated into a function, and split very long procedures",
            )

    def set_up(self, span: Span, values: int) -> None:
        """Charges for values that are made anew for each number of players."""
        self._values -= values * self._table_sizes
        if self._values < 0:
            self._report.give_up(
                span,
                f"setting up for every number of players takes over {limits.SETUP_VALUES:,} values",
                "use fewer entries, fields, zones or any-time cards, or fewer numbers of players",
            )


def too_many_parts(span: Span, what: str) -> CompileError:
    return CompileError("limit", span, f"this has more than {limits.PARTS} {what}")
