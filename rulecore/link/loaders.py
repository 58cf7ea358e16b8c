"""Where rule files come from: the disk, or the copies inside a save.

A file's address is a relative path whose first part is a root: `rulesets` for the bundled files,
and a number for each folder that the user named. Addresses never hold a machine's paths, and
nothing outside a root can be addressed.
"""

from __future__ import annotations

import os
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from rulecore import limits
from rulecore.diagnostics import CompileError, Span
from rulecore.resources import bundled_folder
from rulecore.spelling import nearest, suggesting
from rulecore.syntax.decoding import decode, normalise

BUNDLED = "rulesets"
ENTRY_FILE = "game.rules"


class SourceLoader(ABC):
    """Reads files by address within the limits. `texts` holds every file read so far."""

    def __init__(self) -> None:
        self.texts: dict[str, str] = {}
        self._bytes = self._reread = 0
        self._bundled: dict[str, str] | None = None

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
                raise CompileError("limit", wanted_at, f"a ruleset has up to {limits.FILES} files")
            text = self._fetch(address, wanted_at)
            self._bytes += len(text.encode(errors="replace"))
            if self._bytes > limits.RULESET_BYTES:
                message = f"a ruleset's files hold up to {limits.RULESET_BYTES:,} bytes in all"
                raise CompileError("limit", wanted_at, message)
            self.texts[address] = text
        else:
            self._reread += len(self.texts[address])
            if self._reread > limits.REREAD_BYTES:
                raise CompileError("limit", wanted_at, "this file is named too many times")
        return self.texts[address]

    def peek(self, address: str, wanted_at: Span) -> str:
        """Reads a file that is no part of the rules, and so is not kept in `texts`."""
        return self._fetch(address, wanted_at)

    def bundled(self) -> dict[str, str]:
        """The bundled games and variants, each with its entry file."""
        if self._bundled is None:
            self._bundled = self._find_bundled()
        return self._bundled

    def _find_bundled(self) -> dict[str, str]:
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


def matches(addresses: Iterable[str], root: str, pattern: str) -> list[str]:
    start, depth = f"{root}/", pattern.count("/")
    below = (each.removeprefix(start) for each in addresses if each.startswith(start))
    return sorted(
        start + rest for rest in below if rest.count("/") == depth and fnmatchcase(rest, pattern)
    )


def too_large(file: str) -> CompileError:
    return CompileError("limit", Span(file), f"a file holds up to {limits.FILE_BYTES:,} bytes")


def _as_stored(path: Path) -> Path:
    """The path as the disk spells it: an accented letter may be one character there, or two."""
    if str(path).isascii() or os.path.lexists(path) or len(path.parts) > limits.FILES:
        return path
    found = Path()
    for part in path.parts:
        spellings = (part, *(unicodedata.normalize(form, part) for form in ("NFC", "NFD")))
        found /= next((name for name in spellings if os.path.lexists(found / name)), part)
    return found


def _near_file(path: Path) -> str | None:
    try:
        names = sorted(other.name for other in path.parent.iterdir() if other.name != path.name)
    except (OSError, ValueError):
        return None
    if f"{path.name}.txt" in names:
        return f"there is a `{path.name}.txt`; rename it without the `.txt`"
    by_stem = {PurePosixPath(name).stem: name for name in names}
    by_stem |= {
        name.removesuffix(path.suffix): name for name in names if name.endswith(path.suffix)
    }
    guess = nearest(path.stem, by_stem)
    return suggesting(path.name, by_stem[guess]) if guess else None


class MemoryLoader(SourceLoader):
    def __init__(self, sources: Mapping[str, str]) -> None:
        super().__init__()
        self._sources = sources

    def exists(self, address: str) -> bool:
        return address in self._sources

    def matching(self, root: str, pattern: str) -> list[str]:
        return matches(self._sources, root, pattern)

    def shown_as(self, address: str) -> str:
        return address

    def _fetch(self, address: str, wanted_at: Span) -> str:
        if address not in self._sources:
            raise CompileError("missing-file", wanted_at, f"the save holds no file `{address}`")
        if len(self._sources[address]) > limits.FILE_BYTES:
            raise too_large(address)
        return normalise(self._sources[address])


