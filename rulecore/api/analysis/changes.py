"""Finds what the variants and settings have done to a game.

Values are compared with those of the plain game, so a card whose text quotes a setting is marked
when the setting changes. Behaviour has no value to compare, so it is read from the variants' edits.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from attrs import evolve

from rulecore.api.analysis.contents import Contents, Item, Listing, contents
from rulecore.api.analysis.excerpts import Excerpts
from rulecore.api.loading import Build, build_from
from rulecore.link.conflicts import WHOLE, Edit, wraps
from rulecore.link.layers import Layer
from rulecore.link.linker import Linked
from rulecore.link.merging import sort_of
from rulecore.syntax import nodes as n

ADDED, CHANGED, REMOVED = "added", "changed", "removed"


class Amendment(NamedTuple):
    """A change in behaviour, in the variant's own words."""

    variant: str
    item: Item
    comment: str
    source: str


def marked_contents(built: Build) -> Contents:
    linked = built.sound().linked
    programs = built.sound().constants
    now = contents(built, programs)
    if linked.layers[-1] is linked.game and not built.settings:
        return now
    plain = build_from(built.loader, [linked.game.address], {}, translation=built.translation)
    before = now
    # A game that its variants complete has nothing to be compared with.
    if not plain.report.failed:
        shared = {
            count: each for count, each in plain.sound().constants.items() if count in programs
        }
        before = contents(plain, shared or plain.sound().constants)
    editors = {
        key.name: [edit.layer.name for edit in edits if edit.layer.is_variant]
        for key, edits in linked.edits.items()
        if not (key.is_type or linked.names.qualifier(key))
    }
    for key in dict.fromkeys([*now, *before]):
        if key not in now:
            now[key] = evolve(before[key], items=[], about=evolve(before[key].about, mark=REMOVED))
        _mark(now[key], before.get(key), editors)
    return now


def _mark(listing: Listing, earlier: Listing | None, editors: dict[str, list[str]]) -> None:
    old_items = {item.id: item for item in earlier.items} if earlier else {}
    if earlier:
        listing.about.was = _differences(listing.about, earlier.about)
    else:
        listing.about.mark = ADDED
    order = {item.id: None for item in listing.items if item.id in old_items}
    earlier_order = [each for each in old_items if each in order]
    listing.is_reordered = listing.sort == "type" and list(order) != earlier_order
    for item in listing.items:
        item.by = list(dict.fromkeys(editors.get(item.id, ())))
        if old := old_items.pop(item.id, None):
            item.was, item.earlier_copies = _differences(item, old), old.copies
            item.mark = CHANGED if item.was or item.by else ""
        else:
            item.mark = ADDED
    listing.items += [
        evolve(item, mark=REMOVED, by=editors.get(item.id, [])) for item in old_items.values()
    ]


def _differences(item: Item, old: Item) -> dict[str, str]:
    return {name: was for name, was in old.cells.items() if item.cells.get(name, "") != was}


def amendments(built: Build) -> list[Amendment]:
    linked, excerpts = built.sound().linked, Excerpts(built.loader)
    found: dict[tuple[Layer, str, str], Amendment] = {}
    for edit, subject, mark in sorted(_edits_of_behaviour(linked), key=lambda e: e[0].node.span):
        span = edit.node.span
        source = "" if mark == REMOVED else excerpts.declaration(span)
        item = Item(subject.name.text, {"name": f"{_sort(subject)} {subject.name.text}"}, mark=mark)
        amendment = Amendment(edit.layer.name, item, source and excerpts.comment(span), source)
        found.setdefault((edit.layer, item.id, source), amendment)
    return list(found.values())


def _sort(subject: n.Definition) -> str:
    is_entry = sort_of(subject) == "entry"
    return (
        subject.of.text
        if is_entry and isinstance(subject, n.Composite) and subject.of
        else sort_of(subject)
    )


def _edits_of_behaviour(linked: Linked) -> Iterator[tuple[Edit, n.Definition, str]]:
    for edits in linked.edits.values():
        subject = edits[0].node
        assert isinstance(subject, n.Definition)
        for place, edit in enumerate(edits):
            is_undone = any(undoes(later, edit) for later in edits[place + 1 :])
            if edit.layer.is_variant and not is_undone and not _is_tabled(subject, edit.node):
                is_removal = isinstance(edit.node, n.Remove)
                yield edit, subject, REMOVED if is_removal else CHANGED if place else ADDED


def undoes(later: Edit, edit: Edit) -> bool:
    return later.part in (WHOLE, edit.part) and not wraps(later.node)


def _is_tabled(subject: n.Definition, written: n.Node) -> bool:
    """Whether the rulebook's tables already show all that was written."""
    if isinstance(subject, n.Setting):
        return True
    if sort_of(subject) not in ("type", "entry", "deck", "card"):
        return False
    clauses = (part for part in n.walk(written) if isinstance(part, n.Clause))
    return all(clause.word in ("=", ":") for clause in clauses)
