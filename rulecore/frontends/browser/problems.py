"""Words a ruleset's errors for the start page: by titles and labels, and with no path in them."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from pathlib import PurePath

from attrs import frozen

from rulecore import Diagnostic
from rulecore.api.analysis.excerpts import source_lines
from rulecore.api.types import Heading
from rulecore.wording import in_words

MOST_PROBLEMS = 5
LONGEST_EXCERPT = 300

_SETTING = re.compile(r"<setting (.+)>")
_QUOTED = re.compile(r"`([^`]+)`")
_FOLDERS = re.compile(r"(?:(?<=at )|(?<=both )|(?<=and ))(?:[A-Za-z]:|\.{0,2})[/\\][^:`]*[/\\]")


@frozen
class Excerpt:
    """A line of a file, in three parts."""

    before: str
    marked: str
    after: str


@frozen
class Problem:
    message: str
    hint: str | None = None
    place: str | None = None
    excerpt: Excerpt | None = None
    # What the page should mark: the keys of variants, or a setting's name.
    variants: tuple[str, ...] = ()
    setting: str | None = None


class OrderError(Exception):
    """The rules that a page asks for do not load."""

    def __init__(self, problems: Sequence[Problem]) -> None:
        super().__init__("\n".join(problem.message for problem in problems))
        self.problems = problems


def explain(
    diagnostics: Sequence[Diagnostic], ticked: Mapping[str, Heading], labels: Mapping[str, str]
) -> OrderError:
    """`ticked` has the chosen variants by key, and `labels` has the settings' labels by name."""
    problems = [
        _conflict(each, ticked, labels) or _bad_setting(each, labels) or _mistake(each)
        for each in diagnostics
        if each.severity == "error"
    ]
    return OrderError([*dict.fromkeys(problems)][:MOST_PROBLEMS])


def _conflict(
    found: Diagnostic, ticked: Mapping[str, Heading], labels: Mapping[str, str]
) -> Problem | None:
    quoted = _QUOTED.findall(found.message)
    named = {*quoted, *re.findall(r"([^/\\ ]+)\.rules:", found.message)}
    keys = tuple(key for key, variant in ticked.items() if variant["name"] in named)
    if found.code != "variant-conflict" or len(keys) < 2:
        return None
    titles = in_words([f"“{ticked[key]['title']}”" for key in keys])
    label = next((labels[name] for name in quoted if name in labels), None)
    reason = f", since each sets “{label}” its own way" if label else ""
    message = f"{titles} cannot be played together{reason}."
    return Problem(message, "Untick one of them.", variants=keys)


def _bad_setting(found: Diagnostic, labels: Mapping[str, str]) -> Problem | None:
    given = _SETTING.fullmatch(found.file)
    if given is None and found.code != "out-of-range" and found.file != "<settings>":
        return None
    named = [name for name in _QUOTED.findall(found.message) if name in labels]
    name = given[1] if given else next(iter(named), None)
    if name is None:
        return Problem(found.message) if found.file == "<settings>" else None
    message = _QUOTED.sub(lambda word: f"“{labels.get(word[1], word[1])}”", found.message)
    if name not in named:
        message = f"“{labels.get(name, name)}”: {message}"
    return Problem(f"{message}.", setting=name)


def _mistake(found: Diagnostic) -> Problem:
    lines = source_lines(found.file)
    place, excerpt = PurePath(found.file).name, None
    if found.line <= len(lines):
        line, start = lines[found.line - 1], found.column - 1
        end = max(start, found.end_column - 1) if found.end_line == found.line else len(line)
        before, marked, after = line[:start], line[start:end], line[end:]
        place += f", line {found.line}"
        most = LONGEST_EXCERPT
        excerpt = Excerpt(before[-most:], marked[:most], after[:most])

    def without_folders(text: str) -> str:
        path = PurePath(found.file)
        return _FOLDERS.sub("", text.replace(found.file, path.name))

    hint = found.hint and without_folders(found.hint)
    return Problem(without_folders(found.message), hint, place, excerpt)
