"""The syntax tree. Nodes compare equal when they say the same thing, wherever it is written."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import Any

from attrs import field, fields, frozen

from rulecore.diagnostics import Span


@frozen
class Node:
    span: Span = field(eq=False, repr=False)


def children(node: Node) -> list[Node]:
    found: list[Node] = []
    kind: Any = type(node)
    for name in _part_names(kind):
        part = getattr(node, name)
        if isinstance(part, Node):
            found.append(part)
        elif type(part) is tuple and part and isinstance(part[0], Node):
            found += part
    return found


def walk(root: Node) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        node = waiting.pop()
        yield node
        waiting += reversed(children(node))


@cache
def _part_names(kind: Any) -> tuple[str, ...]:
    return tuple(part.name for part in fields(kind) if part.name != "span")


# ---- Expressions


class Expr(Node):
    __slots__ = ()


@frozen
class Name(Expr):
    text: str


@frozen
class Literal(Expr):
    value: int | bool | None


@frozen
class Text(Expr):
    """`pieces` has one more item than `holes`, and they alternate."""

    pieces: tuple[str, ...]
    holes: tuple[Expr, ...] = ()


@frozen
class Cell(Expr):
    """A string from a table or a caller: text or a name, whichever the field needs."""

    text: str


class Unreadable(Expr):
    """Stands in for a value in a table that has been reported."""

    __slots__ = ()


@frozen
class ListOf(Expr):
    items: tuple[Expr, ...]


@frozen
class Every(Expr):
    type_name: Name


@frozen
class Member(Expr):
    owner: Expr
    name: Name


@frozen
class Operation(Expr):
    """An operator and its operands, `a[b]`, `a to b` and `if a then b else c` included."""

    operator: str
    operands: tuple[Expr, ...]


@frozen
class IsTest(Expr):
    subject: Expr
    name: Name


@frozen
class Argument(Node):
    name: Name | None
    value: Expr


@frozen
class Call(Expr):
    name: Name
    arguments: tuple[Argument, ...]


@frozen
class Can(Expr):
    call: Call


@frozen
class Query(Expr):
    variable: Name
    source: Expr
    condition: Expr | None = None
    value: Expr | None = None
    ranking: Expr | None = None


@frozen
class TypeName(Node):
    name: Name
    item: TypeName | None = None
    optional: bool = False


# ---- Statements


class Statement(Node):
    __slots__ = ()


Block = tuple[Statement, ...]


@frozen
class Let(Statement):
    name: Name
    type: TypeName | None
    value: Expr


@frozen
class Assign(Statement):
    target: Expr
    operator: str
    value: Expr


@frozen
class Do(Statement):
    call: Expr


@frozen
class If(Statement):
    condition: Expr
    body: Block
    otherwise: Block


@frozen
class While(Statement):
    condition: Expr
    body: Block


@frozen
class For(Statement):
    query: Query
    together: bool
    body: Block


@frozen
class Return(Statement):
    value: Expr | None


@frozen
class Jump(Statement):
    word: str


@frozen
class Log(Statement):
    text: Text


@frozen
class Cancel(Statement):
    event: Expr
    replacement: Call | None = None


@frozen
class Offer(Node):
    """What may be chosen, and how the question and its options are worded."""

    query: Query
    prompt: Text | None
    label: Text | None


@frozen
class Ask(Statement):
    seat: Expr
    optional: bool
    amount: Expr | None
    offer: Offer
    body: Block | None
    otherwise: Block


@frozen
class Option(Node):
    name: Name
    label: Text | None
    condition: Expr | None
    body: Block


@frozen
class Menu(Statement):
    seat: Expr
    prompt: Text
    options: tuple[Option, ...]


@frozen
class Expect(Statement):
    now: bool
    condition: Expr


@frozen
class Picks(Statement):
    seat: Expr
    options: tuple[Expr, ...]


@frozen
class Set(Statement):
    """Changes a setting, at the top of a variant or of a scenario."""

    name: Name
    value: Expr


# ---- Clauses: the indented lines of a card, an event, a type and the like


@frozen
class Clause(Node):
    """`word` says what sort of clause this is; with `name`, it is what a variant can change."""

    word: str
    name: Name | None = None
    value: Expr | None = None
    type: TypeName | None = None
    offer: Offer | None = None
    body: Block = ()
    previous: Clause | None = None

    @property
    def key(self) -> tuple[str, str]:
        return self.word, self.name.text if self.name else ""


# ---- Declarations


@frozen
class Header(Node):
    word: str
    title: Text
    clauses: tuple[Clause, ...]


@frozen
class Include(Node):
    path: Text
    table: Name | None = None


@frozen
class Relation(Node):
    word: str
    reference: Name


@frozen
class Definition(Node):
    name: Name


@frozen
class Broken(Definition):
    """Stands in for a declaration that could not be read, so that its uses cause no noise.

    `is_edit` says that it would have changed an existing one, which is now in doubt too.
    """

    is_edit: bool = False
    is_type: bool = False


@frozen
class Gap(Node):
    """Stands in for a title line, or a line that names a file, that could not be read."""

    word: str


@frozen
class Setting(Definition):
    label: Text | None
    type: TypeName | None
    value: Expr
    bounds: tuple[Expr, ...]


@frozen
class State(Definition):
    label: Text | None
    per: tuple[Name, ...]
    type: TypeName | None
    value: Expr


@frozen
class Parameter(Node):
    name: Name
    type: TypeName | None
    default: Expr | None


@frozen
class Anchor(Node):
    word: str
    name: Name


@frozen
class Composite(Definition):
    """A type, entry, deck, card, zone, action, event or record, as `word` says.

    `of` is an entry's type, or the deck of a card or zone. A title is the clause `name`.
    """

    word: str
    clauses: tuple[Clause, ...] = ()
    of: Name | None = None
    per: tuple[Name, ...] = ()
    parameters: tuple[Parameter, ...] = ()
    anchor: Anchor | None = None


@frozen
class Rule(Definition):
    label: Text | None
    timing: str
    trigger: Name
    condition: Expr | None
    body: Block


@frozen
class Routine(Definition):
    word: str
    parameters: tuple[Parameter, ...]
    gives: TypeName | None
    body: Block
    previous: Routine | None = None


@frozen
class Gauge(Definition):
    """A display, measure, check or invariant: a named value that is read from outside the game."""

    word: str
    label: Text | None
    per: tuple[Name, ...]
    tally: Name | None
    role: Name | None
    value: Expr


@frozen
class Scenario(Node):
    title: Text
    seats: tuple[Name, ...]
    body: Block


@frozen
class Change(Node):
    name: Name
    of_type: bool
    clauses: tuple[Clause, ...]


@frozen
class Replace(Node):
    definition: Definition


@frozen
class Remove(Node):
    name: Name
