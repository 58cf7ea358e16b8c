"""Puts constants into words, including those that vary with the number of players."""

from __future__ import annotations

import re
from collections.abc import Iterable, Mapping
from typing import Any

from rulecore.engine.program import Program, RuntimeType
from rulecore.engine.values import ValueRenderer
from rulecore.wording import in_words


def players_in_words(counts: Iterable[int]) -> str:
    ordered = sorted(counts)
    is_range = len(ordered) > 2 and ordered[-1] - ordered[0] == len(ordered) - 1
    numbers = f"{ordered[0]} to {ordered[-1]}" if is_range else in_words([*map(str, ordered)], "or")
    return f"{numbers} player{'' if ordered == [1] else 's'}"


def by_players(texts: Mapping[int, str]) -> str:
    """One text if it holds for every number of players, and otherwise each with its numbers."""
    counts: dict[str, list[int]] = {}
    for players, text in texts.items():
        counts.setdefault(text, []).append(players)
    if len(counts) == 1:
        return next(iter(counts))
    return ";\n".join(
        f"{text or 'nothing'} with {players_in_words(its)}" for text, its in counts.items()
    )


def settings_in_words(programs: Mapping[int, Program], *, as_source: bool) -> dict[str, str]:
    texts: dict[str, dict[int, str]] = {}
    for players, program in programs.items():
        renderer = ValueRenderer(program, None)
        for setting in program.settings:
            value = renderer.json(setting.type, setting.value) if as_source else setting.value
            word = _source if as_source else renderer.text
            texts.setdefault(setting.name, {})[players] = word(setting.type, value)
    return {name: by_players(each) for name, each in texts.items()}


def _source(value_type: RuntimeType, value: Any) -> str:
    """How a value, given as JSON, is written in a ruleset."""
    if value is None or isinstance(value, bool):
        return str(value).lower()
    if value_type.item:
        return f"[{', '.join(_source(value_type.item, item) for item in value)}]"
    if value_type.kind == "record":
        fields = (f"{name} = {_source(part, value[name])}" for name, part in value_type.fields)
        return f"({', '.join(fields)})"
    if value_type.kind == "text":
        return text_as_source(value)
    if value_type.kind == "player":
        return f"players[{value}]"
    return f"{value:_}" if value_type.kind == "number" else str(value)


def text_as_source(text: str) -> str:
    escaped = re.sub(r'["{\\]', r"\\\g<0>", " ".join(text.splitlines()))
    return f'"{escaped}"'
