"""Writes the first draft of a variant, and proves that it works before anyone sees it."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from rulecore.api.analysis.layers import LayerInfo, has_setup, layers
from rulecore.api.analysis.value_formatting import settings_in_words
from rulecore.api.linting import examine
from rulecore.api.loading import Build
from rulecore.api.rules import Rules
from rulecore.api.types import Setting
from rulecore.errors import RulesetError, UsageError
from rulecore.playtest.scenarios import run_scenarios
from rulecore.wording import capitalised, text_as_source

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
    if any(layer.name == path.stem for layer in layers(base)):
        raise UsageError(f"a variant needs a name of its own, not `{path.stem}`")
    named = [layer for layer in layers(base) if layer.is_named]
    relations = [
        f"{'requires' if place else 'extends'} {_reference(layer, path)}"
        for place, layer in enumerate(named)
    ]
    seats = range(Rules(base).describe()["players"][0])
    words = path.stem.replace("-", " ").replace("_", " ").strip()
    title = capitalised(words)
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


def _reference(layer: LayerInfo, path: Path) -> str:
    """What a file at `path` must call this layer."""
    folder = path.resolve().parent
    file = Path(layer.file).resolve()
    if layer.is_bundled:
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
            f"a variant reaches only its own folder and those below, and {layer.file} is "
            f"elsewhere; name the variant {Path(os.path.relpath(home)) / path.stem}"
        )
    return f'"{reference}"' if {" ", "#"} & set(reference) else reference


def _examples(base: Build, given: Mapping[str, str], title: str) -> Iterator[_Example]:
    """Small changes that may suit the game, best first. The last suits any game."""
    if given:
        values = settings_in_words(base, as_source=True)
        yield _Example(
            [f"set {name} = {values[name]}" for name in given],
            "The new settings are in force",
            [f"expect {name} == {values[name]}" for name in given],
        )
        return
    settings = Rules(base).describe()["settings"]
    numbers = [setting for setting in settings if setting["type"] == "number" and setting["value"]]
    for setting in numbers[:_MOST_SETTINGS_TRIED]:
        value = _another_value(setting)
        yield _Example(
            [f"set {setting['name']} = {value:_}"],
            f"{setting['label']}: {value:,}",
            [f"expect {setting['name']} == {value:_}"],
        )
    notice = text_as_source(f"House rule: {title}.")
    setup = ["setup()"] * has_setup(base)
    change = ["replace procedure main", f"  log {notice}", "  previous()"]
    yield _Example(change, "The rule is announced", [*setup, "main()", f"expect logged({notice})"])
    yield _Example(change, "Nobody has won before play begins", ["expect winners == []"])


def _another_value(setting: Setting) -> int:
    fewer: int = setting["value"] * 4 // 5
    least = setting["range"][0] if setting["range"] else 1
    return fewer if least <= fewer < setting["value"] else setting["value"] + 1


def _is_as_sound_as(base: Build, draft: Build) -> bool:
    known = {(each.code, each.message) for each in base.report.diagnostics}
    if any((each.code, each.message) not in known for each in draft.report.diagnostics):
        return False
    return not any(result.failure for result in run_scenarios(draft))
