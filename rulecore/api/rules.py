"""A loaded ruleset."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping
from typing import Any, Literal

from rulecore.api.arguments import as_seed, as_whole, is_second, shown
from rulecore.api.describing import describe
from rulecore.api.faults import require_room
from rulecore.api.game import Game
from rulecore.api.loading import Build, Ruleset, build, build_from
from rulecore.api.types import Description
from rulecore.compile.assembly import Assembly
from rulecore.engine.rendering import ValueRenderer
from rulecore.engine.state import GameState
from rulecore.errors import SaveError, UsageError
from rulecore.link.given_files import Files
from rulecore.link.loaders import MemoryLoader
from rulecore.link.translations import as_record, from_record
from rulecore.semantics import LATEST, Semantics
from rulecore.wording import in_words


class Rules:
    """A game with its variants and settings applied. It never changes, so it can be shared."""

    __slots__ = ("_assemblies", "_built", "_linked")

    def __init__(self, built: Build) -> None:
        if type(built) is not Build:
            raise UsageError("rules are made by `load`")
        self._linked = built.sound().linked
        self._built = built
        self._assemblies = built.sound().assemblies

    def describe(self, players: int | None = None) -> Description:
        """The title, settings, entries and cards, as they are for that many players."""
        count = self._linked.player_counts[0] if players is None else players
        renderer = ValueRenderer(self._assembly(count).program, None)
        description = describe(self._linked, renderer)
        require_room(self._built, renderer)
        return description

    def new_game(
        self,
        players: int,
        *,
        seed: int | None = None,
        chance: Literal["auto", "manual"] = "auto",
        windows: Literal["holders", "everyone"] = "holders",
    ) -> Game:
        """Starts a game and runs it to its first decision."""
        program = self._assembly(players).program
        seed = int.from_bytes(os.urandom(8)) if seed is None else as_seed(seed)
        is_manual = is_second("chance", chance, "auto", "manual")
        state = GameState(
            program, seed, is_manual, is_second("windows", windows, "holders", "everyone")
        )
        return Game(self._built, state, self)

    def __copy__(self) -> Rules:
        return self

    def __deepcopy__(self, memo: object) -> Rules:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        built = self._built
        files, semantics = built.loader.texts, built.semantics.number
        given = files, list(built.addresses), built.settings, semantics
        return _rebuilt, (*given, as_record(built.translation))

    def _assembly(self, players: object) -> Assembly:
        count = players if type(players) is int else as_whole(players)
        if count in self._assemblies:
            return self._assemblies[count]
        counts = self._linked.player_counts
        is_range = len(counts) > 2 and len(counts) == counts[-1] - counts[0] + 1
        allowed = (
            f"{counts[0]} to {counts[-1]}" if is_range else in_words([*map(str, counts)], "or")
        )
        noun = "player" if counts == (1,) else "players"
        raise UsageError(f"this game is for {allowed} {noun}, not {shown(players)}")


def build_of(rules: Rules) -> Build:
    return rules._built


def _rebuilt(
    files: dict[str, str],
    addresses: list[str],
    settings: dict[str, object],
    semantics: int,
    translation: object = None,
) -> Rules:
    """Pickles name this function, so it stays as it is."""
    if semantics > LATEST.number:
        raise SaveError("these rules were pickled by a newer rulecore")
    loader, chosen = MemoryLoader(files), from_record(translation)
    return Rules(
        build_from(loader, addresses, settings, semantics=Semantics(semantics), translation=chosen)
    )


def load(
    ruleset: Ruleset,
    *,
    variants: Iterable[Ruleset] = (),
    settings: Mapping[str, object] | None = None,
    files: Files | None = None,
    language: Ruleset | None = None,
) -> Rules:
    """Loads a bundled game or variant by name, or any ruleset by path. Raises RulesetError.

    With `files`, which maps names to texts, paths are looked up there and never on the disk.
    `language` is a code like "is", or the path of a `.po` file. It changes only how the game reads.
    """
    return Rules(build(ruleset, variants, settings, files=files, language=language))
