"""Games that cannot end."""

from __future__ import annotations

from rulecore.check import ir
from rulecore.check import symbols as s
from rulecore.check.warnings.flow import state_of
from rulecore.check.warnings.reach import Reach
from rulecore.check.warnings.reporting import Warner
from rulecore.wording import quoted

# Operations whose results change only if state does.
_READS_NO_PLAY = {
    *("state", "call", "setting", "field", "players", "player_count", "same", "tuple"),
    *("+", "-", "*", "/", "mod", "==", "!=", "<", "<=", ">", ">=", "and", "or", "not"),
    *("abs", "min", "max", "min_of", "max_of", "sum", "count", "any", "all", "has_items"),
    *("most", "least"),
}


def warn_of_no_ending(reach: Reach, warner: Warner) -> None:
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
    main = reach.world.named("main")
    span = main.span if main and warner.is_topmost(main.span) else warner.variant_line()
    warner.warn("endless-game", span, f"this game cannot end: {reason}", hint)


def _frozen_state(
    reach: Reach, test: ir.Expr, written: set[s.StateVariable]
) -> list[s.StateVariable]:
    """The state that a test reads, if play can change neither that nor anything else in it."""
    found, seen = [], set()
    waiting = list(ir.walk(test))
    while waiting:
        part = waiting.pop()
        if isinstance(part, ir.Local) and not part.type.mentions("player"):
            return []
        if not isinstance(part, ir.Op):
            continue
        if part.name not in _READS_NO_PLAY:
            return []
        if state := state_of(part):
            if state in written or not (state.initial and ir.constant_result(state.initial)):
                return []
            found.append(state)
        elif part.name == "call" and part.subject not in seen:
            seen.add(part.subject)
            waiting += reach.flows[part.subject].expressions
    return found
