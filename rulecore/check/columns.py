"""Works out each entry's value of a field: its own, the default, and what builds on `previous`."""

from __future__ import annotations

from rulecore.check import ir, routines
from rulecore.check import symbols as s
from rulecore.check import types as t
from rulecore.check.routines import Binder, ClauseMap
from rulecore.check.world import BUILT_IN, World
from rulecore.link.conflicts import wraps
from rulecore.link.layers import Layer
from rulecore.syntax import nodes as n
from rulecore.wording import humanised


def fixed(kind: t.Type, value: object) -> s.Routine:
    return s.Routine("", BUILT_IN, body=[ir.Return(BUILT_IN, ir.Const(kind, BUILT_IN, value))])


class Column:
    """A type's line that uses `previous` changes every value given before it, the default too."""

    def __init__(self, world: World, field: s.Field, clauses: ClauseMap, bind: Binder) -> None:
        self._world = world
        self._field = field
        self._bind = bind
        shared = self._lines(clauses)
        plain = [place for place, line in enumerate(shared) if not wraps(line)]
        self.stated = shared[plain[-1]] if plain else None
        self._for_all = [line for line in shared if wraps(line)]
        self._since_default = shared[plain[-1] + 1 :] if plain else shared
        source = self.stated or clauses.get((":", field.name))
        self._default = self._built([source] if source else [], None) or (
            fixed(t.NONE, None) if field.type.kind == "optional" else field.default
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
        lines = routines.versions(clauses.get(("=", self._field.name)))
        for line in lines:
            assert line.name is not None
            self._world.use(line.name, self._field)
        return lines

    def _built(self, lines: list[n.Clause], earlier: s.Routine | None) -> s.Routine | None:
        field, values = self._field, routines.values_of(lines)
        return routines.revised(self._world, field.name, values, field.type, self._bind, earlier)

    def _layer(self, line: n.Clause) -> Layer:
        return self._world.linked.names.layer_of[line.span.file]

    def _turn(self, line: n.Clause) -> int:
        return self._world.linked.layers.index(self._layer(line))

    def _follows(self, change: n.Clause, value: n.Clause) -> bool:
        is_overridden = self._layer(change) in self._layer(value).overrides
        return self._turn(change) > self._turn(value) and not is_overridden
