"""The checked tree: every name bound, every expression typed.

An `Apply` is one use of an entry in the table of operations. It is an `Op` if the entry and the
arguments say everything, and otherwise has a class that also holds what it works on.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterator
from typing import TYPE_CHECKING, Literal, TypeAlias, final

from attrs import define

from rulecore.diagnostics import Span
from rulecore.ir import operations as ops
from rulecore.ir.signatures import Operation
from rulecore.ir.types import Type

if TYPE_CHECKING:
    from rulecore.ir import symbols as s

# A player, an entry and a face are each their number; a list or a record is a tuple.
Constant: TypeAlias = "int | str | tuple[Constant, ...] | frozenset[int] | None"


@define(eq=False, repr=False)
class Variable:
    name: str
    type: Type
    span: Span
    is_assignable: bool = True
    # The event of an `after` rule, whose fields nothing can change any more.
    is_finished_event: bool = False
    is_from_let: bool = False


@define(eq=False, repr=False)
class Choice:
    """A place where a seat or chance chooses. A menu has `names` in the place of an `item` type."""

    item: Type | None
    names: tuple[str, ...] = ()
    optional: bool = False
    may_repeat: bool = False
    is_secret: bool = False
    # Whether its labels may depend on a card's face, so that no hidden card can be given one.
    labels_read_faces: bool = True
    # The cards that the code has a name for here. Alike cards share no option with these.
    named_cards: tuple[Variable, ...] = ()


# ---- Expressions


@define(eq=False, repr=False)
class _Typed:
    type: Type
    span: Span


@final
@define(eq=False, repr=False)
class Const(_Typed):
    value: Constant


@final
@define(eq=False, repr=False)
class Local(_Typed):
    variable: Variable


@final
@define(eq=False, repr=False)
class Query(_Typed):
    """A loop that gives its values as a list, or their `count`, `sum`, `first`, `any` or `all`."""

    variable: Variable
    source: Expr
    condition: Expr | None
    value: Expr
    summary: Operation | None = None


@define(eq=False, repr=False)
class Apply(_Typed):
    arguments: tuple[Expr, ...]
    operation: Operation

    @property
    def subject(self) -> Hashable:
        """What tells this from another use of the same operation on the same arguments."""
        return None


@final
class Op(Apply):
    __slots__ = ()


@final
@define(eq=False, repr=False)
class State(Apply):
    subject: s.StateVariable
    operation: Operation = ops.STATE


@final
@define(eq=False, repr=False)
class Setting(Apply):
    subject: s.Setting
    operation: Operation = ops.SETTING


@final
@define(eq=False, repr=False)
class Field(Apply):
    subject: s.Field
    operation: Operation = ops.FIELD


@final
@define(eq=False, repr=False)
class Part(Apply):
    """The subject is the field's place."""

    subject: int
    operation: Operation = ops.PART


@final
@define(eq=False, repr=False)
class EventField(Apply):
    """The subject is the field's name, since its place may differ from event to event."""

    subject: str
    operation: Operation = ops.EVENT_FIELD


@final
@define(eq=False, repr=False)
class Zone(Apply):
    """A deck's parts are its draw pile, its discards and its cards in play."""

    subject: s.Zone | s.Deck
    part: int = 0
    operation: Operation = ops.ZONE


@final
@define(eq=False, repr=False)
class EveryCard(Apply):
    """With no deck, the cards of all decks."""

    subject: s.Deck | None
    operation: Operation = ops.EVERY_CARD


@final
@define(eq=False, repr=False)
class IsCard(Apply):
    """The subject is the numbers of some faces, all of one deck."""

    subject: frozenset[int]
    deck: s.Deck
    operation: Operation = ops.IS_CARD


@final
@define(eq=False, repr=False)
class AmongEvents(Apply):
    """`is`, or `current`."""

    subject: frozenset[s.Event]
    operation: Operation


@final
@define(eq=False, repr=False)
class Phrase(Apply):
    """The subject is the pieces of text, which alternate with the arguments."""

    subject: tuple[str, ...]
    operation: Operation = ops.PHRASE


