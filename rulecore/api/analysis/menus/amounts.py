"""The plain numbers in what a card or square does, such as the 2 of `award(me, 2)`."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from rulecore.api.analysis.menus.own_rules import OwnRules, Reading
from rulecore.api.analysis.menus.shapes import Field
from rulecore.api.analysis.menus.triggers import for_you, sentence
from rulecore.ir import symbols as s
from rulecore.syntax import nodes as n
from rulecore.wording import capitalised, humanised

# An amount's name as a field is this and its place, which no real field can be called.
SIGN = "#"


class Amount(NamedTuple):
    literal: n.Literal
    value: int
    label: str


def amounts(rules: Reading | None, name: str) -> dict[str, Amount]:
    entry = rules.values.get(name) if rules else None
    if not (rules and isinstance(entry, s.Entry)) or entry.factors:
        return {}
    effect = rules.clause(entry, "effect")
    nodes = (node for line in (effect.body if effect else ()) for node in n.walk(line))
    calls = (x.call for x in nodes if isinstance(x, n.Do) and isinstance(x.call, n.Call))
    found = (each for call in calls for each in _in_call(rules, call))
    return {f"{SIGN}{place}": each for place, each in enumerate(found)}


def _in_call(rules: Reading, call: n.Call) -> Iterator[Amount]:
    symbol = rules.values.get(call.name.text)
    if not isinstance(symbol, s.Event | s.Routine):
        return
    pairs = zip(symbol.parameters, call.arguments, strict=False)
    given = {each.name.text if each.name else field.name: each.value for field, each in pairs}
    for name, value in given.items():
        if isinstance(value, n.Literal) and type(value.value) is int:
            yield Amount(value, value.value, _label(sentence(rules, symbol), given, name))


def _label(words: str, given: dict[str, n.Expr], name: str) -> str:
    """Such as "You gain … points"."""

    def filled(found: re.Match[str]) -> str:
        value = given.get(found[1])
        text = value.text if isinstance(value, n.Name) else found[1]
        return "…" if found[1] == name else "you" if text == "me" else f"the {humanised(text)}"

    first = re.match(r"\{(\w+)\}", words)
    if first and filled(first) == "you":
        words = for_you("{0}" + words[first.end() :]).replace("{0}", "you")
    words += "" if f"{{{name}}}" in words else f": {humanised(name)}"
    words = re.sub(r"\{(\w+)\}", filled, words).replace("(s)", "s").replace("you's", "your")
    return capitalised(words)


def usual(own: OwnRules, name: str) -> dict[str, Amount]:
    """The amounts before the variant, if its effect still has the same ones."""
    now, earlier = amounts(own, name), amounts(own.base, name)
    is_alike = [x.label for x in now.values()] == [x.label for x in earlier.values()]
    return earlier if is_alike and own.earlier(own.values[name]) else {}


def shown(own: OwnRules, name: str) -> Iterator[Field]:
    earlier = usual(own, name)
    for field, amount in amounts(own, name).items():
        was = earlier.get(field, amount).value
        yield {
            "name": field,
            "label": amount.label,
            "control": {"kind": "number", "is_optional": False},
            "value": amount.value,
            "note": "",
            "was": None if was == amount.value else f"{was:,}",
            "can_put_back": was != amount.value,
        }


def with_number(own: OwnRules, effect: n.Clause, amount: Amount, value: int) -> str:
    """A copy of the whole clause, with that amount changed."""
    lines = own.excerpts.clause(effect.span).split("\n")
    span, margin = amount.literal.span, effect.span.column
    line = lines[span.line - effect.span.line]
    before, after = line[: span.column - margin], line[span.end_column - margin :]
    lines[span.line - effect.span.line] = f"{before}{value:_}{after}"
    return "\n".join(re.sub(r"^\t+", lambda tabs: "  " * len(tabs[0]), each) for each in lines)


def requoted(text: str, old: int, new: int) -> str | None:
    """The text with the new number, if it states the old one just once."""
    number = re.compile(rf"(?<![\w,.\[{{]){abs(old):,}(?![\w\]}}]|[,.][0-9])")
    return number.sub(f"{abs(new):,}", text) if len(number.findall(text)) == 1 else None
