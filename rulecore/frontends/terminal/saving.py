"""Where the table keeps a game, and who was sitting at it."""

from __future__ import annotations

import itertools
import os
import re
import shlex
import sys
import tempfile
import tomllib
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rulecore.api.game import Game
from rulecore.errors import SaveError, UsageError
from rulecore.frontends.shared.savefiles import read_text, write_atomically

SUFFIX = ".save.toml"
# A comment, so that the file stays an ordinary save for `restore`.
_SEATING = re.compile(r"# rulecore play --humans (\d{1,3}) --bot ([\w-]{1,50})\r?\n")


class Seating(NamedTuple):
    """The first seats are people's, and that bot plays the rest."""

    humans: int
    bot: str


def seating_in(path: Path) -> Seating | None:
    found = _SEATING.match(read_text(path))
    return Seating(int(found[1]), found[2]) if found else None


def require_savable(path: Path) -> None:
    """Refuses now, and not after an hour's play, a file that cannot or must not be written."""
    if os.path.exists(path) and not _may_replace(path):  # noqa: PTH110 - never raises
        raise UsageError(f"{path} is there already and is not a saved game; choose another name")
    if not os.path.isdir(path.parent):  # noqa: PTH112
        raise UsageError(f"cannot save to {path}: there is no folder {path.parent}")
    if not os.access(path.parent, os.W_OK):
        raise UsageError(f"cannot save to {path}: its folder cannot be written to")


def _may_replace(path: Path) -> bool:
    try:
        text = read_text(path)
        return not text or {"format", "semantics", "choices"} <= tomllib.loads(text).keys()
    except (SaveError, ValueError, RecursionError):
        return False


class SaveKeeper:
    """Saves to `path`. With none, or if that fails, it takes a free name wherever it can write."""

    def __init__(self, path: Path | None, seating: Seating) -> None:
        self.path = path
        self.seating = seating

    def text(self, game: Game) -> str:
        humans, bot = self.seating
        return f"# rulecore play --humans {humans} --bot {bot}\n{game.save()}"

    def save(self, game: Game) -> list[str]:
        """Gives what went wrong on the way. Raises SaveError if no place would take it."""
        text, troubles = self.text(game), []
        for path in self._places(game):
            try:
                if os.path.exists(path) and not _may_replace(path):  # noqa: PTH110
                    raise SaveError(f"cannot write {path}: it is not a saved game")
                write_atomically(path, text)
            except SaveError as error:
                troubles.append(str(error))
            else:
                self.path = path
                return troubles
        raise SaveError("; ".join(troubles))

    def _places(self, game: Game) -> Iterator[Path]:
        if self.path:
            yield self.path
        stem = re.sub(r"[^\w-]+", "-", game.rules.describe()["name"])[:60].strip("-") or "game"
        yield _free_name(Path(), stem)
        for find_folder in (Path.home, tempfile.gettempdir):
            try:
                yield _free_name(Path(find_folder()), stem)
            except (OSError, RuntimeError):
                continue

    def command(self, *words: str) -> str:
        """A command line that acts on the saved file."""
        name = str(self.path)
        program = os.environ.get("RULECORE_COMMAND", "rulecore")
        if Path(sys.argv[0]).parts[-2:] == ("rulecore", "__main__.py"):
            program = f"{shlex.quote(sys.executable)} -m rulecore"
        return f"{program} {shlex.join([*words, f'./{name}' if name[0] == '-' else name])}"


def _free_name(folder: Path, stem: str) -> Path:
    names = (f"{stem}{f'-{n}' if n > 1 else ''}{SUFFIX}" for n in itertools.count(1))
    return next(folder / name for name in names if not os.path.lexists(folder / name))
