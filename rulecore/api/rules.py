"""A loaded ruleset."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from rulecore.api.describing import describe
from rulecore.api.game import Game
from rulecore.api.loading import Build, Ruleset, build
from rulecore.diagnostics import in_words
from rulecore.engine.chance import SEED_MASK
from rulecore.engine.state import State
from rulecore.errors import UsageError


class Rules:
    """A game with its variants and settings applied. It never changes, so it can be shared."""

    def __init__(self, built: Build) -> None:
        self._linked = built.sound().world.linked
        self._built = built
        self._programs = built.programs

    def describe(self, players: int | None = None) -> dict[str, Any]:
        """The title, settings, entries and cards, as they are for that many players."""
        count = self._linked.player_counts[0] if players is None else players
        if type(count) is not int or count not in self._programs:
            raise self._wrong_count(count)
        return describe(self._linked, self._programs[count])

    def new_game(
        self,
        players: int,
        *,
        seed: int | None = None,
        chance: Literal["auto", "manual"] = "auto",
        windows: Literal["holders", "everyone"] = "holders",
    ) -> Game:
        """Starts a game and runs it to its first decision."""
        if type(players) is not int or players not in self._programs:
            raise self._wrong_count(players)
        if chance not in ("auto", "manual"):
            raise UsageError(f'`chance` is "auto" or "manual", not {chance!r}')
        if windows not in ("holders", "everyone"):
            raise UsageError(f'`windows` is "holders" or "everyone", not {windows!r}')
        if seed is None:
            seed = int.from_bytes(os.urandom(8))
        elif not isinstance(seed, int):
            raise UsageError(f"a seed is a whole number, not {seed!r}")
        state = State(
            self._programs[players], seed & SEED_MASK, chance == "manual", windows == "everyone"
        )
        return Game(self._built, state)

    def _wrong_count(self, players: object) -> UsageError:
        counts = self._linked.player_counts
        is_range = len(counts) > 2 and len(counts) == counts[-1] - counts[0] + 1
        allowed = (
            f"{counts[0]} to {counts[-1]}" if is_range else in_words([*map(str, counts)], "or")
        )
        return UsageError(f"this game is for {allowed} players, not {players!r}")


def load(
    ruleset: Ruleset,
    *,
    variants: Iterable[Ruleset] = (),
    settings: Mapping[str, object] | None = None,
) -> Rules:
    """Loads a bundled game or variant by name, or any ruleset by path. Raises RulesetError."""
    return Rules(build(ruleset, variants, settings))
