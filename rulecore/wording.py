"""Small helpers for putting names and lists into English."""

from __future__ import annotations

import re
from collections.abc import Iterable, Sequence

_MOST_LISTED = 20


def in_words(items: Sequence[str], conjunction: str = "and") -> str:
    """Joins items as a sentence would: "a, b and c"."""
    if len(items) < 2:
        return "".join(items)
    return f"{', '.join(items[:-1])} {conjunction} {items[-1]}"


def quoted(names: Iterable[str], conjunction: str = "and") -> str:
    words = [f"`{name}`" for name in names]
    if len(words) > _MOST_LISTED + 1:
        words[_MOST_LISTED:] = [f"{len(words) - _MOST_LISTED:,} more"]
    return in_words(words, conjunction)


def counted(amount: int, noun: str) -> str:
    return f"{amount:,} {noun}{'s' * (amount != 1)}"


def capitalised(words: str) -> str:
    """Unlike `str.capitalize`, this leaves the other letters as they are."""
    return words[:1].upper() + words[1:]


def with_article(noun: str) -> str:
    return f"{'an' if noun[0] in 'aeiou' else 'a'} {noun}"


def humanised(name: str) -> str:
    return name.strip("_").replace("_", " ")


def player_name(seat: int) -> str:
    return f"Player {seat + 1}"


def text_as_source(text: str) -> str:
    escaped = re.sub(r'["{\\]', r"\\\g<0>", " ".join(text.splitlines()))
    return f'"{escaped}"'
