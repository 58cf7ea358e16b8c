"""Hints for a value of the wrong type, or a name that means nothing here.

A hint that leads to a rule that loads and does something else is worse than none. So each of these
gives every likely reading, or gives None. tests/lint/first_attempts.txt obeys them.
"""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from rulecore import kinds as k
from rulecore.diagnostics import OLD, fixing
from rulecore.ir import nodes as ir
from rulecore.ir import symbols as s
from rulecore.ir import types as t
from rulecore.ir.ruleset import owner_of
from rulecore.syntax import nodes as n
from rulecore.wording import quoted

if TYPE_CHECKING:
    from rulecore.check.code.checker import RoutineChecker

_TESTS: dict[k.Kind, str] = {
    k.OPTIONAL: "... != none",
    k.NUMBER: "... > 0",
    k.LIST: "any(...)",
    k.ZONE: "any(...)",
}
_MOST_CHOICES = 8


def _writing(template: str, lead: str = "") -> str:
    """In the template, `...` is the marked code."""
    return fixing(f"{lead}write `{template}`", template.replace("...", OLD))


# ---- Types


def conversion(code: RoutineChecker, value: ir.Expr, wanted: t.Type) -> str | None:
    given, needed = value.type.kind, wanted.present.kind
    if wanted is t.BOOL and given in _TESTS:
        return None if isinstance(value, ir.Const) else _writing(_TESTS[given])
    if needed is k.CARD and given is k.FACE:
        return "a card's name is only its face; take a real card from a zone"
    if needed is k.CARD and given in (k.ZONE, k.LIST):
        return "take one card with `...[0]`, or each in turn with `for card in ...`"
    if needed is k.FACE and given is k.CARD:
        return fixing("write `.face` after it", f"{OLD}.face")
    if wanted.kind is k.LIST and t.fits(value.type, wanted.item):
        return fixing("for a list of one, write it in square brackets", f"[{OLD}]")
    if needed is k.NUMBER and given in (k.LIST, k.ZONE):
        return _as_number(value.type)
    if given is k.LIST and t.fits(value.type.item, wanted):
        return f"it may hold several: take each in turn, with `for {wanted.present} in ...`"
    if wanted is t.TEXT and given in (k.NUMBER, k.PLAYER, k.ENTRY):
        return 'put it in a text, like "{this}"'
    if isinstance(value, ir.Const) and value.type is t.TEXT and wanted.kind is not k.LIST:
        return "only text goes in double quotes"
    if needed is k.ZONE and given is k.PLAYER:
        zones = (x for x in code.context.ruleset.all(s.Zone) if owner_of(x) is t.PLAYER)
        names = [f".{zone.name}" for zone in zones]
        return f"say which of their zones: {quoted(names, 'or')}" if names else None
    if needed is k.ENTRY:
        return _field_between(code, value.type, wanted) or _entries_of(wanted)
    return None


def _as_number(many: t.Type) -> str:
    if many.item is t.NUMBER:
        return "for their total write `sum(...)`, and for how many there are, `count(...)`"
    return _writing("count(...)", "for how many there are, ")


def _field_between(code: RoutineChecker, whole: t.Type, part: t.Type) -> str | None:
    whole, part = whole.present, part.present
    fields = code.context.ruleset.fields_of(whole) if whole.kind in (k.ENTRY, k.CARD) else {}
    alike = [name for name, field in fields.items() if field.type.present == part]
    return f"write `.{alike[0]}` after the {whole}" if len(alike) == 1 else None


def _entries_of(wanted: t.Type) -> str | None:
    table = wanted.present.table if wanted.present.kind is k.ENTRY else None
    names = [entry.name for entry in table.entries[: _MOST_CHOICES + 1]] if table else []
    if len(names) > _MOST_CHOICES:
        return f"{t.spoken(wanted.present)} is one such as {quoted(names[:3], 'or')}"
    return f"{t.spoken(wanted.present)} is {quoted(names, 'or')}" if names else None


def choices(parameter: s.Parameter) -> str:
    """What could be given for it, to follow another hint."""
    entries = _entries_of(parameter.type)
    return f"; {entries}" if entries else ""


