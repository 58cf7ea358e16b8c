"""Finds the games and variants under a folder."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path

from rulecore.api.analysis.holders import rulesets_holding
from rulecore.diagnostics import CompileError, GiveUpError, Report
from rulecore.link.layers import LayerStack
from rulecore.link.loaders import ENTRY_FILE, DiskLoader
from rulecore.resources import bundled_folder

_PACKAGE_FOLDERS = ("node_modules", "site-packages")


def is_ruleset_folder(folder: Path) -> bool:
    return os.path.lexists(folder / ENTRY_FILE)


def is_standard(path: Path) -> bool:
    return path.resolve().is_relative_to(bundled_folder("rulesets").resolve() / "std")


def rulesets_under(folder: Path) -> list[Path]:
    """Entry files, with each game before the variants in its folder.

    A file that no ruleset includes counts as one, since its `extends` line may be what is broken.
    """
    found: dict[str, Path] = {}
    for file in rule_files(folder):
        if not os.path.exists(file) or (  # noqa: PTH110 - never raises
            not is_standard(file) and rulesets_holding(file) in ([], [file])
        ):
            found.setdefault(os.path.realpath(file), file)
    return list(found.values())


def bundled_files(name: str) -> list[Path]:
    """A bundled ruleset's own files, with its entry file first."""
    loader = DiskLoader()
    (layer,) = LayerStack(loader, Report(), scenarios=False).gather([loader.bundled()[name]])
    return [Path(file) for file in layer.files]


def home_of(path: Path) -> tuple[Path, Path]:
    """For any file of a ruleset, the folder that holds all its own files, and its entry file."""
    path = (path / ENTRY_FILE if path.is_dir() else path).resolve()
    entry = next(iter(rulesets_holding(path)), path)
    own = [each.parent for each in files_read(entry, {}) if not _is_shipped(each)]
    return Path(os.path.commonpath([entry.parent, *own])), entry


def _is_shipped(path: Path) -> bool:
    return path.is_relative_to(bundled_folder("rulesets").resolve())


def files_read(entry: Path, unsaved: Mapping[Path, str]) -> set[Path]:
    """The real paths of a ruleset's files and its game's, found without checking it."""
    loader = DiskLoader(unsaved)
    with suppress(CompileError, GiveUpError, OSError, ValueError, RuntimeError):
        LayerStack(loader, Report(), scenarios=True).gather([loader.admit(entry)])
    return {Path(os.path.realpath(loader.shown_as(address))) for address in loader.texts}


def rule_files(folder: Path) -> Iterator[Path]:
    """Leaves out what is hidden, installed packages, and links to folders."""
    for parent, folders, files in os.walk(folder):
        if "pyvenv.cfg" in files:
            folders.clear()
        folders[:] = sorted(
            name for name in folders if name[0] != "." and name not in _PACKAGE_FOLDERS
        )
        for name in sorted(files):
            if name.endswith(".rules") and name[0] != ".":
                yield Path(parent, name)
