"""What the start page may offer. A visitor picks by key, so no path ever comes from a page."""

from __future__ import annotations

import threading
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import field, frozen

import rulecore
from rulecore import Rules, UsageError
from rulecore.api.types import CatalogGame, CatalogVariant

Json = dict[str, Any]


@frozen
class Order:
    """The rules that a page asks for."""

    game: str
    variants: tuple[str, ...] = ()
    settings: dict[str, str] = field(factory=dict)
    players: int | None = None


class Catalog:
    """The bundled games and variants, and whatever the host named on the command line."""

    def __init__(
        self, ruleset: str | None, variants: Sequence[str], settings: Mapping[str, str]
    ) -> None:
        # Loaded before the catalogue, so that a mistake in it is reported at once.
        named = ruleset is not None and rulecore.load(ruleset, variants=variants, settings=settings)
        self._games = {game["name"]: game for game in rulecore.catalog()}
        self._own: dict[str, str] = {}
        self._loading = threading.Lock()
        self.first = Order(max(self._games, key=lambda name: len(self._games[name]["variants"])))
        if named and ruleset is not None:
            self.first = self._admit(named.describe()["name"], ruleset, variants, dict(settings))

    @property
    def games(self) -> list[CatalogGame]:
        return sorted(self._games.values(), key=lambda game: game["name"] != self.first.game)

    def load(self, order: Order) -> Rules:
        if order.game not in self._games:
            raise UsageError("that game is not on offer")
        offered = [variant["name"] for variant in self._games[order.game]["variants"]]
        if not set(order.variants) <= set(offered):
            raise UsageError("that variant is not on offer")
        ruleset, *variants = (self._own.get(key, key) for key in (order.game, *order.variants))
        with self._loading:
            return rulecore.load(ruleset, variants=variants, settings=order.settings)

    def _admit(
        self, base: str, ruleset: str, variants: Sequence[str], settings: dict[str, str]
    ) -> Order:
        bundled = self._games[base]["variants"] if base in self._games else []
        offered = {variant["name"]: variant for variant in bundled}
        game = ruleset
        if ruleset not in self._games:
            game = self._key_for(ruleset)
            alone = rulecore.load(ruleset).describe()
            heading = [alone, *alone["variants"]][-1]
            title = " with ".join(dict.fromkeys([alone["title"], heading["title"]]))
            text = heading["text"] or alone["text"]
            self._games[game] = CatalogGame(
                name=game, title=title, text=text, players=alone["players"], variants=[]
            )
            for included in alone["variants"]:
                offered.pop(included["name"], None)
        ticked: list[str] = []
        for variant in variants:
            key = variant if variant in offered else self._key_for(variant)
            if key not in offered:
                stack = [*(self._own.get(each, each) for each in ticked), variant]
                offered[key] = _last_variant(ruleset, stack, key)
            ticked.append(key)
        self._games[game] = {**self._games[game], "name": game, "variants": [*offered.values()]}
        return Order(game, tuple(ticked), settings)

    def _key_for(self, ruleset: str) -> str:
        key = f"own:{len(self._own) + 1}"
        self._own[key] = ruleset
        return key


def _last_variant(ruleset: str, variants: Sequence[str], key: str) -> CatalogVariant:
    described = rulecore.load(ruleset, variants=variants).describe()
    last = [described, *described["variants"]][-1]
    return CatalogVariant(
        name=key, title=last["title"], text=last["text"], players=described["players"]
    )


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
