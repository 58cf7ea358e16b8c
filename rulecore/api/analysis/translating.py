"""Brings a `.po` file up to date with a ruleset's texts. No translation is ever thrown away."""

from __future__ import annotations

import difflib
import os
import posixpath
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import polib

from rulecore.api.analysis.texts import Text, texts_of
from rulecore.api.describing import heading
from rulecore.api.loading import Build, language_from
from rulecore.diagnostics import CompileError
from rulecore.errors import RulesetError
from rulecore.link import translations
from rulecore.link.layers import Layer
from rulecore.link.loaders import DiskLoader, folder_of
from rulecore.link.translations import Translation
from rulecore.translation.catalogs import INTERFACE, PoFile, english_of, parse, read_catalog
from rulecore.translation.language import ORIGINAL, Language
from rulecore.translation.messages import Original, Pieces, counted_by

# The language whose catalog has all of rulecore's own words, and so serves as the list of them.
_COMPLETE = "is"
_MOST_PLACES = 3
# Looking for an edited text's old translation takes time for each pair.
_MOST_PAIRS = 20_000
_ADVICE = """\
Keep each {hole}, in whatever order the sentence needs. An empty translation leaves the original.
A name's other forms follow it, as in "Bíll |þf: bílinn", and a hole asks for one as {item:þf}.
{n|stig|stigum} gives the word that agrees with the number in {n}."""

# An entry's context, and the words between its holes.
_Key = tuple[str | None, Pieces]


class Updated(NamedTuple):
    text: str
    translated: int
    # Those with no translation, and those whose original has changed since it was made.
    missing: int
    fuzzy: int


def top_layer(built: Build) -> Layer:
    """The ruleset that a new translation lies beside: the last one named."""
    return next(x for x in built.sound().linked.layers if x.address == built.addresses[-1])


def updated(built: Build, code: str, path: Path) -> Updated:
    """What the file should hold: all that it does, and each text that no other translates."""
    try:
        file = _read(path)
        old, rule = parse(file), read_catalog(file).plural_rule
        others = _other_files(built, code, path)
    except CompileError as error:
        raise RulesetError([error.diagnostic]) from None
    has_rule = others.plural_rule is not ORIGINAL.plural_rule
    rule = others.plural_rule if has_rule or not rule else rule
    places = _Places(built)
    kept = {_key(entry): entry for entry in sorted(old, key=lambda entry: entry.translated())}
    new = polib.POFile(wrapwidth=100)
    new.header = old.header or _ADVICE
    new.metadata = {
        "Project-Id-Version": heading(top_layer(built))["title"],
        **dict.fromkeys(("PO-Revision-Date", "Last-Translator", "Language-Team"), ""),
        "Language": code,
        "MIME-Version": "1.0",
        "Content-Transfer-Encoding": "8bit",
        "Plural-Forms": rule.header,
        **old.metadata,
        "Content-Type": "text/plain; charset=UTF-8",
    }
    for entry in (*_rules_entries(built, places), *_own_entries(code)):
        if before := kept.pop(_key(entry), None):
            entry.occurrences += [each for each in before.occurrences if places.is_foreign(each[0])]
            _carry_over(before, entry, rule.forms)
        elif not _is_translated(entry, others):
            _carry_over(polib.POEntry(), entry, rule.forms)
        else:
            continue
        new.append(entry)
    wanted = list(new)
    for entry in kept.values():
        # The folder's other rulesets share this file, and may have texts that this one lacks.
        if all(places.is_top(file) for file, _ in entry.occurrences):
            entry.obsolete, entry.occurrences = True, []
        if _translations(entry) or not entry.obsolete:
            new.append(entry)
    _suggest([x for x in wanted if not _translations(x)], new.obsolete_entries(), rule.forms)
    done, fuzzy = sum(each.translated() for each in wanted), sum(each.fuzzy for each in wanted)
    return Updated(str(new), done, len(wanted) - done - fuzzy, fuzzy)


