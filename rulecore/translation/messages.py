r"""The notation inside a catalog's strings.

    {item}                  a hole, named as in the original. Holes may come in any order
    {item:þf}               the hole's value in one of its other forms
    {cells|sella|sellur}    the word that agrees with the hole's number
    Bíll |þf: bílinn        a translation, followed by its other forms

`\{`, `\|` and `\\` are the characters themselves.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rulecore.spelling import did_you_mean
from rulecore.wording import quoted

MOST_FORMS = 16
# A translation has room for this much more than its original: a multiple, and then an allowance.
_GROWTH, _SPARE_CHARACTERS, _SPARE_HOLES = 4, 100, 4
_MARK = re.compile(r"\\([{|\\])|\{([^{}]*)\}|\| ?(\w[\w-]{0,29}):|\{")
_PLURAL = re.compile(r"plural\((.+)\)")

# The words of a text between its holes. The rules' texts are looked up by these alone, so renaming
# what is in a hole loses no translation.
Pieces = tuple[str, ...]


class MessageError(ValueError):
    def __init__(self, message: str, hint: str | None = None) -> None:
        super().__init__(message)
        self.hint = hint


class Hole(NamedTuple):
    """`place` counts the original's holes. With `choices`, it stands for one of those words."""

    place: int
    form: str = ""
    choices: tuple[str, ...] = ()


Parts = tuple[str | Hole, ...]


class Original(NamedTuple):
    pieces: Pieces
    names: tuple[str, ...]

    @classmethod
    def read(cls, text: str) -> Original:
        pieces, names = [""], []
        for words, mark in _scan(text):
            pieces[-1] += words
            if mark and mark[2] is not None:
                names.append(mark[2].strip())
                pieces.append("")
            elif mark:
                pieces[-1] += mark[0]
        return cls(tuple(pieces), tuple(names))

    def written(self, *, singular: bool = False) -> str:
        """As a catalog has it. The singular leaves out each `{plural(n)}`."""
        holes = ("" if singular and counted_by(x) else f"{{{x}}}" for x in self.names)
        pieces = (re.sub(r"[{\\]", r"\\\g<0>", piece) for piece in self.pieces)
        return "".join(piece + hole for piece, hole in zip(pieces, [*holes, ""], strict=True))

    @property
    def counter(self) -> int | None:
        """The place of the hole whose number picks among the plural forms."""
        endings = [name for name in self.names if counted_by(name)]
        wanted = [*map(counted_by, endings), *endings, "count"]
        return next((self.names.index(name) for name in wanted if name in self.names), None)


class Message(NamedTuple):
    """A translation: for each plural form, its parts by the name of each of its own forms."""

    original: Original
    plurals: tuple[dict[str, Parts], ...]
    counter: int | None

    def holes(self) -> Iterator[Hole]:
        every = (parts for forms in self.plurals for parts in forms.values())
        return (part for parts in every for part in parts if isinstance(part, Hole))


def counted_by(name: str) -> str | None:
    """For the hole of an English plural ending, the name of the hole with its number."""
    found = _PLURAL.fullmatch(name)
    return found[1] if found else None


def read_message(original: Original, translations: Sequence[str]) -> Message:
    """Raises MessageError."""
    plurals = tuple(_read_forms(original, text) for text in translations)
    return Message(original, plurals, original.counter if len(plurals) > 1 else None)


def _scan(text: str) -> Iterator[tuple[str, re.Match[str] | None]]:
    """Runs of plain words, each with the mark that ends it."""
    start, words = 0, list[str]()
    for mark in _MARK.finditer(text):
        words += text[start : mark.start()], mark[1] or ""
        start = mark.end()
        if not mark[1]:
            yield "".join(words), mark
            words = []
    yield "".join(words) + text[start:], None


def _read_forms(original: Original, text: str) -> dict[str, Parts]:
    places: dict[str, list[int]] = {}
    for place, name in enumerate(original.names):
        places.setdefault(name, []).append(place)
    forms: dict[str, Parts] = {}
    parts: list[str | Hole] = []
    form, used = "", Counter[str]()
    for words, mark in _scan(text):
        words = words.lstrip() if form and not parts else words
        if mark and mark[2] is not None:
            parts += words, _hole(mark[2], places, used)
            continue
        if mark and not mark[3]:
            raise MessageError(
                "a `{` here is never closed", "for the character itself, write `\\{`"
            )
        parts.append(words.rstrip() if mark else words)
        _require_modest(original, parts)
        forms[form] = tuple(part for part in parts if part != "")
        if len(forms) > MOST_FORMS + 1:
            raise MessageError(f"a translation has up to {MOST_FORMS} other forms")
        form, parts, used = mark[3] if mark else "", [], Counter()
    return forms


def _hole(written: str, places: dict[str, list[int]], used: Counter[str]) -> Hole:
    head, *choices = written.split("|")
    name, _, form = (each.strip() for each in head.partition(":"))
    if name not in places:
        known = f"its holes are {quoted(places)}" if places else "it has no holes"
        message = f"the original has no hole `{{{name[:60]}}}`"
        raise MessageError(message, did_you_mean(name[:60], list(places)[:20]) or known)
    # The second `{x}` stands for the original's second, since a text that shares the original's
    # pieces may have different values there.
    place = places[name][min(used[name], len(places[name]) - 1)]
    used[name] += not choices
    return Hole(place, form, tuple(choices))


def _require_modest(original: Original, parts: Sequence[str | Hole]) -> None:
    """What a game may log and keep is bounded by its own words, so theirs must bound these."""
    holes = [part for part in parts if isinstance(part, Hole)]
    length = sum(len(part) for part in parts if isinstance(part, str))
    length += sum(len(choice) for hole in holes for choice in hole.choices)
    if length > _GROWTH * sum(map(len, original.pieces)) + _SPARE_CHARACTERS:
        raise MessageError("this translation is many times as long as its original")
    if len(holes) > 2 * len(original.names) + _SPARE_HOLES:
        raise MessageError("this translation has many more holes than its original")
