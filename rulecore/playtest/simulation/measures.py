"""Sorts a ruleset's measures by what can be said about them, and names their values."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from typing import Any

from rulecore.engine.options import value_id
from rulecore.engine.program import Program, Readout, RuntimeType
from rulecore.engine.state import EVERYONE, GameState
from rulecore.engine.values import ValueRenderer, freeze

_COUNTABLE = ("number", "bool", "player", "entry", "face", "zone")


def measures(program: Program) -> list[Readout]:
    return [readout for readout in program.readouts if readout.word == "measure"]


def is_number(readout: Readout) -> bool:
    return readout.type.kind == "number"


def is_per_player(readout: Readout) -> bool:
    return readout.per is not None and readout.per.kind == "player"


def values_of(state: GameState, value_type: RuntimeType, value: Any) -> Iterator[int | str]:
    """What a reading counts as: each item of a list, a card as its face, and `none` as nothing."""
    if value is None:
        return
    if value_type.item:
        for item in value:
            yield from values_of(state, value_type.item, item)
    elif value_type.kind == "card":
        yield state.faces[value]
    elif value_type.kind in _COUNTABLE:
        yield int(value)
    else:
        renderer = ValueRenderer(state.program, None)
        renderer.bit = EVERYONE
        yield renderer.text(value_type, freeze(state, value_type, value))


class Naming:
    """Gives the values of one type their ids, which outlast a variant, and their labels."""

    def __init__(self, program: Program, value_type: RuntimeType) -> None:
        while value_type.item:
            value_type = value_type.item
        self._program = program
        self._shape = (
            RuntimeType("face", table=program.face_table)
            if value_type.kind == "card"
            else value_type
        )
        table = self._shape.table
        self._uses = Counter(table.columns["name"].values if table else ())

    def every_value(self) -> range:
        """Those worth listing even if they never came up."""
        value_type = self._shape
        if value_type.table and value_type.kind == "entry":
            return range(len(value_type.table.ids))
        return range({"player": self._program.players, "bool": 2}.get(value_type.kind, 0))

    def id(self, value: int | str) -> str:
        return value if isinstance(value, str) else value_id(self._program, self._shape, value)

    def label(self, value: int | str) -> str:
        if isinstance(value, str):
            return value
        name = ValueRenderer(self._program, None).text(self._shape, value)
        return f"{name} ({self.id(value)})" if self._uses[name] > 1 else name
