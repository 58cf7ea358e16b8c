"""What each diagnostic code means: a page for each, named after it.

A page opens with "Severity: summary." and ends with a mistake and its mended form. Those are
variants of the small game in `race.rules`, and the tests run them.
"""

from __future__ import annotations

from pathlib import Path

_FOLDER = Path(__file__).parent
EXAMPLE_GAME = _FOLDER / "race.rules"


def codes() -> list[str]:
    return sorted(file.stem for file in _FOLDER.glob("*.md"))


def page(code: str) -> str:
    """Markdown, for one of `codes()`."""
    return (_FOLDER / f"{code}.md").read_text(encoding="utf-8")


def headline(code: str) -> tuple[str, str]:
    """The code's severity, and what it means in a line."""
    severity, _, summary = page(code).partition("\n")[0].partition(": ")
    return severity.lower(), summary.removesuffix(".")
