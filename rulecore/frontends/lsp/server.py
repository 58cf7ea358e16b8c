"""Speaks the Language Server Protocol on standard input and output."""

from __future__ import annotations

import asyncio
import re
import zlib
from importlib.metadata import version
from pathlib import Path

from lsprotocol import types as lsp
from pygls.lsp.server import LanguageServer
from pygls.uris import to_fs_path

from rulecore.api.analysis.completion import complete
from rulecore.api.analysis.meanings import Meaning, meaning_at
from rulecore.api.analysis.workspace import Workspace, editor_offset, real
from rulecore.diagnostics import Diagnostic, Span, span_of
from rulecore.frontends.shared.sanitize import sanitize

# Checking waits this long for the next keystroke.
_PAUSE_SECONDS = 0.15
_KINDS = {
    "keyword": lsp.CompletionItemKind.Keyword,
    **dict.fromkeys(("function", "procedure"), lsp.CompletionItemKind.Function),
    **dict.fromkeys(("event", "action"), lsp.CompletionItemKind.Event),
    **dict.fromkeys(("entry", "card"), lsp.CompletionItemKind.EnumMember),
    "setting": lsp.CompletionItemKind.Constant,
    "field": lsp.CompletionItemKind.Field,
    "type": lsp.CompletionItemKind.Class,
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
        span = span_of(found)
        cause = place if found.file.startswith("<") else self.location(span)
        message = "\n".join(map(sanitize, filter(None, [found.message, found.hint])))
        related = None
        if cause != place:
            message = f"in {sanitize(Path(found.file).name)}, line {found.line}: {message}"
            related = [lsp.DiagnosticRelatedInformation(cause, sanitize(found.message))]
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
        return meaning_at(self.files, path, position.line + 1, self.offset(path, position))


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
    if meaning is None or not meaning.about:
        return None
    # All that comes from a ruleset is fenced, so that none of it is read as markup.
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", meaning.about))])
    text = f"{fence}rulecore\n{meaning.about}\n{fence}"
    content = lsp.MarkupContent(lsp.MarkupKind.Markdown, text)
    return lsp.Hover(content, ls.location(meaning.used_at).range)


def _completion(ls: _Server, params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    path, index = ls.path(params.text_document.uri), params.position.line
    start, found = complete(ls.files, path, index, ls.offset(path, params.position))
    typed = lsp.Range(ls.position(path, index, start), params.position)
    return [
        lsp.CompletionItem(
            label=each.name,
            kind=_KINDS.get(each.sort, lsp.CompletionItemKind.Variable),
            detail=each.detail or None,
            text_edit=lsp.TextEdit(typed, each.name),
        )
        for each in found
    ]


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
