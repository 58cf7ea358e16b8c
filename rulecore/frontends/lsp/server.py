"""Speaks the Language Server Protocol on standard input and output."""

from __future__ import annotations

import asyncio
import zlib
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from rulecore.check import symbols as s
from rulecore.diagnostics import Diagnostic, Span
from rulecore.frontends.inert import inert
from rulecore.frontends.lsp.completion import Suggestion, complete
from rulecore.frontends.lsp.meanings import Meaning, file_name, hover_text, meaning_at
from rulecore.frontends.lsp.workspace import Workspace, checked_column, editor_offset, real
from rulecore.syntax.decoding import normalise

# Checking waits this long for the next keystroke.
_PAUSE_SECONDS = 0.15
_KINDS = {
    s.Routine: lsp.CompletionItemKind.Function,
    s.Event: lsp.CompletionItemKind.Event,
    s.Entry: lsp.CompletionItemKind.EnumMember,
    s.Setting: lsp.CompletionItemKind.Constant,
    s.Field: lsp.CompletionItemKind.Field,
    s.EntryType: lsp.CompletionItemKind.Class,
}


class _Server(LanguageServer):
    def __init__(self) -> None:
        # Whole texts, since pygls places a partial change by line ends that editors do not count.
        super().__init__("rulecore", version("rulecore"), lsp.TextDocumentSyncKind.Full)
        self.files = Workspace()
        self._uris: dict[Path, str] = {}
        self._marked: set[str] = set()
        self._timer: asyncio.TimerHandle | None = None

    def path(self, uri: str) -> Path:
        file = to_fs_path(uri) if uri.startswith("file:") else None
        # A buffer that has never been saved is given a folder that holds nothing else.
        return real(file or f"/<unsaved>/{zlib.crc32(uri.encode()):x}/untitled.rules")

    def changed(self, uri: str, text: str | None) -> None:
        self._uris[self.path(uri)] = uri
        self.files.update(self.path(uri), text)
        self.check_soon()

    def check_soon(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = asyncio.get_running_loop().call_later(_PAUSE_SECONDS, self._publish)

    def _publish(self) -> None:
        opened = {self._uris[path] for path in self.files.texts}
        by_uri: dict[str, list[lsp.Diagnostic]] = {uri: [] for uri in sorted(self._marked | opened)}
        for span, found in dict.fromkeys(self.files.diagnostics()):
            place = self.location(span)
            by_uri.setdefault(place.uri, []).append(self._diagnostic(place, found))
        self._marked = {uri for uri, marks in by_uri.items() if marks}
        for uri, marks in by_uri.items():
            edition = self.workspace.get_text_document(uri).version
            self.text_document_publish_diagnostics(
                lsp.PublishDiagnosticsParams(uri, marks, edition)
            )

    def _diagnostic(self, place: lsp.Location, found: Diagnostic) -> lsp.Diagnostic:
        span = Span(found.file, found.line, found.column, found.end_line, found.end_column)
        cause = place if found.file.startswith("<") else self.location(span)
        message = "\n".join(map(inert, filter(None, [found.message, found.hint])))
        related = None
        if cause != place:
            message = f"in {inert(Path(found.file).name)}, line {found.line}: {message}"
            related = [lsp.DiagnosticRelatedInformation(cause, inert(found.message))]
        is_error = found.severity == "error"
        return lsp.Diagnostic(
            range=place.range,
            message=message,
            severity=lsp.DiagnosticSeverity.Error if is_error else lsp.DiagnosticSeverity.Warning,
            code=found.code,
            source="rulecore",
            related_information=related,
        )

    def location(self, span: Span) -> lsp.Location:
        path = real(span.file)
        ends = [
            self.position(path, line - 1, editor_offset(self.files.line(path, line), column))
            for line, column in ((span.line, span.column), (span.end_line, span.end_column))
        ]
        return lsp.Location(self._uris.get(path) or path.as_uri(), lsp.Range(*ends))

    def position(self, path: Path, index: int, offset: int) -> lsp.Position:
        before = self.files.line(path, index + 1)[:offset]
        return lsp.Position(index, self.workspace.position_codec.client_num_units(before))

    def offset(self, path: Path, position: lsp.Position) -> int:
        line, units = self.files.line(path, position.line + 1), 0
        for offset, letter in enumerate(line):
            units += self.workspace.position_codec.client_num_units(letter)
            if units > position.character:
                return offset
        return len(line)

    def meaning(self, uri: str, position: lsp.Position) -> Meaning | None:
        path = self.path(uri)
        line = self.files.line(path, position.line + 1)
        column = checked_column(line, self.offset(path, position))
        for entry in self.files.entries(path):
            world = self.files.build(entry).world
            if world and (file := file_name(world, path)):
                return meaning_at(world, file, normalise(line), position.line + 1, column)
        return None


# pygls hands the server to a handler whose first parameter is called `ls`.


def _opened(ls: _Server, params: lsp.DidOpenTextDocumentParams) -> None:
    ls.files.forget()
    ls.changed(params.text_document.uri, params.text_document.text)


def _edited(ls: _Server, params: lsp.DidChangeTextDocumentParams) -> None:
    for change in params.content_changes[-1:]:
        ls.changed(params.text_document.uri, change.text)


def _closed(ls: _Server, params: lsp.DidCloseTextDocumentParams) -> None:
    ls.changed(params.text_document.uri, None)


def _saved(ls: _Server, params: object) -> None:
    ls.files.forget()
    ls.check_soon()


def _definition(ls: _Server, params: lsp.DefinitionParams) -> lsp.Location | None:
    meaning = ls.meaning(params.text_document.uri, params.position)
    return ls.location(meaning.declared_at) if meaning and meaning.declared_at else None


def _hover(ls: _Server, params: lsp.HoverParams) -> lsp.Hover | None:
    meaning = ls.meaning(params.text_document.uri, params.position)
    if meaning is None or not (text := hover_text(ls.files, meaning)):
        return None
    content = lsp.MarkupContent(lsp.MarkupKind.Markdown, text)
    return lsp.Hover(content, ls.location(meaning.used_at).range)


def _completion(ls: _Server, params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    path, index = ls.path(params.text_document.uri), params.position.line
    start, found = complete(ls.files, path, index, ls.offset(path, params.position))
    typed = lsp.Range(ls.position(path, index, start), params.position)
    return [
        lsp.CompletionItem(
            label=each.name,
            kind=_kind(each),
            detail=each.detail or None,
            text_edit=lsp.TextEdit(typed, each.name),
        )
        for each in found
    ]


def _kind(suggestion: Suggestion) -> lsp.CompletionItemKind:
    if suggestion.is_keyword:
        return lsp.CompletionItemKind.Keyword
    return _KINDS.get(type(suggestion.thing), lsp.CompletionItemKind.Variable)


def serve() -> None:
    server = _Server()
    server.feature(lsp.TEXT_DOCUMENT_DID_OPEN)(_opened)
    server.feature(lsp.TEXT_DOCUMENT_DID_CHANGE)(_edited)
    server.feature(lsp.TEXT_DOCUMENT_DID_CLOSE)(_closed)
    server.feature(lsp.TEXT_DOCUMENT_DID_SAVE)(_saved)
    server.feature(lsp.TEXT_DOCUMENT_DEFINITION)(_definition)
    server.feature(lsp.TEXT_DOCUMENT_HOVER)(_hover)
    options = lsp.CompletionOptions(trigger_characters=[".", "{"])
    server.feature(lsp.TEXT_DOCUMENT_COMPLETION, options)(_completion)
    server.start_io()
