"""Tests a `when` part by part, and words the values that made a part false."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from rulecore import kinds as k
from rulecore.api.analysis.excerpts import Excerpts
from rulecore.compile.faults import FAULTS
from rulecore.engine.state import GameState
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.playtest.why.funnel import Gate
from rulecore.wording import in_words

if TYPE_CHECKING:
    from rulecore.playtest.why.watcher import Watcher

_MOST_VALUES = 4
_UNWORDED = (k.PHRASE, k.RESULT, k.VOID, k.NONE)


class Condition:
    """A missing condition has no parts, and holds."""

    def __init__(self, routine: s.Routine | None, excerpts: Excerpts, test: ir.Expr | None) -> None:
        self._routine = routine
        self._excerpts = excerpts
        self._parts = list(_conjuncts(test)) if test else []
        quotes = (f"`{excerpts.expression(part.span)}`" for part in self._parts)
        self.gates = [Gate(f"{quote} held", f"{quote} was false", True) for quote in quotes]

    @classmethod
    def whole(cls, routine: s.Routine | None, excerpts: Excerpts) -> Condition:
        return cls(routine, excerpts, routine.formula if routine else None)

    def parts_held(self, watcher: Watcher, state: GameState, *arguments: Any) -> int:
        """How many parts hold before one does not."""
        for place, part in enumerate(self._parts):
            assert self._routine is not None
            if not watcher.fragment(self._routine, part)(state, *arguments):
                return place
        return len(self._parts)

    def values(self, watcher: Watcher, state: GameState, place: int, *arguments: Any) -> str:
        """What the things that a part compares are now."""
        assert self._routine is not None
        part, told, cards = self._parts[place], dict[str, str](), dict[str, int]()
        for operand in _operands(part):
            quote = self._excerpts.expression(operand.span)
            if operand.span == part.span or quote in told or len(told) == _MOST_VALUES:
                continue
            # An `or` may have kept the rules from working this one out.
            with suppress(*FAULTS, TypeError):
                value = watcher.fragment(self._routine, operand)(state, *arguments)
                words = watcher.words(state, operand.type, value)
                if operand.type.present.kind is k.CARD and cards.setdefault(words, value) != value:
                    words = f"another {words}"
                told[quote] = f"`{quote}` was {words}"
        return in_words(list(told.values()))


def _conjuncts(test: ir.Expr) -> Iterator[ir.Expr]:
    if isinstance(test, ir.Op) and test.operation is ops.AND:
        for side in test.arguments:
            yield from _conjuncts(side)
    else:
        yield test


def _operands(test: ir.Expr) -> Iterator[ir.Expr]:
    """The values that a test is about, but for those that are written out."""
    if isinstance(test, ir.Const) or test.type.mentions(*_UNWORDED):
        return
    if isinstance(test, ir.Op) and test.operation is ops.TUPLE:
        for item in test.arguments:
            yield from _operands(item)
    elif test.type.kind is not k.BOOL or isinstance(test, ir.Local | ir.Setting | ir.EventField):
        yield test
    elif isinstance(test, ir.Query):
        yield from _operands(test.source)
    else:
        for argument in test.arguments:
            yield from _operands(argument)
