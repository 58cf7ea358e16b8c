"""The texts that an editor has open, and the rulesets that they are part of."""

from __future__ import annotations

import os
import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from pathlib import Path

from rulecore.api.analysis.excerpts import source_lines
from rulecore.api.analysis.holders import is_table, rulesets_holding
from rulecore.api.linting import examine
from rulecore.api.loading import Build
from rulecore.diagnostics import Diagnostic, Span, span_of
from rulecore.resources import bundled_folder
from rulecore.syntax.decoding import normalise

_LINE_END = re.compile(r"\r\n?|\n")


def real(file: str | Path) -> Path:
    return Path(os.path.realpath(file))


def checked_column(line: str, offset: int) -> int:
    """The column of a place in an editor's line, once its letters are composed for checking."""
    return len(normalise(line[:offset])) + 1


def editor_offset(line: str, column: int) -> int:
    if line.isascii():
        return min(column - 1, len(line))
    return bisect_right(range(len(line) + 1), column, key=lambda i: checked_column(line, i)) - 1


class Workspace:
    def __init__(self) -> None:
        self.texts: dict[Path, str] = {}
        self._lines: dict[Path, list[str]] = {}
        self._builds: dict[Path, Build] = {}

    def update(self, path: Path, text: str | None) -> None:
        """None closes the file, after which it is read from disk."""
        if text is None:
            self.texts.pop(path, None)
        else:
            self.texts[path] = text
        self._lines.clear()
        self._builds = {
            entry: built
            for entry, built in self._builds.items()
            if not built.report.failed and path not in _files(built)
        }

    def forget(self) -> None:
        """For when files may have changed on disk."""
        self._lines.clear()
        self._builds.clear()

    def lines(self, path: Path) -> list[str]:
        if path not in self._lines:
            is_open = path in self.texts
            self._lines[path] = (
                _LINE_END.split(self.texts[path]) if is_open else source_lines(str(path))
            )
        return self._lines[path]

    def line(self, path: Path, number: int) -> str:
        return "".join(self.lines(path)[number - 1 : number])

    def entries(self, path: Path, texts: Mapping[Path, str] | None = None) -> list[Path]:
        """The entry files to check for this one's sake."""
        if not (path.suffix == ".rules" or is_table(path.name)) or path.is_relative_to(
            bundled_folder("rulesets") / "std"
        ):
            return []
        return rulesets_holding(path, texts or self.texts) or [path] * (path.suffix == ".rules")

    def build(self, entry: Path) -> Build:
        if entry not in self._builds:
            self._builds[entry] = examine(entry, unsaved=dict(self.texts))
        return self._builds[entry]

    def diagnostics(self) -> Iterator[tuple[Span, Diagnostic]]:
        """Each with where to show it. What a variant breaks in its game shows in the variant."""
        for entry in dict.fromkeys(each for path in self.texts for each in self.entries(path)):
            built = self.build(entry)
            own = built.linked.layers[-1] if built.linked else None
            for found in built.report.diagnostics:
                span = span_of(found)
                if own and own.relations and found.file not in own.files:
                    span = own.relations[0].span
                yield Span(str(entry)) if span.file.startswith("<") else span, found


def _files(built: Build) -> set[Path]:
    return {real(built.loader.shown_as(address)) for address in built.loader.texts}
