"""Turns the bytes of a rule file, table or save, as editors really save them, into clean text."""

from __future__ import annotations

import re
import unicodedata
from math import inf

from charset_normalizer import from_bytes

from rulecore.diagnostics import CompileError, Span

_ODD_SPACES = re.compile("[\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]")
# Normalising takes quadratic time over a run of accents. No language stacks more than a few.
_LONG_RUN = re.compile(r"[^\x00-\u02ff]{200}")
_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]
_SAVE_AGAIN = "save it again as plain text, choosing UTF-8 as the encoding"
SAVE_AS_CSV = 'in the spreadsheet program choose File, Save As, and the type "CSV UTF-8"'
_OFFICE = "a spreadsheet, word-processor document or zip file", f"for a table, {SAVE_AS_CSV}"
_DOCUMENTS = {
    b"{\\rtf": ("a rich text (RTF) document", _SAVE_AGAIN),
    b"%PDF-": ("a PDF document", _SAVE_AGAIN),
    b"PK\x03\x04": _OFFICE,
    b"\xd0\xcf\x11\xe0": _OFFICE,
}


def decode(file: str, data: bytes) -> str:
    for start, (document, hint) in _DOCUMENTS.items():
        if data.startswith(start):
            raise CompileError("encoding", Span(file), f"this is {document}, not plain text", hint)
    if (text := plain_text(data)) is None:
        message = "this is a binary file, or UTF-16 that is cut short or has no byte-order mark"
        raise CompileError("encoding", Span(file), message, _SAVE_AGAIN)
    return normalise(text)


def plain_text(data: bytes) -> str | None:
    """The text exactly as it was saved, or None if the bytes are no text."""
    # Readings are not judged by how much they look like prose, since short UTF-8 files with
    # symbols in them would then be taken for Windows-1252.
    readings = from_bytes(data, cp_isolation=_ENCODINGS, threshold=inf, preemptive_behaviour=False)
    reading = max(readings, key=lambda each: each.multi_byte_usage, default=None)
    if reading is None or "\0" in str(reading):
        return None
    return str(reading).removeprefix("\ufeff")


def normalise(text: str) -> str:
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _LONG_RUN.sub(_break_accents, text))


def plain_spaces(text: str) -> str:
    """With an ordinary space for each non-breaking or typographic one."""
    return text if text.isascii() else _ODD_SPACES.sub(" ", text)


def _break_accents(run: re.Match[str]) -> str:
    """Puts a joiner in an endless run of accents, as Unicode's stream-safe format does."""
    is_endless = all(unicodedata.category(character) == "Mn" for character in run[0][-30:])
    return f"{run[0]}\u034f" if is_endless else run[0]
