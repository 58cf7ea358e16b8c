"""Two variants that know nothing of each other, and give another result if stacked the other way.

Each builds on `previous` in one place, or changes one field of an event in a `before` rule. Two
changes of one kind, such as two sums or two `or`s, come to the same in either order.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from rulecore.diagnostics import Span
from rulecore.link.conflicts import wraps
from rulecore.link.layers import Layer, is_bundled
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject
from rulecore.syntax import nodes as n

_KINDS = {"+": "sum", "-": "sum", "*": "product", "/": "product", "or": "or", "and": "and"}
# Kinds of change besides those: one that no other can be swapped with, a block that always calls
# `previous` with what it was given, and the value left as it is.
_OTHER, _ADDITION, _NOTHING = "other", "addition", "nothing"
_MOST_COMPARED = 20


class _Change(NamedTuple):
    layer: Layer
    span: Span
    kind: str
    # What its `when` requires some values to be equal to.
    requires: dict[n.Expr, n.Expr]


def check(subject: Subject) -> Iterator[Finding]:
    if sum(layer.is_variant for layer in subject.linked.layers) < 2:
        return
    for what, changes in (*_wrappers(subject), *_rules(subject)):
        for place, later in enumerate(changes[:_MOST_COMPARED]):
            if earlier := next((x for x in changes[:place] if _order_matters(x, later)), None):
                first, second = earlier.layer.name, later.layer.name
                message = (
                    f"`{second}` changes {what} after `{first}` does, and the other order gives "
                    f"another result: see {earlier.span} and {later.span}"
                )
                hint = "to fix the order, put a `requires` line in the one that should come second"
                yield Finding(_place(subject, later, earlier), message, hint)


def _place(subject: Subject, *changes: _Change) -> Span:
    """A line in a variant that was asked about, and if possible in one of the author's own."""
    named = [change for change in changes if subject.reporter.is_named(change.span)]
    named.sort(key=lambda change: is_bundled(change.layer.address))
    return named[0].span if named else subject.reporter.variant_line()


def _order_matters(first: _Change, second: _Change) -> bool:
    if second.layer.outranks(first.layer) or first.layer.outranks(second.layer):
        return False
    shared = first.requires.keys() & second.requires.keys()
    if any(first.requires[each] != second.requires[each] for each in shared):
        return False
    kinds = {first.kind, second.kind}
    return _NOTHING not in kinds and (len(kinds) > 1 or _OTHER in kinds)


def _wrappers(subject: Subject) -> Iterator[tuple[str, list[_Change]]]:
    for key, edits in subject.linked.edits.items():
        by_part: dict[Hashable, list[_Change]] = defaultdict(list)
        for edit in edits[1:]:
            if wraps(node := edit.node):
                span = node.name.span if isinstance(node, n.Routine) else node.span
                by_part[edit.part].append(_Change(edit.layer, span, _kind_of(node), {}))
        yield from ((f"`{key.name}`", changes) for changes in by_part.values())


def _kind_of(node: n.Node) -> str:
    given = [each.name for each in node.parameters] if isinstance(node, n.Routine) else []
    name = n.Name(node.span, "previous")
    call = n.Call(node.span, name, tuple(n.Argument(node.span, None, each) for each in given))
    match node:
        case n.Clause(value=n.Text()):
            return _ADDITION
        case n.Set(value=value) | n.Clause(value=n.Expr() as value):
            return _kind_of_formula(value, (name,))
        case n.Routine(word="function", body=(n.Return(value=n.Expr() as value),)):
            return _kind_of_formula(value, (name, call))
        case n.Routine(word="procedure", body=body) | n.Clause(body=body):
            for statement in body:
                if isinstance(statement, n.Do) and statement.call in (name, call):
                    return _ADDITION
                if any(_diverts(part) for part in n.walk(statement)):
                    break
    return _OTHER


def _diverts(part: n.Node) -> bool:
    """Whether it may keep `previous` from running, or change what that is given."""
    return isinstance(part, n.Return) or (
        isinstance(part, n.Assign) and isinstance(part.target, n.Name)
    )


def _kind_of_formula(value: n.Expr, olds: tuple[n.Expr, ...]) -> str:
    if value in olds:
        return _NOTHING
    if isinstance(value, n.Call) and value.name.text in ("min", "max"):
        kind, parts = value.name.text, tuple(each.value for each in value.arguments)
    elif isinstance(value, n.Operation) and value.operator in _KINDS:
        kind, parts = _KINDS[value.operator], value.operands
    else:
        return _OTHER
    using = [x for x in parts if any(part in olds for part in n.walk(x))]
    is_inverse = isinstance(value, n.Operation) and value.operator in "-/" and using != [parts[0]]
    if len(using) != 1 or is_inverse:
        return _OTHER
    return kind if _kind_of_formula(using[0], olds) in (kind, _NOTHING) else _OTHER


def _rules(subject: Subject) -> Iterator[tuple[str, list[_Change]]]:
    found: dict[str, list[_Change]] = defaultdict(list)
    for rule in subject.linked.definitions.values():
        if not (isinstance(rule, n.Rule) and rule.timing == "before"):
            continue
        layer, event = subject.linked.names.layer_of[rule.span.file], n.Name(rule.span, "event")
        for line in (x for x in n.walk(rule) if isinstance(x, n.Assign) and layer.is_variant):
            if isinstance(field := line.target, n.Member) and field.owner == event:
                kind = _kind_of_formula(line.value, (field,)) if line.operator == "=" else "sum"
                change = _Change(layer, line.span, kind, dict(_equalities(rule.condition)))
                found[f"the `{field.name.text}` of `{rule.trigger.text}`"].append(change)
    yield from found.items()


def _equalities(test: n.Expr | None) -> Iterator[tuple[n.Expr, n.Expr]]:
    match test:
        case n.Operation(operator="and", operands=sides):
            for side in sides:
                yield from _equalities(side)
        case n.Operation(operator="==", operands=(value, n.Name() | n.Literal() as fixed)):
            yield value, fixed
