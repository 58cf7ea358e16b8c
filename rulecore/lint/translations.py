"""Checks the `.po` files beside the rulesets that are linted, in every language.

All that is found is a warning, since the rules load and play without them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from rulecore import limits
from rulecore.diagnostics import CompileError, Report, span_of
from rulecore.link import translations
from rulecore.link.layers import Layer
from rulecore.link.loaders import SourceLoader
from rulecore.link.translations import Translation
from rulecore.spelling import did_you_mean
from rulecore.translation.catalogs import Flaw, PoFile, holes_left_out, read_catalog
from rulecore.translation.language import Language
from rulecore.translation.messages import Message
from rulecore.wording import quoted


def check_translations(
    loader: SourceLoader,
    layers: Sequence[Layer],
    addresses: Sequence[str],
    chosen: Translation | None,
    report: Report,
) -> None:
    """`addresses` are the rulesets that were asked about. `chosen` is checked wherever it lies."""
    named = [layer for layer in layers if layer.address in addresses]
    names = {loader.shown_as(each) for each in translations.addresses_in(loader, named)}
    names.update(file.name for file in (chosen.files if chosen else ()))
    languages = {chosen.code: chosen} if chosen else {}
    for code in translations.languages_of(loader, named):
        languages.setdefault(code, Translation(code))
    room = limits.LINTED_CATALOG_BYTES
    for translation in islice(languages.values(), limits.LINTED_LANGUAGES):
        try:
            own = translations.with_own_files(loader, layers, translation).files
            room -= sum(len(file.text) for file in own)
            files = [*translations.bundled_files(layers, translation.code), *own]
            flaws = list(islice(_flaws(translation.code, files, names), limits.ERRORS))
        except CompileError as error:
            found = error.diagnostic
            flaws = [Flaw(span_of(found), found.message, found.hint)]
        for flaw in flaws:
            report.warning("bad-translation", *flaw)
        if room < 0:
            break


def _flaws(code: str, files: Sequence[PoFile], names: set[str]) -> Iterator[Flaw]:
    """Of the files with those names. The others say which forms there are."""
    catalogs = [*map(read_catalog, files)]
    language = Language(code, catalogs)
    forms = dict.fromkeys(form for text in language.texts.values() for form in text.plurals[0])
    for file, catalog in zip(files, catalogs, strict=True):
        if file.name in names:
            yield from catalog.flaws
            for span, message in catalog.placed:
                if doubt := _doubt(message, language.plural_rule.forms, forms):
                    yield Flaw(span, *doubt)


def _doubt(message: Message, plurals: int, forms: dict[str, None]) -> tuple[str, str | None] | None:
    if lost := holes_left_out(message):
        holes = quoted(f"{{{name}}}" for name in lost)
        return f"this translation leaves out {holes}", "players will not be told what was there"
    counts = [len(message.plurals)] * (len(message.plurals) > 1)
    counts += [len(hole.choices) for hole in message.holes() if hole.choices]
    if wrong := [count for count in counts if count != plurals]:
        return f"this gives {wrong[0]} plural forms, but the language has {plurals}", None
    for hole in message.holes():
        if hole.form not in forms and hole.form:
            hint = did_you_mean(hole.form[:30], list(islice(forms, 100)))
            example = f'a name gives it like "Name |{hole.form[:30]}: other name"'
            return f"no translation has a form `{hole.form[:30]}`", hint or example
    return None
