"""Writes the first draft of a variant, and proves that it works before anyone sees it."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rulecore.api.linting import examine
from rulecore.api.loading import Build
from rulecore.check import symbols as s
from rulecore.engine.program import Setting
from rulecore.errors import RulesetError, UsageError
from rulecore.frontends.varying import settings_in_words, text_as_source
from rulecore.link.layers import Layer
from rulecore.link.loaders import BUNDLED
from rulecore.playtest.scenarios import run_scenarios

_SEATS = ("anna", "ben", "cleo", "dora", "emil", "freya")
_MOST_SETTINGS_TRIED = 5

_DRAFT = """\
{relations}

variant {title}
  text "Say here, in a sentence, what your rule does."

# A first change, to show the way. Keep it, or put your own in its place.
# `rulecore list {file}` shows every name that you can use.
{change}

# A scenario says what should happen, and `rulecore test {file}` checks that it does.
scenario {claim} with {seats}
{proof}
"""


class _Example(NamedTuple):
    change: list[str]
    claim: str
    proof: list[str]


def first_draft(path: Path, ruleset: str, variants: Sequence[str], settings: dict[str, str]) -> str:
    """The text of a variant at `path` that adds no warning, and passes its one scenario."""
    base = examine(ruleset, variants, settings)
    linked = base.sound().world.linked
    if any(layer.name == path.stem for layer in linked.layers[1:]):
        raise UsageError(f"a variant needs a name of its own, not `{path.stem}`")
    named = [layer for layer in linked.layers if layer.address in base.addresses]
    relations = [
        f"{'requires' if place else 'extends'} {_reference(layer, path)}"
        for place, layer in enumerate(named)
    ]
    seats = range(linked.player_counts[0])
    words = path.stem.replace("-", " ").replace("_", " ").strip()
    title = words[:1].upper() + words[1:]
    for example in _examples(base, settings, title):
        text = _DRAFT.format(
            relations="\n".join(relations),
            title=text_as_source(title),
            file=path.name,
            change="\n".join(example.change),
            claim=text_as_source(example.claim),
            seats=", ".join(_SEATS[n] if n < len(_SEATS) else f"player_{n + 1}" for n in seats),
            proof="\n".join(f"  {line}" for line in example.proof),
        )
        draft = examine(path, unsaved={path.resolve(): text})
        if _is_as_sound_as(base, draft):
            return text
    if draft.report.failed:
        raise RulesetError(draft.report.diagnostics)
    return text


def _reference(layer: Layer, path: Path) -> str:
    """What a file at `path` must call this layer."""
    folder = path.resolve().parent
    file = Path(layer.span.file).resolve()
    if layer.address.startswith(f"{BUNDLED}/"):
        for rival in (folder / f"{layer.name}.rules", folder / layer.name / "game.rules"):
            if os.path.isfile(rival) and rival != file:  # noqa: PTH113 - never raises
                raise UsageError(
                    f"`extends {layer.name}` would mean {rival}, not the bundled ruleset; "
                    "extend that file by its path, or put the variant in another folder"
                )
        return layer.name
    is_own_game = file.name == "game.rules"
    home = file.parent.parent if is_own_game else file.parent
    if home == folder or (is_own_game and folder == file.parent / "variants"):
        reference = layer.name
    elif file.is_relative_to(folder):
        reference = file.relative_to(folder).as_posix()
    else:
        raise UsageError(
            f"a variant reaches only its own folder and those below, and {layer.span.file} is "
            f"elsewhere; name the variant {Path(os.path.relpath(home)) / path.stem}"
        )
    return f'"{reference}"' if {" ", "#"} & set(reference) else reference


def _examples(base: Build, given: Mapping[str, str], title: str) -> Iterator[_Example]:
    """Small changes that may suit the game, best first. The last suits any game."""
    if given:
        values = settings_in_words(base.programs, as_source=True)
        yield _Example(
            [f"set {name} = {values[name]}" for name in given],
            "The new settings are in force",
            [f"expect {name} == {values[name]}" for name in given],
        )
        return
    program = base.programs[min(base.programs)]
    numbers = [
        setting
        for setting in program.settings
        if setting.type.kind == "number" and setting.value and not setting.name.startswith("_")
    ]
    for setting in numbers[:_MOST_SETTINGS_TRIED]:
        value = _another_value(setting)
        yield _Example(
            [f"set {setting.name} = {value:_}"],
            f"{setting.label or setting.name}: {value:,}",
            [f"expect {setting.name} == {value:_}"],
        )
    notice = text_as_source(f"House rule: {title}.")
    setup = ["setup()"] * isinstance(base.sound().world.named("setup"), s.Routine)
    change = ["replace procedure main", f"  log {notice}", "  previous()"]
    yield _Example(change, "The rule is announced", [*setup, "main()", f"expect logged({notice})"])
    yield _Example(change, "Nobody has won before play begins", ["expect winners == []"])


def _another_value(setting: Setting) -> int:
    fewer: int = setting.value * 4 // 5
    least = setting.bounds[0] if setting.bounds else 1
    return fewer if least <= fewer < setting.value else setting.value + 1


def _is_as_sound_as(base: Build, draft: Build) -> bool:
    known = {(each.code, each.message) for each in base.report.diagnostics}
    if any((each.code, each.message) not in known for each in draft.report.diagnostics):
        return False
    return not any(result.failure for result in run_scenarios(draft))
