"""What a table needs from the place where it runs."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Sequence

from rulecore.frontends.browser.record import Choice, StoredTable


class Host:
    """This one keeps nothing and has bots think on the event loop. The server has its own.

    A table is attended while a person is playing at it, and not just watching bots.
    """

    def __init__(self, report: Callable[[str], None]) -> None:
        # Takes the messages that can name a hidden card, which no seat may be shown.
        self.report = report

    async def keep(
        self, before: StoredTable, after: StoredTable, choices: Sequence[Choice] = ()
    ) -> None:
        """Returns once the change would survive a crash, or raises SaveError."""

    async def think(self, pick: Callable[[], str], *, is_attended: bool) -> str:
        return pick()

    def turn(self, *, is_attended: bool) -> contextlib.AbstractAsyncContextManager[None]:
        """Held while a table plays a round."""
        return contextlib.nullcontext()
