"""Workers on this machine: a pool of processes, or this process alone."""

from __future__ import annotations

import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from multiprocessing.connection import wait
from typing import Any

from rulecore.playtest.simulation.batches import Batch, play_batch
from rulecore.playtest.simulation.plans import Plan
from rulecore.playtest.simulation.running import ThisProcess, Workers, WorkersError

_MOST_ON_WINDOWS = 61
_GRACE_SECONDS = 10
_DIED = "a worker process died; it may have run out of memory"

_is_playing = threading.Event()


def cores() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


@contextmanager
def local_workers(jobs: int) -> Iterator[Workers]:
    if jobs == 1:
        yield ThisProcess()
        return
    jobs = min(jobs, _MOST_ON_WINDOWS) if sys.platform == "win32" else jobs
    alarm, ring = multiprocessing.Pipe(duplex=False)
    with alarm, ring, ProcessPoolExecutor(jobs, None, _become_worker, (alarm,)) as executor:
        try:
            yield _Pool(executor, jobs)
        finally:
            # A batch that is still running is no longer wanted, and may be far from its end.
            ring.send(None)


class _Pool:
    def __init__(self, executor: ProcessPoolExecutor, jobs: int) -> None:
        self._executor = executor
        self._jobs = jobs

    def slots(self) -> int:
        # With a batch in reserve, a worker never waits for its last one to be merged.
        return 2 * self._jobs

    def submit(self, plans: Sequence[Plan], numbers: range, seconds: float) -> Future[Batch]:
        try:
            return self._executor.submit(_play, plans, numbers, seconds)
        except BrokenProcessPool:
            raise WorkersError(_DIED) from None
        except OSError as error:
            raise WorkersError(f"cannot start {self._jobs} workers: {error.strerror}") from None

    def collect(self, future: Future[Batch]) -> Batch:
        try:
            return future.result()
        except BrokenProcessPool:
            raise WorkersError(_DIED) from None


def _play(plans: Sequence[Plan], numbers: range, seconds: float) -> Batch:
    _is_playing.set()
    try:
        return play_batch(plans, numbers, seconds)
    finally:
        _is_playing.clear()


def _become_worker(alarm: Any) -> None:
    # Ctrl-C reaches every process, and it is for the parent to deal with.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_when_unwanted, args=(alarm,), daemon=True).start()


def _end_when_unwanted(alarm: Any) -> None:
    parent = multiprocessing.parent_process()
    assert parent is not None
    if parent.sentinel not in wait([alarm, parent.sentinel]):
        # To end halfway through sending a result would leave the parent waiting for the rest.
        _is_playing.wait(_GRACE_SECONDS)
    os._exit(1)
