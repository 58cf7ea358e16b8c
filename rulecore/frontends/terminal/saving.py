"""Where the table keeps a game, and who was sitting at it."""

from __future__ import annotations

import itertools
import os
import re
import tempfile
import tomllib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from rulecore.api.game import Game
from rulecore.errors import SaveError, UsageError
from rulecore.frontends.shared.files import (
    ChangedError,
    read_text,
    remove_if_unchanged,
    write_atomically,
)
from rulecore.frontends.shared.savefiles import translation_note
from rulecore.frontends.shared.shell import as_argument, rulecore_command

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
    """Saves to `path`. With none, or if that fails, it takes a free name wherever it can write.

    It replaces only what it found at `path` or wrote there itself. So of two sittings on one save,
    the second to write goes on in a file of its own.
    """

    def __init__(
        self,
        path: Path | None,
        seating: Seating,
        found: bytes | None = None,
        *,
        saves_each_move: bool = False,
    ) -> None:
        self.path = path
        self.seating = seating
        # What has gone wrong in saving by itself, each thing once.
        self.troubles: list[str] = []
        self._known: tuple[bytes | None, ...] = (found,)
        self._saves_each_move = saves_each_move
        self._was_asked_for = path is not None

    def text(self, game: Game) -> str:
        humans, bot = self.seating
        return (
            f"# rulecore play --humans {humans} --bot {bot}\n{translation_note(game)}{game.save()}"
        )

    def save(self, game: Game) -> list[str]:
        """Gives what went wrong on the way. Raises SaveError if no place would take it."""
        self._was_asked_for = True
        return self._save(game)

    def after_move(self, game: Game) -> list[str]:
        """Gives any new trouble, in sentences. Play goes on whether or not the game is saved."""
        if not self._saves_each_move:
            return []
        try:
            troubles = [f"{each}, so this game is now in {self.path}" for each in self._save(game)]
        except SaveError as error:
            troubles = [f"the game is not saved: {error}"]
        news = [each for each in troubles if each not in self.troubles]
        self.troubles += news
        return news

    def tidy_up(self) -> bool:
        """After the end, removes a file that was there only in case of a crash. Gives if so."""
        if self.path and not self._was_asked_for:
            remove_if_unchanged(self.path, self._known)
        return not self._was_asked_for

    def command(self, *words: str) -> str:
        """A command line that acts on the saved file."""
        return rulecore_command(*words, as_argument(str(self.path)))

    def _save(self, game: Game) -> list[str]:
        text, troubles, before = self.text(game), [], (self.path, self._known)
        for path in self._places(game):
            # An interrupt may come on either side of the write, so both texts count as ours.
            known = before[1] if path is before[0] else ()
            self.path, self._known = path, (*known, text.encode())
            try:
                write_atomically(path, text, known)
            except ChangedError:
                troubles += [f"another sitting has saved to {path}"] * (path is before[0])
            except SaveError as error:
                troubles.append(str(error))
            else:
                self._known = self._known[-1:]
                return troubles
        self.path, self._known = before
        raise SaveError("; ".join(dict.fromkeys(troubles)))

    def _places(self, game: Game) -> Iterator[Path]:
        folders: list[Callable[[], Path | str]] = [Path, Path.home, tempfile.gettempdir]
        if first := self.path:
            yield first
            folders.insert(0, lambda: first.parent)
        stem = re.sub(r"[^\w-]+", "-", game.rules.describe()["name"])[:60].strip("-") or "game"
        for find_folder in folders:
            with suppress(OSError, RuntimeError):
                yield from _free_names(Path(find_folder()), stem)


def _free_names(folder: Path, stem: str) -> Iterator[Path]:
    """One name, and another each time that someone else has just taken the last."""
    for number in itertools.count(1):
        path = folder / f"{stem}{f'-{number}' if number > 1 else ''}{SUFFIX}"
        if not os.path.lexists(path):
            yield path
            if not os.path.lexists(path):
                return
