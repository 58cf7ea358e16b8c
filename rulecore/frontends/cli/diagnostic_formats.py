"""Gathers the diagnostics of several rulesets, and writes them for a person or a program."""

from __future__ import annotations

import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path

import click
from attrs import asdict

from rulecore.api.analysis.layers import blamed_line
from rulecore.api.loading import Build
from rulecore.diagnostics import Diagnostic, Span, span_of
from rulecore.frontends.cli.diagnostic_text import echo_diagnostics
from rulecore.frontends.shared.sanitize import sanitize

format_option = click.option(
    "--format",
    "form",
    type=click.Choice(["text", "json", "github"]),
    default="text",
    help="How to write what is found.",
)


class Findings:
    """Each diagnostic once, though a game's mistake turns up in all of its variants."""

    def __init__(self) -> None:
        # For each ruleset that has it, the `extends` line, or None if it is in that one's own file.
        self._blamed: dict[Diagnostic, list[Span | None]] = {}

    def add(self, built: Build, diagnostics: Iterable[Diagnostic]) -> None:
        for found in diagnostics:
            self._blamed.setdefault(found, []).append(blamed_line(built, found.file))

    @property
    def diagnostics(self) -> list[Diagnostic]:
        return list(self._blamed)

    def _culprits(self, found: Diagnostic) -> list[Span]:
        """The variants that it shows up under, unless its own ruleset has it without them."""
        lines = self._blamed[found]
        return [] if None in lines else list(filter(None, lines))

    def echo(self, *, err: bool = False) -> None:
        notes = {found: _note(self._culprits(found)) for found in self._blamed}
        echo_diagnostics(self.diagnostics, err=err, notes=notes)

    def annotate(self) -> None:
        for found in self._blamed:
            culprits = self._culprits(found)
            if culprits and _in_workspace(found.file) is None:
                for line in culprits:
                    click.echo(as_github(found, at=line))
            else:
                click.echo(as_github(found, [_note(culprits)]))


def _note(culprits: Sequence[Span]) -> str:
    files = ", ".join(_in_workspace(line.file) or line.file for line in culprits)
    return files and f"found while checking {files}"


def as_json(diagnostics: Sequence[Diagnostic]) -> str:
    return json.dumps([asdict(diagnostic) for diagnostic in diagnostics], indent=2)


def as_github(
    diagnostic: Diagnostic,
    more: Sequence[str] = (),
    *,
    at: Span | None = None,
    title: str | None = None,
) -> str:
    """A workflow command, which GitHub Actions turns into a note on the line, or on line `at`."""
    properties: dict[str, object] = {"title": title or diagnostic.code}
    message, span = diagnostic.message, at or span_of(diagnostic)
    file = _in_workspace(span.file)
    if diagnostic.file.startswith("<"):
        message = f"{diagnostic.file}: {message}"
    elif at or file is None:
        short = "/".join(Path(diagnostic.file).parts[-2:])
        message = f"in {short}, line {diagnostic.line}: {message}"
    if file:
        properties |= {"file": file, "line": span.line, "endLine": span.end_line}
        # GitHub takes columns only within one line.
        if span.line == span.end_line:
            properties |= {"col": span.column, "endColumn": span.end_column}
    listed = ",".join(
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    text = "%0A".join(map(_escaped, filter(None, [message, diagnostic.hint, *more])))
    return f"::{diagnostic.severity} {listed}::{text}"


def _in_workspace(file: str) -> str | None:
    """The path from the repository's root. None if the file is not one of the repository's."""
    if file.startswith("<"):
        return None
    root = os.path.realpath(os.environ.get("GITHUB_WORKSPACE") or ".")
    path = Path(os.path.realpath(file))
    if not path.is_relative_to(root):
        return None
    path = path.relative_to(root)
    return None if "site-packages" in path.parts else path.as_posix()


def _escaped(text: str) -> str:
    return sanitize(text).replace("%", "%25")
