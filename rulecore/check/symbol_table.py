"""Finds the symbol that a name means, and words it when there is none.

Declarations may come in any order, so a symbol's type is worked out when it is first needed.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TypeVar

from rulecore import limits
from rulecore.check.errors import AlreadyReportedError, ErrorSink
from rulecore.check.index import EditorIndex
from rulecore.diagnostics import CompileError, Span
from rulecore.ir import symbols as s
from rulecore.link.conflicts import inaccessible_name, removed_name
from rulecore.link.linker import Linked
from rulecore.link.names import Key
from rulecore.spelling import did_you_mean
from rulecore.syntax import nodes as n

Found = TypeVar("Found", bound=s.Symbol)
_MOST_NAMES_SEARCHED = 1_000_000


class SymbolTable:
    def __init__(self, linked: Linked, errors: ErrorSink, index: EditorIndex) -> None:
        self._linked = linked
        self._names = linked.names
        self._errors = errors
        self._index = index
        self.by_key: dict[Key, s.Symbol] = {}
        # Names whose declarations have errors, so that nothing should be said about their uses.
        self.broken = set(linked.broken)
        self._resolvers: dict[s.Symbol, Callable[[], None]] = {}
        self._resolving: list[s.Symbol] = []
        self._found: dict[tuple[str, str, bool], s.Symbol | None] = {}
        self._names_searched = 0

    def add(self, key: Key, symbol: s.Symbol) -> None:
        symbol.qualifier = self._names.qualifier(key)
        self.by_key[key] = symbol
        self._found.clear()

    def find(self, name: n.Name, *, is_type: bool = False) -> s.Symbol | None:
        asked = name.text, name.span.file, is_type
        if asked not in self._found:
            key = self._names.find(name, self.by_key, is_type=is_type)
            self._found[asked] = self.by_key[key] if key else None
        return self._found[asked]

    def is_foreign(self, name: n.Name) -> bool:
        """Whether the name is found only in a variant that its user need not know of."""
        key = self._names.find(name, self.by_key)
        return key is not None and self._names.is_foreign(key, name.span.file)

    def visible(self, file: str, accepts: Callable[[s.Symbol], bool]) -> list[str]:
        """Names to suggest. A huge ruleset with very many mistakes goes without, in the end."""
        self._names_searched += len(self.by_key)
        if self._names_searched > _MOST_NAMES_SEARCHED:
            return []
        return [
            key.name
            for key, symbol in self.by_key.items()
            if accepts(symbol) and self._names.is_visible(key, file)
        ]

    def unknown(
        self, name: n.Name, message: str, known: Iterable[str], otherwise: str | None = None
    ) -> Exception:
        """The error for a name that is not among the `known`. `otherwise` is a fallback hint."""
        known = self._index.offered[name.text] = list(known)
        if name.text in self.broken:
            return AlreadyReportedError()
        for is_type in (False, True):
            if gone := self._names.find(name, self._linked.removed, is_type=is_type):
                return removed_name(name, self._linked.removed[gone], self._names)
        if inaccessible := inaccessible_name(name, self._names):
            return inaccessible
        hint = did_you_mean(name.text, known) or otherwise
        return CompileError("unknown-name", name.span, message, hint)

    def defer(self, symbol: s.Symbol, resolver: Callable[[], None]) -> None:
        """`resolver` works out the symbol's type."""
        self._resolvers[symbol] = resolver

    def resolved(self, symbol: Found, needed_at: Span) -> Found:
        if symbol in self._resolving:
            hint = "take one of the uses out of the circle"
            if isinstance(symbol, s.Routine):
                hint = f"say what `{symbol.name}` gives where it is declared, like `gives number`"
            raise CompileError("cycle", needed_at, f"`{symbol.name}` depends on itself", hint)
        if resolver := self._resolvers.pop(symbol, None):
            if len(self._resolving) >= limits.INFERENCE_DEPTH:
                self._errors.give_up(
                    needed_at,
                    f"over {limits.INFERENCE_DEPTH} declarations here each wait for the next one",
                    f"declare `{symbol.name}` further up, before what uses it",
                )
            self._resolving.append(symbol)
            self._errors.attempt(resolver)
            self._resolving.pop()
        return symbol

    def use(self, name: n.Name, symbol: Found) -> Found:
        """Notes the use for editors, and gives the symbol with its type worked out."""
        return self.resolved(self._index.use(name, symbol), name.span)
