"""Decides which warnings reach the author: those about their own files, unless silenced."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from rulecore.diagnostics import Report, Span, span_of
from rulecore.link.linker import Linked
from rulecore.link.loaders import SourceLoader
from rulecore.spelling import nearest
from rulecore.syntax import nodes as n
from rulecore.syntax.scanner import Line, split_declarations
from rulecore.syntax.syntax_errors import DECLARING
from rulecore.syntax.tokens import WORD

_TEXT = r'"(?:[^"\\]|\\.)*"'
_BEFORE_COMMENT = re.compile(rf"(?:{_TEXT}|[^#])*")
_BEFORE_TOML_COMMENT = re.compile(rf"(?:{_TEXT}|'[^']*'|[^#])*")
_QUOTED_NAME = re.compile(r"`(\w+)`")
_ALLOWANCE = re.compile(r"#\s*allow:?\s+([\w-]+(?:\s*,\s*[\w-]+)*)")


class Finding(NamedTuple):
    span: Span
    message: str
    hint: str | None = None


class Unused(Finding):
    """Reported only where no variant builds on the code, since a variant may be what left it so."""


class Reporter:
    """`addresses` are the rulesets that were asked about, rather than brought in by `extends`.

    `gaps` are where the checker left code out because of an error, there or elsewhere.
    """

    def __init__(
        self,
        report: Report,
        linked: Linked,
        loader: SourceLoader,
        addresses: Sequence[str],
        gaps: Sequence[Span],
    ) -> None:
        self._report = report
        self._texts = {loader.shown_as(address): text for address, text in loader.texts.items()}
        self._lines: dict[str, list[str]] = {}
        layers = linked.layers[1:]
        named = [layer for layer in layers if layer.address in addresses]
        self._top = [one for one in named if not any(one in other.builds_on for other in layers)]
        self._named_files = {file for layer in named for file in layer.files}
        self._top_files = {file for layer in self._top for file in layer.files}
        self._is_whole = all(layer.is_whole and not layer.gaps for layer in layers)
        errors = [span_of(found) for found in report.diagnostics if found.severity == "error"]
        unread = [x.span for layer in layers for x in layer.declarations if type(x) is n.Broken]
        self._faulty = _declarations_at([*errors, *unread, *gaps] if errors else [], self._texts)

    def is_topmost(self, span: Span) -> bool:
        """Whether no variant builds on this code, so that nobody else can have left it unused."""
        return span.file in self._top_files

    def is_named(self, span: Span) -> bool:
        return span.file in self._named_files

    def variant_line(self) -> Span:
        """Where to report what goes wrong in a game's own code only under a variant."""
        layer = self._top[-1]
        return layer.relations[0].span if layer.relations else layer.span

    def or_variant_line(self, span: Span) -> Span:
        return span if self.is_topmost(span) else self.variant_line()

    def report(self, code: str, finding: Finding) -> None:
        is_wanted = self.is_topmost if isinstance(finding, Unused) else self.is_named
        span = finding.span
        if is_wanted(span) and not (self.is_silenced(code, span) or self._may_be_an_echo(finding)):
            self._report.warning(code, *finding)

    def _may_be_an_echo(self, finding: Finding) -> bool:
        """Whether it is in a declaration with an error, or about a name that one may have used."""
        if not self._faulty or finding.span[:2] in self._faulty:
            return bool(self._faulty)
        if not isinstance(finding, Unused):
            return False
        names = _QUOTED_NAME.findall(finding.message)
        return not self._is_whole or any(nearest(name, self._faulty_words) for name in names)

    @cached_property
    def _faulty_words(self) -> set[str]:
        return {word for line in self._faulty.values() for word in re.findall(WORD, line)}

    def is_silenced(self, code: str, span: Span) -> bool:
        if span.file not in self._lines:
            self._lines[span.file] = self._texts.get(span.file, "").split("\n")
        line = "".join(self._lines[span.file][span.line - 1 : span.line])
        return code in allowed_codes(line, is_toml=span.file.endswith(".toml"))


def _declarations_at(spans: list[Span], texts: dict[str, str]) -> dict[tuple[str, int], str]:
    """Each line of the declarations that the spans start in, by its file and number."""
    errors: dict[str, set[int]] = defaultdict(set)
    for span in spans:
        errors[span.file].add(span.line)
    faulty = {(file, number): "" for file, numbers in errors.items() for number in numbers}
    for file, numbers in errors.items():
        for lines in _with_strays(texts.get(file, "")):
            if any(number in numbers for number, _ in lines):
                faulty |= {(file, number): line for number, line in lines}
    return faulty


def _with_strays(text: str) -> list[list[Line]]:
    """Each declaration, with what follows it under no keyword and so may have come adrift."""
    groups: list[list[Line]] = []
    for lines in split_declarations(text):
        if not groups or lines[0][1].split()[0] in DECLARING:
            groups.append([])
        groups[-1] += lines
    return groups


def allowed_codes(line: str, *, is_toml: bool = False) -> list[str]:
    """The codes in a comment like `# allow unread-state, rule-circle`."""
    if "allow" not in line:
        return []
    code = (_BEFORE_TOML_COMMENT if is_toml else _BEFORE_COMMENT).match(line)
    allowance = _ALLOWANCE.search(line, code.end() if code else 0)
    return re.split(r"\s*,\s*", allowance[1]) if allowance else []
