"""Finds declarations: by a name that someone typed, or by a place inside them."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property
from pathlib import PurePath
from typing import NamedTuple

from rulecore.api.analysis.meanings import sort_of
from rulecore.api.loading import Build
from rulecore.diagnostics import Span
from rulecore.errors import UsageError
from rulecore.ir import nodes as ir
from rulecore.ir import operations as ops
from rulecore.ir import symbols as s
from rulecore.spelling import did_you_mean
from rulecore.syntax import nodes as n

_LONGEST_NAME = 100


class Owner(NamedTuple):
    sort: str
    name: str


class Adjustment(NamedTuple):
    function: s.Routine
    # The adjustment's routine, which has the name of the card or procedure that it is on.
    code: s.Routine
    test: ir.Expr | None


class Owners:
    def __init__(self, built: Build) -> None:
        self._linked, self._checked, *_ = built.sound()

    def symbols_called(self, name: str) -> list[s.Symbol]:
        """Those with this name, or else this label. A type and a value may share one."""
        every = self._checked.symbols.values()
        found = [each for each in every if name in (each.id, each.name)]
        found = [each for each in found if each.id == name] or found
        typed = "_".join(name.casefold().replace("-", " ").split())
        found = found or [each for each in every if each.name.casefold() == typed]
        found = found or [
            each for each in every if _label(each).casefold() == name.casefold() != ""
        ]
        if found:
            return found
        for key, removal in self._linked.removed.items():
            if key.name == name:
                raise UsageError(
                    f"`{name}` is removed by `{removal.layer.name}`, at {removal.node.span}"
                )
        hint = did_you_mean(name, (each.name for each in every))
        raise UsageError(
            f"nothing in these rules is called `{name[:_LONGEST_NAME]}`; "
            + (hint or "`list` shows the names, and a variant's need `--with`")
        )

    @cached_property
    def _starts(self) -> list[tuple[Span, Owner]]:
        """Where each declaration, and each edit of one, begins.

        A card's actions share its place, and so do the entries of one `for`. They go by its name.
        """
        starts: dict[Span, Owner] = {}
        for key, symbol in self._checked.symbols.items():
            edits = self._linked.edits.get(key, [])
            first = edits[0].node if edits else None
            name = first.name.text if isinstance(first, n.Definition) else symbol.name
            for edit in edits:
                starts.setdefault(edit.node.span, Owner(sort_of(symbol), name))
        return sorted(starts.items())

    def at(self, span: Span) -> Owner | None:
        """The declaration that a place is part of."""
        place = bisect_right(self._starts, span[:3], key=lambda start: start[0][:3])
        start, owner = self._starts[place - 1]
        return owner if place and start.file == span.file else None

    def cite(self, span: Span, label: str = "") -> str:
        """Like "the rule `toll` (game.rules:12)"."""
        owner, place = self.at(span), f"{PurePath(span.file).name}:{span.line}"
        return f"the {owner.sort} `{owner.name}`{label} ({place})" if owner else place

    def nodes(self) -> Iterator[ir.Node]:
        """All the code of play."""
        for routine in self._checked.ruleset.routines:
            if routine.mode != "scenario":
                yield from ir.walk(*routine.body)

    def raising(self, event: s.Event) -> list[Span]:
        """The places that raise an event, or name it as a replacement."""
        nodes = list(self.nodes())
        tried = {x.arguments[0] for x in nodes if isinstance(x, ir.Op) and x.operation is ops.CAN}
        made = (x for x in nodes if isinstance(x, ir.NewEvent) and x.subject is event)
        return sorted({x.span for x in made if x not in tried})

    def adjustments(self) -> Iterator[Adjustment]:
        """The checker gives a function a loop for each, which passes `previous` to its code."""
        for function in self._checked.ruleset.all(s.Routine):
            for statement in function.body:
                match statement:
                    case ir.For(body=[ir.Assign(value=ir.Call(subject=code))]) if (
                        code.span == statement.span and (value := code.formula)
                    ):
                        tests = value.arguments if isinstance(value, ir.Op) else ()
                        test = tests[0] if tests and value.span == code.span else None
                        yield Adjustment(function, code, test)


def _label(symbol: s.Symbol) -> str:
    named = symbol.play if isinstance(symbol, s.Entry) else symbol
    return getattr(named, "label", None) or ""


def variant_rules(built: Build) -> list[s.Rule]:
    """The rules that variants add or replace, the latest variant's first."""
    layers = reversed(built.sound().linked.layers)
    rules = [rule for rule in built.sound().ruleset.all(s.Rule) if not rule.is_ending]
    files = (set(layer.files) for layer in layers if layer.is_variant)
    return [rule for own in files for rule in rules if rule.span.file in own]
