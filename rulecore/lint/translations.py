"""Checks the `.po` files beside the rulesets that are linted, in every language.

All that is found is a warning, since the rules load and play without them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from rulecore import limits
from rulecore.diagnostics import CompileError, Report, span_of
from rulecore.link import translations
from rulecore.link.layers import Layer
from rulecore.link.loaders import SourceLoader
from rulecore.link.translations import Translation
from rulecore.spelling import did_you_mean
from rulecore.translation.catalogs import Flaw, holes_left_out, read_catalog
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
    languages = {code: Translation(code) for code in translations.languages_of(loader, named)}
    languages |= {chosen.code: chosen} if chosen else {}
    for translation in list(languages.values())[: limits.LINTED_LANGUAGES]:
        try:
            flaws = list(_flaws(loader, layers, translation, names))
        except CompileError as error:
            found = error.diagnostic
            flaws = [Flaw(span_of(found), found.message, found.hint)]
        for flaw in flaws[: limits.ERRORS]:
            report.warning("bad-translation", *flaw)


def _flaws(
    loader: SourceLoader, layers: Sequence[Layer], translation: Translation, names: set[str]
) -> Iterator[Flaw]:
    own = translations.with_own_files(loader, layers, translation).files
    files = [*translations.bundled_files(layers, translation.code), *own]
    catalogs = [*map(read_catalog, files)]
    language = Language(translation.code, catalogs)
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
            hint = did_you_mean(hole.form, list(forms)[:100])
            example = f'a name gives it like "Name |{hole.form[:30]}: other name"'
            return f"no translation has a form `{hole.form[:30]}`", hint or example
    return None
