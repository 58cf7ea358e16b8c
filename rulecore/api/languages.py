"""What frontends need of a language, beyond the translated rules."""

from __future__ import annotations

from typing import Any

from rulecore.api.game import restore_translated
from rulecore.api.loading import language_from
from rulecore.api.rules import Rules, build_of
from rulecore.link import translations
from rulecore.link.translations import code_of
from rulecore.translation.language import ORIGINAL, Language

__all__ = [
    "ORIGINAL",
    "Language",
    "code_of",
    "language_of",
    "languages_of",
    "own_words",
    "record_of",
    "restore_translated",
]


def language_of(rules: Rules) -> Language:
    return build_of(rules).language


def languages_of(rules: Rules) -> list[str]:
    """The codes of the translations that lie beside the game and its variants."""
    built = build_of(rules)
    return translations.languages_of(built.loader, built.sound().linked.layers)


def own_words(code: str) -> Language:
    """rulecore's words alone, for where there is no game yet."""
    return language_from(code, tuple(translations.bundled_files([], code)))


def record_of(rules: Rules) -> dict[str, Any] | None:
    """What to keep beside a save, as JSON, for `restore_translated` to word it as it is now."""
    return translations.as_record(build_of(rules).translation)
