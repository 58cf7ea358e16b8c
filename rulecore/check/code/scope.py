"""The names in force at one place in a routine, and what is known about values there."""

from __future__ import annotations

from collections import ChainMap
from collections.abc import Hashable, Iterator
from contextlib import contextmanager

from rulecore.check.code import narrowing
from rulecore.check.errors import AlreadyReportedError
from rulecore.diagnostics import CompileError
from rulecore.ir import nodes as ir
from rulecore.ir import types as t
from rulecore.ir.flow import access_path

_UNCHECKED_HINT = "test it first with `if ... != none`, or give a fallback with `otherwise`"
_LAPSED_HINT = "it may have changed since it was tested; keep it with `let`, and test that"


class Scope:
    def __init__(self) -> None:
        # A name stands for a variable, or for something like a field of the event in hand.
        self.names: ChainMap[str, ir.Expr] = ChainMap()
        self.facts: narrowing.Facts = {}
        # What was once known, so that an error can say why it no longer is.
        self._lapsed: set[Hashable] = set()

    def get(self, name: str) -> ir.Expr | None:
        # ChainMap's own `get` is several times slower.
        for names in self.names.maps:
            if name in names:
                return names[name]
        return None

    @contextmanager
    def nested(self, facts: narrowing.Facts | None = None) -> Iterator[None]:
        outer = self.names, self.facts
        self.names = self.names.new_child()
        self.learn(facts or {})
        try:
            yield
        finally:
            self.names, self.facts = outer

    def learn(self, facts: narrowing.Facts) -> None:
        self.facts = {**self.facts, **facts}

    def forget(self, *changed: Hashable) -> None:
        """Drops what was known about anything that rests on these."""
        if self.facts:
            kept = narrowing.without(self.facts, *changed)
            self._lapsed |= self.facts.keys() - kept.keys()
            self.facts = kept

    def unchecked(self, value: ir.Expr) -> Exception:
        """The error for using a value that may be `none`."""
        if narrowing.is_doubtful(self.facts):
            return AlreadyReportedError()
        message = f"this may be `none` rather than {t.spoken(value.type.present)}"
        hint = _LAPSED_HINT if access_path(value) in self._lapsed else _UNCHECKED_HINT
        return CompileError("unchecked-optional", value.span, message, hint)
