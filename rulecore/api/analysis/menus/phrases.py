"""The pieces that a rule is built from, and what a game's own code says about their use."""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from typing import Literal, NamedTuple

from rulecore.api.analysis.menus.own_rules import Reading
from rulecore.api.analysis.menus.triggers import Happening
from rulecore.ir import nodes as ir
from rulecore.ir import symbols as s
from rulecore.ir import types as t

# How much more a use on a card or square counts than one in the game's workings.
_EFFECT_WEIGHT = 4


class Slot(NamedTuple):
    """`label` is set if the words have no place for it. One with a `keyword` may be left out."""

    type: t.Type
    label: str = ""
    keyword: str = ""
    # A number, or the id of a phrase, to start with.
    usual: int | str | None = None
    hint: str = ""


class Opener(NamedTuple):
    """What gives a phrase its value: a loop round one deed, or a choice or roll before them all."""

    sort: Literal["loop", "choice", "roll"]
    line: str
    # What the value is called once it has been spoken of, and the words that bring it in.
    again: str = "each of them"
    lead: str = ""
    # For a loop that may go round nobody: the test that it does not.
    guard: str = ""


class Phrase(NamedTuple):
    """A value, a test or a deed. `source` and `words` have `{0}` for the first slot."""

    source: str
    words: str
    type: t.Type = t.VOID
    slots: tuple[Slot, ...] = ()
    group: str = ""
    hint: str = ""
    icon: str = ""
    opener: Opener | None = None
    # Whether it needs brackets inside other arithmetic.
    is_loose: bool = False
    # Whether it is the same all through the game, so that no condition is about it.
    is_constant: bool = False
    # Whether it is a fixed field, and so as constant as its owner.
    is_field: bool = False
    # Whether it is state that no table shows by name.
    is_minor: bool = False
    # For a comparison of the players: the id of the value that it compares.
    about: str = ""
    # For public state, and a deed that changes it: the line that logs its value.
    report: str = ""

    @property
    def id(self) -> str:
        """Phrases that are written alike differ in their types."""
        if not self.slots and self.source != "none":
            return self.source
        kinds = [slot.type for slot in self.slots] or [self.type]
        return " ".join([self.source, *map(str, kinds)])


def is_plural(noun: str) -> bool:
    """As "points" and "turns to miss" are, and "bonus" is not."""
    return bool(re.match(r"(?:(?!of )\w+ )*?\w+[^\Wsui]s(?:$| (?:to|of|in|on) )", noun))


class Situation(NamedTuple):
    """Where the phrases will stand. `has_me` is for the effect of a card or an entry."""

    happening: Happening | None
    timing: str
    has_me: bool

    @property
    def is_event(self) -> bool:
        return bool(self.happening) and not isinstance(self.symbol, s.Routine)

    @property
    def symbol(self) -> s.Symbol | None:
        return self.happening.symbol if self.happening else None

    def fields(self) -> dict[str, s.Parameter]:
        """The happening's values that are known by now, by how each is written."""
        if self.happening is None:
            return {}
        unknown = () if self.timing == "after" else self.happening.results
        known = (each for each in self.happening.parameters if each.name not in unknown)
        return {"event." * self.is_event + each.name: each for each in known}

    def actor(self) -> str | None:
        """Who makes any choices."""
        players = (name for name, each in self.fields().items() if each.type is t.PLAYER)
        return "me" if self.has_me else next(players, None)


class Usage:
    """How often the game raises each event and calls each routine, and with which constants."""

    def __init__(self, rules: Reading) -> None:
        ruleset = rules.ruleset
        effects = {event.body for event in ruleset.events if event.is_play}
        effects |= {entry.effect for owner in ruleset.all(s.EntryType) for entry in owner.entries}
        scripts = {each.script for each in ruleset.scenarios}
        self.counts: Counter[s.Symbol] = Counter()
        self._arguments: defaultdict[s.Parameter, Counter[int]] = defaultdict(Counter)
        for routine in ruleset.routines:
            if routine.mode == "procedure" and routine not in scripts:
                self._count(routine, _EFFECT_WEIGHT if routine in effects else 1)
        for rule in ruleset.all(s.Rule):
            self.counts.update(rule.condition.calls.keys() if rule.condition else ())

    def _count(self, routine: s.Routine, weight: int) -> None:
        for node in ir.walk(*routine.body):
            if isinstance(node, ir.State):
                self.counts[node.subject] += weight
            elif isinstance(node, ir.NewEvent | ir.Call):
                self.counts[node.subject] += weight
                for parameter, value in zip(node.subject.parameters, node.arguments, strict=False):
                    if isinstance(value, ir.Const) and isinstance(value.value, int):
                        self._arguments[parameter][value.value] += weight

    def usual(self, parameter: s.Parameter) -> int | str | None:
        """The number or entry that it is most often given."""
        kind, seen = parameter.type, self._arguments[parameter].most_common(1)
        if seen and kind.table:
            return next((x.name for x in kind.table.entries if x.number == seen[0][0]), None)
        return seen[0][0] if seen and kind is t.NUMBER and seen[0][0] > 0 else None
