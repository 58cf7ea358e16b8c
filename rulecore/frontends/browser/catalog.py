"""What the start page may offer. A visitor picks by key, so no path ever comes from a page."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import Any

from attrs import evolve, field, frozen

import rulecore
from rulecore import RulecoreError, Rules, RulesetError, UsageError
from rulecore.api.languages import ORIGINAL, Language, code_of, language_of, languages_of, own_words
from rulecore.api.types import CatalogGame, CatalogVariant, Heading
from rulecore.frontends.browser.problems import explain

Json = dict[str, Any]


@frozen
class Order:
    """The rules that a page asks for."""

    game: str
    variants: tuple[str, ...] = ()
    settings: dict[str, str] = field(factory=dict)
    players: int | None = None
    language: str = ORIGINAL.code


class Catalog:
    """The bundled games and variants, and whatever the host named on the command line."""

    def __init__(
        self,
        ruleset: str | None,
        variants: Sequence[str],
        settings: Mapping[str, str],
        language: str | None = None,
    ) -> None:
        # Loaded before the catalogue, so that a mistake in it is reported at once.
        if ruleset is not None:
            rulecore.load(ruleset, variants=variants, settings=settings, language=language)
        self._bundled = _bundled_in(ORIGINAL.code)
        self._loading = threading.Lock()
        # By key, the host's own files, and the names that their variants go by in errors.
        self._own: dict[str, str] = {}
        self._names: dict[str, str] = {}
        # By language, the game that the host named, as its files last loaded.
        self._named: dict[str, CatalogGame] = {}
        # A page asks for a language by its code, even if the host named a file.
        code = ORIGINAL.code if language is None else code_of(language)
        self._languages = {ORIGINAL.code: None, code: language}
        game = max(self._bundled, key=lambda name: len(self._bundled[name]["variants"]))
        self.first = Order(game, language=code)
        if ruleset is not None:
            base = self._bundled.get(rulecore.load(ruleset).describe()["name"])
            known = {variant["name"] for variant in base["variants"]} if base else set()
            game = ruleset if ruleset in self._bundled else self._key_for(ruleset)
            keys = [each if each in known else self._key_for(each) for each in variants]
            self.first = Order(game, tuple(keys), dict(settings), language=code)
            self._read_own_files(ORIGINAL.code)
        elif language is not None:
            self._load(self.first)

    def games(self, language: str = ORIGINAL.code) -> list[CatalogGame]:
        """The host's files are read again. While one has a mistake, its last titles stand."""
        self._require_offered(language)
        if self._named and (self._own or language not in self._named):
            with self._loading, contextlib.suppress(RulecoreError):
                self._read_own_files(language)
        games = self._games_in(language).values()
        return sorted(games, key=lambda game: game["name"] != self.first.game)

    def words(self, language: str) -> Language:
        """For the start page itself. The host's own files may have words that rulecore lacks."""
        self._require_offered(language)
        if language == ORIGINAL.code:
            return ORIGINAL
        with self._loading, contextlib.suppress(RulecoreError):
            return language_of(self._load(evolve(self.first, language=language)))
        return own_words(language)

    def load(self, order: Order) -> Rules:
        games = self._games_in(ORIGINAL.code)
        if order.game not in games:
            raise UsageError("that game is not on offer")
        self._require_offered(order.language)
        offered = {variant["name"]: variant for variant in games[order.game]["variants"]}
        if not set(order.variants) <= set(offered):
            raise UsageError("that variant is not on offer")
        with self._loading:
            try:
                return self._load(order)
            except RulesetError as error:
                ticked = {
                    key: Heading(name=self._names.get(key, key), title=each["title"], text="")
                    for key, each in offered.items()
                    if key in order.variants
                }
                raise explain(error.diagnostics, ticked, self._labels(order)) from None

    def _load(self, order: Order) -> Rules:
        ruleset, *variants = (self._own.get(key, key) for key in (order.game, *order.variants))
        language = self._languages.get(order.language, order.language)
        return rulecore.load(ruleset, variants=variants, settings=order.settings, language=language)

    def _games_in(self, language: str) -> dict[str, CatalogGame]:
        named = self._named.get(language) or self._named.get(ORIGINAL.code)
        return _bundled_in(language) | ({self.first.game: named} if named else {})

    def _require_offered(self, language: str) -> None:
        games = self._games_in(ORIGINAL.code).values()
        if language not in self._languages and all(language not in x["languages"] for x in games):
            raise UsageError("that language is not on offer")

    def _labels(self, order: Order) -> dict[str, str]:
        """The settings' labels, from as much of the order as loads."""
        for plainer in (Order(order.game, order.variants), Order(order.game)):
            with contextlib.suppress(RulecoreError):
                settings = self._load(plainer).describe()["settings"]
                return {setting["name"]: setting["label"] for setting in settings}
        return {}

    def _read_own_files(self, language: str) -> None:
        key, ticked = self.first.game, self.first.variants
        rules = self._load(Order(key, language=language))
        alone, languages = rules.describe(), {*languages_of(rules)}
        base = _bundled_in(language).get(alone["name"])
        offered = {variant["name"]: variant for variant in base["variants"]} if base else {}
        for included in alone["variants"]:
            offered.pop(included["name"], None)
        for place, variant in enumerate(ticked):
            if variant in self._own:
                rules = self._load(Order(key, ticked[: place + 1], language=language))
                stacked = rules.describe()
                languages.update(languages_of(rules))
                last = [stacked, *stacked["variants"]][-1]
                self._names[variant] = last["name"]
                offered[variant] = CatalogVariant(
                    name=variant, title=last["title"], text=last["text"], players=stacked["players"]
                )
        heading = [alone, *alone["variants"]][-1]
        self._named[language] = CatalogGame(
            name=key,
            title=f" {language_of(rules).say('with')} ".join(
                dict.fromkeys([alone["title"], heading["title"]])
            ),
            text=heading["text"] or alone["text"],
            players=alone["players"],
            languages=sorted(languages),
            variants=[*offered.values()],
        )

    def _key_for(self, ruleset: str) -> str:
        key = f"own:{len(self._own) + 1}"
        self._own[key] = ruleset
        return key


@lru_cache(maxsize=8)
def _bundled_in(language: str) -> dict[str, CatalogGame]:
    games = rulecore.catalog(language=None if language == ORIGINAL.code else language)
    return {game["name"]: game for game in games}


def preview(rules: Rules, players: int | None) -> Json:
    """The player counts and settings, at the nearest count that these rules allow."""
    counts = rules.describe()["players"]
    count = min(counts, key=lambda each: abs(each - (players or 4)))
    described = rules.describe(count)
    names = {entry["id"]: entry["name"] for kind in described["types"].values() for entry in kind}
    settings = [
        {**setting, "choices": [[each, names.get(each, each)] for each in setting["choices"] or ()]}
        for setting in described["settings"]
    ]
    return {"counts": counts, "players": count, "settings": settings}
