"""Hands out batches of games to workers, and merges what comes back."""

from __future__ import annotations

import time
from collections.abc import Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, wait
from math import inf
from typing import Protocol

from rulecore.errors import RulecoreError
from rulecore.playtest.simulation.batches import Batch, play_batch
from rulecore.playtest.simulation.plans import Plan

# Long enough to dwarf the cost of sending a batch, and short enough to lose little to Ctrl-C.
_BATCH_SECONDS = 0.25
# Waiting breaks off this often, to notice new workers, and because Windows holds Ctrl-C till then.
_PATIENCE_SECONDS = 0.5


class WorkersError(RulecoreError):
    """The workers cannot be reached, or cannot go on."""


class Workers(Protocol):
    def slots(self) -> int:
        """How many batches should be out at once."""

    def submit(self, plans: Sequence[Plan], numbers: range, seconds: float) -> Future[Batch]: ...

    def collect(self, future: Future[Batch]) -> Batch:
        """The result of a future that is done. Raises WorkersError."""


class ThisProcess:
    def slots(self) -> int:
        return 1

    def submit(self, plans: Sequence[Plan], numbers: range, seconds: float) -> Future[Batch]:
        future: Future[Batch] = Future()
        future.set_result(play_batch(plans, numbers, seconds))
        return future

    def collect(self, future: Future[Batch]) -> Batch:
        return future.result()


def run(
    plans: Sequence[Plan], games: int, workers: Workers, seconds: float = inf
) -> Iterator[Batch]:
    """Plays the same games under each plan, and yields all that has been played as it grows.

    It ends after that many games or seconds, whichever comes first.
    """
    deadline = time.monotonic() + seconds
    so_far = Batch.empty(len(plans))
    handed_out, size = 0, 1
    out: set[Future[Batch]] = set()
    while True:
        slots = workers.slots()
        while len(out) < slots and handed_out < games and (left := deadline - time.monotonic()) > 0:
            # Batches shrink towards the end, so that the workers finish together.
            amount = max(1, min(size, (games - handed_out) // slots))
            out.add(workers.submit(plans, range(handed_out, handed_out + amount), left))
            handed_out += amount
        if not out:
            return
        done, out = wait(out, _PATIENCE_SECONDS, FIRST_COMPLETED)
        for future in done:
            batch = workers.collect(future)
            so_far = so_far.merged(batch)
            size = min(
                int(batch.games * _BATCH_SECONDS / max(batch.seconds, 1e-6)), 8 * batch.games
            )
            yield so_far
        # A batch that waited in a queue started its clock late, and is not waited for.
        if time.monotonic() > deadline + _PATIENCE_SECONDS:
            return
