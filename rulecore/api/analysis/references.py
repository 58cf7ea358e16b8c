"""Finds each place that means the same thing as a name, in a game and in its variants."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rulecore.api.analysis.meanings import covers, meaning_at
from rulecore.api.analysis.workspace import Workspace, real
from rulecore.api.loading import Build
from rulecore.diagnostics import Span
from rulecore.ir.signatures import Operation
from rulecore.link.linker import Linked
from rulecore.syntax import nodes as n


class Reference(NamedTuple):
    span: Span
    is_declaration: bool


class _Mention(NamedTuple):
    """`origin` is where `name` was first declared, which is the same in every ruleset."""

    span: Span
    name: str
    origin: Span


def references_at(workspace: Workspace, path: Path, number: int, offset: int) -> list[Reference]:
    """Searches the open rulesets, what they build on, and the project's others. Not for built-ins.

    The place is given as for `meaning_at`.
    """
    meaning = meaning_at(workspace, path, number, offset)
    if meaning is None:
        return []
    here = _resolved(meaning.used_at)
    entries = workspace.entries(path)
    mentions = [each for entry in entries for each in _mentions(workspace.build(entry))]
    covering = [each for each in mentions if covers(each.span, here)]
    if not covering:
        return []
    _, name, origin = min(covering, key=lambda each: each.name != meaning.name)
    found = {origin} if not origin.file.startswith("<") else set()
    for entry in workspace.rulesets_using(path, Path(origin.file)):
        others = _mentions(workspace.build(entry))
        found |= {each.span for each in others if (each.name, each.origin) == (name, origin)}
    return [Reference(span, span == origin) for span in sorted(found)]


def _resolved(span: Span) -> Span:
    return span if span.file.startswith("<") else span._replace(file=str(real(span.file)))


def _mentions(built: Build) -> Iterator[_Mention]:
    if not (built.linked and built.checked):
        return
    files = {file: str(real(file)) for file in built.linked.names.layer_of}
    # A replacement is a mention of what it replaces, and so is each use of the replacement.
    origins = {
        edit.node.name.span: edits[0].node.name.span
        for edits in built.linked.edits.values()
        if isinstance(edits[0].node, n.Definition)
        for edit in edits
        if isinstance(edit.node, n.Definition) and edit.node.name == edits[0].node.name
    }
    uses = [
        (at, x.name, x.span) for at, x in built.checked.index.uses if not isinstance(x, Operation)
    ]
    declared = [(span, name, span) for _, name, span in uses]
    for span, name, declared_at in (*_edited(built.linked), *uses, *declared):
        if span.file in files:
            origin = origins.get(declared_at, declared_at)
            origin = origin._replace(file=files.get(origin.file, origin.file))
            yield _Mention(span._replace(file=files[span.file]), name, origin)


def _edited(linked: Linked) -> Iterator[tuple[Span, str, Span]]:
    """The names that the linker resolves, which the checker never sees."""
    for node in (node for layer in linked.layers for node in layer.declarations):
        node = node.definition if isinstance(node, n.Replace) else node
        if not isinstance(node, n.Definition | n.Set | n.Change | n.Remove):
            continue
        is_type = isinstance(node, n.Change) and node.of_type
        is_type |= isinstance(node, n.Definition) and linked.names.key_of(node).is_type
        anchor = node.anchor if isinstance(node, n.Composite) else None
        for name in [node.name, anchor.name] if anchor else [node.name]:
            key = linked.names.find(name, linked.edits, is_type=is_type)
            key = key or linked.names.find(name, linked.edits, is_type=True)
            first = linked.edits[key][0].node if key else None
            if isinstance(first, n.Definition):
                yield name.span, name.text, first.name.span