class _Places:
    """Names a ruleset's files as the `.po` file's references do."""

    def __init__(self, built: Build) -> None:
        top, loader = top_layer(built), built.loader
        folder = f"{folder_of(top.address)}/"
        self.names = {
            loader.shown_as(address): (
                address.removeprefix(folder)
                if address.startswith(folder)
                else posixpath.join(*address.split("/")[1:])
            ).replace(" ", "_")
            for address in loader.texts
        }
        self._all = set(self.names.values())
        self._top = {self.names.get(file) for file in top.files}

    def is_top(self, name: str) -> bool:
        return name in self._top

    def is_foreign(self, name: str) -> bool:
        return name not in self._all


def _read(path: Path) -> PoFile:
    if not os.path.lexists(path):
        return PoFile(str(path), "")
    loader = DiskLoader()
    return translations.read(loader, loader.admit(path))


def _other_files(built: Build, code: str, path: Path) -> Language:
    layers = built.sound().linked.layers
    own = translations.with_own_files(built.loader, layers, Translation(code)).files
    files = (*translations.bundled_files(layers, code), *own)
    return language_from(code, tuple(x for x in files if Path(x.name).resolve() != path.resolve()))


def _key(entry: polib.POEntry) -> _Key:
    return entry.msgctxt, Original.read(english_of(entry)).pieces


def _translations(entry: polib.POEntry) -> list[str]:
    texts = [text for _, text in sorted(entry.msgstr_plural.items())] or [entry.msgstr]
    return texts if any(texts) else []


def _is_translated(entry: polib.POEntry, language: Language) -> bool:
    if entry.msgctxt == INTERFACE:
        return english_of(entry) in language.interface
    return language.knows(_key(entry)[1])


def _rules_entries(built: Build, places: _Places) -> Iterator[polib.POEntry]:
    alike: dict[Pieces, list[Text]] = {}
    for text in texts_of(built):
        alike.setdefault(text.original.pieces, []).append(text)
    originals = [
        max((text.original for text in texts), key=lambda each: len(set(each.names)))
        for texts in alike.values()
    ]
    taken = {original.written() for original in originals}
    for original, texts in zip(originals, alike.values(), strict=True):
        spans = (text.span for text in texts if text.span.file in places.names)
        # Each file is named, so that the text is not taken for obsolete while any has it.
        lines = {places.names[span.file]: str(span.line) for span in reversed(list(spans))}
        notes = list(dict.fromkeys(text.note for text in texts if text.note))
        entry = polib.POEntry(
            msgid=original.written(),
            occurrences=sorted(lines.items()),
            comment=" ".join(notes[:_MOST_PLACES]),
        )
        singular = original.written(singular=True)
        if len({*filter(counted_by, original.names)}) == 1 and singular not in taken:
            taken.add(singular)
            entry.msgid, entry.msgid_plural = singular, entry.msgid
        yield entry


def _own_entries(code: str) -> Iterator[polib.POEntry]:
    for file in translations.bundled_files([], _COMPLETE) if code != ORIGINAL.code else ():
        for each in parse(file):
            yield polib.POEntry(
                msgctxt=each.msgctxt,
                msgid=each.msgid,
                msgid_plural=each.msgid_plural,
                comment=each.comment,
            )


def _carry_over(before: polib.POEntry, entry: polib.POEntry, forms: int) -> None:
    """A translation's holes are named as in the original that it was made from, so that stays."""
    texts = _translations(before)
    entry.tcomment = before.tcomment
    if texts:
        entry.flags, entry.previous_msgid = before.flags, before.previous_msgid
        entry.msgid, entry.msgid_plural = before.msgid, before.msgid_plural
    _fill(entry, texts, forms)


def _fill(entry: polib.POEntry, texts: list[str], forms: int) -> None:
    if entry.msgid_plural:
        entry.msgstr_plural = dict(enumerate(texts + [""] * (forms - len(texts))))
    elif texts:
        entry.msgstr = texts[-1]


def _suggest(empty: list[polib.POEntry], obsolete: list[polib.POEntry], forms: int) -> None:
    """Gives an edited text its old translation, marked as needing work."""
    by_english = {entry.msgid: entry for entry in obsolete}
    for entry in empty if len(empty) * len(obsolete) <= _MOST_PAIRS else ():
        for english in difflib.get_close_matches(entry.msgid, by_english, 1, 0.75):
            entry.flags, entry.previous_msgid = ["fuzzy"], english
            _fill(entry, _translations(by_english[english]), forms)
