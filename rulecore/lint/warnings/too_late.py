"""Rules that change or cancel an event when it is too late, in ways that the checker allows."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache, partial

from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject


def check(subject: Subject) -> Iterator[Finding]:
    yield from _through_procedures(subject)
    # Code with errors has gaps, which might have raised the event in time.
    if subject.assemblies:
        yield from _through_causes(subject)


def _through_procedures(subject: Subject) -> Iterator[Finding]:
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


def _through_causes(subject: Subject) -> Iterator[Finding]:
    """`cancel event.cause`, where the event is only raised once its cause has taken effect."""
    cancels = [each for flow in subject.flows.values() for each in flow.uses(ops.CANCEL)]
    # Events that may have any cause, at any time: a replacement has the cause of what it replaces.
    free = {x.subject for each in cancels for x in each.arguments[1:] if isinstance(x, ir.NewEvent)}
    free.update(x for x in subject.ruleset.events if x.is_play or x is subject.ruleset.moved)
    in_time = cache(partial(_raised_while_pending, subject))
    for rule in subject.ruleset.all(s.Rule):
        if not rule.body or rule.events & free:
            continue
        for cause in (each.arguments[0] for each in subject.flows[rule.body].uses(ops.CANCEL)):
            causes = cause.type.present.events
            if _is_cause_of(cause, rule.body.variables[0]) and not rule.events & in_time(causes):
                what = f"`{next(iter(causes)).name}`" if len(causes) == 1 else "the cause"
                message = f"{what} has taken effect by the time that this rule runs"
                yield Finding(cause.span, message, f"stop {what} in a `before` rule of its own")


def _is_cause_of(expression: ir.Expr, event: ir.Variable) -> bool:
    match expression:
        case ir.Op(operation=ops.CAUSE, arguments=[ir.Local(variable=variable)]):
            return variable is event
    return False


def _raised_while_pending(subject: Subject, causes: frozenset[s.Event]) -> set[s.Event]:
    """What the costs and `before` rules of these events raise. No events stands for all."""
    reach = subject.reach
    waiting: list[s.Routine | s.Event | None] = []
    for cause in causes or subject.ruleset.events:
        waiting += [cause.cost, *(x.body for x in reach.rules[cause] if x.timing == "before")]
    raised: set[s.Event] = set()
    seen: set[s.Routine] = set()
    while waiting:
        if isinstance(step := waiting.pop(), s.Event):
            raised.add(step)
        elif step and step not in seen:
            seen.add(step)
            waiting += reach.consequences(step)
    return raised
