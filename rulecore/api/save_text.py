"""Writes a save's text, reusing the lists of the one before it.

A game that is saved at every move would otherwise spell out and hash all its choices each time.
"""

from __future__ import annotations

import hashlib
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from rulecore.api.journal import Move
from rulecore.api.save_format import MOST_CHARACTERS, as_json
from rulecore.errors import SaveError

if TYPE_CHECKING:
    from _hashlib import HASH


def _toml(data: dict[str, Any], *, multiline: bool = False) -> str:
    import tomli_w

    text = tomli_w.dumps(data, multiline_strings=multiline)
    try:
        text.encode()
    except UnicodeEncodeError:
        raise SaveError("a file name or setting of this game is not Unicode text") from None
    return text


class _Items(NamedTuple):
    """What stands between a list's brackets. In JSON, each item has a comma before it."""

    toml: str = ""
    json: bytes = b""

    @classmethod
    def of(cls, items: Sequence[str]) -> _Items:
        if not items:
            return cls()
        lines = _toml({"": items}).partition("\n")[2].removesuffix("]\n")
        return cls(lines, b"," + as_json(items)[1:-1])

    def edited(self, dropped: _Items, added: _Items) -> _Items:
        toml = self.toml[: len(self.toml) - len(dropped.toml)]
        json = self.json[: len(self.json) - len(dropped.json)]
        return _Items(toml + added.toml, json + added.json)


def _lists(moves: Iterable[Move]) -> tuple[_Items, _Items]:
    """The choices and the outcomes of some moves, which come latest first."""
    ordered = [*moves][::-1]
    choices = [f"{move.seat} {move.option}" for move in ordered if move.previous]
    return _Items.of(choices), _Items.of([each for move in ordered for each in move.outcomes])


class Transcript(NamedTuple):
    """A game's choices and chance outcomes up to some move, spelt out. It never changes."""

    last: Move | None
    choices: _Items
    outcomes: _Items
    # The checksum's keys are sorted, so it starts with `chance` and then these two lists.
    chance: str
    hashed_outcomes: HASH
    hashed_choices: HASH

    @classmethod
    def empty(cls, chance: str) -> Transcript:
        start = hashlib.sha256(b'{"chance":%b,"chance_outcomes":[' % as_json(chance))
        return cls(None, _Items(), _Items(), chance, start, _fed(start, b'],"choices":['))

    def up_to(self, last: Move) -> Transcript:
        dropped, added = _difference(self.last, last)
        (old_choices, old_outcomes), (new_choices, new_outcomes) = _lists(dropped), _lists(added)
        choices = self.choices.edited(old_choices, new_choices)
        outcomes = self.outcomes.edited(old_outcomes, new_outcomes)
        hashed = self.empty(self.chance) if dropped else self
        first = _fed(hashed.hashed_outcomes, _after(outcomes, hashed.outcomes))
        if len(outcomes.json) == len(hashed.outcomes.json):
            second = _fed(hashed.hashed_choices, _after(choices, hashed.choices))
        else:
            second = _fed(first, b'],"choices":[', _after(choices, _Items()))
        return Transcript(last, choices, outcomes, self.chance, first, second)


def _difference(old: Move | None, new: Move | None) -> tuple[list[Move], list[Move]]:
    """The moves that lead to each since they parted, latest first."""
    dropped, added = [], []
    while old is not new:
        if old is not None and (new is None or old.number > new.number):
            dropped.append(old)
            old = old.previous
        elif new is not None:
            added.append(new)
            new = new.previous
    return dropped, added


def _after(items: _Items, start: _Items) -> memoryview:
    return memoryview(items.json)[len(start.json) or 1 :]


def _fed(hashed: HASH, *parts: bytes | memoryview) -> HASH:
    hashed = hashed.copy()
    for part in parts:
        hashed.update(part)
    return hashed


@lru_cache(maxsize=8)
def _sources(texts: tuple[tuple[str, str], ...]) -> tuple[str, bytes]:
    # Only sources are written as they read: a multi-line string would lose a carriage return.
    return _toml({"sources": dict(texts)}, multiline=True), as_json(dict(texts))


def dumps(
    start: dict[str, Any], transcript: Transcript, end: dict[str, Any], sources: dict[str, str]
) -> str:
    """`start` has the keys that are written before the two lists, and `end` those after them."""
    sources_toml, sources_json = _sources(tuple(sources.items()))
    rest = {key: as_json(value) for key, value in (start | end).items() if key != "chance"}
    pairs = (
        b',"%b":%b' % (k.encode(), v) for k, v in sorted({**rest, "sources": sources_json}.items())
    )
    checksum = _fed(transcript.hashed_choices, b"]", *pairs, b"}").hexdigest()
    parts = [_toml(start)]
    for key, items in (("choices", transcript.choices), ("chance_outcomes", transcript.outcomes)):
        parts += [f"{key} = [", "\n" if items.toml else "", items.toml, "]\n"]
    text = "".join([*parts, _toml({**end, "checksum": checksum}), "\n", sources_toml])
    if len(text) > MOST_CHARACTERS:
        raise SaveError(f"this game is too large to save: the most is {MOST_CHARACTERS:,} letters")
    return text
