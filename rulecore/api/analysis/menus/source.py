"""Edits the text of one file, and leaves every character that an edit is not about as it was.

Each edit gives the whole new text. Deleting what was inserted gives the earlier text exactly.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from rulecore.api.analysis.workspace import editor_offset
from rulecore.diagnostics import Span
from rulecore.syntax import nodes as n
from rulecore.syntax.decoding import normalise, plain_spaces
from rulecore.syntax.parser import parse_file

INDENT = "  "

_LINE_END = re.compile(r"\r\n?|\n")
_CLOSERS = re.compile(r"(?:(?:\s|#[^\r\n]*+)*+\))*+")


class Source:
    def __init__(self, file: str, text: str) -> None:
        self.file, self.text = file, text
        self.declarations = parse_file(file, plain_spaces(normalise(text))).declarations
        self._lines = _LINE_END.split(text)
        ends = list(_LINE_END.finditer(text))
        self._starts = [0, *(each.end() for each in ends)]
        self._line_end = ends[0][0] if ends else "\n"

    def with_value(self, span: Span, value: str) -> str:
        """Rewrites a value, with the brackets that its span leaves out."""
        start = self._offset(span.line, span.column)
        end = self._offset(span.end_line, span.end_column)
        while (before := self.text[:start].rstrip()).endswith("("):
            start = len(before) - 1
        closers = _CLOSERS.match(self.text, end)
        lines = self._laid_out(value.split("\n"), self._indent(span.line), self._unit(span.line))
        written = self._line_end.join(lines).lstrip()
        return self.text[:start] + written + self.text[closers.end() if closers else end :]

    def with_token(self, span: Span, token: str) -> str:
        start = self._offset(span.line, span.column)
        return self.text[:start] + token + self.text[self._offset(span.line, span.end_column) :]

    def with_another(self, node: n.Node, declaration: str) -> str:
        """In that one's place. If the new one starts with a comment, so did the old."""
        first = self._first_line(node) if declaration.startswith("#") else node.span.line
        margin = self._indent(node.span.line)
        lines = self._laid_out(declaration.split("\n"), margin, self._unit())
        before, after = self._starts[first - 1], self._end(self._last_line(node))
        return self.text[:before] + self._line_end.join(lines) + self.text[after:]

    def with_clause(self, node: n.Node, clause: str) -> str:
        """Adds a line under a declaration, after its other values and before any code."""
        clauses: Sequence[n.Clause] = getattr(node, "clauses", ())
        last = node.span.end_line
        for each in clauses:
            if each.word != "=":
                break
            last = max(last, each.span.end_line)
        inner = [each.span.line for each in clauses if each.span.line > node.span.end_line]
        indent = self._indent(inner[0]) if inner else self._indent(node.span.line) + self._unit()
        return self._inserted(
            last, self._laid_out(clause.split("\n"), indent, self._unit(inner[0] if inner else 0))
        )

    def with_declaration(self, declaration: str) -> str:
        """Settings go together at the top, and the rest after all but the scenarios."""
        sorts: list[tuple[type, ...]] = [(n.Header, n.Relation)]
        if declaration.startswith("set "):
            sorts.insert(0, (n.Set,))
        elif not declaration.startswith("variant "):
            sorts = []
        others = [each for each in self.declarations if not isinstance(each, n.Scenario)]
        likely = ([each for each in others if isinstance(each, sort)] for sort in sorts)
        before = next(filter(None, likely), others)[-1]
        is_joined = declaration.startswith("variant ") or (
            declaration.startswith("set ") and isinstance(before, n.Set)
        )
        lines = self._laid_out(
            declaration.split("\n"), self._indent(before.span.line), self._unit()
        )
        last = self._last_line(before)
        return self._inserted(last, [""] * (self._ends_paragraph(last) and not is_joined) + lines)

    def _ends_paragraph(self, line: int) -> bool:
        return not "".join(self._lines[line : line + 1]).strip()

    def without_line(self, span: Span) -> str:
        """Deletes a clause or a one-line declaration. A comment at its end stays."""
        start = self._offset(span.end_line, span.end_column)
        _, mark, comment = self.text[start : self._end(span.end_line)].partition("#")
        if mark:
            kept = self.text[: self._starts[span.line - 1]] + self._indent(span.line)
            return kept + mark + comment + self.text[self._end(span.end_line) :]
        return self._deleted(span.line, span.end_line)

    def without_declaration(self, node: n.Node, *, with_comment: bool = False) -> str:
        first = self._first_line(node) if with_comment else node.span.line
        return self._deleted(first, self._last_line(node))

    def without_removal(self, node: n.Remove) -> str:
        """Takes one name out of a `remove` line, and the line with its last name."""
        names = self.removed_with(node)
        place = names.index(node)
        if len(names) == 1:
            return self.without_line(node.span)
        if place:
            start = self._offset(names[place - 1].span.end_line, names[place - 1].span.end_column)
            end = self._offset(node.span.end_line, node.span.end_column)
        else:
            start, end = (self._offset(each.span.line, each.span.column) for each in names[:2])
        return self.text[:start] + self.text[end:]

    def removed_with(self, node: n.Remove) -> list[n.Remove]:
        """All the names of its `remove` line."""
        lines: list[list[n.Remove]] = []
        for each in self.declarations:
            if isinstance(each, n.Remove):
                before = self.text[: self._offset(each.span.line, each.span.column)].rstrip()
                if not lines or before.endswith("remove"):
                    lines.append([])
                lines[-1].append(each)
        return next(line for line in lines if any(each.span == node.span for each in line))

    def _offset(self, line: int, column: int) -> int:
        return self._starts[line - 1] + editor_offset(self._lines[line - 1], column)

    def _end(self, line: int) -> int:
        return self._starts[line - 1] + len(self._lines[line - 1])

    def _indent(self, line: int) -> str:
        text = self._lines[line - 1].lstrip("\ufeff")
        return text[: len(text) - len(text.lstrip())]

    def _unit(self, line: int = 0) -> str:
        """One level of indenting. It is a tab if that line, or else the file, is indented so."""
        indents = (self._indent(each + 1) for each, text in enumerate(self._lines) if text.strip())
        indent = (self._indent(line) if line else "") or next(filter(None, indents), INDENT)
        return "\t" if indent[0] == "\t" else INDENT

    def _laid_out(self, lines: list[str], indent: str, unit: str) -> list[str]:
        depths = ((len(line) - len(line.lstrip(" "))) // len(INDENT) for line in lines)
        pairs = zip(depths, lines, strict=True)
        return [line and indent + unit * depth + line.lstrip(" ") for depth, line in pairs]

    def _first_line(self, node: n.Node) -> int:
        """That of the comment above it, if there is one."""
        first, comment = node.span.line, f"{self._indent(node.span.line)}#"
        while first > 1 and self._lines[first - 2].startswith(comment):
            first -= 1
        return first

    def _last_line(self, node: n.Node) -> int:
        """Indented comments count as the declaration's, and those on the margin do not."""
        margin, last = len(self._indent(self.declarations[0].span.line)), node.span.end_line
        for number in range(last + 1, len(self._lines) + 1):
            first = self._lines[number - 1].lstrip()[:1]
            if first and (len(self._indent(number)) > margin or first in ")]"):
                last = number
            elif first not in ("", "#"):
                break
        return last

    def _inserted(self, after: int, lines: list[str]) -> str:
        end = self._end(after)
        return self.text[:end] + self._line_end.join(["", *lines]) + self.text[end:]

    def _deleted(self, first: int, last: int) -> str:
        """A blank line above goes too, if it would otherwise meet another or end the file."""
        if first > 2 and self._ends_paragraph(last) and not self._lines[first - 2].strip():
            first -= 1
        if first == 1:
            return self.text[self._starts[last] :] if last < len(self._lines) else ""
        return self.text[: self._end(first - 1)] + self.text[self._end(last) :]
