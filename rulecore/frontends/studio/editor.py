"""The methods behind the editor. Lines count from 1, and an offset is characters into a line."""

from __future__ import annotations

import base64
import re
from typing import Any

from rulecore import Diagnostic, RulesetError, UsageError
from rulecore.api.analysis.completion import complete
from rulecore.api.analysis.excerpts import decoded
from rulecore.api.analysis.exporting import Sheet, exported_tables
from rulecore.api.analysis.fixes import applied, fixes_for
from rulecore.api.analysis.layers import blamed_line, heading_of, own_catalogs, own_files
from rulecore.api.analysis.meanings import meaning_at
from rulecore.api.analysis.workspace import Marker, Workspace, editor_offset, is_sheet, real
from rulecore.api.explanations import page
from rulecore.diagnostics import Span, span_of
from rulecore.frontends.rulebook.cards import card_sheets
from rulecore.frontends.rulebook.page import rulebook
from rulecore.frontends.studio.project import Project

Json = dict[str, Any]

# Hints name a command that the page's user does not have.
_LISTING = re.compile(r"`rulecore list(?: GAME)?`")
_WHOSE = "the game's own rules go wrong here, because of one of your changes"


class EditorMethods:
    def __init__(self, project: Project) -> None:
        self._project = project

    @property
    def _files(self) -> Workspace:
        return self._project.workspace

    def check(self) -> Json:
        """`files` are those of the page's that the ruleset reads."""
        project = self._project
        built = project.build()
        read = [*own_files(built).values(), *map(built.loader.shown_as, own_catalogs(built))]
        return {
            "is_sound": built.stages is not None,
            "problems": [problem(project, each) for each in built.report.diagnostics],
            "files": [*dict.fromkeys(map(project.name, read))],
            "heading": heading_of(built),
        }

    def fixes(self, index: int) -> list[Json]:
        """For one of the problems that `check` gave, each fix with its file's whole new text."""
        found = self._project.build().report.diagnostics[index : index + 1]
        return [
            {
                "title": fix.title,
                "is_preferred": fix.is_preferred,
                "file": self._project.name(fix.span.file),
                "text": applied(fix, self._files.lines(real(fix.span.file))),
            }
            for each in found
            for fix in fixes_for(self._files, _marker(self._project, each))
        ]

    def explain(self, code: str) -> str:
        return page(code)

    def complete(self, file: str, line: int, offset: int) -> Json:
        path = self._project.path(file)
        start, found = (0, []) if is_sheet(path) else complete(self._files, path, line - 1, offset)
        return {"start": start, "suggestions": [each._asdict() for each in found]}

    def meaning(self, file: str, line: int, offset: int) -> Json | None:
        project = self._project
        found = meaning_at(self._files, project.path(file), line, offset)
        return found and {
            "about": found.about,
            "used": place(project, found.used_at),
            "declared": found.declared_at and place(project, found.declared_at),
        }

    def source(self, file: str) -> str:
        """The text of a bundled file."""
        if lines := self._files.lines(self._project.path(file)):
            return "\n".join(lines)
        raise UsageError(f"there is no file `{file}`")

    def decode(self, file: str, data: str) -> str:
        """The text of a file that is being brought in, from its bytes in base 64."""
        return decoded(file, base64.b64decode(data))

    def tables(self) -> dict[str, Sheet]:
        """Each table as CSV, to edit in a spreadsheet and bring in again."""
        try:
            return exported_tables(self._project.build())
        except RulesetError:
            return {}

    def handout(self) -> str:
        return rulebook(self._project.as_played())

    def cards(self) -> Json:
        return card_sheets(self._project.as_played())._asdict()


def _marker(project: Project, found: Diagnostic) -> Marker:
    """A mistake that lies in a bundled file shows on the line that brings that file in."""
    span = span_of(found)
    if not project.is_own(found.file):
        span = blamed_line(project.build(), found.file) or Span(str(project.entry))
    return Marker(span, found, project.entry)


def problem(project: Project, found: Diagnostic) -> Json:
    span = _marker(project, found).span
    is_elsewhere = span != span_of(found) and not found.file.startswith("<")
    return {
        **place(project, span),
        "severity": found.severity,
        "code": found.code,
        "message": found.message,
        "hint": _LISTING.sub("the Change tab", found.hint or "") or _WHOSE * is_elsewhere,
        "cause": place(project, span_of(found)) if is_elsewhere else None,
    }


def place(project: Project, span: Span) -> Json:
    def offset(line: int, column: int) -> int:
        return editor_offset(project.workspace.line(real(span.file), line), column)

    return {
        "file": project.name(span.file),
        "line": span.line,
        "offset": offset(span.line, span.column),
        "end_line": span.end_line,
        "end_offset": offset(span.end_line, span.end_column),
    }
