"""Turns the bytes of a rule file or table, as editors really save them, into clean text."""

from __future__ import annotations

import codecs
import re
import unicodedata

from rulecore.diagnostics import CompileError, Span

_ODD_SPACES = re.compile("[\u00a0\u1680\u2000-\u200a\u202f\u205f\u3000]")
# Normalising takes quadratic time over a run of accents. No language stacks more than a few.
_LONG_RUN = re.compile(r"[^\x00-\u02ff]{200}")
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_DOCUMENTS = {
    b"{\\rtf": "a rich text (RTF) document",
    b"PK\x03\x04": "a word-processor document, spreadsheet or zip file",
    b"%PDF-": "a PDF document",
}
_SAVE_AGAIN = "save it again as plain text, choosing UTF-8 as the encoding"


def decode(file: str, data: bytes) -> str:
    def refusal(message: str, span: Span | None = None) -> CompileError:
        return CompileError("encoding", span or Span(file), message, _SAVE_AGAIN)

    for start, document in _DOCUMENTS.items():
        if data.startswith(start):
            raise refusal(f"this is {document}, not plain text")
    encoding = next((name for mark, name in _MARKS if data.startswith(mark)), "utf-8")
    if encoding == "utf-8" and b"\0" in data:
        if re.match(rb"([^\0]\0){4}|(\0[^\0]){4}", data):
            raise refusal("this file seems to be UTF-16, but it has no byte-order mark")
        raise refusal("this is a binary file, not plain text")
    try:
        return normalise(data.decode(encoding))
    except UnicodeDecodeError as error:
        lines = normalise(data[: error.start].decode(encoding, "replace")).split("\n")
        line, column = len(lines), len(lines[-1]) + 1
        message = "this file is not UTF-8; it may have been saved as Windows-1252 (ANSI)"
        if encoding != "utf-8":
            message = f"this file starts as {encoding.upper()}, but is damaged or cut short here"
        raise refusal(message, Span(file, line, column, line, column + 1)) from None


def normalise(text: str) -> str:
    text = text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n").removesuffix("\x1a")
    if text.isascii():
        return text
    stretches = _LONG_RUN.sub(_break_accents, text)
    return _ODD_SPACES.sub(" ", unicodedata.normalize("NFC", stretches))


def _break_accents(run: re.Match[str]) -> str:
    """Puts a joiner in an endless run of accents, as Unicode's stream-safe format does."""
    is_endless = all(unicodedata.category(character) == "Mn" for character in run[0][-30:])
    return f"{run[0]}\u034f" if is_endless else run[0]
