"""Finds the ruleset that a file belongs to, since an included file means nothing alone."""

from __future__ import annotations

import re
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from rulecore.diagnostics import CompileError, GiveUpError, Report, Span
from rulecore.link.layers import TABLE_SUFFIXES, LayerStack
from rulecore.link.loaders import ENTRY_FILE, DiskLoader
from rulecore.syntax.decoding import plain_spaces

_OPENING_LINE = re.compile(
    r'^[ \t]*(?:(?:game|variant)[ \t]+"|(?:extends|requires)[ \t]+[^\s=])', re.MULTILINE
)


def is_table(name: str) -> bool:
    return name.lower().endswith(TABLE_SUFFIXES)


def rulesets_holding(path: Path, unsaved: Mapping[Path, str] | None = None) -> list[Path]:
    """The entry files of the nearest rulesets that a file is part of. An entry file is its own."""
    if _is_entry(path, unsaved):
        return [path]
    real = path.resolve()
    for folder in real.parents:
        entries = sorted(each for each in folder.glob("*.rules") if _is_entry(each, unsaved))
        if holders := [entry for entry in entries if real in _own_files(entry, unsaved)]:
            return holders
    return []


def _is_entry(path: Path, unsaved: Mapping[Path, str] | None) -> bool:
    if path.name == ENTRY_FILE:
        return True
    loader = DiskLoader(unsaved)
    try:
        text = loader.read(loader.admit(path), Span(str(path)))
    except (CompileError, OSError, ValueError, RuntimeError):
        return False
    return path.suffix == ".rules" and _OPENING_LINE.search(plain_spaces(text)) is not None


class _RecordingLoader(DiskLoader):
    """Notes each file that is asked for, even if it then cannot be read."""

    def __init__(self, unsaved: Mapping[Path, str] | None) -> None:
        super().__init__(unsaved)
        self.wanted: set[str] = set()

    def read(self, address: str, wanted_at: Span) -> str:
        self.wanted.add(self.shown_as(address))
        return super().read(address, wanted_at)


def _own_files(entry: Path, unsaved: Mapping[Path, str] | None) -> set[Path]:
    loader = _RecordingLoader(unsaved)
    with suppress(CompileError, GiveUpError, OSError, ValueError, RuntimeError):
        stack = LayerStack(loader, Report(), scenarios=True)
        (own,) = stack.gather([loader.admit(entry)])
        loader.wanted -= {
            file for layer in stack.layers if layer is not own for file in layer.files
        }
    found = set()
    for file in loader.wanted:
        with suppress(OSError, ValueError, RuntimeError):
            found.add(Path(file).resolve())
    return found
