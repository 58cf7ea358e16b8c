"""A `check` that does not hold, for some number of players."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from itertools import product

from rulecore.engine.budget import SharedBudget
from rulecore.engine.state import GameState
from rulecore.ir import symbols as s
from rulecore.lint.invariants import failure
from rulecore.lint.reporter import Finding
from rulecore.lint.subject import Subject
from rulecore.wording import in_words

NEEDS_WHOLE_GAME = True


def check(subject: Subject) -> Iterator[Finding]:
    reporter = subject.reporter
    checks = [readout for readout in subject.ruleset.readouts if readout.word == "check"]
    failures: dict[s.Readout, dict[int, str]] = defaultdict(dict)
    budget = SharedBudget("the checks")
    states = {
        n: GameState(each.constants, 0, False, False)
        for n, each in subject.assemblies.items()
        if checks
    }
    for declared, players in product(checks, states):
        readout = subject.assemblies[players].readout(declared)
        if how := failure(declared, readout, states[players], budget):
            if budget.is_spent:
                place = (
                    declared.span if reporter.is_topmost(declared.span) else reporter.variant_line()
                )
                yield Finding(
                    place, how, "it and the later ones were not tested; make them quicker"
                )
                break
            failures[declared][players] = how
    for declared, ways in failures.items():
        message, span = ways[min(ways)], declared.span
        if len(ways) < len(subject.assemblies):
            message += f" with {in_words([*map(str, ways)], 'or')} players"
        if reporter.is_topmost(span):
            yield Finding(span, message, "mend the rules, or the check")
        # A private check is about its own game alone.
        elif not (declared.name.startswith("_") or reporter.is_silenced("check-failed", span)):
            hint = f"it is at {span}; if that is meant, add `remove {declared.name}`"
            yield Finding(reporter.variant_line(), message, hint)
