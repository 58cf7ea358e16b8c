"""Writes the tables of built-in names in docs/, from the table of operations."""

import re
from collections.abc import Callable
from pathlib import Path

from rulecore.ir import operations as ops
from rulecore.ir.signatures import Form, Operation

DOCS = Path(__file__).resolve().parent.parent / "docs"
# By page, and by the comment that stands above the table there.
TABLES: dict[str, dict[str, Callable[[Operation], bool]]] = {
    "language.md": {
        "values": lambda each: not (each.is_action or each.in_scenarios_only),
        "procedures": lambda each: each.is_action and not each.in_scenarios_only,
    },
    "scenarios.md": {"names": lambda each: each.in_scenarios_only},
}


def render() -> dict[Path, str]:
    named = [each for each in ops.ALL if each.form not in (Form.OPERATOR, Form.INTERNAL)]
    pages = {}
    for page, tables in TABLES.items():
        text = (DOCS / page).read_text(encoding="utf-8")
        for title, belongs in tables.items():
            mark = f"<!-- Built-in {title}: written by tools/builtins_tables.py. -->\n"
            rows = [f"| `{each.usage}` | {each.help} |\n" for each in named if belongs(each)]
            table = "".join([mark, f"| Built-in {title} | |\n|---|---|\n", *rows])
            before, _, after = text.partition(mark)
            text = before + table + re.sub(r"\A(\|.*\n)*", "", after)
        pages[DOCS / page] = text
    return pages


if __name__ == "__main__":
    for path, written in render().items():
        path.write_text(written, encoding="utf-8", newline="\n")
