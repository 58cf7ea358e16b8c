"""What follows from which routine calls which."""

from __future__ import annotations

from collections.abc import Iterable

from rulecore.check import symbols as s
from rulecore.check.world import World


def with_callers(routines: list[s.Routine], seeds: Iterable[s.Routine]) -> set[s.Routine]:
    """The seeds, and every routine that calls one of them, however indirectly."""
    callers: dict[s.Routine, list[s.Routine]] = {}
    for routine in routines:
        for callee in routine.calls:
            callers.setdefault(callee, []).append(routine)
    waiting = list(seeds)
    found = set(waiting)
    while waiting:
        for caller in callers.get(waiting.pop(), ()):
            if caller not in found:
                found.add(caller)
                waiting.append(caller)
    return found


def reading_play(world: World) -> set[s.Routine]:
    """The routines whose results can change as a game goes on."""
    return with_callers(world.routines, (each for each in world.routines if each.reads_play_at))


def callees_first(routines: list[s.Routine]) -> tuple[list[s.Routine], set[s.Routine]]:
    """An order with callees before their callers, and a routine from every circle of calls."""
    order: list[s.Routine] = []
    is_finished: dict[s.Routine, bool] = {}
    recursive = set()
    for root in routines:
        if root in is_finished:
            continue
        is_finished[root] = False
        path = [(root, iter(root.calls))]
        while path:
            callee = next(path[-1][1], None)
            if callee is None:
                order.append(path.pop()[0])
                is_finished[order[-1]] = True
            elif callee not in is_finished:
                is_finished[callee] = False
                path.append((callee, iter(callee.calls)))
            elif not is_finished[callee]:
                recursive.add(callee)
    return order, recursive


def check_constants(world: World) -> None:
    changing = reading_play(world)
    for routine in world.routines:
        if routine.mode == "constant" and routine in changing:
            through_calls = (span for callee, span in routine.calls.items() if callee in changing)
            world.report.error(
                "not-constant",
                routine.reads_play_at or next(through_calls),
                f"`{routine.name}` is worked out before play, so it cannot depend on this",
                "it may use settings, fields and `player_count`, but no state or cards",
            )
