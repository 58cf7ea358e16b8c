"""The bundled games and variants, as the first screen offers them."""

from __future__ import annotations

from typing import Any

import rulecore
from rulecore.api.analysis.discovery import bundled_files

_ICONS_SHOWN = 4


def gallery() -> list[dict[str, Any]]:
    """Games with more to change come first. A variant has its texts, to be copied."""
    games = [
        {
            **game,
            "icons": _icons(game["name"]),
            "variants": [{**each, **_texts(each["name"])} for each in game["variants"]],
        }
        for game in rulecore.catalog()
    ]
    return sorted(games, key=lambda game: (-len(game["variants"]), -len(game["icons"])))


def _icons(game: str) -> list[str]:
    """Some of those on its cards and entries, or else its initial."""
    rules = rulecore.load(game).describe()
    cards = [card["icon"] for deck in rules["decks"] for card in deck["cards"]]
    entries = [entry["icon"] for each in rules["types"].values() for entry in each]
    return [*dict.fromkeys(filter(None, cards + entries))][:_ICONS_SHOWN] or [rules["title"][0]]


def _texts(variant: str) -> dict[str, Any]:
    """`beside` has its other files, such as tables, by the names that it gives them."""
    entry, *others = bundled_files(variant)
    return {
        "source": entry.read_text(encoding="utf-8"),
        "beside": {x.relative_to(entry.parent).as_posix(): x.read_text("utf-8") for x in others},
    }