def equality(code: RoutineChecker, one: ir.Expr, other: ir.Expr) -> str | None:
    whole, part = one.type.present, other.type.present
    is_of_cards = whole.kind is k.ZONE or whole.item.kind is k.CARD
    if whole.kind is k.LIST and whole.item is part is t.NUMBER:
        hint = "for their total write `sum(...)`; to test whether one of them is it, `... in ...`"
        return fixing(hint, f"sum({OLD})", span=one.span)
    if (whole.kind is k.LIST and t.common(whole.item, part)) or (
        is_of_cards and part.kind in (k.CARD, k.FACE)
    ):
        return "to test whether one is among several, write `... in ...`"
    if whole.kind in (k.LIST, k.ZONE) and part is t.NUMBER:
        return fixing("for how many there are, write `count(...)`", f"count({OLD})", span=one.span)
    if whole is t.PLAYER and part is t.TEXT:
        return "rules do not know the players' names; `players[0]` is whoever has the first seat"
    if whole.kind in (k.ENTRY, k.CARD, k.FACE) and part is t.TEXT:
        return "write its name, in small letters and with no quotes"
    return _field_between(code, whole, part)


def half_a_test(node: n.Operation) -> str:
    """For `x == 2 or 12`, where the last value is also meant to be compared with `x`."""
    test, values = node.operands[0], [node.operands[1]]
    while isinstance(test, n.Operation) and test.operator == node.operator:
        values.insert(0, test.operands[1])
        test = test.operands[0]
    general = "say on each side what is compared, like `x < 3 or x > 11`"
    if not (isinstance(test, n.Operation) and test.operator in ("==", "!=")):
        return general
    values.insert(0, test.operands[1])
    spelt = list(map(_spelt, values))
    if not all(spelt):
        return general
    listed = f"{'in' if test.operator == '==' else 'not in'} [{', '.join(spelt)}]"
    tested, end = test.operands[0].span, node.span
    span = end._replace(line=tested.end_line, column=tested.end_column)
    return fixing(f"write `... {listed}`", f" {listed}", span=span)


def _spelt(node: n.Expr) -> str:
    if isinstance(node, n.Literal) and type(node.value) is int:
        return f"{node.value:_}" if abs(node.value) > 999 else str(node.value)
    return node.text if isinstance(node, n.Name) else ""


# ---- Names


def _events_here(code: RoutineChecker) -> frozenset[s.Event]:
    event = code.scope.get("event")
    return event.type.present.events if event else frozenset()


def event_has(code: RoutineChecker, field: str) -> bool:
    events = _events_here(code)
    return bool(events) and all(event.parameter(field) for event in events)


def part_of_event(code: RoutineChecker, name: str, symbol: s.Symbol | None) -> str | None:
    """For the name of the event in hand, or the bare name of one of its fields."""
    if {symbol} == _events_here(code) and isinstance(symbol, s.Event):
        parts = [f"event.{field.name}" for field in symbol.parameters]
        return f"this {name} is called `event`" + (f", and has {quoted(parts)}" if parts else "")
    if not event_has(code, name):
        return None
    if name == "player" and code.scope.get("me"):
        return "write `me` for whoever plays this, or `event.player` for the one in what it answers"
    return fixing(f"write `event.{name}`", f"event.{name}")


def whose(code: RoutineChecker, owner: t.Type, name: str) -> str:
    """For state or a zone that is `per` something, named with no owner."""
    known = [each for each, value in code.scope.names.items() if value.type == owner]
    known += ["event.player"] * (owner is t.PLAYER and event_has(code, "player"))
    ways = [f"{each}.{name}" for each in known if not each.startswith("<")]
    if len(ways) == 1:
        return fixing(f"say whose, like `{ways[0]}`", ways[0])
    return f"say whose, like {quoted(ways[:3] or [f'{owner}.{name}'], 'or')}"


def missing_value(code: RoutineChecker, name: str) -> str | None:
    """For a word that means something in English, or in other cards."""
    if name in ("everyone", "everybody", "all_players"):
        return "`players` is the list of everyone; take each in turn, with `for player in players`"
    if name in ("you", "self", "myself", "current_player"):
        if code.scope.get("me"):
            return fixing("write `me`", "me")
        return fixing("write `event.player`", "event.player") if event_has(code, "player") else None
    if re.fullmatch(r"x\d+", name):
        return fixing(f"write the number alone: `{name[1:]}`", name[1:])
    plays = (event for event in code.context.ruleset.events if event.is_play)
    if code.scope.get("card") and any(play.parameter(name) for play in plays):
        return f"to have the player choose it, add a line like `target {name} from ...` to the card"
    return None
