"""Writes diagnostics for programs to read."""

from __future__ import annotations

import json
from collections.abc import Sequence
from pathlib import Path

from attrs import asdict

from rulecore.diagnostics import Diagnostic
from rulecore.frontends.shared.sanitize import sanitize


def as_json(diagnostics: Sequence[Diagnostic]) -> str:
    return json.dumps([asdict(diagnostic) for diagnostic in diagnostics], indent=2)


def as_github(diagnostic: Diagnostic) -> str:
    """A workflow command, which GitHub Actions turns into a note on the line."""
    properties: dict[str, object] = {"title": diagnostic.code}
    message = diagnostic.message
    if diagnostic.file.startswith("<"):
        message = f"{diagnostic.file}: {message}"
    else:
        properties["file"] = _from_here(Path(diagnostic.file)).as_posix()
        properties |= {"line": diagnostic.line, "endLine": diagnostic.end_line}
        # GitHub takes columns only within one line.
        if diagnostic.line == diagnostic.end_line:
            properties |= {"col": diagnostic.column, "endColumn": diagnostic.end_column}
    listed = ",".join(
        f"{name}={_escaped(str(value)).replace(':', '%3A').replace(',', '%2C')}"
        for name, value in properties.items()
    )
    text = "%0A".join(map(_escaped, filter(None, [message, diagnostic.hint])))
    return f"::{diagnostic.severity} {listed}::{text}"


def _from_here(path: Path) -> Path:
    return path.relative_to(Path.cwd()) if path.is_relative_to(Path.cwd()) else path


def _escaped(text: str) -> str:
    return sanitize(text).replace("%", "%25")
