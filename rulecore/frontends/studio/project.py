"""A worker's copy of the page's files, in a scratch folder, so that every tool can read them."""

from __future__ import annotations

import json
import os
import re
from collections.abc import Mapping
from pathlib import Path

from rulecore import UsageError
from rulecore.api.analysis.workspace import Workspace, real
from rulecore.api.arguments import shown
from rulecore.api.loading import Build, build
from rulecore.resources import bundled_folder

# The page's name for a bundled file starts with this.
BUNDLED = "rulecore:"
SUFFIXES = (".rules", ".toml", ".csv", ".tsv", ".po")

_PART = r'[^\x00-\x1f/\\:*?"<>|.][^\x00-\x1f/\\:*?"<>|]{0,99}'
_NAME = re.compile(rf"(?:{_PART}/){{0,8}}{_PART}")


def is_file_name(name: object) -> bool:
    """Whether it names a ruleset's file inside a folder, on any system. Hidden files are not."""
    is_text = isinstance(name, str) and name.isprintable()
    return is_text and bool(_NAME.fullmatch(str(name))) and str(name).lower().endswith(SUFFIXES)


def require_file_name(name: object) -> str:
    if not is_file_name(name):
        raise UsageError(
            f"{shown(name)} cannot be the name of a file here; use one like `my-rule.rules`"
        )
    return str(name)


class Project:
    def __init__(self, scratch: Path) -> None:
        self._roots = {"": real(scratch), BUNDLED: real(bundled_folder("rulesets"))}
        self.workspace = Workspace()
        self.entry = scratch / "none.rules"
        self.language: str | None = None

    def update(self, entry: str, files: Mapping[str, str | None], language: str | None) -> None:
        """`files` has those that have changed, with None for one that has gone."""
        self.workspace.forget()
        self.entry, self.language = self.path(entry) if entry else self.entry, language or None
        for name, text in files.items():
            path = self._roots[""] / require_file_name(name)
            try:
                if text is None:
                    path.unlink(missing_ok=True)
                else:
                    path.parent.mkdir(parents=True, exist_ok=True)
                    path.write_bytes(text.encode(errors="replace"))
            except OSError as error:
                raise UsageError(f"cannot keep `{name}`: {error.strerror}") from None

    def build(self) -> Build:
        return self.workspace.build(self.entry)

    def as_played(self) -> Build:
        """In the language chosen, and with no scenarios or warnings."""
        return build(self.entry, language=self.language)

    def path(self, name: str) -> Path:
        prefix = BUNDLED if str(name).startswith(BUNDLED) else ""
        return self._roots[prefix] / require_file_name(str(name).removeprefix(prefix))

    def name(self, file: str | Path) -> str:
        """What is in no file, such as a setting's value, goes by the entry file."""
        path = real(file)
        for prefix, root in self._roots.items():
            if path.is_relative_to(root):
                return prefix + path.relative_to(root).as_posix()
        return self.name(self.entry)

    def is_own(self, file: str | Path) -> bool:
        return real(file).is_relative_to(self._roots[""])

    def without_paths(self, message: str) -> str:
        """Puts the page's names in the place of paths, wherever they stand in a line of JSON."""
        for prefix, root in self._roots.items():
            message = message.replace(json.dumps(f"{root}{os.sep}")[1:-1], prefix)
        return message
