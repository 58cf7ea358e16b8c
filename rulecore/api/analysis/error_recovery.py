"""Makes a half-typed line whole enough to check, with a stand-in name where the cursor is."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import product

from rulecore.syntax.parser import parse_file

STAND_IN = "zz_cursor"
_CLOSERS = {"(": ")", "[": "]", "{": "}", '"': '"'}
# What a line may still lack after the name, shortest first.
_ENDINGS = ("()", " else 0", " then 0 else 0", " = 0", ' ""', " from 0")


def unclosed(before: str) -> str | None:
    """The marks that would close what is open at the end of a line. None inside a comment."""
    closers, is_escaped = "", False
    for letter in before:
        is_text = closers.startswith('"')
        if is_escaped or (is_text and letter == "\\"):
            is_escaped = not is_escaped
        elif closers.startswith(letter):
            closers = closers[1:]
        elif letter in ("{" if is_text else '(["'):
            closers = _CLOSERS[letter] + closers
        elif letter == "#" and not is_text:
            return None
    return closers


def is_prose(before: str) -> bool:
    """Whether what follows is in a comment, or in the words of a text."""
    closers = unclosed(before)
    return closers is None or closers.startswith('"')


def mended(lines: list[str], index: int, before: str, after: str) -> str | None:
    """The file's text with the stand-in between `before` and `after`, if it can be mended."""
    first = declaration_start([*lines[:index], before])
    last = next((i for i in range(index + 1, len(lines)) if lines[i][:1].isalpha()), len(lines))
    # If another line of the declaration is broken too, those below at least can be done without.
    for end in (last, index + 1):
        for line in _attempts(before, after):
            declaration = [*lines[first:index], line, *lines[index + 1 : end]]
            parsed = parse_file("", "\n".join(declaration))
            if not parsed.diagnostics:
                return "\n".join([*lines[:first], *declaration, *lines[last:]])
    return None


def declaration_start(lines: list[str]) -> int:
    """The index of the line that opens the last declaration among these."""
    return next((i for i in reversed(range(len(lines))) if lines[i][:1].isalpha()), 0)


def _attempts(before: str, after: str) -> Iterator[str]:
    indent = before[: len(before) - len(before.lstrip())]
    block = f'\n{indent}{indent[:1] or " "}log ""'
    closers = unclosed(before) or ""
    for tail, below in product((after, closers), ("", block)):
        yield before + STAND_IN + tail + below
    for ending, below in product(_ENDINGS, ("", block)):
        yield before + STAND_IN + ending + closers + below
