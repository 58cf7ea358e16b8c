"""Finds what is wrong with a ruleset without playing it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path

from rulecore.api.claims import false_claims, title
from rulecore.api.loading import Build, Ruleset, build, collector_paused
from rulecore.check import symbols as s
from rulecore.check.warnings import find_warnings
from rulecore.check.warnings.reporting import Warner
from rulecore.check.world import World
from rulecore.diagnostics import Diagnostic
from rulecore.engine.program import Program
from rulecore.engine.state import GameState
from rulecore.wording import in_words


def lint(
    ruleset: Ruleset,
    *,
    variants: Iterable[Ruleset] = (),
    settings: Mapping[str, object] | None = None,
) -> list[Diagnostic]:
    """Every error, or if there is none then every warning, in order of file and line."""
    return examine(ruleset, variants, settings).report.diagnostics


@collector_paused()
def examine(
    ruleset: Ruleset,
    variants: Iterable[Ruleset] = (),
    settings: Mapping[str, object] | None = None,
    *,
    unsaved: Mapping[Path, str] | None = None,
) -> Build:
    """A build whose report has the warnings too."""
    built = build(ruleset, variants, settings, scenarios="unaltered", unsaved=unsaved)
    if built.world and not built.report.failed:
        warner = Warner(built.world, built.loader, built.addresses)
        programs = list(built.programs.values())
        find_warnings(built.world, programs, warner)
        _warn_of_failed_checks(built.world, programs, warner)
    return built


def _warn_of_failed_checks(world: World, programs: list[Program], warner: Warner) -> None:
    failures: dict[s.Readout, dict[int, str]] = {}
    for program in programs:
        for check, how in false_claims(world, GameState(program, 0, False, False), "check"):
            failures.setdefault(check, {})[program.players] = how
    for check, ways in failures.items():
        message = f"{title(check)} {ways[min(ways)]}"
        if len(ways) < len(programs):
            message += f" with {in_words([*map(str, ways)], 'or')} players"
        if warner.is_topmost(check.span):
            warner.warn("check-failed", check.span, message, "mend the rules, or the check")
        # A private check is about its own game alone.
        elif not (check.name.startswith("_") or warner.is_silenced("check-failed", check.span)):
            hint = f"it is at {check.span}; if that is meant, add `remove {check.name}`"
            warner.warn("check-failed", warner.variant_line(), message, hint)
