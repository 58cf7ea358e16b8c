"""The checked tree: few kinds of node, every name bound, every expression typed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING, Any

from attrs import define

from rulecore.check.types import Type
from rulecore.diagnostics import Span

if TYPE_CHECKING:
    from rulecore.check.symbols import Routine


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
class Expr:
    type: Type
    span: Span


@define(eq=False, repr=False)
class Const(Expr):
    value: Any


@define(eq=False, repr=False)
class Local(Expr):
    variable: Variable


@define(eq=False, repr=False)
class Op(Expr):
    """Any built-in operation. `subject` is the symbol or other fixed data that it works on.

    A `call` has a `Routine` as its subject; `state` a `StateVariable`; `field` a `Field`;
    `event_field` a name; `raise` and `event` an `Event`; `phrase` the pieces of its text.
    """

    name: str
    arguments: tuple[Expr, ...] = ()
    subject: Any = None


@define(eq=False, repr=False)
class Query(Expr):
    """A loop that gives the `list`, `count`, `sum`, `first`, `any` or `all` of its values."""

    gives: str
    variable: Variable
    source: Expr
    condition: Expr | None
    value: Expr


@define(eq=False, repr=False)
class Statement:
    span: Span


Block = list[Statement]


@define(eq=False, repr=False)
class Assign(Statement):
    target: Expr
    value: Expr


@define(eq=False, repr=False)
class Run(Statement):
    """The only place where something with an effect, or something that can pause, is called."""

    result: Variable | None
    action: Op


@define(eq=False, repr=False)
class If(Statement):
    condition: Expr
    body: Block
    otherwise: Block


@define(eq=False, repr=False)
class While(Statement):
    condition: Expr
    body: Block


@define(eq=False, repr=False)
class For(Statement):
    variable: Variable
    source: Expr
    body: Block


@define(eq=False, repr=False)
class Return(Statement):
    value: Expr | None


@define(eq=False, repr=False)
class Jump(Statement):
    word: str


@define(eq=False, repr=False)
class Choice:
    """The subject of an operation that chooses, by a seat or by chance."""

    item: Type | None
    names: tuple[str, ...] = ()
    optional: bool = False
    may_repeat: bool = False


def parts(node: Expr | Statement) -> tuple[Expr | Statement | None, ...]:
    match node:
        case Op():
            return node.arguments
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
        case Return():
            return (node.value,)
    return ()


def walk(*roots: Expr | Statement | None) -> Iterator[Expr | Statement]:
    waiting = list(reversed(roots))
    while waiting:
        if (node := waiting.pop()) is not None:
            yield node
            waiting += reversed(parts(node))


def constant_result(routine: Routine) -> Const | None:
    match routine.body:
        case [Return(value=Const() as value)]:
            return value
    return None


def falls_through(block: Block) -> bool:
    """Whether play can reach the end of the block."""
    for statement in block:
        match statement:
            case Return() | Jump() | Run(action=Op(name="fail" | "end_game")):
                return False
            case If() if not (falls_through(statement.body) or falls_through(statement.otherwise)):
                return False
            case While(condition=Const(value=True)) if not _breaks(statement.body):
                return False
    return True


def _breaks(block: Block) -> bool:
    return any(
        (isinstance(statement, Jump) and statement.word == "break")
        or (isinstance(statement, If) and _breaks(statement.body + statement.otherwise))
        for statement in block
    )


def free_variables(code: Sequence[Expr | Statement | None], *bound: Variable) -> list[Variable]:
    """The variables that the code reads but does not itself give a value."""
    own = set(bound)
    read: dict[Variable, None] = {}
    for node in walk(*code):
        match node:
            case Local():
                read[node.variable] = None
            case Query(variable=given) | Run(result=Variable() as given):
                own.add(given)
            case Assign(target=Local(variable=given)):
                own.add(given)
    return [variable for variable in read if variable not in own]
