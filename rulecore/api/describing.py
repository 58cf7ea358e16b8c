"""Describes rulesets as JSON-ready data."""

from __future__ import annotations

from typing import cast

from rulecore.api.loading import language_from
from rulecore.api.types import CatalogGame, CatalogVariant, Description, Face, Heading, StateHeading
from rulecore.diagnostics import Report
from rulecore.engine.program import Variable
from rulecore.engine.rendering import ValueRenderer, is_public
from rulecore.engine.views import display_heading, label_of, type_name
from rulecore.link import translations
from rulecore.link.layers import Layer
from rulecore.link.linker import Linked, link
from rulecore.link.loaders import DiskLoader
from rulecore.syntax import nodes as n
from rulecore.translation.language import ORIGINAL, Language


def heading(layer: Layer, language: Language = ORIGINAL) -> Heading:
    header = layer.header
    texts = [c.value for c in header.clauses if isinstance(c.value, n.Text)] if header else []
    return {
        "name": layer.name,
        "title": language.text("".join(header.title.pieces)) if header else layer.name,
        "text": language.text("".join(texts[0].pieces)) if texts else "",
    }


def _state_heading(renderer: ValueRenderer, variable: Variable) -> StateHeading:
    keys = variable.keys[1:] if variable.deck else variable.keys
    return {
        "name": variable.name,
        "label": renderer.label(label_of(variable)),
        "type": type_name(variable.type),
        "per": [type_name(key) for key, _, _ in keys],
        "deck": variable.deck.name if variable.deck else None,
    }


def describe(linked: Linked, renderer: ValueRenderer) -> Description:
    program, language = renderer.program, renderer.language or ORIGINAL
    copies = program.face_table.columns["copies"].values
    return {
        **heading(linked.game, language),
        "variants": [heading(layer, language) for layer in linked.layers[2:]],
        "players": list(linked.player_counts),
        "settings": [
            {
                "name": setting.name,
                "label": renderer.label(label_of(setting)),
                "type": type_name(setting.type),
                "value": renderer.untranslated_json(setting.type, setting.value),
                "range": list(setting.bounds) if setting.bounds else None,
                "choices": list(setting.type.table.ids) if setting.type.table else None,
            }
            for setting in program.settings
            if is_public(setting.name)
        ],
        "state": [
            _state_heading(renderer, each) for each in program.variables if is_public(each.name)
        ],
        "types": {
            table.name: [renderer.entry(table, entry) for entry in range(len(table.ids))]
            for table in program.tables
        },
        "decks": [
            {
                "name": deck.name,
                "label": renderer.label(deck.label),
                "back": renderer.label(deck.back),
                "cards": [
                    cast("Face", {**renderer.face(face), "copies": copies[face]})
                    for face, its_deck in enumerate(program.face_decks)
                    if its_deck is deck
                ],
            }
            for deck in program.decks
        ],
        "actions": [
            {"id": kind.name, "name": renderer.label(kind.label), "text": renderer.label(kind.text)}
            for kind in program.events
            if kind.is_play and kind not in program.plays
        ],
        "displays": [
            display_heading(renderer, readout)
            for readout in program.readouts
            if readout.word == "display"
        ],
    }


def catalog(*, language: str | None = None) -> list[CatalogGame]:
    """The bundled games, each with its variants. Those that have `language` are titled in it."""
    loader = DiskLoader()
    code = ORIGINAL.code if language is None else translations.language_code(language)
    games: dict[str, CatalogGame] = {}
    for address in loader.bundled().values():
        if linked := link(loader, [address], {}, Report()):
            files = translations.bundled_files(linked.layers, code) if language else ()
            entry: CatalogVariant = {
                **heading(linked.layers[-1], language_from(code, tuple(files))),
                "players": list(linked.player_counts),
            }
            if linked.layers[-1] is linked.game:
                languages = translations.languages_of(loader, linked.layers)
                games[linked.game.name] = {**entry, "languages": languages, "variants": []}
            else:
                games[linked.game.name]["variants"].append(entry)
    return list(games.values())
