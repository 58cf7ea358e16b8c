"""What the start page may offer. A visitor picks by key, so no path ever comes from a page."""

from __future__ import annotations

import contextlib
import threading
from collections.abc import Mapping, Sequence
from typing import Any

from attrs import field, frozen

import rulecore
from rulecore import RulecoreError, Rules, RulesetError, UsageError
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


class Catalog:
    """The bundled games and variants, and whatever the host named on the command line."""

    def __init__(
        self, ruleset: str | None, variants: Sequence[str], settings: Mapping[str, str]
    ) -> None:
        # Loaded before the catalogue, so that a mistake in it is reported at once.
        if ruleset is not None:
            rulecore.load(ruleset, variants=variants, settings=settings)
        self._bundled = {game["name"]: game for game in rulecore.catalog()}
        self._games = dict(self._bundled)
        self._loading = threading.Lock()
        # By key, the host's own files, and the names that their variants go by in errors.
        self._own: dict[str, str] = {}
        self._names: dict[str, str] = {}
        self.first = Order(max(self._games, key=lambda name: len(self._games[name]["variants"])))
        if ruleset is not None:
            base = self._bundled.get(rulecore.load(ruleset).describe()["name"])
            known = {variant["name"] for variant in base["variants"]} if base else set()
            game = ruleset if ruleset in self._bundled else self._key_for(ruleset)
            keys = [each if each in known else self._key_for(each) for each in variants]
            self.first = Order(game, tuple(keys), dict(settings))
            self._read_own_files()

    def games(self) -> list[CatalogGame]:
        """The host's files are read again. While one has a mistake, its last titles stand."""
        if self._own:
            with self._loading, contextlib.suppress(RulecoreError):
                self._read_own_files()
        return sorted(self._games.values(), key=lambda game: game["name"] != self.first.game)

    def load(self, order: Order) -> Rules:
        if order.game not in self._games:
            raise UsageError("that game is not on offer")
        offered = {variant["name"]: variant for variant in self._games[order.game]["variants"]}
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
        return rulecore.load(ruleset, variants=variants, settings=order.settings)

    def _labels(self, order: Order) -> dict[str, str]:
        """The settings' labels, from as much of the order as loads."""
        for plainer in (Order(order.game, order.variants), Order(order.game)):
            with contextlib.suppress(RulecoreError):
                settings = self._load(plainer).describe()["settings"]
                return {setting["name"]: setting["label"] for setting in settings}
        return {}

    def _read_own_files(self) -> None:
        key, ticked = self.first.game, self.first.variants
        alone = self._load(Order(key)).describe()
        base = self._bundled.get(alone["name"])
        offered = {variant["name"]: variant for variant in base["variants"]} if base else {}
        for included in alone["variants"]:
            offered.pop(included["name"], None)
        for place, variant in enumerate(ticked):
            if variant in self._own:
                stacked = self._load(Order(key, ticked[: place + 1])).describe()
                last = [stacked, *stacked["variants"]][-1]
                self._names[variant] = last["name"]
                offered[variant] = CatalogVariant(
                    name=variant, title=last["title"], text=last["text"], players=stacked["players"]
                )
        heading = [alone, *alone["variants"]][-1]
        self._games[key] = CatalogGame(
            name=key,
            title=" with ".join(dict.fromkeys([alone["title"], heading["title"]])),
            text=heading["text"] or alone["text"],
            players=alone["players"],
            variants=[*offered.values()],
        )

    def _key_for(self, ruleset: str) -> str:
        key = f"own:{len(self._own) + 1}"
        self._own[key] = ruleset
        return key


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
