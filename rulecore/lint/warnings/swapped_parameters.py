"""A `replace` that gives the same parameter names in another order."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject
from rulecore.syntax import nodes as n


def check(subject: Subject) -> Iterator[Finding]:
    for key, edits in subject.linked.edits.items():
        nodes = (x.node.definition if isinstance(x.node, n.Replace) else x.node for x in edits)
        for old, new in pairwise(node for node in nodes if isinstance(node, n.Routine)):
            names = [parameter.name.text for parameter in old.parameters]
            for earlier, parameter in zip(names, new.parameters, strict=False):
                if parameter.name.text != earlier and parameter.name.text in names:
                    message = f"those who call `{key.name}` give `{earlier}` in this place"
                    hint = f"keep the order `({', '.join(names)})`"
                    yield Finding(parameter.name.span, message, hint)
                    break
