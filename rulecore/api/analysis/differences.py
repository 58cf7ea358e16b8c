"""Says in words what a player of the plain game must know before playing with these variants."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rulecore.api.analysis.changes import ADDED, CHANGED, REMOVED
from rulecore.api.analysis.contents import TIMING, TOTAL, Contents, Item, Listing
from rulecore.wording import humanised, in_words

# More of one kind of difference than this are counted, and left to the rulebook's tables.
_MOST_LISTED = 16
_ONLY_LOOKS = ("icon", "tint")
_ORDER = ("guide", "settings", "rules", "deck", "type")


class Difference(NamedTuple):
    """A sentence, with its subject apart so that it can stand out."""

    subject: str
    words: str


def differences(marked: Contents) -> list[tuple[str, list[Difference]]]:
    """Under a heading for each part of the game that has any."""
    listings = sorted(marked.values(), key=lambda listing: _ORDER.index(listing.sort))
    groups = ((each.about.cells["name"], list(_of_listing(each))) for each in listings)
    return [(heading, found) for heading, found in groups if found]


def _of_listing(listing: Listing) -> Iterator[Difference]:
    if listing.sort == "deck" and listing.about.mark == ADDED:
        yield Difference("A new deck", f"has {listing.about.cells[TOTAL]}, shown further on.")
        return
    for mark, verb in ((CHANGED, "have changed"), (ADDED, "are new")):
        items = [item for item in listing.items if item.mark == mark]
        found = [each for item in items if (each := _of_item(listing, item)).words]
        if len(found) > _MOST_LISTED and listing.sort in ("deck", "type"):
            yield Difference(f"{len(found)} of them", f"{verb}, and are marked further on.")
        else:
            yield from found
    gone = [_name(item) for item in listing.items if item.mark == REMOVED]
    if listing.sort in ("rules", "settings"):
        yield from (Difference("No longer in force:", f"{name}.") for name in gone)
    elif len(gone) > _MOST_LISTED:
        yield Difference(f"{len(gone)} of the usual ones", "are left out.")
    elif gone:
        yield Difference(in_words(gone), "is left out." if len(gone) == 1 else "are left out.")
    if listing.is_reordered:
        yield Difference("The order", "is not the usual one.")


def _name(item: Item) -> str:
    """The one that players know it by."""
    name = item.was.get("name", item.cells["name"])
    return name[:1].upper() + name[1:]


def _of_item(listing: Listing, item: Item) -> Difference:
    """With no words if there is nothing that a player need know."""
    name, text = _name(item), item.cells.get("text", "")
    if listing.sort == "settings":
        usual = f", instead of {item.was['value'] or 'nothing'}" if "value" in item.was else ""
        is_news = usual or item.mark == ADDED
        return Difference(
            f"{name}:", f"{item.cells['value'] or 'nothing'}{usual}." if is_news else ""
        )
    if item.mark == ADDED and listing.sort == "rules":
        return Difference("New:", f"{name}. {text}".strip())
    if item.mark == ADDED:
        copies = f" ({item.cells['copies']})" if "copies" in item.cells else ""
        return Difference(name, f"is new{copies}. {text}".strip())
    if listing.sort == "guide":
        # A section that only quotes a changed setting says nothing that the setting does not.
        return Difference(name, f"now reads: {text}" if item.by else "")
    if item.by and not item.was and not listing.is_reordered:
        return Difference(name, "works differently, as the appendix shows.")
    # What takes its name from another entry, as a shop from its item, needs no mention of that.
    renamed = item.was.get("name"), item.cells["name"]
    echoes = [each for each in listing.links if (item.was.get(each), item.cells[each]) == renamed]
    unsaid = ["text", *_ONLY_LOOKS, *echoes, *["name"] * bool(echoes)]
    parts = [_field(item, column) for column in item.was if column not in unsaid]
    sentences = [f"{in_words(parts)}."] if parts else []
    if "text" in item.was and item.has_own_text:
        sentences.append(f"{'It now' if parts else 'now'} reads: {text}")
    return Difference(name, " ".join(sentences))


def _field(item: Item, name: str) -> str:
    now, was = item.cells.get(name) or "nothing", item.was[name] or "nothing"
    if name == "name":
        return f"is called {now}"
    if name == "copies" and "\n" not in now + was:
        return (
            f"comes in {item.copies} cop{'y' if item.copies == 1 else 'ies'} instead of {was[1:]}"
        )
    if name == TIMING:
        return f"is played at other times ({now})"
    return f"has {humanised(name)} {now} instead of {was}"
