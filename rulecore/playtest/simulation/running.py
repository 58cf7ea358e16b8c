"""Hands out batches of games to workers, and merges what comes back."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Protocol

from rulecore.errors import RulecoreError
from rulecore.playtest.simulation.batches import Batch, play_batch
from rulecore.playtest.simulation.plans import Plan
from rulecore.playtest.simulation.totals import Totals

# Long enough to dwarf the cost of sending a batch, and short enough to lose little to Ctrl-C.
_BATCH_SECONDS = 0.25
# Waiting breaks off this often, to notice new workers, and because Windows holds Ctrl-C till then.
_PATIENCE_SECONDS = 0.5


class WorkersError(RulecoreError):
    """The workers cannot be reached, or cannot go on."""


class Workers(Protocol):
    def slots(self) -> int:
        """How many batches should be out at once."""

    def submit(self, plans: Sequence[Plan], numbers: range) -> Future[Batch]: ...

    def collect(self, future: Future[Batch]) -> Batch:
        """The result of a future that is done. Raises WorkersError."""


class ThisProcess:
    def slots(self) -> int:
        return 1

    def submit(self, plans: Sequence[Plan], numbers: range) -> Future[Batch]:
        future: Future[Batch] = Future()
        future.set_result(play_batch(plans, numbers))
        return future

    def collect(self, future: Future[Batch]) -> Batch:
        return future.result()


def run(plans: Sequence[Plan], games: int, workers: Workers) -> Iterator[tuple[Totals, ...]]:
    """Plays the same games under each plan, and yields each plan's totals whenever they grow."""
    totals = tuple(Totals() for _ in plans)
    handed_out, size = 0, 1
    out: set[Future[Batch]] = set()
    while out or handed_out < games:
        slots = workers.slots()
        while len(out) < slots and handed_out < games:
            # Batches shrink towards the end, so that the workers finish together.
            amount = max(1, min(size, (games - handed_out) // slots))
            out.add(workers.submit(plans, range(handed_out, handed_out + amount)))
            handed_out += amount
        done, out = wait(out, _PATIENCE_SECONDS, FIRST_COMPLETED)
        for future in done:
            batch = workers.collect(future)
            totals = tuple(map(Totals.merged, totals, batch.totals))
            played = batch.totals[0].games
            size = min(int(played * _BATCH_SECONDS / max(batch.seconds, 1e-6)), 8 * played)
            yield totals
