"""What to simulate, in a form that can be sent to a machine that has none of the rule files."""

from __future__ import annotations

import hashlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from attrs import field, frozen

from rulecore.api.loading import Build, build_from
from rulecore.link.loaders import MemoryLoader


@frozen
class Sources:
    # Each file's address, what errors call it, and its text.
    files: tuple[tuple[str, str, str], ...]
    addresses: tuple[str, ...]
    settings: tuple[tuple[str, Any], ...] = field(hash=False)

    @classmethod
    def of(cls, built: Build) -> Sources:
        loader = built.loader
        files = tuple((each, loader.shown_as(each), text) for each, text in loader.texts.items())
        return cls(files, tuple(built.addresses), tuple(built.settings.items()))

    # A worker on a cluster outlives many runs, and keeps the builds of only the latest.
    @lru_cache(maxsize=8)  # noqa: B019
    def build(self) -> Build:
        return build_from(_NamedLoader(self.files), self.addresses, dict(self.settings))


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
