"""An `after` rule that gives its event to a procedure that changes or cancels it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator

from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject


def check(subject: Subject) -> Iterator[Finding]:
    # For each procedure, the places of the parameters whose events it changes.
    changing: dict[s.Routine, set[int]] = defaultdict(set)
    for routine, flow in subject.flows.items():
        targets = (each.target for each in flow.assignments)
        events = [each.arguments[0] for each in targets if isinstance(each, ir.EventField)]
        events += [each.arguments[0] for each in flow.uses(ops.CANCEL)]
        for call in (each for each in flow.uses(ops.RUN) if isinstance(each, ir.Call)):
            for given in (call.arguments[place] for place in sorted(changing[call.subject])):
                events.append(given)
                if isinstance(given, ir.Local) and given.variable.is_finished_event:
                    message = f"`{call.subject.name}` changes this event, which has happened by now"
                    yield Finding(given.span, message, "write `before` in place of `after`")
        variables = {each.variable for each in events if isinstance(each, ir.Local)}
        changing[routine] = {place for place, x in enumerate(routine.variables) if x in variables}
