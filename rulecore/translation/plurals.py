"""Reads a catalog's `Plural-Forms`, whose formula is in C, into a table.

The standard library's `gettext` would compile the formula to Python. A catalog may be a stranger's,
so here it is only ever parsed, and worked out once for each row of the table.
"""

from __future__ import annotations

import operator
import re
from collections import deque
from collections.abc import Callable
from typing import NamedTuple

MOST_FORMS = 6
_LONGEST_FORMULA = 400
_HEADER = re.compile(r"\s*nplurals\s*=\s*([0-9])\s*;\s*plural\s*=([^;]*);?\s*")
_TOKEN = re.compile(r"[0-9]{1,9}|[=!<>]=|&&|\|\||\S")

_Formula = Callable[[int], int]
# Each operator's precedence, and its meaning.
_OPERATORS: dict[str, tuple[int, Callable[[int, int], int]]] = {
    "||": (1, lambda left, right: bool(left or right)),
    "&&": (2, lambda left, right: bool(left and right)),
    "==": (3, operator.eq),
    "!=": (3, operator.ne),
    "<": (4, operator.lt),
    ">": (4, operator.gt),
    "<=": (4, operator.le),
    ">=": (4, operator.ge),
    "+": (5, operator.add),
    "-": (5, operator.sub),
    "*": (6, operator.mul),
    "/": (6, operator.floordiv),
    "%": (6, operator.mod),
}


class PluralRule(NamedTuple):
    """`table` gives the form for 0 to 199. Beyond that, only the last two digits count."""

    header: str
    forms: int
    table: tuple[int, ...]

    def form_for(self, number: int) -> int:
        number = abs(number)
        return self.table[number if number < 200 else 100 + number % 100]


ENGLISH = PluralRule("nplurals=2; plural=(n != 1);", 2, tuple(int(n != 1) for n in range(200)))


def read_rule(header: str) -> PluralRule:
    """Raises ValueError, with the reason."""
    found = _HEADER.fullmatch(header) if len(header) <= _LONGEST_FORMULA else None
    if not found or not 1 <= int(found[1]) <= MOST_FORMS:
        raise ValueError(f"it must give 1 to {MOST_FORMS} forms and a short formula")
    tokens = deque([*_TOKEN.findall(found[2]), "the end"])
    try:
        formula = _conditional(tokens)
        _expect(tokens, "the end")
        table = tuple(int(formula(number)) for number in range(200))
    except ZeroDivisionError:
        raise ValueError("its formula divides by zero") from None
    except RecursionError:
        raise ValueError("its formula is nested too deeply") from None
    if not all(0 <= form < int(found[1]) for form in table):
        raise ValueError("its formula picks a form beyond `nplurals`")
    return PluralRule(header.strip(), int(found[1]), table)


def _expect(tokens: deque[str], wanted: str) -> None:
    if (word := tokens.popleft()) != wanted:
        raise ValueError(f"its formula has `{word}` where {wanted} should be")


def _conditional(tokens: deque[str]) -> _Formula:
    test = _operation(tokens, 0)
    if tokens[0] != "?":
        return test
    tokens.popleft()
    then = _conditional(tokens)
    _expect(tokens, ":")
    otherwise = _conditional(tokens)
    return lambda n: then(n) if test(n) else otherwise(n)


def _operation(tokens: deque[str], above: int) -> _Formula:
    left = _operand(tokens)
    while tokens[0] in _OPERATORS and _OPERATORS[tokens[0]][0] > above:
        precedence, meaning = _OPERATORS[tokens.popleft()]
        left = _applied(meaning, left, _operation(tokens, precedence))
    return left


def _applied(meaning: Callable[[int, int], int], left: _Formula, right: _Formula) -> _Formula:
    return lambda n: meaning(left(n), right(n))


def _operand(tokens: deque[str]) -> _Formula:
    word = tokens.popleft()
    if word == "(":
        inner = _conditional(tokens)
        _expect(tokens, ")")
        return inner
    if word == "!":
        negated = _operand(tokens)
        return lambda n: not negated(n)
    if word.isascii() and word.isdigit():
        value = int(word)
        return lambda n: value
    if word != "n":
        raise ValueError(f"its formula has `{word}` where `n` or a number should be")
    return lambda n: n
