"""The syntax tree. Nodes compare equal when they say the same thing, wherever it is written."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import TYPE_CHECKING, Any

from attrs import fields, frozen

from rulecore.diagnostics import Span

if TYPE_CHECKING:
    from attrs import frozen as _node
else:
    # Comparing and showing are written once, below, since making them for each class is slow.
    _node = frozen(eq=False, repr=False, weakref_slot=False)


@_node
class Node:
    span: Span

    def _said(self) -> tuple[Any, ...]:
        kind: Any = type(self)
        return tuple(getattr(self, name) for name in _part_names(kind))

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and self._said() == other._said()

    def __hash__(self) -> int:
        return hash(self._said())

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(map(repr, self._said()))})"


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


@_node
class Name(Expr):
    text: str


@_node
class Literal(Expr):
    value: int | bool | None

    def _said(self) -> tuple[Any, ...]:
        return self.value, type(self.value)


@_node
class Text(Expr):
    """`pieces` has one more item than `holes`, and they alternate."""

    pieces: tuple[str, ...]
    holes: tuple[Expr, ...] = ()


@_node
class Cell(Expr):
    """A string from a table or a caller: text or a name, whichever the field needs."""

    text: str


class Unreadable(Expr):
    """Stands in for a value in a table that has been reported."""

    __slots__ = ()


@_node
class ListOf(Expr):
    items: tuple[Expr, ...]


@_node
class Every(Expr):
    type_name: Name


@_node
class Member(Expr):
    owner: Expr
    name: Name


@_node
class Operation(Expr):
    """An operator and its operands, `a[b]`, `a to b` and `if a then b else c` included."""

    operator: str
    operands: tuple[Expr, ...]


@_node
class IsTest(Expr):
    subject: Expr
    name: Name


@_node
class Argument(Node):
    name: Name | None
    value: Expr


@_node
class Call(Expr):
    name: Name
    arguments: tuple[Argument, ...]


@_node
class Can(Expr):
    call: Call


@_node
class Query(Expr):
    variable: Name
    source: Expr
    condition: Expr | None = None
    value: Expr | None = None
    ranking: Expr | None = None
    # Whether its value is the query of a further `for`, whose lists are joined.
    is_outer: bool = False


@_node
class TypeName(Node):
    name: Name
    item: TypeName | None = None
    optional: bool = False


# ---- Statements


class Statement(Node):
    __slots__ = ()


Block = tuple[Statement, ...]


@_node
class Let(Statement):
    name: Name
    type: TypeName | None
    value: Expr


@_node
class Assign(Statement):
    target: Expr
    operator: str
    value: Expr


@_node
class Do(Statement):
    call: Expr


@_node
class If(Statement):
    condition: Expr
    body: Block
    otherwise: Block


@_node
class While(Statement):
    condition: Expr
    body: Block


@_node
class For(Statement):
    query: Query
    together: bool
    body: Block


@_node
class Return(Statement):
    value: Expr | None


@_node
class Jump(Statement):
    word: str


@_node
class Log(Statement):
    text: Text
    viewers: Expr | None = None


@_node
class Cancel(Statement):
    event: Expr
    replacement: Call | None = None


@_node
class Offer(Node):
    """What may be chosen, and how the question and its options are worded."""

    query: Query
    prompt: Text | None
    label: Text | None
    optional: bool
    amount: Expr | None


@_node
class Ask(Statement):
    seat: Expr
    is_secret: bool
    offer: Offer
    body: Block | None
    otherwise: Block


@_node
class Option(Node):
    name: Name
    label: Text | None
    condition: Expr | None
    body: Block


@_node
class Menu(Statement):
    seat: Expr
    is_secret: bool
    prompt: Text
    options: tuple[Option, ...]


@_node
class Adjust(Node):
    name: Name
    parameters: tuple[Name, ...]
    value: Expr
    condition: Expr | None


@_node
class Until(Statement):
    trigger: Name
    condition: Expr | None
    items: tuple[Node, ...]


@_node
class Expect(Statement):
    now: bool
    condition: Expr


@_node
class Picks(Statement):
    seat: Expr
    options: tuple[Expr, ...]


@_node
class Set(Statement):
    """Changes a setting, at the top of a variant or of a scenario."""

    name: Name
    value: Expr


# ---- Clauses: the indented lines of a card, an event, a type and the like


@_node
class Clause(Node):
    """`word` says what sort of clause this is; with `name`, it is what a variant can change."""

    word: str
    name: Name | None = None
    value: Expr | None = None
    type: TypeName | None = None
    offer: Offer | None = None
    body: Block = ()
    previous: Clause | None = None
    # Under `while in`: rules, adjustments and actions.
    items: tuple[Node, ...] = ()

    @property
    def key(self) -> tuple[str, str]:
        return self.word, self.name.text if self.name else ""


# ---- Declarations


@_node
class Header(Node):
    word: str
    title: Text
    clauses: tuple[Clause, ...]


@_node
class Include(Node):
    path: Text
    table: Name | None = None
    replaces: bool = False


@_node
class Relation(Node):
    word: str
    reference: Name


@_node
class Definition(Node):
    name: Name


@_node
class Broken(Definition):
    """Stands in for a declaration that could not be read, so that its uses cause no noise.

    `is_edit` says that it would have changed an existing one, which is now in doubt too.
    """

    is_edit: bool = False
    is_type: bool = False


@_node
class Gap(Node):
    """Stands in for a title line, or a line that names a file, that could not be read."""

    word: str


@_node
class Setting(Definition):
    label: Text | None
    type: TypeName | None
    value: Expr
    bounds: tuple[Expr, ...]
    # What `previous` means in the value.
    previous: Setting | None = None


@_node
class StateVariable(Definition):
    label: Text | None
    per: tuple[Name, ...]
    type: TypeName | None
    value: Expr
    clauses: tuple[Clause, ...] = ()


@_node
class Parameter(Node):
    name: Name
    type: TypeName | None
    default: Expr | None


@_node
class Anchor(Node):
    word: str
    name: Name


@_node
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
    # After `for`: a field and its values, for each factor of the entries that this stands for.
    product: tuple[Query, ...] = ()
    # On one of those entries, the fields that it got in that way.
    factors: tuple[Name, ...] = ()


@_node
class Rule(Definition):
    label: Text | None
    timing: str
    trigger: Name
    condition: Expr | None
    body: Block


@_node
class Routine(Definition):
    word: str
    parameters: tuple[Parameter, ...]
    gives: TypeName | None
    body: Block
    previous: Routine | None = None


@_node
class Readout(Definition):
    """A display, measure, check or invariant: a named value that is read from outside the game."""

    word: str
    label: Text | None
    per: tuple[Name, ...]
    tally: Name | None
    role: Name | None
    value: Expr
    clauses: tuple[Clause, ...] = ()


@_node
class Scenario(Node):
    title: Text
    seats: tuple[Name, ...]
    body: Block


@_node
class Change(Node):
    name: Name
    of_type: bool
    clauses: tuple[Clause, ...]


@_node
class Replace(Node):
    definition: Definition


@_node
class Remove(Node):
    name: Name
