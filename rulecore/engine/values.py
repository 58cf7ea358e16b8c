"""The one walk over a run-time value, and the forms of a value that need no reader.

A card is first turned into a snapshot, which is its face and who had seen it at that moment. All
that leaves the engine is made from snapshots, so a card's own number never does.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, Generic, TypeVar

from rulecore import kinds as k
from rulecore.engine.program import Program, RuntimeType
from rulecore.engine.state import FaultError, GameState, out_of_steps

Context = TypeVar("Context")
Made = TypeVar("Made")
Items = tuple[Any, ...]
# A face, and a bit for each seat that has seen it.
CardSnapshot = tuple[int, int]

PASS = "pass"  # noqa: S105 - the option that declines
_CHARACTERS_PER_STEP = 16


class Form(ABC, Generic[Context, Made]):
    """Something that a value can be turned into. `of` takes it apart, and the rest build up."""

    def of(self, context: Context, value_type: RuntimeType, value: Any) -> Made:
        if value is None or value_type.is_plain:
            return self.plain(context, value_type, value)
        parts = self.parts(context, value_type, value)
        if item := value_type.item:
            of = self.plain if item.is_plain else self.of
            made = [of(context, item, each) for each in parts] if parts else []
            return self.list_of(context, item, value, made)
        fields = zip(value_type.fields, parts, strict=False)
        return self.record_of({name: self.of(context, part, x) for (name, part), x in fields})

    def parts(self, context: Context, value_type: RuntimeType, value: Items) -> Sequence[Any]:
        """Lists may share their items, so a value that is small in play can be vast when walked.

        This is where a form charges for a list or a record, or stops short.
        """
        return value

    @abstractmethod
    def plain(self, context: Context, value_type: RuntimeType, value: Any) -> Made:
        """Anything but a list or a record, and `none` of any type."""

    @abstractmethod
    def list_of(self, context: Context, item: RuntimeType, value: Items, made: list[Made]) -> Made:
        """`made` has what each of the items was turned into."""

    @abstractmethod
    def record_of(self, fields: dict[str, Made]) -> Made: ...


class HandSnapshot(tuple[CardSnapshot, ...]):
    """A whole hand, whose order only its viewers know."""

    viewers: int


class _Snapshot(Form[GameState, Any]):
    def of(self, context: GameState, value_type: RuntimeType, value: Any) -> Any:
        return super().of(context, value_type, value) if value_type.has_cards else value

    def parts(self, context: GameState, value_type: RuntimeType, value: Items) -> Items:
        context.fuel -= len(value) if value_type.item else 0
        if context.fuel < 0:
            raise out_of_steps()
        return value

    def plain(self, context: GameState, value_type: RuntimeType, value: Any) -> Any:
        return None if value is None else (context.faces[value], context.seen[value])

    def list_of(self, context: GameState, item: RuntimeType, value: Items, made: list[Any]) -> Any:
        if item.kind is k.CARD and len(value) > 1 and value[0] is not None:
            slot = context.where[value[0]]
            zone = context.program.zones[slot]
            if zone.is_held and value == context.slots[slot]:
                hand = HandSnapshot(made)
                hand.viewers = zone.viewers
                return hand
        return tuple(made)

    def record_of(self, fields: dict[str, Any]) -> Any:
        return tuple(fields.values())


_SNAPSHOT = _Snapshot()


def snapshot(state: GameState, value_type: RuntimeType, value: Any) -> Any:
    """The value, with a snapshot in the place of each card."""
    if value is None or not value_type.has_cards:
        return value
    if value_type.is_plain:
        return state.faces[value], state.seen[value]
    return _SNAPSHOT.of(state, value_type, value)


def value_id(program: Program, value_type: RuntimeType, value: Any) -> str:
    """The option id of any value but a card. Saves keep these, so they are fixed for good."""
    if value is None:
        return PASS
    if value_type.table:
        return value_type.table.ids[int(value)]
    if value_type.kind is k.RECORD:
        fields = zip(value_type.fields, value, strict=True)
        return ",".join([value_id(program, part, each) for (_, part), each in fields])
    if value_type.kind is k.PLAYER:
        return f"seat:{value}"
    if value_type.kind is k.ZONE:
        return str(program.zones[value].id)
    return ("yes" if value else "no") if value_type.kind is k.BOOL else str(value)


def true_id(state: GameState, value_type: RuntimeType, value: Any) -> str:
    """Like `value_id`, but a card goes by its face, whoever has seen it."""
    if value_type.kind is k.CARD and value is not None:
        return state.program.face_table.ids[state.faces[int(value)]]
    return value_id(state.program, value_type, value)


class _Ids(Form[GameState, Any]):
    def parts(self, context: GameState, value_type: RuntimeType, value: Items) -> Items:
        _charge(context, 1)
        return value

    def plain(self, context: GameState, value_type: RuntimeType, value: Any) -> str | None:
        _charge(context, 1 + (len(value) // _CHARACTERS_PER_STEP if isinstance(value, str) else 0))
        return None if value is None else true_id(context, value_type, value)

    def list_of(self, context: GameState, item: RuntimeType, value: Items, made: list[Any]) -> Any:
        return made

    def record_of(self, fields: dict[str, Any]) -> Any:
        return list(fields.values()) or "()"


def _charge(state: GameState, steps: int) -> None:
    state.fuel -= steps
    if state.fuel < 0:
        raise FaultError("its state is too large")


class _Leaves(Form[None, list[tuple[RuntimeType, Any]]]):
    def plain(self, context: None, value_type: RuntimeType, value: Any) -> list[Any]:
        return [] if value is None else [(value_type, value)]

    def list_of(self, context: None, item: RuntimeType, value: Items, made: list[Any]) -> list[Any]:
        return [leaf for leaves in made for leaf in leaves]

    def record_of(self, fields: dict[str, Any]) -> list[Any]:
        return [leaf for leaves in fields.values() for leaf in leaves]


# Nested lists of ids, which a save's digest is taken of.
IDS = _Ids()
# The plain values in a value, each with its type.
LEAVES = _Leaves()