class DiskLoader(SourceLoader):
    """`unsaved` holds an editor's texts by absolute path, to be read in place of the files."""

    def __init__(self, unsaved: Mapping[Path, str] | None = None) -> None:
        super().__init__()
        self._unsaved = unsaved or {}
        self._roots = {BUNDLED: bundled_folder(BUNDLED)}

    def admit(self, path: Path) -> str:
        """Gives an address to a file or game folder that the user named."""
        return unicodedata.normalize("NFC", self._admit(_as_stored(path)))

    def can_admit(self, name: str) -> bool:
        return os.path.exists(name)  # noqa: PTH110 - never raises

    def _admit(self, path: Path) -> str:
        if path.is_dir():
            if not (path / ENTRY_FILE).exists():
                message = f"this folder has no `{ENTRY_FILE}`"
                hint = _near_file(path / ENTRY_FILE) or "name one of its `.rules` files instead"
                raise CompileError("missing-file", Span(str(path)), message, hint)
            path /= ENTRY_FILE
        if path.is_symlink() and not path.exists():
            message = "cannot read this link, which leads to no file"
            raise CompileError("missing-file", Span(str(path)), message)
        real = path.resolve()
        if not (real in self._unsaved or path.is_file()):
            message = "this is not an ordinary file" if path.exists() else "there is no such file"
            raise CompileError("missing-file", Span(str(path)), message, _near_file(path))
        if real.suffix.lower() == ".toml":
            hint = "name the `.rules` file that uses it"
            raise CompileError("table", Span(str(path)), "this is TOML, not a ruleset", hint)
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
            root += f"/{unicodedata.normalize('NFC', folder.resolve().name)}".rstrip("/")
        self._roots[root] = folder
        return f"{root}/{real.relative_to(folder.resolve()).as_posix()}"

    def _locate(self, address: str) -> tuple[Path, Path] | None:
        """The root folder of an address, and its path."""
        for root, folder in self._roots.items():
            if address == root or address.startswith(f"{root}/"):
                return folder, _as_stored(folder / address[len(root) + 1 :])
        return None

    def exists(self, address: str) -> bool:
        located = self._locate(address)
        return located is not None and os.path.isfile(located[1])  # noqa: PTH113 - never raises

    def matching(self, root: str, pattern: str) -> list[str]:
        located = self._locate(root)
        if located is None:
            return []
        folder = located[1]
        # An editor's lock files, and the `._` twins that macOS leaves, are not rules.
        paths = (path for path in folder.glob(pattern) if not path.name.startswith("."))
        found = (f"{root}/{path.relative_to(folder).as_posix()}" for path in paths)
        return sorted(unicodedata.normalize("NFC", address) for address in found)

    def shown_as(self, address: str) -> str:
        located = self._locate(address)
        return str(located[1]) if located else address

    def _fetch(self, address: str, wanted_at: Span) -> str:
        located = self._locate(address)
        name = PurePosixPath(address).name
        try:
            if located is None or not located[1].resolve().is_relative_to(located[0].resolve()):
                raise CompileError(
                    "outside-folder", wanted_at, f"`{name}` lies outside this ruleset's folder"
                )
            path = located[1]
            if path.resolve() in self._unsaved:
                if len(self._unsaved[path.resolve()]) > limits.FILE_BYTES:
                    raise too_large(str(path))
                return normalise(self._unsaved[path.resolve()])
            if path.is_dir():
                raise CompileError("missing-file", wanted_at, f"`{name}` is a folder, not a file")
            if not path.is_file():
                message = f"there is no file `{name}` here"
                raise CompileError("missing-file", wanted_at, message, _near_file(path))
            with path.open("rb") as file:
                data = file.read(limits.FILE_BYTES + 1)
        except (OSError, ValueError, RuntimeError) as error:
            reason = getattr(error, "strerror", None) or error
            raise CompileError(
                "missing-file", wanted_at, f"cannot read `{name}`: {reason}"
            ) from None
        if len(data) > limits.FILE_BYTES:
            raise too_large(str(path))
        return decode(str(path), data)
