"""Finds each place that means the same thing as a name, in a game and in its variants."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rulecore.api.analysis.meanings import covers, is_written, meaning_at
from rulecore.api.analysis.workspace import Workspace, real
from rulecore.api.loading import Build
from rulecore.diagnostics import Span
from rulecore.ir.signatures import Operation
from rulecore.link.linker import Linked
from rulecore.syntax import nodes as n
from rulecore.syntax.decoding import normalise


class Reference(NamedTuple):
    span: Span
    is_declaration: bool


def references_at(workspace: Workspace, path: Path, number: int, offset: int) -> list[Reference]:
    """Searches the open rulesets, what they build on, and the project's others. Not for built-ins.

    The place is given as for `meaning_at`.
    """
    meaning = meaning_at(workspace, path, number, offset)
    if meaning is None:
        return []
    here, name = _resolved(meaning.used_at), meaning.name
    own = (each for x in workspace.entries(path) for each in _mentions(workspace.build(x), name))
    origin = next((origin for span, origin in own if covers(span, here)), None)
    if origin is None:
        return []
    found = set() if origin.file.startswith("<") else {origin}
    for entry in workspace.rulesets_naming(name, path, Path(origin.file)):
        mentions = _mentions(workspace.build(entry), name)
        found |= {span for span, other in mentions if other == origin}
    return [
        Reference(span, span == origin)
        for span in sorted(found)
        if is_written(span, normalise(workspace.line(Path(span.file), span.line)))
    ]


def _resolved(span: Span) -> Span:
    return span if span.file.startswith("<") else span._replace(file=str(real(span.file)))


def _mentions(built: Build, name: str) -> Iterator[tuple[Span, Span]]:
    """Each with where the thing meant was first declared, which is the same in every ruleset."""
    if not (built.linked and built.checked):
        return
    # A replacement is a mention of what it replaces, and so is each use of the replacement.
    origins = dict(_edited(built.linked, name))
    uses = [
        (span, origins.get(named.span, named.span))
        for span, named in built.checked.index.uses
        if named.name == name and not isinstance(named, Operation)
    ]
    declared = [(origin, origin) for _, origin in uses]
    for span, origin in dict.fromkeys((*origins.items(), *uses, *declared)):
        if not span.file.startswith("<"):
            yield _resolved(span), _resolved(origin)


def _edited(linked: Linked, text: str) -> Iterator[tuple[Span, Span]]:
    """The names that the linker resolves, which the checker never sees."""
    for node in (node for layer in linked.layers for node in layer.declarations):
        node = node.definition if isinstance(node, n.Replace) else node
        if not isinstance(node, n.Definition | n.Set | n.Change | n.Remove):
            continue
        is_type = isinstance(node, n.Change) and node.of_type
        is_type |= isinstance(node, n.Definition) and linked.names.key_of(node).is_type
        anchor = node.anchor if isinstance(node, n.Composite) else None
        for name in [node.name, anchor.name] if anchor else [node.name]:
            if name.text != text:
                continue
            key = linked.names.find(name, linked.edits, is_type=is_type)
            key = key or linked.names.find(name, linked.edits, is_type=True)
            first = linked.edits[key][0].node if key else None
            if isinstance(first, n.Definition):
                yield name.span, first.name.span
