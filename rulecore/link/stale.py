"""Drops what only presents a game, once a variant has removed something that it uses.

That is a section of the guide, a private display or a `stop at` line, and any private function that
only those use. So a game can gain them without breaking a variant that was written before.
"""

from __future__ import annotations

from attrs import evolve

from rulecore.link.conflicts import Edit
from rulecore.link.names import Key, Names
from rulecore.link.standard import GUIDE
from rulecore.syntax import nodes as n


def drop_stale(
    definitions: dict[Key, n.Definition], removed: dict[Key, Edit], names: Names
) -> None:
    def uses_removed(node: n.Node) -> bool:
        for name in _uses(node):
            is_there = any(names.find(name, definitions, is_type=x) for x in (False, True))
            gone = None if is_there else names.find(name, removed)
            if gone and not names.layer_of[name.span.file].outranks(removed[gone].layer):
                return True
        return False

    def is_stale(node: n.Node) -> bool:
        return uses_removed(node) or any(names.find(name, helpers) for name in _uses(node))

    private = {key: node for key, node in definitions.items() if key.name.startswith("_")}
    helpers = {key for key, x in private.items() if isinstance(x, n.Routine) and uses_removed(x)}
    for key, node in list(definitions.items()):
        is_display = key in private and isinstance(node, n.Readout) and node.word == "display"
        if (is_display or _is_guide(node, definitions, names)) and is_stale(node):
            del definitions[key]
        elif isinstance(node, n.Composite) and any(x.word == "stop at" for x in node.clauses):
            kept = (x for x in node.clauses if not (x.word == "stop at" and is_stale(x)))
            definitions[key] = evolve(node, clauses=tuple(kept))
    others = (node for key, node in definitions.items() if helpers and key not in helpers)
    needed = {names.find(name, helpers) for node in others for name in _uses(node)}
    # A helper that play needs is an error, and may itself need the others.
    if helpers.isdisjoint(needed):
        for key in helpers:
            del definitions[key]


def _is_guide(node: n.Definition, definitions: dict[Key, n.Definition], names: Names) -> bool:
    if not (isinstance(node, n.Composite) and node.of and node.of.text == GUIDE):
        return False
    owner = names.find(node.of, definitions, is_type=True)
    return bool(owner and owner.home and owner.home.is_standard)


def _uses(node: n.Node) -> list[n.Name]:
    """The names that it reads, leaving out those of fields and of the clauses themselves."""
    parts = list(n.walk(node))
    skipped = {id(x.name) for x in parts if isinstance(x, n.Member | n.Definition)}
    skipped |= {id(x.name) for x in parts if isinstance(x, n.Clause) and x.word == "="}
    return [part for part in parts if isinstance(part, n.Name) and id(part) not in skipped]
