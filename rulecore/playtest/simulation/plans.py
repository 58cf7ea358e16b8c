"""What to simulate, in a form that can be sent to a machine that has none of the rule files."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from attrs import field, frozen

from rulecore.api.loading import Build, build_from
from rulecore.api.rules import Rules, build_of
from rulecore.errors import UsageError
from rulecore.link.loaders import MemoryLoader
from rulecore.playtest.bots import bot
from rulecore.semantics import Semantics

_USUAL_PLAYERS = 4


@frozen
class Sources:
    # Each file's address, what errors call it, and its text.
    files: tuple[tuple[str, str, str], ...]
    addresses: tuple[str, ...]
    settings: tuple[tuple[str, Any], ...] = field(hash=False)
    semantics: Semantics

    @classmethod
    def of(cls, built: Build) -> Sources:
        loader = built.loader
        files = tuple((each, loader.shown_as(each), text) for each, text in loader.texts.items())
        return cls(files, tuple(built.addresses), tuple(built.settings.items()), built.semantics)

    # A worker on a cluster outlives many runs, and keeps the builds of only the latest.
    @lru_cache(maxsize=8)  # noqa: B019
    def build(self) -> Build:
        loader = _NamedLoader(self.files)
        return build_from(loader, self.addresses, dict(self.settings), semantics=self.semantics)


class _NamedLoader(MemoryLoader):
    """Calls each file what the sender does, so that a fault reads the same from any worker."""

    def __init__(self, files: Sequence[tuple[str, str, str]]) -> None:
        super().__init__({address: text for address, _, text in files})
        self._names = {address: name for address, name, _ in files}

    def shown_as(self, address: str) -> str:
        return self._names.get(address, address)


@frozen
class Plan:
    """A game's number and the plan settle all that happens in it, wherever it is played."""

    sources: Sources
    # One for each seat.
    bots: tuple[str, ...]
    rotate: bool
    seed: int
    # A game that takes more decisions than this counts as endless.
    limit: int

    @property
    def players(self) -> int:
        return len(self.bots)

    def seating(self, number: int) -> tuple[str, ...]:
        shift = -number % self.players if self.rotate else 0
        return self.bots[shift:] + self.bots[:shift]

    def seed_for(self, number: int, purpose: object) -> int:
        digest = hashlib.blake2b(f"{self.seed} {number} {purpose}".encode(), digest_size=8)
        return int.from_bytes(digest.digest())


def plans_for(
    sides: Sequence[Rules],
    players: int | None,
    bots: tuple[str, ...],
    rotate: bool,
    seed: int,
    limit: int,
) -> list[Plan]:
    """The same games for each side. The last bot fills the seats that are left."""
    for name in bots:
        bot(name)
    if players is None:
        counts = set.intersection(*(set(rules.describe()["players"]) for rules in sides))
        if not counts:
            raise UsageError("the baseline and the variant share no number of players")
        wanted = len(bots) if len(bots) > 1 else _USUAL_PLAYERS
        roomy = [count for count in sorted(counts) if count >= len(bots)] or [max(counts)]
        players = min(roomy, key=lambda count: abs(count - wanted))
    for rules in sides:
        rules.describe(players)
    if len(bots) > players:
        raise UsageError(f"{len(bots)} bots do not fit in {players} seats")
    seated = bots + bots[-1:] * (players - len(bots))
    return [Plan(Sources.of(build_of(rules)), seated, rotate, seed, limit) for rules in sides]