@final
@define(eq=False, repr=False)
class Call(Apply):
    """A call of a function or a procedure, or `together` with the routine that asks each seat."""

    subject: s.Routine
    operation: Operation


@final
@define(eq=False, repr=False)
class Perform(Apply):
    subject: s.EntryType
    operation: Operation = ops.PERFORM


@final
@define(eq=False, repr=False)
class NewEvent(Apply):
    """An event with its fields, to be raised at once or only described."""

    subject: s.Event
    operation: Operation


@final
@define(eq=False, repr=False)
class Choose(Apply):
    subject: Choice
    operation: Operation


@final
@define(eq=False, repr=False)
class Menu(Apply):
    """The subject is the number of the option that declines, if one does."""

    subject: int | None
    operation: Operation = ops.MENU


@final
@define(eq=False, repr=False)
class TypeOf(Apply):
    subject: Type
    operation: Operation = ops.TYPE_OF


Applied: TypeAlias = (
    Op
    | State
    | Setting
    | Field
    | Part
    | EventField
    | Zone
    | EveryCard
    | IsCard
    | AmongEvents
    | Phrase
    | Call
    | Perform
    | NewEvent
    | Choose
    | Menu
    | TypeOf
)
Expr: TypeAlias = Const | Local | Query | Applied


# ---- Statements


@final
@define(eq=False, repr=False)
class Assign:
    span: Span
    target: Local | State | EventField
    value: Expr


@final
@define(eq=False, repr=False)
class Run:
    """The only place for an action, so that no expression can pause or change the game."""

    span: Span
    result: Variable | None
    action: Applied


@final
@define(eq=False, repr=False)
class If:
    span: Span
    condition: Expr
    body: Block
    otherwise: Block


@final
@define(eq=False, repr=False)
class While:
    span: Span
    condition: Expr
    body: Block


@final
@define(eq=False, repr=False)
class For:
    span: Span
    variable: Variable
    source: Expr
    body: Block


@final
@define(eq=False, repr=False)
class Return:
    span: Span
    value: Expr | None


@final
@define(eq=False, repr=False)
class Jump:
    span: Span
    word: Literal["break", "continue"]


Statement: TypeAlias = Assign | Run | If | While | For | Return | Jump
Block: TypeAlias = list[Statement]
Node: TypeAlias = Expr | Statement


def op(operation: Operation, result: Type, span: Span, *arguments: Expr) -> Op:
    return Op(result, span, arguments, operation)


def local(variable: Variable, span: Span | None = None) -> Local:
    return Local(variable.type, span or variable.span, variable)


def tuple_of(result: Type, span: Span, items: list[Expr]) -> Expr:
    constants = [item.value for item in items if isinstance(item, Const)]
    if len(constants) == len(items):
        return Const(result, span, tuple(constants))
    return op(ops.TUPLE, result, span, *items)


def is_op(node: Node | None, *operations: Operation) -> bool:
    return isinstance(node, Apply) and node.operation in operations


def children(node: Node) -> tuple[Node | None, ...]:
    if isinstance(node, Apply):
        return node.arguments
    match node:
        case Const() | Local() | Jump():
            return ()
        case Return():
            return (node.value,)
        case Query():
            return node.source, node.condition, node.value
        case Assign():
            return node.target, node.value
        case Run():
            return (node.action,)
        case If():
            return node.condition, *node.body, *node.otherwise
        case While():
            return node.condition, *node.body
        case For():
            return node.source, *node.body


def walk(*roots: Node | None) -> Iterator[Node]:
    """Every node, each before its children."""
    waiting = list(reversed(roots))
    while waiting:
        if (node := waiting.pop()) is not None:
            yield node
            if type(node) is not Local and type(node) is not Const:
                waiting += (node.arguments if isinstance(node, Apply) else children(node))[::-1]


def blocks(statement: Statement) -> tuple[Block, ...]:
    if isinstance(statement, If):
        return statement.body, statement.otherwise
    return (statement.body,) if isinstance(statement, While | For) else ()
