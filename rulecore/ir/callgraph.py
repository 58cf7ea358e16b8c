"""What follows from which routine calls which."""

from __future__ import annotations

from collections.abc import Iterable

from rulecore.ir import symbols as s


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


def with_callees(seeds: Iterable[s.Routine], found: set[s.Routine] | None = None) -> set[s.Routine]:
    """The seeds, and every routine that one of them calls, added to any `found` earlier."""
    waiting, found = list(seeds), set() if found is None else found
    found.update(waiting)
    while waiting:
        for callee in waiting.pop().calls:
            if callee not in found:
                found.add(callee)
                waiting.append(callee)
    return found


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
