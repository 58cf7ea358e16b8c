"""The texts that an editor has open, and the rulesets that they are part of."""

from __future__ import annotations

import os
import re
import time
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from rulecore.api.analysis.discovery import files_read, is_standard, rule_files
from rulecore.api.analysis.excerpts import source_lines
from rulecore.api.analysis.holders import is_table, rulesets_holding
from rulecore.api.analysis.layers import blamed_line
from rulecore.api.analysis.watching import Watcher
from rulecore.api.linting import examine
from rulecore.api.loading import Build
from rulecore.diagnostics import Diagnostic, Span, span_of
from rulecore.link.layers import SHEET_SUFFIXES
from rulecore.link.loaders import ENTRY_FILE
from rulecore.syntax.decoding import normalise

_LINE_END = re.compile(r"\r\n?|\n")
_LACKING = ("missing-file", "unknown-ruleset")


def real(file: str | Path) -> Path:
    return Path(os.path.realpath(file))


def is_sheet(path: Path) -> bool:
    return path.suffix.lower() in SHEET_SUFFIXES


def checked_column(line: str, offset: int) -> int:
    """The column of a place in an editor's line, once its letters are composed for checking."""
    return len(normalise(line[:offset])) + 1


def editor_offset(line: str, column: int) -> int:
    if line.isascii():
        return min(column - 1, len(line))
    return bisect_right(range(len(line) + 1), column, key=lambda i: checked_column(line, i)) - 1


class Marker(NamedTuple):
    """A diagnostic, where to show it, and the entry file of a ruleset that has it."""

    span: Span
    diagnostic: Diagnostic
    entry: Path


class Workspace:
    """All paths are real ones. `folders` are the editor's project, where variants are sought."""

    def __init__(self) -> None:
        self.texts: dict[Path, str] = {}
        self.folders: list[Path] = []
        self._lines: dict[Path, list[str]] = {}
        self._builds: dict[Path, Build] = {}
        self._watcher = Watcher()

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
        self._lines.clear()
        self._builds.clear()
        self._watcher = Watcher()

    def refresh(self) -> bool:
        """Forgets what was read from disk if any of it has changed, and says whether it had."""
        if has_changed := self._watcher.has_changed():
            self.forget()
        return has_changed

    def lines(self, path: Path) -> list[str]:
        if path not in self._lines:
            is_open = path in self.texts
            self._watcher.watch([] if is_open else [path], time.time_ns())
            self._lines[path] = (
                _LINE_END.split(self.texts[path]) if is_open else source_lines(str(path))
            )
        return self._lines[path]

    def line(self, path: Path, number: int) -> str:
        return "".join(self.lines(path)[number - 1 : number])

    def entries(self, path: Path, texts: Mapping[Path, str] | None = None) -> list[Path]:
        """The entry files to check for this one's sake."""
        if not (path.suffix == ".rules" or is_table(path.name)) or is_standard(path):
            return []
        return rulesets_holding(path, texts or self.texts) or [path] * (path.suffix == ".rules")

    def build(self, entry: Path) -> Build:
        if entry not in self._builds:
            started = time.time_ns()
            self._builds[entry] = built = examine(entry, unsaved=dict(self.texts))
            self._watcher.watch(_sources(built), started)
        return self._builds[entry]

    def _open_entries(self) -> list[Path]:
        return list(dict.fromkeys(each for path in self.texts for each in self.entries(path)))

    def markers(self) -> list[Marker]:
        """For the open files' rulesets. What a variant breaks in its game shows in the variant."""
        for path in self.texts:
            # The files beside it are watched too, since one may start or stop including it.
            self._watcher.watch([path.parent, *path.parent.glob("*.rules")], time.time_ns())
        markers: dict[tuple[Span, Diagnostic], Marker] = {}
        for entry in self._open_entries():
            built = self.build(entry)
            for found in built.report.diagnostics:
                span = blamed_line(built, found.file) or span_of(found)
                span = Span(str(entry)) if span.file.startswith("<") else span
                markers.setdefault((span, found), Marker(span, found, entry))
        return list(markers.values())

    def known_files(self) -> list[Path]:
        """The project's rule files, and every file of the open rulesets."""
        found = {real(file) for folder in self.folders for file in rule_files(folder)}
        return sorted(found.union(*(_files(self.build(each)) for each in self._open_entries())))

    def rulesets_naming(self, name: str, path: Path, file: Path) -> list[Path]:
        """The entry files of the rulesets, near `path` or open, that may use a name from `file`.

        A game is among them beside its variants, since they may replace some of its code.
        """
        own = self.entries(path)
        games = [layer for entry in own for layer in _layer_files(self.build(entry))]
        # An editor may have no project. A game's variants are then still found in its folder.
        folders = [*self.folders, *(each.parent for each in games if each.name == ENTRY_FILE)]
        # Checking is slow, so a variant is passed over unless it has the name, or a table that may.
        sign = re.compile(rf"\b{re.escape(name)}\b|\btable\s")
        files = sorted({real(each) for folder in folders for each in rule_files(folder)})
        likely = (each for each in files if sign.search(normalise("\n".join(self.lines(each)))))
        known = {each for game in games for each in _files(self.build(game))}
        nearby = (entry for each in likely if each not in known for entry in self.entries(each))
        others = dict.fromkeys([*games, *self._open_entries(), *nearby])
        return [*own, *(each for each in others if file in files_read(each, self.texts))]


def _layer_files(built: Build) -> list[Path]:
    return [real(layer.span.file) for layer in built.linked.layers[1:]] if built.linked else []


def _files(built: Build) -> set[Path]:
    return {real(built.loader.shown_as(address)) for address in built.loader.texts}


def _sources(built: Build) -> Iterator[Path]:
    """What the build would differ by: its files, and the folders where another could appear."""
    unread = {real(each.file) for each in built.report.diagnostics if each.file[0] != "<"}
    files = _files(built) | unread
    yield from files
    is_lacking = any(each.code in _LACKING for each in built.report.diagnostics)
    for folder in {file.parent for file in files}:
        yield folder
        yield from folder.glob("*/") if is_lacking else ()
