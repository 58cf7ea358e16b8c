"""Edits that mend a diagnostic. Each is tried first, and offered only if the mistake then goes."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from rulecore.api.analysis.error_recovery import declaration_start
from rulecore.api.analysis.workspace import Marker, Workspace, editor_offset, is_sheet, real
from rulecore.api.linting import examine
from rulecore.diagnostics import OLD, Hint, Span, span_of
from rulecore.link.standard import standard_file_with
from rulecore.lint.reporter import allowed_codes
from rulecore.syntax.decoding import normalise

_OPENING = re.compile(r"(?:extends|requires|include)\s")


class Fix(NamedTuple):
    """Puts `text` in the place of `span`, which lies within one line and may be empty."""

    title: str
    span: Span
    text: str
    # False for one that only silences a warning.
    is_preferred: bool = True


def fixes_for(workspace: Workspace, marker: Marker) -> list[Fix]:
    """Each candidate costs a check of the ruleset, so ask only when someone wants to see them."""
    lines = [normalise(line) for line in workspace.lines(real(marker.span.file))]
    if not 0 < marker.span.line <= len(lines):
        return []
    return [fix for fix in _candidates(marker, lines) if _mends(workspace, marker, fix)]


def applied(fix: Fix, lines: list[str]) -> str:
    """The text of an editor's lines with the fix made."""
    index, line = fix.span.line - 1, lines[fix.span.line - 1]
    start, end = (editor_offset(line, each) for each in (fix.span.column, fix.span.end_column))
    return "\n".join([*lines[:index], line[:start] + fix.text + line[end:], *lines[index + 1 :]])


def _candidates(marker: Marker, lines: list[str]) -> Iterator[Fix]:
    found, span = marker.diagnostic, marker.span
    # What a variant breaks in its game is not mended by editing the game.
    if span != span_of(found):
        return
    line = lines[span.line - 1]
    marked = line[span.column - 1 : span.end_column - 1 if span.end_line == span.line else None]
    if isinstance(found.hint, Hint):
        yield from _from_hint(found.hint, span, lines)
    is_code = span.file.endswith(".rules")
    if found.code == "unknown-name" and is_code and (file := standard_file_with(marked)):
        yield _including(file, span, lines)
    if found.severity == "warning" and not is_sheet(Path(span.file)):
        yield _allowing(found.code, span, line)


def _from_hint(hint: Hint, span: Span, lines: list[str]) -> Iterator[Fix]:
    span = hint.span or span
    if span.line != span.end_line:
        return
    marked = lines[span.line - 1][span.column - 1 : span.end_column - 1]
    old = hint.old or marked
    # The span may hold more than the word, such as its quotes or the other items of a cell.
    if word := re.search(rf"(?<!\w){re.escape(old)}(?!\w)", marked):
        start = span.column + word.start()
        new = hint.new.replace(OLD, old)
        yield _replacing(old, new, span._replace(column=start, end_column=start + len(old)))


def _replacing(old: str, new: str, span: Span) -> Fix:
    return Fix(f"Change `{old}` to `{new}`" if new else f"Remove `{old.strip()}`", span, new)


def _including(file: str, needed_at: Span, lines: list[str]) -> Fix:
    above = lines[: needed_at.line]
    openings = [index + 1 for index, line in enumerate(above) if _OPENING.match(line)]
    index = min(openings[-1], len(above) - 1) if openings else declaration_start(above)
    while not openings and index and lines[index - 1].startswith("#"):
        index -= 1
    line = f'include "{file}"'
    return Fix(f"Add `{line}`", Span(needed_at.file, index + 1, 1, index + 1, 1), f"{line}\n")


def _allowing(code: str, span: Span, line: str) -> Fix:
    end, text = len(line.rstrip()), f"  # allow {code}"
    if allowed_codes(line, is_toml=span.file.endswith(".toml")):
        *_, allowance = re.finditer(r"#\s*allow:?\s+", line)
        end, text = allowance.end(), f"{code}, "
    place = Span(span.file, span.line, end + 1, span.line, end + 1)
    return Fix(f"Allow `{code}` on this line", place, text, is_preferred=False)


def _mends(workspace: Workspace, marker: Marker, fix: Fix) -> bool:
    """Whether the mistake goes, with no error in the new text. One further on may be uncovered."""
    path, before = real(fix.span.file), marker.diagnostic
    texts = {**workspace.texts, path: applied(fix, workspace.lines(path))}
    start = fix.span.line, fix.span.column
    end = fix.span.line, fix.span.column + len(fix.text)
    same = before.message, before.line + fix.text.count("\n"), before.column
    for after in examine(marker.entry, unsaved=texts).report.diagnostics:
        if real(after.file) != path:
            continue
        touches = (after.line, after.column) <= end and start < (after.end_line, after.end_column)
        if (after.message, after.line, after.column) == same or (
            touches and after.severity == "error"
        ):
            return False
    return True
