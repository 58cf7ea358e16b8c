"""Writes docs/diagnostics.md from the pages that `rulecore explain` shows."""

from pathlib import Path

from rulecore.api import explanations

PAGE = Path(__file__).resolve().parent.parent / "docs" / "diagnostics.md"

_OPENING = """\
<!-- Written by tools/diagnostics_page.py from the .md files under rulecore/. Edit those. -->

# Errors and warnings

Every code that [`rulecore lint`](linting.md) can report. `rulecore explain CODE` shows the same
text. A code keeps its meaning from release to release; the wording of a message may change. Those
marked "in play" are found only by `lint --play`.

| Code | Severity | Meaning |
|---|---|---|
"""


def render() -> str:
    codes = sorted(explanations.codes(), key=lambda code: explanations.headline(code)[0])
    rows = [
        f"| [`{code}`](#{code}) | {' | '.join(explanations.headline(code))} |" for code in codes
    ]
    game = explanations.EXAMPLE_GAME.read_text(encoding="utf-8")
    parts = [
        _OPENING + "\n".join(rows) + "\n",
        f"The examples are variants of this game, saved as `race.rules`:\n\n```rules\n{game}```\n",
        *(f"## {code}\n\n{explanations.page(code)}" for code in codes),
    ]
    return "\n".join(parts)


if __name__ == "__main__":
    PAGE.write_text(render(), encoding="utf-8", newline="\n")
