"""Where rule files come from: the disk, or the copies inside a save.

A file's address is a relative path whose first part is a root: `rulesets` for the bundled files,
and a number for each folder that the user named. Addresses never hold a machine's paths, and
nothing outside a root can be addressed.
"""

from __future__ import annotations

import os
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Mapping
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from rulecore import limits
from rulecore.diagnostics import MistakeError, Span
from rulecore.resources import bundled_folder
from rulecore.syntax.decoding import decode, normalise

BUNDLED = "rulesets"
ENTRY_FILE = "game.rules"


class Shelf(ABC):
    def __init__(self) -> None:
        self.texts: dict[str, str] = {}

    @abstractmethod
    def exists(self, address: str) -> bool: ...

    @abstractmethod
    def matching(self, root: str, pattern: str) -> list[str]:
        """The addresses under `root` that match a glob, in order."""

    @abstractmethod
    def shown_as(self, address: str) -> str:
        """What diagnostics call the file."""

    @abstractmethod
    def _fetch(self, address: str, wanted_at: Span) -> str: ...

    def read(self, address: str, wanted_at: Span) -> str:
        if address not in self.texts:
            if len(self.texts) >= limits.FILES:
                raise MistakeError("limit", wanted_at, f"a ruleset has up to {limits.FILES} files")
            self.texts[address] = self._fetch(address, wanted_at)
        return self.texts[address]

    def bundled(self) -> dict[str, str]:
        """The bundled games and variants, each with its entry file."""
        games = self.matching(BUNDLED, f"*/{ENTRY_FILE}")
        not_collections = {f"{BUNDLED}/std", *(folder_of(game) for game in games)}
        single_files = self.matching(BUNDLED, "*/*.rules")
        found = [
            *games,
            *(file for file in single_files if folder_of(file) not in not_collections),
            *self.matching(BUNDLED, "*/variants/*.rules"),
            *self.matching(BUNDLED, f"*/variants/*/{ENTRY_FILE}"),
        ]
        return {ruleset_name(address): address for address in found}


def folder_of(address: str) -> str:
    return address.rpartition("/")[0]


def ruleset_name(address: str) -> str:
    path = PurePosixPath(address)
    return path.parent.name if path.name == ENTRY_FILE else path.stem


def _too_large(file: str) -> MistakeError:
    return MistakeError("limit", Span(file), f"a file holds up to {limits.FILE_BYTES:,} bytes")


class SavedShelf(Shelf):
    def __init__(self, sources: Mapping[str, str]) -> None:
        super().__init__()
        self._sources = sources

    def exists(self, address: str) -> bool:
        return address in self._sources

    def matching(self, root: str, pattern: str) -> list[str]:
        glob = f"{root}/{pattern}"
        return sorted(
            address
            for address in self._sources
            if fnmatchcase(address, glob) and address.count("/") == glob.count("/")
        )

    def shown_as(self, address: str) -> str:
        return address

    def _fetch(self, address: str, wanted_at: Span) -> str:
        if address not in self._sources:
            raise MistakeError("missing-file", wanted_at, f"the save holds no file `{address}`")
        if len(self._sources[address]) > limits.FILE_BYTES:
            raise _too_large(address)
        return normalise(self._sources[address])


class DiskShelf(Shelf):
    """`unsaved` holds an editor's texts by absolute path, to be read in place of the files."""

    def __init__(self, unsaved: Mapping[Path, str] | None = None) -> None:
        super().__init__()
        self._unsaved = unsaved or {}
        self._roots = {BUNDLED: bundled_folder(BUNDLED)}

    def admit(self, path: Path) -> str:
        """Gives an address to a file or game folder that the user named."""
        if path.is_dir():
            path /= ENTRY_FILE
        real = path.resolve()
        if not (real in self._unsaved or path.is_file()):
            raise MistakeError("missing-file", Span(str(path)), "there is no such file")
        for root, folder in self._roots.items():
            if real.is_relative_to(folder.resolve()):
                return f"{root}/{real.relative_to(folder.resolve()).as_posix()}"
        folder = real.parent if path.is_symlink() else path.parent
        for height in (0, 1):
            home = real.parents[min(height, len(real.parents) - 1)]
            if home.name == "variants" and (home.parent / ENTRY_FILE).is_file():
                folder = Path(os.path.normpath(folder.joinpath(*[".."] * (height + 1))))
                break
        root = str(len(self._roots))
        if (folder / ENTRY_FILE).exists():
            root += f"/{folder.resolve().name}"
        self._roots[root] = folder
        return f"{root}/{real.relative_to(folder.resolve()).as_posix()}"

    def _locate(self, address: str) -> tuple[Path, Path] | None:
        """The root folder of an address, and its path."""
        for root, folder in self._roots.items():
            if address == root or address.startswith(f"{root}/"):
                relative = address[len(root) + 1 :]
                decomposed = folder / unicodedata.normalize("NFD", relative)
                is_decomposed = not relative.isascii() and os.path.exists(decomposed)  # noqa: PTH110
                return folder, decomposed if is_decomposed else folder / relative
        return None

    def exists(self, address: str) -> bool:
        located = self._locate(address)
        return located is not None and os.path.isfile(located[1])  # noqa: PTH113 - never raises

    def matching(self, root: str, pattern: str) -> list[str]:
        located = self._locate(root)
        if located is None:
            return []
        folder = located[1]
        return sorted(
            f"{root}/{path.relative_to(folder).as_posix()}" for path in folder.glob(pattern)
        )

    def shown_as(self, address: str) -> str:
        located = self._locate(address)
        return str(located[1]) if located else address

    def _fetch(self, address: str, wanted_at: Span) -> str:
        located = self._locate(address)
        name = PurePosixPath(address).name
        try:
            if located is None or not located[1].resolve().is_relative_to(located[0].resolve()):
                raise MistakeError(
                    "outside-folder", wanted_at, f"`{name}` lies outside this ruleset's folder"
                )
            path = located[1]
            if path.resolve() in self._unsaved:
                return normalise(self._unsaved[path.resolve()])
            if not path.is_file():
                raise MistakeError("missing-file", wanted_at, f"there is no file `{name}` here")
            with path.open("rb") as file:
                data = file.read(limits.FILE_BYTES + 1)
        except (OSError, ValueError, RuntimeError) as error:
            reason = getattr(error, "strerror", None) or error
            raise MistakeError(
                "missing-file", wanted_at, f"cannot read `{name}`: {reason}"
            ) from None
        if len(data) > limits.FILE_BYTES:
            raise _too_large(str(path))
        return decode(str(path), data)
