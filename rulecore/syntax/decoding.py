"""Turns the bytes of a rule file or table, as editors really save them, into clean text."""

from __future__ import annotations

import codecs
import re
import unicodedata

from rulecore.diagnostics import MistakeError, Span

_ODD_SPACES = re.compile("[\u00a0\u2007\u2009\u202f\u3000]")


def decode(file: str, data: bytes) -> str:
    is_utf16 = data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE))
    if b"\0" in data and not is_utf16:
        raise MistakeError(
            "encoding", Span(file), "this is not a plain text file", "save it as UTF-8 text"
        )
    try:
        return normalise(data.decode("utf-16" if is_utf16 else "utf-8-sig"))
    except UnicodeDecodeError as error:
        before = error.object[: error.start]
        line, column = before.count(b"\n") + 1, len(before) - before.rfind(b"\n")
        raise MistakeError(
            "encoding",
            Span(file, line, column, line, column + 1),
            "this file is not UTF-8; it may have been saved as Windows-1252 (ANSI)",
            "save it again, choosing UTF-8 as the encoding",
        ) from None


def normalise(text: str) -> str:
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    return _ODD_SPACES.sub(" ", unicodedata.normalize("NFC", text))
