"""Sorts a ruleset's measures by what can be said about them, and names their values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from rulecore.engine.options import value_id
from rulecore.engine.program import Gauge, Program, Shape
from rulecore.engine.state import EVERYONE, State
from rulecore.engine.values import Reader, freeze

_COUNTABLE = ("number", "bool", "player", "entry", "face", "zone")


def measures(program: Program) -> list[Gauge]:
    return [gauge for gauge in program.gauges if gauge.word == "measure"]


def is_number(gauge: Gauge) -> bool:
    return gauge.shape.kind == "number"


def is_per_player(gauge: Gauge) -> bool:
    return gauge.per is not None and gauge.per.kind == "player"


def values_of(state: State, shape: Shape, value: Any) -> Iterator[int | str]:
    """What a reading counts as: each item of a list, a card as its face, and `none` as nothing."""
    if value is None:
        return
    if shape.item:
        for item in value:
            yield from values_of(state, shape.item, item)
    elif shape.kind == "card":
        yield state.faces[value]
    elif shape.kind in _COUNTABLE:
        yield int(value)
    else:
        reader = Reader(state.program, None)
        reader.bit = EVERYONE
        yield reader.text(shape, freeze(state, shape, value))


class Naming:
    """Gives the values of one shape their ids, which outlast a variant, and their labels."""

    def __init__(self, program: Program, shape: Shape) -> None:
        while shape.item:
            shape = shape.item
        self._program = program
        self._shape = Shape("face", table=program.face_table) if shape.kind == "card" else shape
        table = self._shape.table
        self._uses = Counter(table.columns["name"].values if table else ())

    def every_value(self) -> range:
        """Those worth listing even if they never came up."""
        shape = self._shape
        if shape.table and shape.kind == "entry":
            return range(len(shape.table.ids))
        return range({"player": self._program.players, "bool": 2}.get(shape.kind, 0))

    def id(self, value: int | str) -> str:
        return value if isinstance(value, str) else value_id(self._program, self._shape, value)

    def label(self, value: int | str) -> str:
        if isinstance(value, str):
            return value
        name = Reader(self._program, None).text(self._shape, value)
        return f"{name} ({self.id(value)})" if self._uses[name] > 1 else name
