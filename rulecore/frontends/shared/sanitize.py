"""Makes a stranger's text safe to print: nothing in it can drive or reorder the terminal."""

import re

_ACTIVE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def sanitize(text: str) -> str:
    """The text on one line, with each control character shown as a harmless mark."""
    return _ACTIVE.sub(lambda found: " " if found[0] in "\t\n" else "\ufffd", text)


def sanitize_lines(text: str) -> str:
    return "\n".join(map(sanitize, text.split("\n")))
