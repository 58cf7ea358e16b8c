"""Finds where the standard library has a name, for a ruleset that forgot to include it."""

from __future__ import annotations

from functools import cache

from rulecore.link.loaders import BUNDLED
from rulecore.resources import bundled_folder
from rulecore.syntax import nodes as n
from rulecore.syntax.parser import parse_file

# The type whose entries say how to play.
GUIDE = "guide"


def standard_file_with(name: str) -> str | None:
    return _files_by_name().get(name)


@cache
def _files_by_name() -> dict[str, str]:
    return {
        node.name.text: f"std/{path.name}"
        for path in sorted((bundled_folder(BUNDLED) / "std").glob("*.rules"))
        for node in parse_file(str(path), path.read_text(encoding="utf-8")).declarations
        if isinstance(node, n.Definition) and path.name != "core.rules"
    }
