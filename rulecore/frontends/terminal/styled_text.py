"""Turns a ruleset's words, icons and tints into text whose width on this terminal is known."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.text import Text

from rulecore.api.languages import Language
from rulecore.frontends.shared.sanitize import sanitize

Lines = list[Text]

_TINT = re.compile("#(?:[0-9a-fA-F]{3}){1,2}")
# Terminals disagree on how wide an emoji is once it is joined, restyled or given a skin tone.
_UNSURE_WIDTH = re.compile("[\u200d\ufe0e\ufe0f\U0001f3fb-\U0001f3ff]")
_STAND_INS = {
    **dict(zip("·×─│›…—–‘’“”−ðÐøØ", "|x-|>~--''\"\"-dDoO", strict=True)),
    **{"þ": "th", "Þ": "Th", "æ": "ae", "Æ": "Ae", "ß": "ss"},
}
# No more of a text than this can matter on a screen, and wrapping more would be slow.
_MOST_CHARACTERS = 2_000


class TextStyler:
    def __init__(self, console: Console, language: Language, *, has_emoji: bool) -> None:
        self.language = language
        self._console = console
        self._encoding = console.encoding
        self._has_emoji = has_emoji and self._can_write("\U0001f3b2")

    def __call__(self, words: str, style: str = "") -> Text:
        safe = _UNSURE_WIDTH.sub("", sanitize(words[:_MOST_CHARACTERS]))
        if not self._can_write(safe):
            safe = "".join(map(self._writable, safe))
        return Text.assemble((safe, style))

    def sentence(self, english: str, /, **holes: Text) -> Text:
        """One of the table's own sentences, with styled words in its holes."""
        parts = self.language.arrange(english, **holes)
        return joined((self(part) if isinstance(part, str) else part for part in parts), "")

    def icon(self, icon: str) -> str:
        """The icon if it is sure to take one or two columns here, and otherwise nothing."""
        icon = _UNSURE_WIDTH.sub("", icon).strip()
        if icon.isascii():
            return icon if len(icon) <= 2 and icon.isprintable() else ""
        is_steady = len(icon) == 1 and unicodedata.east_asian_width(icon) in "WN"
        return icon if self._has_emoji and is_steady and icon.isprintable() else ""

    def clip(self, text: Text, width: int) -> Text:
        if text.cell_len <= width:
            return text
        clipped = text.copy()
        clipped.truncate(max(width - 1, 0), overflow="crop")
        return clipped + self("…", "dim")

    def cell(self, text: Text, width: int, *, right: bool = False) -> Text:
        text = self.clip(text, width)
        padding = Text(" " * (width - text.cell_len))
        return padding + text if right else text + padding

    def wrap(self, text: Text, width: int, indent: int = 2) -> Lines:
        """Lines after the first are indented."""
        if text.cell_len <= width:
            return [text]
        first = text.wrap(self._console, width)[0]
        rest = text[len(first) :]
        rest = rest[len(rest) - len(rest.plain.lstrip()) :]
        others: Lines = list(rest.wrap(self._console, width - indent)) if rest.plain else []
        return [first, *(Text(" " * indent) + line for line in others)]

    def flow(self, pieces: Iterable[Text], width: int, between: str = " · ") -> Lines:
        """Fills lines with the pieces, breaking one only if it is longer than a line."""
        lines: Lines = []
        gap = self(between, "dim")
        for piece in pieces:
            if lines and lines[-1].cell_len + gap.cell_len + piece.cell_len <= width:
                lines[-1] = lines[-1] + gap + piece
            else:
                lines += self.wrap(piece, width)
        return lines

    def rule(self, width: int) -> Text:
        return self("─" * width, "dim")

    def _can_write(self, words: str) -> bool:
        try:
            words.encode(self._encoding)
        except UnicodeError:
            return False
        return True

    def _writable(self, character: str) -> str:
        bare = _STAND_INS.get(character) or unicodedata.normalize("NFKD", character)[0]
        return next(each for each in (character, bare, "?") if self._can_write(each))


def joined(pieces: Iterable[Text], between: str = " ") -> Text:
    return Text(between).join(pieces)


def widest(lines: Sequence[Text]) -> int:
    return max((line.cell_len for line in lines), default=0)


def tinted(tint: str) -> str:
    """A style for the tint that can be read on both dark and light terminals."""
    if not _TINT.fullmatch(tint):
        return ""
    digits = tint[1:] if len(tint) == 7 else "".join(digit * 2 for digit in tint[1:])
    red, green, blue = bytes.fromhex(digits)
    brightness = (299 * red + 587 * green + 114 * blue) // 1000
    return f"#{digits}" if 85 <= brightness <= 190 else ""
