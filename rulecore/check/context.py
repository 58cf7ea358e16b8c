"""The parts that checking one ruleset shares."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple, ParamSpec

from rulecore.check.budget import Budget
from rulecore.check.errors import ErrorSink
from rulecore.check.index import EditorIndex
from rulecore.check.symbol_table import SymbolTable
from rulecore.check.type_names import TypeNames
from rulecore.diagnostics import Report
from rulecore.ir import symbols as s
from rulecore.ir.ruleset import CheckedRuleset
from rulecore.link.linker import Linked
from rulecore.syntax import nodes as n

Given = ParamSpec("Given")
ClauseMap = dict[tuple[str, str], n.Clause]


class Agenda:
    """Work that is put off to a later pass."""

    def __init__(self) -> None:
        self.work: list[Callable[[], object]] = []

    def add(self, work: Callable[Given, object], *given: Given.args, **named: Given.kwargs) -> None:
        self.work.append(partial(work, *given, **named))


class Lasting(NamedTuple):
    """Rules and adjustments that are in force once for each row that `rows` gives."""

    name: str
    items: tuple[n.Node, ...]
    rows: s.Routine
    columns: list[s.Parameter]
    # The statement that they stand under, or else the card.
    ending: n.Until | None
    face: s.Entry | None = None


class Context:
    def __init__(self, linked: Linked, report: Report) -> None:
        self.linked = linked
        self.ruleset = CheckedRuleset(linked.game.span, linked.player_counts)
        self.errors = ErrorSink(report)
        self.index = EditorIndex()
        self.budget = Budget(report, len(linked.player_counts))
        self.symbols = SymbolTable(linked, self.errors, self.index)
        self.types = TypeNames(self)
        # Fields are declared once every name exists, and code is checked once every field does.
        self.fields_pass = Agenda()
        self.code_pass = Agenda()
        # The indented lines of each type, deck, entry and card.
        self.clauses: dict[s.Symbol, ClauseMap] = {}
        # What a scenario may pick by a bare name: the options of the menus checked so far.
        self.option_names = {"pass"}
        self.lasting: list[Lasting] = []

    def resolve_later(self, symbol: s.Symbol, resolver: Callable[[], None]) -> None:
        """Works out the symbol's type when it is first needed, and at the latest in its turn."""
        self.symbols.defer(symbol, resolver)
        self.code_pass.add(self.symbols.resolved, symbol, symbol.span)
