"""Games that cannot end."""

from __future__ import annotations

from collections.abc import Iterator

from rulecore import kinds as k
from rulecore.ir import nodes as ir
from rulecore.ir import symbols as s
from rulecore.lint.flow import state_of
from rulecore.lint.reachability import Reachability
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject
from rulecore.wording import quoted

NEEDS_WHOLE_GAME = True


def check(subject: Subject) -> Iterator[Finding]:
    reach = subject.reach
    flows = [flow for routine, flow in reach.flows.items() if routine in reach.routines]
    written = {state for flow in flows for state in flow.writes()}
    stuck: set[s.StateVariable] = set()
    for guards in (guards for flow in flows for guards in flow.endings):
        frozen = [state for guard in guards for state in _frozen_state(reach, guard, written)]
        if not frozen:
            return
        stuck.update(frozen)
    if stuck:
        names = quoted(sorted(state.name for state in stuck))
        reason, hint = f"its end depends on {names}, which nothing ever changes", None
    else:
        reason = "nothing that runs ever calls `end_game`"
        hint = 'write `end_game(winners, scores, "reason")` where someone has won'
    span = subject.reporter.or_variant_line(subject.ruleset.main_span)
    yield Finding(span, f"this game cannot end: {reason}", hint)


def _frozen_state(
    reach: Reachability, test: ir.Expr, written: set[s.StateVariable]
) -> list[s.StateVariable]:
    """The state that a test reads, if play can change neither that nor anything else in it."""
    found, seen = [], set[s.Routine]()
    waiting = list(ir.walk(test))
    while waiting:
        part = waiting.pop()
        if isinstance(part, ir.Local) and not part.type.mentions(k.PLAYER):
            return []
        if state := state_of(part):
            if state in written or not (state.initial and state.initial.constant):
                return []
            found.append(state)
        elif isinstance(part, ir.Call):
            waiting += reach.flows[part.subject].expressions if part.subject not in seen else []
            seen.add(part.subject)
        elif isinstance(part, ir.Apply) and not part.operation.is_pure:
            return []
    return found
