"""A variant's name that hides one from its game, from what it builds on, or from `std`."""

from __future__ import annotations

from collections.abc import Iterator

from rulecore.ir import symbols as s
from rulecore.ir.ruleset import owner_of
from rulecore.link.merging import sort_of
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject
from rulecore.syntax import nodes as n


def check(subject: Subject) -> Iterator[Finding]:
    yield from _declarations(subject)
    yield from _fields(subject)


def _declarations(subject: Subject) -> Iterator[Finding]:
    linked = subject.linked
    for key, hidden in linked.definitions.items():
        plain = key._replace(home=None)
        if key.home is None or key.name.startswith("_") or plain not in linked.definitions:
            continue
        first = linked.edits[plain][0]
        if first.layer.is_variant and isinstance(first.node, n.Definition):
            sort, owner = sort_of(hidden), key.home.name
            message = (
                f"`{owner}` has its own `{key.name}`, at {hidden.name.span}; this one hides it"
            )
            hint = "to keep both, rename this one"
            if sort == sort_of(first.node) and not key.home.is_standard:
                hint += f"; to put it in the place of `{owner}`'s, start the line with `replace`"
            yield Finding(first.node.name.span, message, hint)


def _fields(subject: Subject) -> Iterator[Finding]:
    """State or a zone that is `per` a type is read with a dot, as that type's fields are."""
    ruleset, names = subject.ruleset, subject.linked.names
    for symbol in (*ruleset.all(s.StateVariable), *ruleset.all(s.Zone)):
        owner = owner_of(symbol)
        if owner and owner.table and (field := ruleset.fields_of(owner).get(symbol.name)):
            own, hidden = (
                (symbol, field) if names.hides(symbol.span, field.span) else (field, symbol)
            )
            message = f"every {owner} has its own `{own.name}`, at {hidden.span}; this one hides it"
            yield Finding(own.span, message, "to keep both, rename this one")
