"""Works out each entry's value of a field: its own, the default, and what builds on `previous`."""

from __future__ import annotations

from rulecore import kinds as k
from rulecore.check.context import ClauseMap, Context
from rulecore.check.declarations import building
from rulecore.check.declarations.building import Binder, fixed
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.link.conflicts import wraps
from rulecore.link.layers import Layer
from rulecore.syntax import nodes as n
from rulecore.wording import humanised


class Column:
    """A type's line that uses `previous` changes every value given before it, the default too."""

    def __init__(self, context: Context, field: s.Field, clauses: ClauseMap, bind: Binder) -> None:
        self._context = context
        self._field = field
        self._bind = bind
        shared = self._lines(clauses)
        plain = [place for place, line in enumerate(shared) if not wraps(line)]
        self.stated = shared[plain[-1]] if plain else None
        self._for_all = [line for line in shared if wraps(line)]
        self._since_default = shared[plain[-1] + 1 :] if plain else shared
        source = self.stated or clauses.get((":", field.name))
        self._default = self._built([source] if source else [], None) or (
            fixed(t.NONE, None) if field.type.kind is k.OPTIONAL else field.default
        )
        self.is_default_used = False

    def cell(self, entry: s.Entry, row: ClauseMap) -> s.Routine | None:
        own = self._lines(row)
        if own and not wraps(own[0]):
            start = self._built(own[:1], None)
            changes = [line for line in self._for_all if self._follows(line, own[0])] + own[1:]
        else:
            self.is_default_used = True
            is_unnamed = self._field.name == "name" and not self.stated
            start = fixed(t.TEXT, humanised(entry.name)) if is_unnamed else self._default
            changes = self._since_default + own
        if start is None and not own:
            return None
        return self._built(sorted(changes, key=self._turn), start) if changes else start

    def _lines(self, clauses: ClauseMap) -> list[n.Clause]:
        if (latest := clauses.get(("=", self._field.name))) is None:
            return []
        lines = building.versions(latest)
        for line in lines:
            assert line.name is not None
            self._context.index.use(line.name, self._field)
        return lines

    def _built(self, lines: list[n.Clause], earlier: s.Routine | None) -> s.Routine | None:
        field = self._field
        return building.revised(self._context, field.name, lines, field.type, self._bind, earlier)

    def _layer(self, line: n.Clause) -> Layer:
        return self._context.linked.names.host_of[line.span.file]

    def _turn(self, line: n.Clause) -> int:
        return self._context.linked.layers.index(self._layer(line))

    def _follows(self, change: n.Clause, value: n.Clause) -> bool:
        is_overridden = self._layer(change) in self._layer(value).overrides
        return self._turn(change) > self._turn(value) and not is_overridden
