"""Puts constants into words, including those that vary with the number of players."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from rulecore.api.loading import Build
from rulecore.engine.program import Program
from rulecore.engine.rendering import ValueRenderer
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


def settings_in_words(built: Build, *, as_source: bool) -> dict[str, str]:
    return settings_for(built.sound().constants, as_source=as_source)


def settings_for(programs: Mapping[int, Program], *, as_source: bool) -> dict[str, str]:
    texts: dict[str, dict[int, str]] = {}
    for players, program in programs.items():
        renderer = ValueRenderer(program, None)
        write = renderer.source if as_source else renderer.text
        for setting in program.settings:
            texts.setdefault(setting.name, {})[players] = write(setting.type, setting.value)
    return {name: by_players(each) for name, each in texts.items()}
