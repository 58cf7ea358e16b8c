"""Finds what is wrong with a ruleset without playing it."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from pathlib import Path

from rulecore.api.loading import Build, Ruleset, build
from rulecore.collector import collector_paused
from rulecore.diagnostics import Diagnostic
from rulecore.link.given_files import Files
from rulecore.lint.linter import find_warnings
from rulecore.lint.reporter import Reporter
from rulecore.lint.subject import Subject
from rulecore.lint.translations import check_translations


def lint(
    ruleset: Ruleset,
    *,
    variants: Iterable[Ruleset] = (),
    settings: Mapping[str, object] | None = None,
    files: Files | None = None,
    language: Ruleset | None = None,
) -> list[Diagnostic]:
    """Every error and warning, in order of file and line."""
    return examine(ruleset, variants, settings, files=files, language=language).report.diagnostics


@collector_paused()
def examine(
    ruleset: Ruleset,
    variants: Iterable[Ruleset] = (),
    settings: Mapping[str, object] | None = None,
    *,
    unsaved: Mapping[Path, str] | None = None,
    files: Files | None = None,
    language: Ruleset | None = None,
) -> Build:
    """A build whose report has the warnings too."""
    built = build(
        ruleset,
        variants,
        settings,
        scenarios="unaltered",
        unsaved=unsaved,
        files=files,
        language=language,
    )
    # Past a limit, the checked program may be too large or too deep to walk.
    if built.checked and all(found.code != "limit" for found in built.report.diagnostics):
        find_warnings(subject_of(built))
    if built.stages:
        layers = built.stages.linked.layers
        check_translations(built.loader, layers, built.addresses, built.translation, built.report)
    return built


def subject_of(built: Build) -> Subject:
    """Warnings about it go to the build's report."""
    assert built.linked is not None
    assert built.checked is not None
    ruleset = built.checked.ruleset
    reporter = Reporter(built.report, built.linked, built.loader, built.addresses, ruleset.gaps)
    assemblies = built.stages.assemblies if built.stages else {}
    return Subject(built.linked, ruleset, assemblies, reporter)
