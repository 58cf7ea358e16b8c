"""Shows diagnostics to a person, each with the line that it is about."""

from __future__ import annotations

import unicodedata
from collections.abc import Mapping, Sequence
from functools import cache

import click

from rulecore.api.analysis.excerpts import source_lines
from rulecore.diagnostics import Diagnostic
from rulecore.frontends.shared.sanitize import sanitize

_TAB = "    "
# A longer line is cut down to the part around the mistake.
_WIDEST = 160
_LEAD = 60


def echo_diagnostics(
    diagnostics: Sequence[Diagnostic],
    *,
    err: bool = False,
    notes: Mapping[Diagnostic, str] | None = None,
) -> None:
    lines_of = cache(source_lines)
    for each in diagnostics:
        click.echo(render(each, lines_of(each.file), (notes or {}).get(each)) + "\n", err=err)


def render(diagnostic: Diagnostic, source: Sequence[str], note: str | None = None) -> str:
    """The diagnostic in colour, which `click.echo` drops unless it writes to a terminal."""
    colour = "red" if diagnostic.severity == "error" else "yellow"
    heading = click.style(f"{diagnostic.severity}[{diagnostic.code}]", colour, bold=True)
    number = str(diagnostic.line).rjust(2)
    margin = " " * len(number)
    place = sanitize(diagnostic.file)
    if has_position(diagnostic):
        place += f":{diagnostic.line}:{diagnostic.column}"
    lines = [f"{heading}: {sanitize(diagnostic.message)}", f"{margin}{_dim('-->')} {place}"]
    if has_position(diagnostic) and diagnostic.line <= len(source):
        text, carets = _excerpt(diagnostic, source[diagnostic.line - 1])
        lines += [
            _dim(f"{margin} |"),
            f"{_dim(f'{number} |')} {text}".rstrip(),
            f"{_dim(f'{margin} |')} {click.style(carets, colour, bold=True)}",
        ]
    for remark in filter(None, [diagnostic.hint, note]):
        lines.append(f"{margin} {_dim('=')} {sanitize(remark)}")
    return "\n".join(lines)


def has_position(diagnostic: Diagnostic) -> bool:
    """False if it is about a file as a whole, or about something given on the command line."""
    return max(diagnostic.line, diagnostic.column, diagnostic.end_line, diagnostic.end_column) > 1


def _dim(text: str) -> str:
    return click.style(text, "blue")


def _excerpt(diagnostic: Diagnostic, line: str) -> tuple[str, str]:
    start = min(diagnostic.column - 1, len(line))
    is_one_line = diagnostic.end_line == diagnostic.line
    end = max(start, diagnostic.end_column - 1 if is_one_line else len(line.rstrip()))
    before, marked, after = line[:start], line[start:end], line[end:]
    if len(line) > _WIDEST:
        before = f"...{before[-_LEAD:]}" if len(before) > _LEAD else before
        rest = _cut(marked + after, _WIDEST - len(before))
        marked, after = rest[: len(marked)], rest[len(marked) :]
    before, marked, after = (sanitize(part.replace("\t", _TAB)) for part in (before, marked, after))
    return before + marked + after, " " * _width(before) + "^" * max(1, _width(marked))


def _cut(text: str, length: int) -> str:
    return f"{text[:length]}..." if len(text) > length else text


def _width(text: str) -> int:
    """The cells that the text takes in a terminal."""
    return sum(
        2 if unicodedata.east_asian_width(letter) in "WF" else 1
        for letter in text
        if unicodedata.category(letter) not in ("Mn", "Me", "Cf")
    )
