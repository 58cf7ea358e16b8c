"""Loads the grammar's parse tables, from the user's cache when they are there."""

from __future__ import annotations

import os
import sys
import zlib
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark
from lark.lexer import PatternStr
from lark.parsers.lalr_analysis import Shift

from rulecore.resources import bundled_folder
from rulecore.syntax.builder import Builder


@cache
def lark_parser() -> Lark:
    grammar = (bundled_folder("grammar") / "rules.lark").read_text(encoding="utf-8")
    return Lark(
        grammar,
        parser="lalr",
        lexer="basic",
        start=["start", "hole"],
        transformer=Builder(),
        cache=_cache_file(grammar),
    )


@cache
def terminals() -> dict[str, str]:
    """The grammar's keywords and punctuation, each with Lark's name for it."""
    return {
        terminal.pattern.value: terminal.name
        for terminal in lark_parser().terminals
        if isinstance(terminal.pattern, PatternStr)
    }


# What to do on each symbol: the state to go to, or a rule's length, name and builder to reduce by.
State = dict[str, Any]


class Tables(NamedTuple):
    starts: dict[str, State]
    ends: dict[str, State]


@cache
def tables() -> Tables:
    """Lark's tables, linked directly. A rule that only hands on its one part has no builder."""
    source: Any = lark_parser().parse_interactive(start="start").parser_state.parse_conf
    reductions = {}
    for rule in lark_parser().rules:
        size, options = len(rule.expansion), rule.options
        hands_on = size == 1 and options.expand1 and not (rule.alias or options.empty_indices)
        reductions[id(rule)] = (
            size,
            str(rule.origin.name),
            None if hands_on else source.callbacks[rule],
        )
    states: dict[int, State] = {number: {} for number in source.states}
    for number, actions in source.states.items():
        states[number].update(
            (str(symbol), states[target] if action is Shift else reductions[id(target)])
            for symbol, (action, target) in actions.items()
        )
    table = source.parse_table
    return Tables(
        {start: states[number] for start, number in table.start_states.items()},
        {start: states[number] for start, number in table.end_states.items()},
    )


def _cache_file(grammar: str) -> str | bool:
    # Lark's own default is the shared temporary folder, where anyone could plant a pickle.
    try:
        home = os.environ.get("XDG_CACHE_HOME") or os.environ.get("LOCALAPPDATA")
        folder = (Path(home) if home else Path.home() / ".cache") / "rulecore"
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError):
        return False
    if not os.access(folder, os.W_OK):
        return False
    version = f"{sys.version_info.major}.{sys.version_info.minor}"
    return str(folder / f"grammar-{zlib.crc32(grammar.encode()):08x}-py{version}")
