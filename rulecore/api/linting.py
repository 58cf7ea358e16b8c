"""Finds what is wrong with a ruleset without playing it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from rulecore.api.loading import Ruleset, build
from rulecore.diagnostics import Diagnostic


def lint(
    ruleset: Ruleset,
    *,
    variants: Iterable[Ruleset] = (),
    settings: Mapping[str, object] | None = None,
) -> list[Diagnostic]:
    """Every error and warning, in order of file and line."""
    return build(ruleset, variants, settings, scenarios=True).report.diagnostics
