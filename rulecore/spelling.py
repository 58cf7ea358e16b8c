"""Guesses which known word a misspelt one was meant to be."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import islice

from rulecore.diagnostics import fixing

# These keep a search quick however many names a ruleset has, and however long they are.
_MOST_CANDIDATES = 2_000
_SHORTLIST = 8
_LONGEST = 60


def did_you_mean(word: str, known: Iterable[str]) -> str | None:
    guess = nearest(word, known)
    return None if guess is None or guess == word else suggesting(word, guess)


def suggesting(word: str, guess: str) -> str:
    remark = " Capital and small letters differ" * (guess.lower() == word.lower())
    return fixing(f"did you mean `{guess}`?{remark}", guess, old=word)


def nearest(word: str, known: Iterable[str]) -> str | None:
    """Of two that are equally likely, the one given first."""
    from difflib import SequenceMatcher

    typed = word.lower()
    if not 0 < len(typed) <= _LONGEST:
        return None
    pairs = _pairs(typed)
    reach = range(len(typed) // 2, min(len(typed) * 2 + 3, _LONGEST))
    candidates = dict.fromkeys(islice((k for k in known if len(k) in reach), _MOST_CANDIDATES))
    letters = set(typed)

    def rough_distance(name: str) -> int:
        name = name.lower()
        return len(pairs ^ _pairs(name)) + 2 * len(letters.symmetric_difference(name))

    ranked: list[tuple[int, bool, float, int, str]] = []
    for name in sorted(candidates, key=rough_distance)[:_SHORTLIST]:
        slips = _slips(typed, name.lower())
        likeness = SequenceMatcher(None, typed, name.lower()).ratio()
        if slips <= max(1, len(name) // 3) or likeness >= 0.7:
            ranked.append((slips, sorted(typed) != sorted(name), -likeness, len(ranked), name))
    return min(ranked)[-1] if ranked else None


def _pairs(word: str) -> set[tuple[str, str]]:
    return set(zip(f" {word}", f"{word} ", strict=True))


def _slips(typed: str, meant: str) -> int:
    """How many letters were added, dropped, mistyped, or swapped with a neighbour."""
    earlier: list[int] = []
    above = list(range(len(meant) + 1))
    for i, letter in enumerate(typed):
        row = [i + 1]
        for j, wanted in enumerate(meant):
            cost = min(above[j + 1] + 1, row[j] + 1, above[j] + (letter != wanted))
            if i and j and letter == meant[j - 1] and typed[i - 1] == wanted:
                cost = min(cost, earlier[j - 1] + 1)
            row.append(cost)
        earlier, above = above, row
    return above[-1]
