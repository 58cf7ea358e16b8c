"""Sorts a ruleset's measures by what can be said about them, and names their values."""

from __future__ import annotations

from collections import Counter
from typing import Any, NoReturn

from rulecore import kinds as k
from rulecore.engine.program import Program, Readout, RuntimeType
from rulecore.engine.rendering import ROOM, ValueRenderer
from rulecore.engine.state import GameState, out_of_steps
from rulecore.engine.values import Form, Items, value_id


def measures(program: Program) -> list[Readout]:
    return [readout for readout in program.readouts if readout.word == "measure"]


def is_number(readout: Readout) -> bool:
    return readout.type.kind is k.NUMBER


def is_per_player(readout: Readout) -> bool:
    return readout.per is not None and readout.per.kind is k.PLAYER


class _Countables(Form[GameState, list[int | str]]):
    def of(self, context: GameState, value_type: RuntimeType, value: Any) -> list[int | str]:
        walk = self.plain if value_type.kind is k.RECORD else super().of
        return walk(context, value_type, value)

    def parts(self, context: GameState, value_type: RuntimeType, value: Items) -> Items:
        context.fuel -= len(value)
        if context.fuel < 0:
            raise out_of_steps()
        return value

    def plain(self, context: GameState, value_type: RuntimeType, value: Any) -> list[int | str]:
        if value is None:
            return []
        if value_type.kind in k.CHOOSABLE:
            return [context.faces[value] if value_type.kind is k.CARD else int(value)]
        renderer = ValueRenderer.for_all_seats(context.program)
        renderer.language = None
        text = renderer.text_now(context, value_type, value)
        context.fuel -= ROOM - renderer.room
        return [text]

    def list_of(self, context: object, item: RuntimeType, value: Items, made: list[Any]) -> Any:
        return [each for values in made for each in values]

    def record_of(self, fields: dict[str, Any]) -> NoReturn:
        raise AssertionError("a record counts as one text")


# What a reading counts as: each item of a list, a card as its face, and `none` as nothing.
values_of = _Countables().of


class Naming:
    """Gives the values of one type their ids, which outlast a variant, and their labels."""

    def __init__(self, program: Program, value_type: RuntimeType) -> None:
        while value_type.item:
            value_type = value_type.item
        self._program = program
        self._shape = (
            RuntimeType(k.FACE, table=program.face_table)
            if value_type.kind is k.CARD
            else value_type
        )
        table = self._shape.table
        self._uses = Counter(table.columns["name"].values if table else ())

    def every_value(self) -> range:
        """Those worth listing even if they never came up."""
        value_type = self._shape
        if value_type.table and value_type.kind is k.ENTRY:
            return range(len(value_type.table.ids))
        return range({k.PLAYER: self._program.players, k.BOOL: 2}.get(value_type.kind, 0))

    def id(self, value: int | str) -> str:
        return value if isinstance(value, str) else value_id(self._program, self._shape, value)

    def label(self, value: int | str) -> str:
        if isinstance(value, str):
            return value
        name = ValueRenderer(self._program, None).text(self._shape, value)
        return f"{name} ({self.id(value)})" if self._uses[name] > 1 else name
