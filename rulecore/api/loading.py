"""Takes a ruleset through every stage, from the caller's names and paths to programs."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from attrs import Factory, define, field, frozen

from rulecore import limits
from rulecore.check.checker import Checked, check
from rulecore.collector import collector_paused
from rulecore.compile.assembly import Assembly
from rulecore.compile.compiler import Compiled
from rulecore.diagnostics import CompileError, Diagnostic, GiveUpError, Report, Span
from rulecore.engine.program import Program
from rulecore.errors import RulesetError, UsageError
from rulecore.ir.ruleset import CheckedRuleset
from rulecore.link import translations
from rulecore.link.given_files import Files, GivenFilesLoader
from rulecore.link.linker import Linked, Scenarios, link
from rulecore.link.loaders import DiskLoader, SourceLoader
from rulecore.link.translations import Translation
from rulecore.semantics import LATEST, Semantics
from rulecore.spelling import did_you_mean
from rulecore.translation.catalogs import PoFile, read_catalog
from rulecore.translation.language import ORIGINAL, Language

Ruleset = str | os.PathLike[str]

# How many builds are kept for reuse, and the most source that one of them may have.
_BUILDS_KEPT = 8
_MOST_CHARACTERS_KEPT = 300_000


class Stages(NamedTuple):
    """What each stage made of a ruleset with no errors. Builds of the same files share it."""

    linked: Linked
    checked: Checked
    compiled: Compiled
    # By the number of players.
    assemblies: dict[int, Assembly]

    @property
    def ruleset(self) -> CheckedRuleset:
        return self.checked.ruleset

    @property
    def constants(self) -> dict[int, Program]:
        return {players: assembly.constants for players, assembly in self.assemblies.items()}


@define
class Build:
    """How far a ruleset got. A later part is missing if an earlier one had errors."""

    loader: SourceLoader
    addresses: Sequence[str]
    settings: dict[str, object]
    semantics: Semantics = LATEST
    report: Report = Factory(Report)
    linked: Linked | None = None
    checked: Checked | None = None
    stages: Stages | None = None
    translation: Translation | None = None

    @property
    def language(self) -> Language:
        return self.sound().compiled.language or ORIGINAL

    def sound(self) -> Stages:
        if self.stages is None:
            raise RulesetError([x for x in self.report.diagnostics if x.severity == "error"])
        return self.stages

    def program(self, players: int) -> Program:
        return self.sound().assemblies[players].program


def build(
    ruleset: Ruleset,
    variants: Iterable[Ruleset] = (),
    settings: Mapping[str, object] | None = None,
    *,
    scenarios: Scenarios = "none",
    unsaved: Mapping[Path, str] | None = None,
    files: Files | None = None,
    language: Ruleset | None = None,
) -> Build:
    if isinstance(variants, str | os.PathLike) or not isinstance(variants, Iterable):
        raise UsageError("`variants` is a list of names or paths")
    if not isinstance(settings, Mapping | None):
        raise UsageError("`settings` maps the names of settings to their values")
    loader = DiskLoader(unsaved) if files is None else GivenFilesLoader(files)
    addresses: dict[str, None] = {}
    failed = Build(loader, (), {})
    with suppress(GiveUpError):
        for each in _distinct(chain([ruleset], variants)):
            if len(addresses) > limits.FILES:
                message = f"a ruleset has up to {limits.FILES} files"
                failed.report.give_up(Span(os.fsdecode(each)), message, "name fewer variants")
            try:
                addresses[_address(loader, each)] = None
            except CompileError as error:
                failed.report.add(error.diagnostic)
    try:
        chosen = None if language is None else translations.choose(loader, language)
    except CompileError as error:
        failed.report.add(error.diagnostic)
    if failed.report.failed:
        return failed
    built = build_from(
        loader, [*addresses], settings or {}, scenarios=scenarios, translation=chosen
    )
    if built.stages and built.translation:
        translations.require_known(loader, built.stages.linked.layers, built.translation)
    return built


@collector_paused()
def build_from(
    loader: SourceLoader,
    addresses: Sequence[str],
    settings: Mapping[str, object],
    *,
    scenarios: Scenarios = "none",
    semantics: Semantics = LATEST,
    translation: Translation | None = None,
) -> Build:
    """The files are always read and linked. The rest is reused if they say what they did before."""
    built = Build(loader, addresses, dict(settings), semantics)
    with suppress(GiveUpError):
        built.linked = link(loader, addresses, built.settings, built.report, scenarios=scenarios)
    if built.linked is None:
        return built
    language = _language(built, built.linked, translation) if translation else None
    if built.report.failed or sum(map(len, loader.texts.values())) > _MOST_CHARACTERS_KEPT:
        result = _compiled(built.linked, semantics, language, built.report)
    else:
        result = _remembered(
            _Sources(_fingerprint(built, scenarios), built.linked), semantics, language
        )
        built.report = Report(result.diagnostics)
    built.linked, built.checked, built.stages, _ = result
    if language and built.report.failed:
        built.report = Report(translations.with_original_names(built.report.diagnostics, language))
    if built.stages:
        # Saves hold the settings as they are now, whatever the caller does to its lists later.
        built.settings = json.loads(_spelt(built.settings))
    return built


def _language(built: Build, linked: Linked, chosen: Translation) -> Language | None:
    """None if there is nothing to translate with."""
    try:
        built.translation = translations.with_own_files(built.loader, linked.layers, chosen)
        files = (*translations.bundled_files(linked.layers, chosen.code), *built.translation.files)
        return language_from(chosen.code, files) if files else None
    except CompileError as error:
        built.report.add(error.diagnostic)
        return None


@lru_cache(maxsize=_BUILDS_KEPT)
def language_from(code: str, files: tuple[PoFile, ...]) -> Language:
    return Language(code, [*map(read_catalog, files)])


class _Result(NamedTuple):
    linked: Linked
    checked: Checked | None
    stages: Stages | None
    diagnostics: list[Diagnostic]


def _compiled(
    linked: Linked, semantics: Semantics, language: Language | None, report: Report
) -> _Result:
    checked = stages = None
    with suppress(GiveUpError):
        checked = check(linked, report)
        try:
            if not report.failed:
                compiled = Compiled(checked.ruleset, semantics, language)
                assemblies = {count: Assembly(compiled, count) for count in linked.player_counts}
                stages = Stages(linked, checked, compiled, assemblies)
        except CompileError as error:
            report.add(error.diagnostic)
    return _Result(linked, checked, stages, report.diagnostics)


@frozen
class _Sources:
    fingerprint: tuple[object, ...]
    linked: Linked = field(eq=False)


@lru_cache(maxsize=_BUILDS_KEPT)
def _remembered(sources: _Sources, semantics: Semantics, language: Language | None) -> _Result:
    return _compiled(sources.linked, semantics, language, Report())


def _fingerprint(built: Build, scenarios: Scenarios) -> tuple[object, ...]:
    """All that a linked ruleset follows from."""
    assert built.linked is not None
    layers = (
        (layer.address, *layer.files, *(base.address for base in layer.builds_on))
        for layer in built.linked.layers
    )
    return *layers, *built.loader.texts.items(), *built.addresses, _spelt(built.settings), scenarios


def _spelt(settings: Mapping[str, object]) -> str:
    return json.dumps({str(name): value for name, value in settings.items()})


def _distinct(rulesets: Iterable[Ruleset]) -> Iterator[Ruleset]:
    seen: set[tuple[bool, str]] = set()
    for each in rulesets:
        if not isinstance(each, str | os.PathLike):
            raise UsageError(f"a ruleset is a name or a path, not {type(each).__name__}")
        if (key := (isinstance(each, str), os.fsdecode(each))) not in seen:
            seen.add(key)
            yield each


def _address(loader: DiskLoader, ruleset: Ruleset) -> str:
    if not isinstance(ruleset, str) or ruleset.endswith(".rules") or {"/", os.sep} & set(ruleset):
        try:
            return loader.admit(Path(os.fsdecode(ruleset)))
        except (OSError, ValueError, RuntimeError) as error:
            reason = getattr(error, "strerror", None) or error
            raise CompileError(
                "missing-file", Span(str(ruleset)), f"cannot read this: {reason}"
            ) from None
    bundled = loader.bundled()
    if ruleset in bundled:
        return bundled[ruleset]
    own_names = (f"{ruleset}.rules", f"./{ruleset}") if ruleset else ()
    nearby = list(filter(loader.can_admit, own_names))
    hint = (
        f"for your own ruleset, write `{nearby[0]}`" if nearby else did_you_mean(ruleset, bundled)
    )
    raise CompileError(
        "unknown-ruleset",
        Span(ruleset),
        f"no bundled game or variant is called `{ruleset}`",
        hint or "`rulecore list` shows them; a file's name ends in `.rules`",
    )
