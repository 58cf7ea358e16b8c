"""Reads a `.po` file. An entry with a mistake is left out, so that its original is shown."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from attrs import Factory, define

from rulecore import limits
from rulecore.diagnostics import CompileError, Span
from rulecore.translation.messages import (
    Message,
    MessageError,
    Original,
    Pieces,
    counted_by,
    read_message,
)
from rulecore.translation.plurals import MOST_FORMS, PluralRule, read_rule

if TYPE_CHECKING:
    import polib

# The contexts of rulecore's own words. The rules' words have none.
ENGINE, INTERFACE = "engine", "interface"
_MOST_LINES_RUNNING = 1_000


class PoFile(NamedTuple):
    """`name` is what diagnostics call it."""

    name: str
    text: str


class Flaw(NamedTuple):
    span: Span
    message: str
    hint: str | None = None


@define
class Catalog:
    plural_rule: PluralRule | None = None
    # What the rules and the engine say, and by its English what the tables and the rulebook do.
    texts: dict[Pieces, Message] = Factory(dict)
    interface: dict[str, Message] = Factory(dict)
    # Every translation that is in use, with its place.
    placed: list[tuple[Span, Message]] = Factory(list)
    flaws: list[Flaw] = Factory(list)


def parse(file: PoFile) -> polib.POFile:
    """Raises CompileError."""
    import polib

    lines = file.text.splitlines()
    if len(lines) > limits.CATALOG_LINES:
        message = f"a translation has up to {limits.CATALOG_LINES:,} lines"
        raise CompileError("limit", Span(file.name), message)
    latest_keyword = 0
    for number, line in enumerate(map(str.strip, lines), 1):
        # polib takes quadratic time over the lines of one text or comment.
        if line.startswith(("msg", "#~ msg")):
            latest_keyword = number
        elif number - latest_keyword > _MOST_LINES_RUNNING:
            message = f"a text or a comment runs over up to {_MOST_LINES_RUNNING:,} lines"
            raise CompileError("limit", Span(file.name, number, 1, number, 2), message)
        # polib would take the last letter of an unclosed string for its quote.
        if line and line[0] != "#" and not (line[-1] == '"' and line.count('"') > 1):
            hint = 'each line is a comment, or has its text between straight quotes: msgstr "..."'
            raise _unreadable(file, number, "this line has no closed string", hint)
    try:
        # polib opens any text that is the name of a file. With the new line, none is.
        return polib.pofile(f"{file.text}\n", encoding="utf-8", wrapwidth=100)
    except (OSError, IndexError) as error:
        found = re.search(r"\(line (\d+)\)(: unescaped)?[^()]*$", str(error))
        number = int(found[1]) if found else 1
        if found and found[2]:
            raise _unreadable(file, number, "a quote ends this text early", 'write `\\"`') from None
        hint = "an entry is a `msgid` line and then a `msgstr` line"
        raise _unreadable(file, number, "this line is out of place in a .po file", hint) from None


def _unreadable(file: PoFile, line: int, message: str, hint: str) -> CompileError:
    return CompileError("unreadable-translation", Span(file.name, line, 1, line, 2), message, hint)


def english_of(entry: polib.POEntry) -> str:
    return entry.msgid_plural or entry.msgid


@lru_cache(maxsize=16)
def read_catalog(file: PoFile) -> Catalog:
    """Raises CompileError. Callers share the result, so none may alter it."""
    entries, catalog, lines = parse(file), Catalog(), file.text.splitlines()

    def line_with(start: str, first: int) -> Span:
        later = (n for n in range(max(first, 1), len(lines) + 1) if start in lines[n - 1])
        line = next(later, 1)
        return Span(file.name, line, 1, line, len(lines[line - 1]) + 1)

    if header := entries.metadata.get("Plural-Forms"):
        try:
            catalog.plural_rule = read_rule(header)
        except ValueError as error:
            message = f"`Plural-Forms` is not used, since {error}"
            hint = "English has `nplurals=2; plural=(n != 1);`"
            catalog.flaws.append(Flaw(line_with("Plural-Forms", 1), message, hint))
    for entry in entries:
        texts = [text for _, text in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
        if any(texts) and not (entry.obsolete or entry.fuzzy):
            _add(catalog, entry, texts, line_with("msgstr", entry.linenum or 1))
    return catalog


def _add(catalog: Catalog, entry: polib.POEntry, texts: list[str], span: Span) -> None:
    english = english_of(entry)
    try:
        if max(map(len, (english, *texts))) > 2 * limits.TEXT_LENGTH:
            raise MessageError(f"a text has up to {2 * limits.TEXT_LENGTH:,} characters")
        if not all(texts) or len(texts) > MOST_FORMS:
            raise MessageError("each of the language's plural forms needs a translation")
        if entry.msgctxt not in (None, ENGINE, INTERFACE):
            raise MessageError("the rules' texts have no `msgctxt`")
        message = read_message(Original.read(english), texts)
    except MessageError as error:
        if len(catalog.flaws) < limits.ERRORS:
            catalog.flaws.append(Flaw(span, f"{error}, so this stays untranslated", error.hint))
        return
    if entry.msgctxt == INTERFACE:
        catalog.interface[english] = message
    else:
        catalog.texts[message.original.pieces] = message
    catalog.placed.append((span, message))


def holes_left_out(message: Message) -> list[str]:
    """A number that picks the plural form may go unsaid, as in "a card"."""
    names = message.original.names
    shown = {names[hole.place] for hole in message.holes()}
    shown.update(() if message.counter is None else [names[message.counter]])
    return [name for name in dict.fromkeys(names) if name not in shown and not counted_by(name)]
