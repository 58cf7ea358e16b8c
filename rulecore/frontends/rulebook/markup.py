"""Builds the page as a tree, so that a ruleset's words can only ever be text in it."""

from __future__ import annotations

import re
from collections.abc import Iterable
from xml.etree.ElementTree import Element

from rulecore.api.analysis.contents import Item
from rulecore.frontends.shared.sanitize import sanitize, sanitize_lines

Content = Element | str | None | Iterable["Content"]


def tag(selector: str, *content: Content, **attributes: str) -> Element:
    """`tag("p.note", "words")` is a `<p class="note">`."""
    name, *classes = selector.split(".")
    attributes["class"] = " ".join(filter(None, classes))
    element = Element(name, {key: sanitize(value) for key, value in attributes.items() if value})
    _fill(element, content)
    return element


def _fill(element: Element, content: Content) -> None:
    if isinstance(content, Element):
        element.append(content)
    elif isinstance(content, str) and len(element):
        element[-1].tail = (element[-1].tail or "") + sanitize_lines(content)
    elif isinstance(content, str):
        element.text = (element.text or "") + sanitize_lines(content)
    else:
        for part in content or ():
            _fill(element, part)


def tinted(item: Item) -> str:
    """The style that gives an element the item's colour, if that really is a colour."""
    tint = item.cells.get("tint", "")
    return f"--tint:{tint};" if re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}", tint) else ""


def icon(item: Item) -> Element | None:
    return tag("span.icon", item.cells["icon"]) if item.cells.get("icon") else None


def badge(item: Item) -> Element | None:
    """Marks are words as well as colours, so that they survive a black and white printer."""
    return tag("span.badge", item.mark, title=", ".join(item.by)) if item.mark else None


def cell(item: Item, column: str) -> Content:
    """A value, after the one that it replaces."""
    now = item.cells.get(column, "")
    return [tag("del", item.was[column]), " ", tag("ins", now)] if column in item.was else now
