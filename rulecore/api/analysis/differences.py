"""Says in words what a player of the plain game must know before playing with these variants."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from rulecore.api.analysis.changes import ADDED, CHANGED, REMOVED
from rulecore.api.analysis.contents import TIMING, TOTAL, Contents, Item, Listing
from rulecore.translation.language import Language
from rulecore.wording import capitalised, humanised

# More of one kind of difference than this are counted, and left to the rulebook's tables.
_MOST_LISTED = 16
_ONLY_LOOKS = ("icon", "tint")
_ORDER = ("guide", "settings", "rules", "deck", "type")


class Difference(NamedTuple):
    """A sentence, with its subject apart so that it can stand out."""

    subject: str
    words: str


def differences(marked: Contents, language: Language) -> list[tuple[str, list[Difference]]]:
    """Under a heading for each part of the game that has any."""
    listings = sorted(marked.values(), key=lambda listing: _ORDER.index(listing.sort))
    groups = ((each.about.cells["name"], list(_of_listing(each, language))) for each in listings)
    return [(heading, found) for heading, found in groups if found]


def _of_listing(listing: Listing, language: Language) -> Iterator[Difference]:
    say = language.say
    if listing.sort == "deck" and listing.about.mark == ADDED:
        words = say("has {cards}, shown further on.", cards=listing.about.cells[TOTAL])
        yield Difference(say("A new deck"), words)
        return
    for mark, words in (
        (CHANGED, say("have changed, and are marked further on.")),
        (ADDED, say("are new, and are marked further on.")),
    ):
        items = [item for item in listing.items if item.mark == mark]
        found = [each for item in items if (each := _of_item(listing, item, language)).words]
        if len(found) > _MOST_LISTED and listing.sort in ("deck", "type"):
            yield Difference(say("{count} of them", count=len(found)), words)
        else:
            yield from found
    gone = [_name(item) for item in listing.items if item.mark == REMOVED]
    if listing.sort in ("rules", "settings"):
        yield from (Difference(say("No longer in force:"), f"{name}.") for name in gone)
    elif len(gone) > _MOST_LISTED:
        yield Difference(say("{count} of the usual ones", count=len(gone)), say("are left out."))
    elif gone:
        words = say("is left out.") if len(gone) == 1 else say("are left out.")
        yield Difference(language.listed(gone), words)
    if listing.is_reordered:
        yield Difference(say("The order"), say("is not the usual one."))


def _name(item: Item) -> str:
    """The one that players know it by."""
    return capitalised(item.was.get("name", item.cells["name"]))


def _of_item(listing: Listing, item: Item, language: Language) -> Difference:
    """With no words if there is nothing that a player need know."""
    name, text, say = _name(item), item.cells.get("text", ""), language.say
    if listing.sort == "settings":
        nothing = language.text("nothing")
        now = item.cells["value"] or nothing
        if "value" in item.was:
            words = say("{now}, instead of {was}.", now=now, was=item.was["value"] or nothing)
            return Difference(f"{name}:", words)
        return Difference(f"{name}:", f"{now}." if item.mark == ADDED else "")
    if item.mark == ADDED and listing.sort == "rules":
        return Difference(say("New:"), f"{name}. {text}".strip())
    if item.mark == ADDED:
        copies = f" ({item.cells['copies']})" if "copies" in item.cells else ""
        return Difference(name, f"{say('is new')}{copies}. {text}".strip())
    if listing.sort == "guide":
        # A section that only quotes a changed setting says nothing that the setting does not.
        return Difference(name, say("now reads: {text}", text=text) if item.by else "")
    if item.by and not item.was and not listing.is_reordered:
        return Difference(name, say("works differently, as the appendix shows."))
    # What takes its name from another entry, as a shop from its item, needs no mention of that.
    renamed = item.was.get("name"), item.cells["name"]
    echoes = [each for each in listing.links if (item.was.get(each), item.cells[each]) == renamed]
    unsaid = ["text", *_ONLY_LOOKS, *echoes, *["name"] * bool(echoes)]
    parts = [_field(item, column, language) for column in item.was if column not in unsaid]
    sentences = [f"{language.listed(parts)}."] if parts else []
    if "text" in item.was and item.has_own_text:
        reads = say("now reads: {text}", text=text)
        sentences.append(say("It now reads: {text}", text=text) if parts else reads)
    return Difference(name, " ".join(sentences))


def _field(item: Item, name: str, language: Language) -> str:
    nothing, say = language.text("nothing"), language.say
    now, was = item.cells.get(name) or nothing, item.was[name] or nothing
    if name == "name":
        return say("is called {name}", name=now)
    if name == "copies" and "\n" not in now + was:
        return language.say_counted(
            "comes in {count} copy instead of {was}",
            "comes in {count} copies instead of {was}",
            count=item.copies,
            was=was[1:],
        )
    if name == TIMING:
        return say("is played at other times ({times})", times=now)
    field = language.text(humanised(name))
    return say("has {field} {now} instead of {was}", field=field, now=now, was=was)
