"""State that nothing reads."""

from __future__ import annotations

from collections.abc import Iterator

from rulecore import kinds as k
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.lint.flow import state_of
from rulecore.lint.reporter import Finding, Unused
from rulecore.lint.subject import Subject


def check(subject: Subject) -> Iterator[Finding]:
    ruleset = subject.ruleset
    variables = ruleset.all(s.StateVariable)
    # With no display hints all state is shown, which is no sign that the author had a use for it.
    places = {variable.span for variable in variables if not variable.label}
    unasked = {readout.read for readout in ruleset.readouts if readout.span in places}
    unread: set[s.StateVariable | None] = set(variables)
    # Tables show a card's labelled state on the card.
    unread -= {x for x in variables if x.label and any(key.kind is k.CARD for key in x.keys)}
    written = set()
    for routine, flow in subject.flows.items():
        if routine in unasked or not (mentions := flow.uses(ops.STATE)):
            continue
        updates: set[ir.Node] = set()
        for assignment in flow.assignments:
            if state := state_of(assignment.target):
                written.add(state)
                updates.update(part for part in ir.walk(assignment) if state_of(part) is state)
        unread -= {state_of(each) for each in mentions if each not in updates}
    for scenario in ruleset.scenarios if unread else ():
        unread -= {state_of(node) for node in ir.walk(*scenario.script.body)}
    for variable in variables:
        if variable in unread:
            how = "is changed, but never read" if variable in written else "is never used"
            hint = 'use it in a rule, give it a "Label" so that it is shown, or delete it'
            yield Unused(variable.span, f"`{variable.name}` {how}", hint)
