"""A variant's new default for a field that every entry sets for itself."""

from __future__ import annotations

from collections.abc import Iterator

from rulecore.ir import symbols as s
from rulecore.lint.reporter import Finding, Unused
from rulecore.lint.subject import Subject


def check(subject: Subject) -> Iterator[Finding]:
    layer_of = subject.linked.names.layer_of
    for owner in (*subject.ruleset.all(s.EntryType), *subject.ruleset.all(s.Deck)):
        for name, span in owner.unused_defaults.items():
            # A game may well give a default for the entries that variants will add.
            if layer_of.get(span.file) is not layer_of.get(owner.span.file):
                message = f"this changes nothing: each `{owner.name}` has a `{name}` of its own"
                hint = f"to change them all, build on `previous`, like `{name} = previous * 2`"
                yield Unused(span, message, hint)
