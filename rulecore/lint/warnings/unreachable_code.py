"""Code that can never run."""

from __future__ import annotations

from collections.abc import Iterator

from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir.callgraph import with_callees
from rulecore.lint.flow import is_always
from rulecore.lint.reporter import Finding, Unused
from rulecore.lint.subject import Subject


def check(subject: Subject) -> Iterator[Finding]:
    ruleset, flows = subject.ruleset, subject.flows.values()
    for span, reason in (dead for flow in flows for dead in flow.dead):
        yield Unused(span, f"this can never run: {reason}", "move it, or delete it")
    for rule in ruleset.all(s.Rule):
        if is_always(rule.condition, False):
            message = f"`{rule.name}` can never fire: its `when` is never true"
            yield Unused(rule.span, message, "change it, or delete it")
    for routine in _uncalled(subject):
        hint = "call it where it is needed, or delete it"
        yield Unused(routine.span, f"nothing calls `{routine.name}`", hint)
    performed = {each.subject for flow in flows for each in flow.uses(ops.PERFORM)}
    for owner in ruleset.all(s.EntryType):
        effects = filter(None, (entry.effect for entry in owner.entries))
        idle = [effect for effect in effects if subject.reporter.is_topmost(effect.span)]
        if idle and owner not in performed:
            message = f"this can never run: nothing performs the effect of any `{owner.name}`"
            hint = f"write `perform(player, {owner.name})` where it should happen"
            yield Finding(idle[0].span, message, hint)


def _uncalled(subject: Subject) -> Iterator[s.Routine]:
    """The head of each group of routines that nothing else calls, not those that only it calls."""
    ruleset = subject.ruleset
    declared = [
        each for each in ruleset.all(s.Routine) if each not in ruleset.entry_points.values()
    ]
    called = {callee for routine in ruleset.routines for callee in routine.calls}
    reached = with_callees({*ruleset.routines} - {*declared})
    for routine in sorted(declared, key=lambda routine: routine in called):
        if routine not in reached:
            yield routine
            with_callees([routine], reached)
