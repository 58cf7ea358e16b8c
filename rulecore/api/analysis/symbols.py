"""Lists what a file declares or edits, for an editor's outline and its search by name."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from rulecore import limits
from rulecore.api.analysis.holders import is_table
from rulecore.api.analysis.workspace import Workspace, checked_column, real
from rulecore.diagnostics import Span
from rulecore.link.merging import sort_of
from rulecore.syntax import nodes as n
from rulecore.syntax.decoding import normalise, plain_spaces
from rulecore.syntax.parser import parse_file


class FileSymbol(NamedTuple):
    """`sort` is the keyword that starts it. `extent` is all of its lines."""

    name: str
    sort: str
    title: str
    name_span: Span
    extent: Span
    children: tuple[FileSymbol, ...] = ()


def symbols_in(workspace: Workspace, path: Path) -> list[FileSymbol]:
    """In the file's order. A `.rules` file need not be free of mistakes, or part of a ruleset."""
    lines = workspace.lines(path)
    nodes = _rows(workspace, path) if is_table(path.name) else _declarations(path, lines)
    starts = sorted({node.span.line for node in nodes})
    following = dict(zip(starts, [*starts[1:], len(lines) + 1], strict=False))
    found = []
    for node in nodes:
        if symbol := _symbol(node):
            extent = _extent(node.span, following[node.span.line], lines)
            found.append(symbol._replace(extent=extent, children=tuple(_parts(node))))
    return found


def symbols_matching(workspace: Workspace, query: str) -> Iterator[FileSymbol]:
    """Those in the project's files and the open rulesets with the query's letters, in order."""
    for path in workspace.known_files():
        for symbol in symbols_in(workspace, path):
            letters = iter(symbol.name.casefold())
            if all(letter in letters for letter in normalise(query).casefold()):
                yield symbol


def _declarations(path: Path, lines: list[str]) -> Sequence[n.Node]:
    text = "\n".join(lines)
    if len(text) > limits.FILE_BYTES:
        return ()
    return parse_file(str(path), plain_spaces(normalise(text))).declarations


def _rows(workspace: Workspace, path: Path) -> Sequence[n.Node]:
    for entry in workspace.entries(path):
        linked = workspace.build(entry).linked
        for layer in linked.layers if linked else ():
            for table in layer.tables:
                if real(table.file) == path:
                    return table.rows
    return ()


def _symbol(node: n.Node) -> FileSymbol | None:
    match node:
        case n.Replace():
            inner = _symbol(node.definition)
            return inner and inner._replace(sort="replace")
        case n.Scenario():
            title = "…".join(node.title.pieces).strip() or "scenario"
            return FileSymbol(title, "scenario", "", node.title.span, node.span)
        case n.Definition():
            sort = "" if isinstance(node, n.Broken) else sort_of(node)
        case n.Set() | n.Change() | n.Remove():
            sort = type(node).__name__.lower()
        case _:
            return None
    return FileSymbol(node.name.text, sort, _title(node), node.name.span, node.span)


def _title(node: n.Node) -> str:
    title = getattr(node, "label", None)
    if isinstance(node, n.Composite):
        title = next((each.value for each in node.clauses if each.key == ("=", "name")), None)
    if isinstance(title, n.Text):
        return "…".join(title.pieces)
    return title.text if isinstance(title, n.Cell) else ""


def _parts(node: n.Node) -> Iterator[FileSymbol]:
    """The fields that it declares, and the actions under a card."""
    for clause in node.clauses if isinstance(node, n.Composite | n.Change) else ():
        if clause.word == ":" and clause.name:
            yield FileSymbol(clause.name.text, "field", "", clause.name.span, clause.span)
        actions = (part for part in n.children(clause) if isinstance(part, n.Composite))
        yield from filter(None, map(_symbol, actions))


def _extent(first: Span, following: int, lines: list[str]) -> Span:
    """A node's own span is its heading. The comment above the next declaration is left out."""
    last = min(max(following - 1, first.end_line), len(lines))
    while last > first.end_line and lines[last - 1].lstrip()[:1] in ("", "#"):
        last -= 1
    line = "".join(lines[last - 1 : last])
    return Span(first.file, first.line, 1, last, checked_column(line, len(line)))
