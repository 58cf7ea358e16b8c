"""Opens a save file, in the language that a comment at its head records."""

from __future__ import annotations

import contextlib
import json

from rulecore.api.game import Game, restore, restore_translated
from rulecore.api.languages import record_of
from rulecore.errors import SaveError
from rulecore.frontends.shared.files import File, read_text

_NOTE = "# translation "


def read_save(path: File, language: str | None = None) -> Game:
    """In that language, or else in the one that the file's `translation_note` gives."""
    text = read_text(path)
    try:
        record = _noted_translation(text)
        if language is None or (isinstance(record, dict) and record.get("code") == language):
            return restore_translated(text, record)
        return restore(text, language=language)
    except SaveError as error:
        raise SaveError(f"cannot open {path}: {error}") from None


def translation_note(game: Game) -> str:
    """A comment for the head of a save, so that the file stays an ordinary one for `restore`."""
    record = record_of(game.rules)
    return f"{_NOTE}{json.dumps(record)}\n" if record else ""


def _noted_translation(text: str) -> object:
    for line in text.split("\n", 2)[:2]:
        if line.startswith(_NOTE):
            with contextlib.suppress(ValueError, RecursionError):
                return json.loads(line.removeprefix(_NOTE))
    return None
