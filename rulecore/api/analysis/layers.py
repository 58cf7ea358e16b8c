"""The game and the variants that a ruleset is made of."""

from __future__ import annotations

from typing import NamedTuple

from rulecore.api.describing import heading
from rulecore.api.loading import Build
from rulecore.api.types import CatalogVariant, Heading
from rulecore.diagnostics import CompileError, Span
from rulecore.errors import RulesetError
from rulecore.link import translations
from rulecore.link.layers import is_bundled
from rulecore.translation.language import ORIGINAL


class Cover(CatalogVariant):
    """The last layer's heading, and its game's."""

    game: Heading
    languages: list[str]


class LayerInfo(NamedTuple):
    name: str
    file: str
    is_bundled: bool
    # Whether it was asked for, rather than brought in by `extends` or `requires`.
    is_named: bool


def layers(built: Build) -> list[LayerInfo]:
    """The game first."""
    return [
        LayerInfo(
            layer.name,
            layer.span.file,
            is_bundled(layer.address),
            layer.address in built.addresses,
        )
        for layer in built.sound().linked.layers[1:]
    ]


def blamed_line(built: Build, file: str) -> Span | None:
    """Where the author's ruleset brings in a file that is not its own: its `extends` line.

    None for one of its own files. A variant of the author's is blamed before a bundled one.
    """
    layers = built.linked.layers if built.linked else []
    named = [layer for layer in layers if layer.address in built.addresses]
    own = [layer for layer in named if not is_bundled(layer.address)] or named
    if not own or file.startswith("<") or file in own[-1].files:
        return None
    return own[-1].relations[0].span if own[-1].relations else own[-1].span


def own_files(built: Build) -> dict[str, str]:
    """By address, what diagnostics call each file that was read and is not bundled."""
    loader = built.loader
    return {each: loader.shown_as(each) for each in loader.texts if not is_bundled(each)}


def own_catalogs(built: Build) -> list[str]:
    """The addresses of the `.po` files that lie beside the author's own rulesets."""
    stack = built.linked.layers if built.linked else []
    return translations.addresses_in(built.loader, [x for x in stack if not is_bundled(x.address)])


def own_translations(built: Build) -> dict[str, str]:
    """Their texts, by address."""
    try:
        return {each: translations.read(built.loader, each).text for each in own_catalogs(built)}
    except CompileError as error:
        raise RulesetError([error.diagnostic]) from None


def heading_of(built: Build) -> Cover | None:
    """None if too little of the ruleset could be read."""
    if built.linked is None:
        return None
    linked = built.linked
    language = built.language if built.stages else ORIGINAL
    return {
        **heading(linked.layers[-1], language),
        "game": heading(linked.game, language),
        "players": list(linked.player_counts),
        "languages": translations.languages_of(built.loader, linked.layers),
    }


def has_setup(built: Build) -> bool:
    return "setup" in built.sound().ruleset.entry_points
