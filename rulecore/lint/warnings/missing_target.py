"""A change to a target that some of the possible plays lack, with no test that it is there."""

from __future__ import annotations

from collections.abc import Iterator

from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject


def check(subject: Subject) -> Iterator[Finding]:
    ruleset, flows = subject.ruleset, subject.flows
    guarded = [(rule.body, [rule.condition]) for rule in ruleset.all(s.Rule)]
    guarded += [(x.body, [way.condition for way in x.answers]) for x in ruleset.events if x.answers]
    for body, conditions in guarded:
        changed = [each.target for each in flows[body].assignments] if body else []
        for target in (each for each in changed if isinstance(each, ir.EventField)):
            name, events = target.subject, target.arguments[0].type.events
            lacking = sorted(event.name for event in events if not event.parameter(name))
            reads = (x for c in (body, *conditions) if c for x in flows[c].uses(ops.EVENT_FIELD))
            if lacking and not any(x.subject == name and x not in changed for x in reads):
                message = f"`{lacking[0]}` has no target `{name}` to change"
                yield Finding(target.span, message, f"test `event.{name} != none` first")
