"""Lays out the rulebook's sections."""

from __future__ import annotations

from collections.abc import Iterator
from importlib.resources import files
from xml.etree.ElementTree import Element, tostring

from rulecore.api import types as v
from rulecore.api.analysis.changes import REMOVED, Amendment, amendments, marked_contents
from rulecore.api.analysis.contents import TIMING, TOTAL, Item, Listing
from rulecore.api.analysis.value_formatting import players_in_words
from rulecore.api.loading import Build
from rulecore.api.rules import Rules
from rulecore.frontends.rulebook.board import Board
from rulecore.frontends.rulebook.markup import Content, badge, cell, icon, tag, tinted
from rulecore.wording import humanised

# A second guard: even if some text did become markup, it could neither run nor fetch anything.
_POLICY = {
    "http-equiv": "Content-Security-Policy",
    "content": "default-src 'none'; style-src 'unsafe-inline'",
}


def rulebook(built: Build) -> str:
    rules = Rules(built)
    game = rules.describe()
    contents = marked_contents(built)
    players = game["players"][-1]
    board = Board(rules.new_game(players, seed=0).view(None), contents)
    listings = [listing for listing in contents.values() if listing.items]
    types = [listing for listing in listings if listing.sort == "type" and listing.name != "guide"]
    tables = [_table(each, board) for each in _by_interest(types)]
    sections = [
        ("Settings", [_settings(each) for each in listings if each.sort == "settings"]),
        ("The board", _board(board, types, players)),
        ("Tables", [table for table in tables if table is not None]),
        *((each.about.cells["name"], _deck(each)) for each in listings if each.sort == "deck"),
        *((each.about.cells["name"], _rules(each)) for each in listings if each.sort == "rules"),
        ("How the variants change play", list(_amendments(amendments(built), game["variants"]))),
    ]
    sections = [(heading, content) for heading, content in sections if content]
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", **_POLICY),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", " + ".join(each["title"] for each in (game, *game["variants"]))),
        tag("style", files(__package__).joinpath("style.css").read_text(encoding="utf-8")),
    )
    body = tag(
        "body",
        _header(game, is_marked=bool(game["variants"] or built.settings)),
        tag("nav", (tag("a", each[0], href=f"#part-{n}") for n, each in enumerate(sections, 1))),
        (
            tag("section", tag("h2", heading), content, id=f"part-{n}")
            for n, (heading, content) in enumerate(sections, 1)
        ),
    )
    page = tostring(tag("html", head, body, lang="en"), encoding="unicode", method="html")
    return f"<!doctype html>\n{page}\n"


def _header(game: v.Description, *, is_marked: bool) -> Element:
    key = tag(
        "p.note",
        "What differs from the plain game is marked ",
        [_sample("added"), ", ", _sample("changed"), " or ", _sample("removed")],
        ", and old values are ",
        tag("del", "struck out"),
        ".",
    )
    variants = (
        tag("li", tag("strong", variant["title"]), " ", variant["text"])
        for variant in game["variants"]
    )
    return tag(
        "header",
        tag("p.kicker", f"The rules in force · {players_in_words(game['players'])}"),
        tag("h1", game["title"]),
        tag("p.blurb", game["text"]),
        tag("div.variants", tag("ul", variants), key) if is_marked else None,
    )


def _sample(mark: str) -> Element:
    return tag(f"span.{mark}", badge(Item("", {}, mark=mark)))


def _name(item: Item) -> Content:
    return [icon(item), tag("span.name", cell(item, "name")), badge(item)]


def _settings(listing: Listing) -> Element:
    return tag(
        "dl.settings",
        (
            tag(
                f"div.{item.mark}",
                tag("dt", _name(item), tag("code", item.id)),
                tag("dd", cell(item, "value")),
            )
            for item in listing.items
        ),
    )


def _board(board: Board, types: list[Listing], players: int) -> list[Element]:
    kinds = {kind for kind, _ in board.drawn}
    gone = [
        tag("li.removed", _name(item))
        for listing in types
        for item in listing.items
        if listing.name in kinds and item.mark == REMOVED
    ]
    note = tag("p.note", f"As it lies when a game for {players_in_words([players])} begins.")
    return board.drawing and [note, tag("div.board", board.drawing), tag("ul.gone", gone)]


