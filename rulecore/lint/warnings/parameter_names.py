"""A `replace` whose parameters have other names, or the same names in another order."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise

from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject
from rulecore.syntax import nodes as n


def check(subject: Subject) -> Iterator[Finding]:
    for key, edits in subject.linked.edits.items():
        nodes = (x.node.definition if isinstance(x.node, n.Replace) else x.node for x in edits)
        for old, new in pairwise(x for x in nodes if isinstance(x, n.Routine | n.Composite)):
            names = [parameter.name.text for parameter in old.parameters]
            for earlier, parameter in zip(names, new.parameters, strict=False):
                if parameter.name.text != earlier:
                    message = f"those who call `{key.name}` give `{earlier}` in this place"
                    kept = "order" if parameter.name.text in names else "names"
                    hint = f"keep the {kept} `({', '.join(names)})`"
                    yield Finding(parameter.name.span, message, hint)
                    break
