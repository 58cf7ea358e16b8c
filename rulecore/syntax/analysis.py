"""Has Lark work out the grammar's LALR tables, and gives them as plain data that can be cached."""

from __future__ import annotations

from typing import Any

from lark import Lark
from lark.lexer import PatternStr
from lark.parsers.lalr_analysis import Shift


def analyse(grammar: str) -> dict[str, Any]:
    """An action is a number: that of the state to go to, or past the states, that of a rule."""
    lark = Lark(grammar, parser="lalr", lexer="basic", start=["start", "hole"])
    table: Any = lark.parse_interactive(start="start").parser_state.parse_conf.parse_table
    rule_numbers = {rule: number for number, rule in enumerate(lark.rules, len(table.states))}
    states = [
        (
            " ".join(actions),
            [to if act is Shift else rule_numbers[to] for act, to in actions.values()],
        )
        for _, actions in sorted(table.states.items())
    ]
    return {
        "states": states,
        "rules": [_described(rule) for rule in lark.rules],
        "starts": table.start_states,
        "ends": table.end_states,
        "terminals": {
            terminal.pattern.value: terminal.name
            for terminal in lark.terminals
            if isinstance(terminal.pattern, PatternStr)
        },
    }


def _described(rule: Any) -> dict[str, Any]:
    """`parts` are the places of the values that are kept, with None for each `[...]` left out."""
    options, symbols = rule.options, iter(enumerate(rule.expansion))
    parts: list[int | None] = []
    spread = []
    for is_left_out in options.empty_indices or [False] * len(rule.expansion):
        if is_left_out:
            parts.append(None)
            continue
        place, symbol = next(symbols)
        if options.keep_all_tokens or not (symbol.is_term and symbol.filter_out):
            parts.append(place)
        if not symbol.is_term and symbol.name.startswith("_"):
            spread.append(place)
    return {
        "size": len(rule.expansion),
        "origin": str(rule.origin.name),
        "method": str(rule.alias or rule.origin.name),
        "parts": parts,
        "spread": spread,
        "hands_on": options.expand1 and not rule.alias and len(parts) == 1 and not spread,
    }
