"""Gives a page its own words in a language. `static/words.js` reads them."""

from __future__ import annotations

from typing import Any

from rulecore.api.languages import Language


def page_words(language: Language) -> dict[str, Any]:
    return {
        "language": language.code.replace("_", "-"),
        "messages": language.interface_as_json(),
        "plurals": language.plural_rule.table,
        "separator": language.separator,
        "and": language.text("and"),
        "players": language.player_patterns(),
        # The page knows this display by its label.
        "alert": language.text("Alert"),
    }
