"""Takes a ruleset through every stage, from the caller's names and paths to programs."""

from __future__ import annotations

import gc
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from attrs import Factory, define

from rulecore.check.checker import check
from rulecore.check.world import World
from rulecore.compile.assembly import assemble
from rulecore.compile.compiler import Compiled, compile_world
from rulecore.diagnostics import CompileError, GiveUpError, Report, Span
from rulecore.engine.program import Program
from rulecore.errors import RulesetError, UsageError
from rulecore.link.linker import Scenarios, link
from rulecore.link.loaders import DiskLoader, SourceLoader
from rulecore.spelling import did_you_mean

Ruleset = str | os.PathLike[str]


@define
class Build:
    """How far a ruleset got. A later part is missing if an earlier one had errors."""

    loader: SourceLoader
    addresses: Sequence[str]
    settings: dict[str, object]
    report: Report = Factory(Report)
    world: World | None = None
    compiled: Compiled | None = None
    programs: dict[int, Program] = Factory(dict)

    def sound(self) -> Compiled:
        if self.compiled is None or self.report.failed:
            raise RulesetError(
                [each for each in self.report.diagnostics if each.severity == "error"]
            )
        return self.compiled


def build(
    ruleset: Ruleset,
    variants: Iterable[Ruleset] = (),
    settings: Mapping[str, object] | None = None,
    *,
    scenarios: Scenarios = "none",
    unsaved: Mapping[Path, str] | None = None,
) -> Build:
    if isinstance(variants, str | os.PathLike) or not isinstance(variants, Iterable):
        raise UsageError("`variants` is a list of names or paths")
    if not isinstance(settings, Mapping | None):
        raise UsageError("`settings` maps the names of settings to their values")
    loader = DiskLoader(unsaved)
    addresses = []
    failed = Build(loader, (), {})
    with suppress(GiveUpError):
        for each in (ruleset, *variants):
            try:
                addresses.append(_address(loader, each))
            except CompileError as error:
                failed.report.add(error.diagnostic)
    if failed.report.failed:
        return failed
    return build_from(loader, addresses, settings or {}, scenarios=scenarios)


def build_from(
    loader: SourceLoader,
    addresses: Sequence[str],
    settings: Mapping[str, object],
    *,
    scenarios: Scenarios = "none",
) -> Build:
    built = Build(loader, addresses, dict(settings))
    with collector_paused(), suppress(GiveUpError):
        _run_stages(built, scenarios)
    return built


def _run_stages(built: Build, scenarios: Scenarios) -> None:
    linked = link(built.loader, built.addresses, built.settings, built.report, scenarios=scenarios)
    if linked is None:
        return
    built.world = check(linked, built.report)
    if built.report.failed:
        return
    try:
        built.compiled = compile_world(built.world)
        for players in linked.player_counts:
            built.programs[players] = assemble(built.compiled, players).program
    except CompileError as error:
        built.report.add(error.diagnostic)


@contextmanager
def collector_paused() -> Iterator[None]:
    """Nearly all that loading makes is kept, so looking through it for garbage only costs time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()


def _address(loader: DiskLoader, ruleset: Ruleset) -> str:
    if not isinstance(ruleset, str | os.PathLike):
        raise UsageError(f"a ruleset is a name or a path, not {type(ruleset).__name__}")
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
    nearby = list(filter(os.path.exists, own_names))
    hint = (
        f"for your own ruleset, write `{nearby[0]}`" if nearby else did_you_mean(ruleset, bundled)
    )
    raise CompileError(
        "unknown-ruleset",
        Span(ruleset),
        f"no bundled game or variant is called `{ruleset}`",
        hint or "`rulecore list` shows them; a file's name ends in `.rules`",
    )
