"""Words what is wrong with a table's TOML for someone who has never heard of TOML."""

from __future__ import annotations

import re

from rulecore.diagnostics import CompileError, Span
from rulecore.syntax.tokens import (
    CURLY_QUOTES,
    GROUPED_DIGITS,
    grouped_number,
    stray_character,
)

_FORM = "write an entry like `[car]`, and each of its fields under it like `price = 500`"
_REASONS = {
    "Invalid statement": ("this line is neither an entry nor a field", _FORM),
    "Expected newline": ("the line should end here", "give each field a line of its own"),
    "Expected '='": ("a field needs `=` after its name, and a name is one word", _FORM),
    "Expected ']": ("an entry's name is one word, with `]` after it", "join words with `_`"),
    "Invalid initial character": ("a name is missing here", _FORM),
    "Cannot": ("this is given twice", "remove one of the two"),
    "Duplicate": ("this is given twice", "remove one of the two"),
    "Unclosed array": ("this list needs a `,` or its closing `]` here", None),
    "Unclosed inline": ("this entry needs a `,` or its closing `}` here, on the same line", None),
    "Unescaped": ("this `\\` has no meaning in a text", "write `\\\\` for a backslash"),
    "Unterminated": ("this text is never closed", 'end it with " on the same line'),
    "Illegal character '\\n'": ("this text is never closed", 'end it with " on the same line'),
    "Invalid value": ("a value is a number, a text, true, false or a list", None),
}


def explain(reason: str, line: str, span: Span) -> CompileError:
    """`reason` is the TOML library's, and `span` is where on the `line` it stopped."""
    at = span.column - 1
    rest = line[at : at + 200]
    for grouped in GROUPED_DIGITS.finditer(line, max(at - 30, 0), at + 30):
        if grouped.start() <= at <= grouped.end():
            place = span._replace(column=grouped.start() + 1, end_column=grouped.end() + 1)
            return grouped_number(grouped[0], place)
    unit = re.match(r"[^\W\d_]++\.?(?!\w|\s*=)|[%€$£]", rest)
    if unit and re.search(r"[=\[,]\s*-?[0-9_]+ *$", line[max(at - 40, 0) : at]):
        place = span._replace(end_column=span.column + len(unit[0]))
        message = f"a number is written without its unit, and this one has `{unit[0]}`"
        return CompileError("number-format", place, message, f"leave out the `{unit[0]}`")
    is_unclosed = reason.startswith(("Unterminated", "Illegal character '\\n'"))
    if is_unclosed and (curly := re.search(f"[{CURLY_QUOTES}]", line)):
        place = span._replace(column=curly.start() + 1, end_column=curly.end() + 1)
        return stray_character(curly[0], place, "table")
    if rest and not rest[0].isalnum() and not (rest[0].isascii() and rest[0].isprintable()):
        return stray_character(rest[0], span, "table")
    if reason == "Invalid value" and (word := re.match(r"[^\W\d][\w ]*", rest)):
        written = word[0].strip()
        place = span._replace(end_column=span.column + len(written))
        if written.lower() in ("true", "false"):
            hint = f"write `{written.lower()}`, in small letters"
            return CompileError("table", place, f"`{written}` is not a value", hint)
        message = "in a table, texts and names go in double quotes"
        return CompileError("table", place, message, f'write `"{written}"`')
    if reason == "Invalid value" and rest.startswith("="):
        return CompileError("table", span, "a field takes a single `=`, not `==`")
    if reason.startswith(("Cannot", "Duplicate")):
        indent = len(line) - len(line.lstrip())
        span = span._replace(column=indent + 1, end_column=len(line.rstrip()) + 1)
    for start, (message, advice) in _REASONS.items():
        if reason.startswith(start):
            return CompileError("table", span, message, advice)
    return CompileError("table", span, f"this is not valid TOML: {reason[:100]}")
