"""What is kept of a table between runs."""

from __future__ import annotations

import secrets
import unicodedata
from collections.abc import Sequence
from typing import Any

from attrs import field, frozen, validators

FORMAT = 2

# A seat, and the option that it chose.
Choice = tuple[int, str]


def new_token() -> str:
    return secrets.token_urlsafe(18)


@frozen
class Occupant:
    """Whoever has a seat: a person, who has a token, or a bot."""

    name: str
    token: str | None = None
    bot: str | None = None
    every_window: bool = False


@frozen
class Summary:
    """The public facts that a list of tables shows, kept so that listing needs no replay."""

    title: str
    variants: tuple[str, ...]
    progress: str
    is_over: bool


@frozen
class StoredTable:
    name: str
    sitters: tuple[Occupant, ...]
    watch_token: str
    # The seconds that bots leave for each thing that happens, and that people get to answer.
    beat: float
    pause: float
    # The game at some earlier moment. The choices made since then are kept beside the record.
    save: str
    windows_closed: int = 0
    # By ticket, the options that people have chosen and the game has yet to be given.
    answers: dict[str, str] = field(factory=dict)
    rematches: int = 0
    summary: Summary | None = None
    # The language, and those of its files that are the host's own. A save holds neither.
    translation: dict[str, Any] | None = None
    format: int = field(default=FORMAT, validator=validators.in_([1, FORMAT]))

    @property
    def tokens(self) -> dict[str, int | None]:
        """The seat that each token opens. None is a spectator."""
        seats = {each.token: seat for seat, each in enumerate(self.sitters) if each.token}
        return {self.watch_token: None, **seats}

    @property
    def names(self) -> list[str]:
        return distinct_names([each.name for each in self.sitters])


def distinct_names(names: Sequence[str]) -> list[str]:
    """Seats that share a name also get the numbers on their tokens."""
    keys = [" ".join(unicodedata.normalize("NFKC", name).casefold().split()) for name in names]
    return [
        f"{name} ({seat + 1})" if keys.count(keys[seat]) > 1 else name
        for seat, name in enumerate(names)
    ]
