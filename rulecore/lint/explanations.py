"""What each diagnostic code means: a page for each, named after it.

A warning's page lies beside its check. A page opens with "Severity: summary." and ends with a
mistake and its mended form. Those are variants of the game in `race.rules`, and the tests run them.
"""

from functools import cache
from pathlib import Path

_HERE = Path(__file__).parent
_FOLDERS = (_HERE / "errors", _HERE / "warnings", _HERE.parent / "playtest" / "probing")
EXAMPLE_GAME = _HERE / "race.rules"


@cache
def _pages() -> dict[str, Path]:
    return {file.stem.replace("_", "-"): file for each in _FOLDERS for file in each.glob("*.md")}


def codes() -> list[str]:
    return sorted(_pages())


def page(code: str) -> str:
    """Markdown, for one of `codes()`."""
    return _pages()[code].read_text(encoding="utf-8")


def headline(code: str) -> tuple[str, str]:
    """The code's severity, and what it means in a line."""
    severity, _, summary = page(code).partition("\n")[0].partition(": ")
    return severity.lower(), summary.removesuffix(".")
