"""Writes out the declarations that others stand for, once every variant has been applied.

`cell square for row in 1 to 2, column in 1 to 2` stands for `square_1_1` to `square_2_2`, each with
those two fields set. An `action` under a card's `while in` is a declaration of its own too.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product
from math import prod

from attrs import evolve

from rulecore import limits
from rulecore.diagnostics import CompileError, Report
from rulecore.link.linker import Linked
from rulecore.link.names import Key
from rulecore.spelling import did_you_mean
from rulecore.syntax import nodes as n


def expand(linked: Linked, report: Report) -> None:
    """Changes `linked.definitions`, keeping their order."""
    written, expanded = dict(linked.definitions), linked.definitions
    if not any(isinstance(node, n.Composite) and _expands(node) for node in written.values()):
        return
    expanded.clear()
    for key, node in written.items():
        if not (isinstance(node, n.Composite) and _expands(node)):
            expanded[key] = node
            continue
        try:
            room = limits.DECLARATIONS - len(expanded)
            entries = _entries(linked, written, node, room) if node.product else [node]
            for each in (made for entry in entries for made in (entry, *_actions(entry))):
                _add(linked, written, key, each, is_original=each is node)
        except CompileError as error:
            report.add(error.diagnostic)
            linked.broken.add(key.name)
            report.mute("unknown-name")


def _expands(node: n.Composite) -> bool:
    return bool(node.product) or any(clause.items for clause in node.clauses)


def _add(
    linked: Linked,
    written: dict[Key, n.Definition],
    origin: Key,
    node: n.Composite,
    *,
    is_original: bool,
) -> None:
    key = origin if is_original else linked.names.key(node.name)
    rival = None if is_original else written.get(key) or linked.definitions.get(key)
    if rival:
        message = f"`{key.name}`, which this declares, is already declared at {rival.name.span}"
        raise CompileError("duplicate", node.name.span, message, "choose another name")
    linked.definitions[key] = node
    linked.names.authors.setdefault(key, [linked.names.layer_of[node.name.span.file]])
    linked.edits.setdefault(key, linked.edits[origin])


def _actions(card: n.Composite) -> Iterator[n.Composite]:
    for clause in card.clauses:
        for item in clause.items:
            if isinstance(item, n.Composite):
                yield evolve(item, of=card.name, clauses=(*item.clauses, evolve(clause, items=())))


def _entries(
    linked: Linked, written: dict[Key, n.Definition], node: n.Composite, room: int
) -> list[n.Composite]:
    factors = [_values(linked, written, factor.source) for factor in node.product]
    if prod(map(len, factors)) > room:
        message = f"a ruleset has up to {limits.DECLARATIONS:,} declarations"
        raise CompileError("limit", node.span, message)
    entries = []
    for values in product(*factors):
        name = evolve(node.name, text="_".join([node.name.text, *map(_spelt, values)]))
        pairs = zip(node.product, values, strict=True)
        fields = (n.Clause(each.span, "=", each.variable, value) for each, value in pairs)
        clauses, names = (*fields, *node.clauses), tuple(each.variable for each in node.product)
        entries.append(evolve(node, name=name, clauses=clauses, product=(), factors=names))
    return entries


def _values(linked: Linked, written: dict[Key, n.Definition], source: n.Expr) -> list[n.Expr]:
    match source:
        case n.Operation(
            operator="to", operands=(n.Literal(value=int(low)), n.Literal(value=int(high)))
        ):
            numbers = range(low, min(high, low + limits.DECLARATIONS) + 1)
            return [n.Literal(source.span, number) for number in numbers]
        case n.ListOf() if all(isinstance(item, n.Name | n.Literal) for item in source.items):
            return list(source.items)
        case n.Every():
            return _entries_of(linked, written, source.type_name)
    message = "these must be known before anything is worked out"
    hint = "write plain numbers like `2 to 14`, a list like `[red, blue]`, or `every` and a type"
    raise CompileError("not-constant", source.span, message, hint)


def _entries_of(linked: Linked, written: dict[Key, n.Definition], owner: n.Name) -> list[n.Expr]:
    if linked.names.find(owner, written, is_type=True) is None:
        hint = did_you_mean(owner.text, (key.name for key in written if key.is_type))
        raise CompileError("unknown-name", owner.span, f"no type is called `{owner.text}`", hint)
    found: list[n.Expr] = []
    for node in written.values():
        if isinstance(node, n.Composite) and node.word == "entry" and node.of == owner:
            if node.product:
                message = f"the entries of `{owner.text}` come from a `for` themselves"
                raise CompileError("not-constant", owner.span, message, "repeat that `for` here")
            # The entry's own name, which is found even if a variant has added it.
            found.append(node.name)
    return found


def _spelt(value: n.Expr) -> str:
    if isinstance(value, n.Literal):
        return str(value.value).lower().replace("-", "minus_")
    assert isinstance(value, n.Name)
    return value.text
