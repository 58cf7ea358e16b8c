"""Follows the editor's documents and the disk, and keeps the editor's diagnostics current."""

from __future__ import annotations

import asyncio
from functools import cached_property
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer

from rulecore.api.analysis.workspace import Marker, Workspace
from rulecore.diagnostics import span_of
from rulecore.frontends.lsp.documents import Documents
from rulecore.frontends.shared.sanitize import sanitize

# Checking waits this long for the next keystroke.
_PAUSE_SECONDS = 0.15
# The server watches the disk itself, since not every editor can, or does outside its project.
_WATCH_SECONDS = 1.0


class Session(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, since pygls places a partial change by line ends that editors do not count.
        super().__init__("rulecore", version("rulecore"), lsp.TextDocumentSyncKind.Full)
        self.files = Workspace()
        # By URI, the version and the diagnostics that the editor was last sent.
        self._published: dict[str, tuple[int | None, list[lsp.Diagnostic]]] = {}
        self._timer: asyncio.TimerHandle | None = None
        self.feature(lsp.INITIALIZED)(_started)
        self.feature(lsp.WORKSPACE_DID_CHANGE_WORKSPACE_FOLDERS)(_folders_changed)
        self.feature(lsp.TEXT_DOCUMENT_DID_OPEN)(_opened)
        self.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)(_edited)
        self.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)(_closed)
        self.feature(lsp.TEXT_DOCUMENT_DID_SAVE)(_saved)

    @cached_property
    def documents(self) -> Documents:
        return Documents(self.files, self.workspace.position_codec)

    def changed(self, uri: str, text: str | None) -> None:
        if self.documents.path(uri):
            self.documents.update(uri, text)
            if uri in self._published:
                # A document that is opened again may start from the same version.
                self._published[uri] = -1, self._published[uri][1]
            self.check_soon()

    def check_soon(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self._publish)

    def watch(self) -> None:
        asyncio.get_running_loop().call_later(_WATCH_SECONDS, self.watch)
        if self.files.refresh():
            self.check_soon()

    def _publish(self) -> None:
        by_uri: dict[str, list[lsp.Diagnostic]] = {
            uri: [] for uri in (*self._published, *self.documents.open)
        }
        for marker in self.files.markers():
            for uri in self.documents.uris(marker.span.file):
                by_uri.setdefault(uri, []).append(self.diagnostic(marker))
        earlier, self._published = self._published, {}
        for uri, marks in by_uri.items():
            edition = self.workspace.get_text_document(uri).version
            if earlier.get(uri) != (edition, marks):
                params = lsp.PublishDiagnosticsParams(uri, marks, edition)
                self.text_document_publish_diagnostics(params)
            if marks or uri in self.documents.open:
                self._published[uri] = edition, marks

    def diagnostic(self, marker: Marker) -> lsp.Diagnostic:
        found = marker.diagnostic
        message = "\n".join(map(sanitize, filter(None, [found.message, found.hint])))
        related = None
        if marker.span != span_of(found) and not found.file.startswith("<"):
            message = f"in {sanitize(Path(found.file).name)}, line {found.line}: {message}"
            cause = self.documents.location(span_of(found))
            related = [lsp.DiagnosticRelatedInformation(cause, sanitize(found.message))]
        is_error = found.severity == "error"
        return lsp.Diagnostic(
            range=self.documents.range(marker.span),
            message=message,
            severity=lsp.DiagnosticSeverity.Error if is_error else lsp.DiagnosticSeverity.Warning,
            code=found.code,
            source="rulecore",
            related_information=related,
        )


# pygls hands the server to a handler whose first parameter is called `ls`.


def _started(ls: Session, params: object) -> None:
    _folders_changed(ls, params)
    ls.watch()


def _folders_changed(ls: Session, params: object) -> None:
    uris = list(ls.workspace.folders) or list(filter(None, [ls.workspace.root_uri]))
    ls.files.folders = list(filter(None, map(ls.documents.path, uris)))
    for uri in uris:
        ls.documents.add_route(uri)


def _opened(ls: Session, params: lsp.DidOpenTextDocumentParams) -> None:
    ls.files.refresh()
    ls.changed(params.text_document.uri, params.text_document.text)
    ls.check_soon()


def _edited(ls: Session, params: lsp.DidChangeTextDocumentParams) -> None:
    for change in params.content_changes[-1:]:
        ls.changed(params.text_document.uri, change.text)


def _closed(ls: Session, params: lsp.DidCloseTextDocumentParams) -> None:
    ls.changed(params.text_document.uri, None)


def _saved(ls: Session, params: object) -> None:
    ls.files.forget()
    ls.check_soon()
