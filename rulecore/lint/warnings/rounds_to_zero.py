"""A fraction such as `1 / 2`, which is 0."""

from __future__ import annotations

from collections.abc import Iterator

from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject


def check(subject: Subject) -> Iterator[Finding]:
    for flow in subject.flows.values():
        for division in flow.uses(ops.DIVIDE):
            match division.arguments:
                case (ir.Const(value=int(top)), ir.Const(value=int(bottom))) if 0 < top < bottom:
                    message = f"numbers are whole, so `{top} / {bottom}` is 0"
                    yield Finding(division.span, message, f"multiply first: `n * {top} / {bottom}`")
