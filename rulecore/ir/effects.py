"""What each routine may do, the routines that it calls included."""

from __future__ import annotations

from functools import cached_property

from rulecore import kinds as k
from rulecore.ir import flow
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.ir.callgraph import callees_first, with_callees, with_callers
from rulecore.ir.ruleset import CheckedRuleset
from rulecore.ir.signatures import PAUSES, READS

_MOST_STATE_READ = 32


class Effects:
    def __init__(self, ruleset: CheckedRuleset) -> None:
        self._routines = routines = ruleset.routines
        self._readouts = ruleset.readouts
        # `recursive` has one routine from every circle of calls, where the depth is counted.
        self.callees_first, self.recursive = callees_first(routines)
        # The routines whose results can change as a game goes on.
        self.reading_play = with_callers(
            routines, (each for each in routines if each.reads_play_at)
        )

    @cached_property
    def recursing(self) -> set[s.Routine]:
        """The routines that can come to a circle of calls."""
        return with_callers(self._routines, self.recursive)

    @cached_property
    def _pausing(self) -> set[s.Routine]:
        return with_callers(self._routines, filter(_pauses_itself, self._routines))

    def can_pause(self, action: ir.Applied) -> bool:
        if (routines := callees(action)) is not None:
            return not self._pausing.isdisjoint(routines)
        return PAUSES in action.operation.effects

    @cached_property
    def state_read(self) -> dict[s.Routine, frozenset[s.StateVariable] | None]:
        """For each display's code, the state that it reads: None if much, or a card or event."""
        found: dict[s.Routine, frozenset[s.StateVariable] | None] = {}
        shown = with_callees(x.read for x in self._readouts if x.read and x.word == "display")
        for routine in filter(shown.__contains__, self.callees_first):
            parts = [_own_state_read(routine), *map(found.get, routine.calls)]
            read = frozenset().union(*filter(None, parts))
            found[routine] = read if None not in parts and len(read) <= _MOST_STATE_READ else None
        return found

    def may_recurse(self, action: ir.Applied) -> bool:
        return not self.recursive.isdisjoint(callees(action) or ())

    def is_memoized(self, routine: s.Routine) -> bool:
        """A function of one player or entry that play cannot change is worked out once."""
        kinds = [variable.type.kind for variable in routine.variables]
        return (
            routine.mode in ("function", "constant")
            and kinds in ([], [k.PLAYER], [k.ENTRY])
            and routine not in self.reading_play
            and routine not in self.recursive
        )


def callees(action: ir.Applied) -> list[s.Routine] | None:
    """The procedures that an action may run directly. None if it is the engine that acts."""
    if isinstance(action, ir.Perform):
        return [entry.effect for entry in action.subject.entries if entry.effect]
    return [action.subject] if isinstance(action, ir.Call) and action.operation is ops.RUN else None


def _own_state_read(function: s.Routine) -> frozenset[s.StateVariable] | None:
    read = set()
    for node in ir.walk(*function.body):
        if isinstance(node, ir.State) and not node.type.mentions(k.CARD):
            read.add(node.subject)
        elif isinstance(node, ir.Apply) and READS in node.operation.effects:
            return None
    return frozenset(read)


def _pauses_itself(routine: s.Routine) -> bool:
    return routine.mode == "procedure" and any(
        isinstance(each, ir.Run)
        and PAUSES in each.action.operation.effects
        and each.action.operation not in (ops.RUN, ops.PERFORM)
        for each, _ in flow.statements(routine.body)
    )
