"""Decides what goes in each of the rulebook's sections. `templates/page.html` lays them out."""

from __future__ import annotations

from typing import NamedTuple

from rulecore.api.analysis.changes import REMOVED, amendments, marked_contents
from rulecore.api.analysis.contents import TIMING, TOTAL, Item, Listing
from rulecore.api.analysis.differences import differences
from rulecore.api.analysis.value_formatting import players_in_words
from rulecore.api.loading import Build
from rulecore.api.rules import Rules
from rulecore.frontends.rulebook.board import Board
from rulecore.frontends.rulebook.rendering import render

_SHORT_TABLE = 5


class _Section(NamedTuple):
    """`layout` names the template's macro for the content."""

    heading: str
    layout: str
    content: object


class _Table(NamedTuple):
    about: Item
    rows: list[Item]
    columns: list[str]
    # The columns that say the same on every row, which need saying only once.
    shared: dict[str, str]


def rulebook(built: Build) -> str:
    rules = Rules(built)
    game, language = rules.describe(), built.language
    say = language.say
    contents = marked_contents(built)
    players = game["players"][-1]
    board = Board(rules.new_game(players, seed=0).view(None), contents, language)

    def listings(sort: str) -> list[Listing]:
        return [each for each in contents.values() if each.sort == sort and each.items]

    guide = [item for each in listings("guide") for item in each.items if item.mark != REMOVED]
    tables = [_entries(each, board) for each in _by_interest(listings("type"))]
    edits = amendments(built)
    sources = [
        (variant["title"], its_own)
        for variant in game["variants"]
        if (its_own := [each for each in edits if each.variant == variant["name"]])
    ]
    sections = [
        _Section(say("How to play"), "guide", guide),
        _Section(say("What is different tonight"), "tonight", differences(contents, language)),
        *(_Section(say("Settings"), "settings", each.items) for each in listings("settings")),
        _Section(say("The board"), "board", board if board.loops or board.rows else None),
        _Section(say("Tables"), "tables", [table for table in tables if table]),
        *(_Section(e.about.cells["name"], "deck", _table(e, e.items)) for e in listings("deck")),
        *(_Section(each.about.cells["name"], "rules", each.items) for each in listings("rules")),
        _Section(say("Appendix: the variants' source"), "appendix", sources),
    ]
    is_varied = bool(game["variants"])
    return render(
        "page.html",
        game,
        language,
        sections=[e for e in sections if e.content or (e.layout == "tonight" and is_varied)],
        players=players_in_words(game["players"], language),
        most_players=players_in_words([players], language),
        TIMING=TIMING,
        TOTAL=TOTAL,
    )


def _by_interest(types: list[Listing]) -> list[Listing]:
    """Those that explain themselves first, and those with nothing to look at last."""
    return sorted(
        types,
        key=lambda each: (
            not any(item.cells["icon"] for item in each.items),
            not any(item.has_own_text for item in each.items),
        ),
    )


def _table(listing: Listing, items: list[Item]) -> _Table:
    shared = {}
    for column in listing.columns:
        values = {item.cells.get(column, "") for item in items}
        is_changed = any(column in item.was for item in items)
        if len(values) == 1 and not is_changed and (len(items) > 2 or values == {""}):
            shared[column] = values.pop()
    columns = [column for column in listing.columns if column not in shared]
    return _Table(listing.about, items, columns, shared)


def _entries(listing: Listing, board: Board) -> _Table | None:
    has_figures = set(listing.columns) > set(listing.links)
    items = [
        item
        for item in listing.items
        # What only names other entries, the board has already said.
        if (listing.name, item.id) not in board.drawn
        or (has_figures or item.has_own_text or item.was.keys() - {"text"})
    ]
    table = _table(listing, items)
    # A text that the type makes up repeats the other columns, so a long table goes without.
    has_room = len(items) <= _SHORT_TABLE or not table.columns
    if any(item.cells["text"] and (item.has_own_text or has_room) for item in items):
        table.columns.insert(0, "text")
    return table if any(table.columns or item.mark for item in items) else None
