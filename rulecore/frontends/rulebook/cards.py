"""Sheets of cards at playing-card size, to print and cut out."""

from __future__ import annotations

from collections.abc import Collection
from math import ceil, sqrt
from typing import NamedTuple

from rulecore.api.analysis.changes import ADDED, CHANGED, REMOVED, marked_contents
from rulecore.api.analysis.contents import TIMING, Item, Listing
from rulecore.api.languages import Language
from rulecore.api.loading import Build
from rulecore.api.rules import Rules
from rulecore.errors import UsageError
from rulecore.frontends.rulebook.rendering import render
from rulecore.wording import humanised, quoted

_PER_SHEET = 9
# The letters that fit on a card in the smallest type that is still easy to read.
_LONGEST_TEXT = 800
_LONGEST_NAME = 80


class _Card(NamedTuple):
    item: Item
    deck: str
    name: str
    icon: str
    text: str
    timing: str

    @property
    def heading_size(self) -> float:
        longest_word = max(map(len, self.name.split()), default=1)
        return round(max(8, min(16, 220 / longest_word, 85 / sqrt(len(self.name) + 1))), 1)

    @property
    def text_size(self) -> float:
        letters = len(self.text) + 25 * self.text.count("\n") + len(self.name)
        return round(max(5.5, min(11, 150 / sqrt(letters + 1))), 1)


class Sheets(NamedTuple):
    page: str
    summary: str


def card_sheets(built: Build, only: Collection[str] = ()) -> Sheets:
    """`only` names decks or types to print in full. Otherwise a variant gets just what it needs."""
    game = Rules(built).describe()
    listings = [each for each in marked_contents(built).values() if each.sort in ("deck", "type")]
    known = [listing.name for listing in listings]
    if unknown := [name for name in only if name not in known]:
        choices = f"choose from {quoted(known, 'or')}" if known else "this game has none"
        raise UsageError(f"no deck or type is called {quoted(unknown, 'or')}; {choices}")
    is_whole = bool(only) or not game["variants"]
    cards = [
        card
        for listing in listings
        if (listing.name in only if only else listing.sort == "deck")
        for item in listing.items
        for card in [_card(listing, item, built.language)] * _wanted(item, is_whole=is_whole)
    ]
    summary = _summary(cards, built.language, is_whole=is_whole)
    return Sheets(render("cards.html", game, built.language, cards=cards, summary=summary), summary)


def _wanted(item: Item, *, is_whole: bool) -> int:
    if item.mark == REMOVED:
        return 0
    if is_whole or item.mark == ADDED:
        return item.copies
    if item.was.keys() == {"copies"}:
        return max(0, item.copies - item.earlier_copies)
    return item.copies if item.mark == CHANGED else 0


def _card(listing: Listing, item: Item, language: Language) -> _Card:
    """A card with no text shows its fields."""
    cells = item.cells
    fields = (
        f"{language.text(humanised(name))}: {cells[name]}"
        for name in listing.columns
        if cells[name]
    )
    return _Card(
        item,
        _cut(listing.about.cells["name"], _LONGEST_NAME),
        _cut(cells["name"], _LONGEST_NAME),
        cells["icon"][:_LONGEST_NAME],
        _cut(cells["text"] or "\n".join(fields), _LONGEST_TEXT),
        _cut(cells.get(TIMING, ""), _LONGEST_NAME),
    )


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}…"


def _summary(cards: list[_Card], language: Language, *, is_whole: bool) -> str:
    say, say_counted, count = language.say, language.say_counted, len(cards)
    if not cards:
        return (
            say("There are no cards to print.") if is_whole else say("No card is new or changed.")
        )
    summary = say_counted(
        "{cards} on {count} sheet.",
        "{cards} on {count} sheets.",
        cards=say_counted("{count} card", "{count} cards", count=count)
        if is_whole
        else say_counted(
            "{count} new or changed card", "{count} new or changed cards", count=count
        ),
        count=ceil(count / _PER_SHEET),
    )
    if long := dict.fromkeys(card.name for card in cards if len(card.text) > _LONGEST_TEXT):
        names = quoted(long, language.text("and"))
        cut = say("The text of {names} is too long for a card, and is cut short.", names=names)
        summary += f" {cut}"
    return summary
