"""Speaks the Language Server Protocol on standard input and output, and answers its requests."""

from __future__ import annotations

import re

from lsprotocol import types as lsp

from rulecore.api.analysis.completion import complete
from rulecore.api.analysis.fixes import fixes_for
from rulecore.api.analysis.meanings import Meaning, meaning_at
from rulecore.api.analysis.references import references_at
from rulecore.api.analysis.symbols import FileSymbol, symbols_in, symbols_matching
from rulecore.api.analysis.workspace import is_sheet, real
from rulecore.frontends.lsp.session import Session
from rulecore.frontends.shared.sanitize import sanitize, sanitize_lines

# Each fix is tried by checking the ruleset again, and a selection may hold many mistakes.
_MOST_MARKERS_FIXED = 5
# For each sort of name, the protocol's word for it in completions and in symbols.
_KINDS = {
    **dict.fromkeys(("function", "procedure"), "Function"),
    **dict.fromkeys(("event", "action"), "Event"),
    **dict.fromkeys(("entry", "card"), "EnumMember"),
    **dict.fromkeys(("setting", "set"), "Constant"),
    **dict.fromkeys(("type", "deck", "record"), "Class"),
    **dict.fromkeys(("rule", "scenario"), "Method"),
    **dict.fromkeys(("change", "replace", "remove"), "Operator"),
    "field": "Field",
    "keyword": "Keyword",
}


def _meaning(ls: Session, uri: str, position: lsp.Position) -> Meaning | None:
    path = ls.documents.path(uri)
    if path is None:
        return None
    return meaning_at(ls.files, path, position.line + 1, ls.documents.offset(path, position))


def _definition(ls: Session, params: lsp.DefinitionParams) -> lsp.Location | None:
    meaning = _meaning(ls, params.text_document.uri, params.position)
    return ls.documents.location(meaning.declared_at) if meaning and meaning.declared_at else None


def _hover(ls: Session, params: lsp.HoverParams) -> lsp.Hover | None:
    meaning = _meaning(ls, params.text_document.uri, params.position)
    if meaning is None or not meaning.about:
        return None
    kind, text = lsp.MarkupKind.PlainText, sanitize_lines(meaning.about)
    able = ls.client_capabilities.text_document
    formats = able.hover.content_format if able and able.hover else None
    if formats and formats[0] == lsp.MarkupKind.Markdown:
        # All that comes from a ruleset is fenced, so that none of it is read as markup.
        fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
        kind, text = lsp.MarkupKind.Markdown, f"{fence}rulecore\n{text}\n{fence}"
    return lsp.Hover(lsp.MarkupContent(kind, text), ls.documents.range(meaning.used_at))


def _completion(ls: Session, params: lsp.CompletionParams) -> list[lsp.CompletionItem]:
    path, index = ls.documents.path(params.text_document.uri), params.position.line
    if path is None or is_sheet(path):
        return []
    start, found = complete(ls.files, path, index, ls.documents.offset(path, params.position))
    typed = lsp.Range(ls.documents.position(path, index, start), params.position)
    return [
        lsp.CompletionItem(
            label=each.name,
            kind=lsp.CompletionItemKind[_KINDS.get(each.sort, "Variable")],
            detail=each.detail or None,
            text_edit=lsp.TextEdit(typed, each.name),
        )
        for each in found
    ]


def _quick_fixes(ls: Session, params: lsp.CodeActionParams) -> list[lsp.CodeAction]:
    uri, only = params.text_document.uri, params.context.only
    path = ls.documents.path(uri)
    if path is None or (only and lsp.CodeActionKind.QuickFix not in only):
        return []
    markers = [
        marker
        for marker in ls.files.markers()
        if real(marker.span.file) == path
        and params.range.start.line < marker.span.end_line
        and marker.span.line <= params.range.end.line + 1
    ]
    return [
        lsp.CodeAction(
            title=sanitize(fix.title),
            kind=lsp.CodeActionKind.QuickFix,
            diagnostics=[ls.diagnostic(marker)],
            is_preferred=fix.is_preferred,
            edit=lsp.WorkspaceEdit({uri: [lsp.TextEdit(ls.documents.range(fix.span), fix.text)]}),
        )
        for marker in markers[:_MOST_MARKERS_FIXED]
        for fix in fixes_for(ls.files, marker)
    ]


def _references(ls: Session, params: lsp.ReferenceParams) -> list[lsp.Location]:
    path, position = ls.documents.path(params.text_document.uri), params.position
    if path is None:
        return []
    found = references_at(ls.files, path, position.line + 1, ls.documents.offset(path, position))
    wanted = (x for x in found if params.context.include_declaration or not x.is_declaration)
    return [ls.documents.location(each.span) for each in wanted]


def _document_symbols(
    ls: Session, params: lsp.DocumentSymbolParams
) -> list[lsp.DocumentSymbol] | list[lsp.SymbolInformation]:
    path = ls.documents.path(params.text_document.uri)
    symbols = symbols_in(ls.files, path) if path else []
    able = ls.client_capabilities.text_document
    if able and able.document_symbol and able.document_symbol.hierarchical_document_symbol_support:
        return [_nested(ls, symbol) for symbol in symbols]
    return [_flat(ls, each) for symbol in symbols for each in (symbol, *symbol.children)]


def _workspace_symbols(
    ls: Session, params: lsp.WorkspaceSymbolParams
) -> list[lsp.SymbolInformation]:
    return [_flat(ls, symbol) for symbol in symbols_matching(ls.files, params.query)]


def _nested(ls: Session, symbol: FileSymbol) -> lsp.DocumentSymbol:
    return lsp.DocumentSymbol(
        name=sanitize(symbol.name),
        detail=sanitize(f"{symbol.sort} {symbol.title}").strip(),
        kind=lsp.SymbolKind[_KINDS.get(symbol.sort, "Variable")],
        range=ls.documents.range(symbol.extent),
        selection_range=ls.documents.range(symbol.name_span),
        children=[_nested(ls, child) for child in symbol.children],
    )


def _flat(ls: Session, symbol: FileSymbol) -> lsp.SymbolInformation:
    return lsp.SymbolInformation(
        name=sanitize(symbol.name),
        kind=lsp.SymbolKind[_KINDS.get(symbol.sort, "Variable")],
        location=ls.documents.location(symbol.name_span),
    )


def serve() -> None:
    server = Session()
    server.feature(lsp.TEXT_DOCUMENT_DEFINITION)(_definition)
    server.feature(lsp.TEXT_DOCUMENT_HOVER)(_hover)
    server.feature(lsp.TEXT_DOCUMENT_REFERENCES)(_references)
    server.feature(lsp.TEXT_DOCUMENT_DOCUMENT_SYMBOL)(_document_symbols)
    server.feature(lsp.WORKSPACE_SYMBOL)(_workspace_symbols)
    triggers = lsp.CompletionOptions(trigger_characters=[".", "{"])
    server.feature(lsp.TEXT_DOCUMENT_COMPLETION, triggers)(_completion)
    kinds = lsp.CodeActionOptions(code_action_kinds=[lsp.CodeActionKind.QuickFix])
    server.feature(lsp.TEXT_DOCUMENT_CODE_ACTION, kinds)(_quick_fixes)
    server.start_io()
