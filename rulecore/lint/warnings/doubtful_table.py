"""Tables that load, but perhaps not as their author meant."""

from __future__ import annotations

from collections.abc import Iterator

from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject


def check(subject: Subject) -> Iterator[Finding]:
    for layer in subject.linked.layers:
        for table in layer.tables:
            yield from (Finding(*doubt) for doubt in table.doubts)
