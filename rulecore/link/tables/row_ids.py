"""Gives each row of a spreadsheet the id by which rules know it.

1. What its `id` cell says.
2. In a replacement table, the id of the old row with the same name, or else with the same cells.
3. One made from its name, or from its type and the number of its row.
"""

from __future__ import annotations

import re
from collections import Counter, deque
from collections.abc import Callable, Sequence

from rulecore import limits
from rulecore.link.tables.schema import folded, title_of
from rulecore.syntax import nodes as n
from rulecore.syntax.feeding import RESERVED
from rulecore.syntax.tokens import WORD

# How many different sets of filled columns are searched for a row with the same cells.
_MOST_SHAPES = 16


def as_name(words: str, of: str) -> str:
    if not re.fullmatch(WORD, words):
        words = "_".join(re.findall(r"[^\W_]+", words.lower()))
    is_usable = re.fullmatch(WORD, words) and words not in RESERVED
    return (words if is_usable else f"{of}_{words}")[: limits.NAME_LENGTH]


class FreshIds:
    def __init__(self, taken: set[str]) -> None:
        self.taken = taken
        self._tries: Counter[str] = Counter()

    def make(self, title: str, of: str, number: int) -> str:
        words = title.lower().strip("_") if re.search(r"[^\W_]", title) else f"row {number}"
        name = stem = as_name(words if title else f"{of} {words}", of)[: limits.NAME_LENGTH - 10]
        while name in self.taken:
            self._tries[stem] += 1
            name = f"{stem}_{self._tries[stem] + 1}"
        self.taken.add(name)
        return name


class OldRows:
    """The rows of the tables that are being replaced. Each hands on its id at most once."""

    def __init__(self, rows: Sequence[n.Definition]) -> None:
        self._free = {row.name.text for row in rows}
        self._by_id = {folded(name): name for name in sorted(self._free)}
        self._by_title: dict[str, deque[str]] = {}
        shapes: dict[tuple[str, ...], dict[tuple[n.Expr | None, ...], deque[str]]] = {}
        for row in rows:
            if isinstance(row, n.Composite):
                title = folded(title_of(row) or row.name.text)
                self._by_title.setdefault(title, deque()).append(row.name.text)
                cells = {clause.key[1]: clause.value for clause in row.clauses}
                shape = tuple(sorted(cells))
                alike = shapes.setdefault(shape, {})
                alike.setdefault(tuple(map(cells.get, shape)), deque()).append(row.name.text)
        self._shapes = sorted(shapes.items(), key=lambda each: -len(each[0]))[:_MOST_SHAPES]

    def with_id(self, words: str) -> str | None:
        """A spreadsheet may have given the id a capital letter."""
        name = words if words in self._free else self._by_id.get(folded(words))
        self._free.discard(name or "")
        return name

    def with_title(self, title: str) -> str | None:
        same_id = deque([self._by_id.get(folded(title), "")])
        return self._claim(self._by_title.get(folded(title))) or self._claim(same_id)

    def with_cells(self, cell: Callable[[str], n.Expr | None]) -> str | None:
        """The first old row of which this one repeats every cell."""
        found = (
            self._claim(rows.get(tuple(map(cell, shape)))) for shape, rows in self._shapes if shape
        )
        return next(filter(None, found), None)

    def _claim(self, names: deque[str] | None) -> str | None:
        while names:
            if (name := names.popleft()) in self._free:
                self._free.remove(name)
                return name
        return None