# ---- Tables of entries


def _by_interest(types: list[Listing]) -> list[Listing]:
    """Those that explain themselves first, and those with nothing to look at last."""
    return sorted(
        types,
        key=lambda each: (
            not any(item.has_own_text for item in each.items),
            not any(item.cells["icon"] for item in each.items),
        ),
    )


def _shared_cells(listing: Listing, items: list[Item]) -> dict[str, str]:
    """The columns that say the same on every row, which need saying only once."""
    shared = {}
    for column in listing.columns:
        values = {item.cells.get(column, "") for item in items}
        is_changed = any(column in item.was for item in items)
        if len(values) == 1 and not is_changed and (len(items) > 2 or values == {""}):
            shared[column] = values.pop()
    return shared


def _in_common(shared: dict[str, str]) -> str:
    return "".join(f" · {humanised(name)}: {value}" for name, value in shared.items() if value)


def _table(listing: Listing, board: Board) -> Element | None:
    has_figures = set(listing.columns) > set(listing.links)
    items = [
        item
        for item in listing.items
        # What only names other entries, the board has already said.
        if (listing.name, item.id) not in board.drawn
        or (has_figures or item.has_own_text or item.was.keys() - {"text"})
    ]
    shared = _shared_cells(listing, items)
    columns = [column for column in listing.columns if column not in shared]
    if any(item.cells["text"] and (item.has_own_text or not columns) for item in items):
        columns.insert(0, "text")
    if not any(columns or item.mark for item in items):
        return None
    headings = (tag("th", "" if column == "text" else humanised(column)) for column in columns)
    rows = (
        tag(
            f"tr.{item.mark}",
            tag("th", _name(item), style=tinted(item)),
            (tag(f"td.{'text' * (column == 'text')}", cell(item, column)) for column in columns),
        )
        for item in items
    )
    return tag(
        "div.table",
        tag(f"h3.{listing.about.mark}", _name(listing.about), tag("small", _in_common(shared))),
        tag("p.note", listing.about.cells["text"]),
        tag("table", tag("thead", tag("tr", tag("th"), headings)), tag("tbody", rows)),
    )


# ---- Cards and rules


def _deck(listing: Listing) -> list[Element]:
    shared = _shared_cells(listing, listing.items)
    columns = [column for column in listing.columns if column not in shared]
    about = listing.about
    return [
        tag(f"p.note.{about.mark}", cell(about, TOTAL), _in_common(shared), badge(about)),
        tag("div.cards", (_card(item, columns) for item in listing.items)),
    ]


def _card(item: Item, columns: list[str]) -> Element:
    is_brief = "\n" not in item.cells["copies"] + item.was.get("copies", "")
    copies = tag("span.copies", cell(item, "copies"))
    facts = [
        tag("li", f"{humanised(column)}: " * (column in columns), cell(item, column))
        for column in (TIMING, *["copies"] * (not is_brief), *columns)
        if item.cells.get(column) or column in item.was
    ]
    return tag(
        f"article.card.{item.mark}",
        tag("h3", tag("span", _name(item)), copies if is_brief else None),
        tag("p", cell(item, "text")),
        tag("ul", facts),
        style=tinted(item),
    )


def _rules(listing: Listing) -> list[Element]:
    rules = (
        tag(
            f"li.{item.mark}",
            _name(item),
            " ",
            tag("span.note", cell(item, "text"), " ", cell(item, TIMING)),
        )
        for item in listing.items
    )
    return [tag("ul.rules", rules)]


def _amendments(found: list[Amendment], variants: list[v.Heading]) -> Iterator[Element]:
    for variant in variants:
        its_own = [each for each in found if each.variant == variant["name"]]
        if its_own:
            yield tag("h3.variant", variant["title"])
        for _, item, comment, source in its_own:
            yield tag(
                f"div.amendment.{item.mark}",
                tag("h4", _name(item), " ", tag("span.note", comment)),
                tag("pre", source) if source else None,
            )
