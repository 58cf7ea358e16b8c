"""Converts between the editor's URIs and positions, and the workspace's paths and spans."""

from __future__ import annotations

import zlib
from pathlib import Path

from lsprotocol import types as lsp
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from rulecore.api.analysis.workspace import Workspace, editor_offset, real
from rulecore.diagnostics import Span


class Documents:
    """The workspace knows a file by its real path. The editor may reach it through a link."""

    def __init__(self, workspace: Workspace, codec: PositionCodec) -> None:
        self._workspace = workspace
        self._codec = codec
        # The open documents by URI, each with its real path.
        self.open: dict[str, Path] = {}
        # For each real folder, the way that the editor last reached it.
        self._routes: dict[Path, Path] = {}

    def path(self, uri: str) -> Path | None:
        """None for what is not the file as it stands, such as a `git:` document in a diff."""
        if uri.startswith("untitled:"):
            # A buffer that has never been saved is given a folder that holds nothing else.
            return real(f"/<unsaved>/{zlib.crc32(uri.encode()):x}/untitled.rules")
        file = to_fs_path(uri) if uri.startswith("file:") else None
        return real(file) if file and "\0" not in file else None

    def update(self, uri: str, text: str | None) -> None:
        """None closes the document."""
        path = self.open.get(uri) or self.path(uri)
        if path is None:
            return
        if text is None:
            self.open.pop(uri, None)
        elif uri not in self.open:
            self.open[uri] = path
            self.add_route(uri)
        if text is not None or path not in self.open.values():
            self._workspace.update(path, text)

    def add_route(self, uri: str) -> None:
        if uri.startswith("file:") and (file := to_fs_path(uri)):
            self._routes |= {real(each): each for each in (Path(file), *Path(file).parents)}

    def uris(self, file: str) -> list[str]:
        """Each that the file is open under, or else one by the editor's own route."""
        path = real(file)
        if opened := [uri for uri, each in self.open.items() if each == path]:
            return opened
        known = next((each for each in (path, *path.parents) if each in self._routes), None)
        return [(self._routes[known] / path.relative_to(known) if known else path).as_uri()]

    def location(self, span: Span) -> lsp.Location:
        return lsp.Location(self.uris(span.file)[-1], self.range(span))

    def range(self, span: Span) -> lsp.Range:
        path = real(span.file)
        start, end = (
            self.position(path, line - 1, editor_offset(self._workspace.line(path, line), column))
            for line, column in ((span.line, span.column), (span.end_line, span.end_column))
        )
        return lsp.Range(start, max(start, end))

    def position(self, path: Path, index: int, offset: int) -> lsp.Position:
        before = self._workspace.line(path, index + 1)[:offset]
        return lsp.Position(index, self._codec.client_num_units(before))

    def offset(self, path: Path, position: lsp.Position) -> int:
        line, units = self._workspace.line(path, position.line + 1), 0
        for offset, letter in enumerate(line):
            units += self._codec.client_num_units(letter)
            if units > position.character:
                return offset
        return len(line)
