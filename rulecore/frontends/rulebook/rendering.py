"""Fills in a template. Everything is escaped, so a ruleset's words can only ever be text."""

from __future__ import annotations

import re

import jinja2

from rulecore.api import types as v
from rulecore.api.analysis.changes import ADDED, CHANGED, REMOVED
from rulecore.api.analysis.contents import Item
from rulecore.api.languages import Language
from rulecore.frontends.shared.sanitize import sanitize_lines
from rulecore.wording import humanised


def render(template: str, game: v.Description, language: Language, **values: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        undefined=jinja2.StrictUndefined,
    )
    environment.filters |= {
        "humanised": lambda name: language.text(humanised(name)),
        "tinted": _tinted,
    }
    marks = {
        ADDED: language.say("added"),
        CHANGED: language.say("changed"),
        REMOVED: language.say("removed"),
    }
    environment.globals |= {
        "say": language.say,
        "arrange": language.arrange,
        "marks": marks,
        "language": language.code.replace("_", "-"),
    }
    title = " + ".join([game["title"], *(variant["title"] for variant in game["variants"])])
    return sanitize_lines(environment.get_template(template).render(values, game=game, title=title))


def _tinted(item: Item) -> str:
    """The style that gives an element the item's colour, if that really is a colour."""
    tint = item.cells.get("tint", "")
    return f"--tint:{tint};" if re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}", tint) else ""
