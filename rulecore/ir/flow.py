"""What can be read off a stretch of code: where control goes, and which values it uses."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Sequence
from itertools import islice

from rulecore.ir import nodes as ir
from rulecore.ir.signatures import ENDS

_SHORT_GUARD = 16
_SMALLEST_INVARIANT = 3


def statements(block: ir.Block) -> Iterator[tuple[ir.Statement, int]]:
    """Every statement, in no set order, with how many blocks it lies in."""
    waiting = [(block, 1)]
    while waiting:
        block, depth = waiting.pop()
        for statement in block:
            yield statement, depth
            waiting += [(inner, depth + 1) for inner in ir.blocks(statement)]


def falls_through(block: ir.Block) -> bool:
    """Whether play can reach the end of the block."""
    for statement in block:
        match statement:
            case ir.Return() | ir.Jump():
                return False
            case ir.Run() if ENDS in statement.action.operation.effects:
                return False
            case ir.If() if not any(map(falls_through, ir.blocks(statement))):
                return False
            case ir.While(condition=ir.Const(value=True)) if not _breaks(statement.body):
                return False
    return True


def _breaks(block: ir.Block) -> bool:
    return any(
        (isinstance(statement, ir.Jump) and statement.word == "break")
        or (isinstance(statement, ir.If) and _breaks(statement.body + statement.otherwise))
        for statement in block
    )


def opening_guard(loop: ir.For) -> ir.If | None:
    """The loop's first statement, if that only leaves it on a short test."""
    guard = loop.body[0] if loop.body else None
    if not isinstance(guard, ir.If) or guard.otherwise or len(guard.body) != 1:
        return None
    (way_out,) = guard.body
    leaves = way_out.word == "break" if isinstance(way_out, ir.Jump) else type(way_out) is ir.Return
    return guard if leaves and is_short(guard) else None


def is_short(code: ir.Node) -> bool:
    """Whether it has few nodes, and no query or call among them."""
    parts = list(islice(ir.walk(code), _SHORT_GUARD + 1))
    return len(parts) <= _SHORT_GUARD and not any(isinstance(x, ir.Query | ir.Call) for x in parts)


def free_variables(code: Sequence[ir.Node | None], *bound: ir.Variable) -> list[ir.Variable]:
    """The variables that the code reads but does not itself give a value."""
    own = set(bound)
    read: dict[ir.Variable, None] = {}
    for node in ir.walk(*code):
        match node:
            case ir.Local():
                read[node.variable] = None
            case ir.Query(variable=given) | ir.Run(result=ir.Variable() as given):
                own.add(given)
            case ir.Assign(target=ir.Local(variable=given)):
                own.add(given)
    return [variable for variable in read if variable not in own]


def invariants(query: ir.Query) -> list[ir.Expr]:
    """The largest parts of a query that are the same for every item, if they are not trivial."""
    found: list[ir.Expr] = []

    def measure(expr: ir.Node, varying: frozenset[ir.Variable]) -> tuple[int, set[ir.Variable]]:
        """Its size, and which of the varying variables it reads. Adds to what is found."""
        if isinstance(expr, ir.Local):
            return 0, {expr.variable} & varying
        own = {expr.variable} if isinstance(expr, ir.Query) else set()
        before, size, read = len(found), 1, set[ir.Variable]()
        for child in filter(None, ir.children(expr)):
            child_size, child_read = measure(child, varying | own)
            size, read = size + child_size, read | child_read
        read -= own
        # Making a list pays for a pass over it, so it stays with whatever makes that pass.
        is_list = isinstance(expr, ir.Query) and not expr.summary
        is_costly = size >= _SMALLEST_INVARIANT or isinstance(expr, ir.Call)
        if isinstance(expr, ir.Applied | ir.Query) and is_costly and not (read or is_list):
            found[before:] = [expr]
        return size, read

    for part in filter(None, (query.condition, query.value)):
        measure(part, frozenset([query.variable]))
    return found


def access_path(expr: ir.Expr) -> Hashable | None:
    """Equal for two expressions that read the same thing. None if it cannot be told."""
    if isinstance(expr, ir.Local):
        return expr.variable
    if isinstance(expr, ir.Const):
        return (expr.value,)
    if isinstance(expr, ir.Query):
        return None
    steps = [access_path(argument) for argument in expr.arguments]
    return None if None in steps else (expr.operation, expr.subject, *steps)
