"""Puts constants into words, including those that vary with the number of players."""

from __future__ import annotations

from collections.abc import Iterable, Mapping

from rulecore.api.loading import Build
from rulecore.engine.program import Program
from rulecore.engine.rendering import ValueRenderer
from rulecore.translation.language import ORIGINAL, Language


def players_in_words(counts: Iterable[int], language: Language = ORIGINAL) -> str:
    first, *others = ordered = sorted(counts)
    if not others:
        return language.say_counted("{count} player", "{count} players", count=first)
    if len(others) > 1 and others[-1] - first == len(others):
        return language.say("{fewest} to {most} players", fewest=first, most=others[-1])
    return language.say("{counts} players", counts=language.listed([*map(str, ordered)], "or"))


def by_players(texts: Mapping[int, str], language: Language = ORIGINAL) -> str:
    """One text if it holds for every number of players, and otherwise each with its numbers."""
    counts: dict[str, list[int]] = {}
    for players, text in texts.items():
        counts.setdefault(text or language.text("nothing"), []).append(players)
    if len(counts) == 1:
        return next(iter(texts.values()))
    return ";\n".join(
        language.say("{value} with {players}", value=text, players=players_in_words(its, language))
        for text, its in counts.items()
    )


def settings_in_words(built: Build, *, as_source: bool) -> dict[str, str]:
    return settings_for(built.sound().constants, as_source=as_source)


def settings_for(programs: Mapping[int, Program], *, as_source: bool) -> dict[str, str]:
    texts: dict[str, dict[int, str]] = {}
    for players, program in programs.items():
        # Source may be written into a variant, which must not depend on the language.
        source, words = (
            ValueRenderer.untranslated(program).source,
            ValueRenderer(program, None).text,
        )
        write = source if as_source else words
        for setting in program.settings:
            texts.setdefault(setting.name, {})[players] = write(setting.type, setting.value)
    language = (not as_source and next(iter(programs.values())).language) or ORIGINAL
    return {name: by_players(each, language) for name, each in texts.items()}
