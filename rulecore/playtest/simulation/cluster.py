"""Workers on a Dask cluster. Its scheduler gives a lost worker's batches to the others."""

from __future__ import annotations

import hashlib
import logging
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import rulecore
from rulecore.playtest.simulation.batches import Batch, play_batch
from rulecore.playtest.simulation.plans import Plan
from rulecore.playtest.simulation.running import Workers, WorkersError
from rulecore.resources import bundled_folder

_CONNECT_SECONDS = 10
_RECOUNT_SECONDS = 2


def _code_name() -> str:
    """The version and a hash of the code, since two checkouts of one version may play apart."""
    digest = hashlib.sha256()
    package = Path(rulecore.__file__).parent
    for folder, pattern in ((package, "*.py"), (bundled_folder("grammar"), "*.lark")):
        names = sorted(path.relative_to(folder).as_posix() for path in folder.rglob(pattern))
        for name in names:
            # An editor's lock files are not code, and Git on Windows changes line ends.
            if not name.rpartition("/")[2].startswith("."):
                text = (folder / name).read_bytes().replace(b"\r\n", b"\n")
                digest.update(name.encode() + hashlib.sha256(text).digest())
    return f"{rulecore.__version__} (code {digest.hexdigest()[:12]})"


# Taken on import, since the files may be upgraded under a worker that goes on running.
_CODE = _code_name()


@contextmanager
def cluster_workers(address: str, tell: Callable[[str], None]) -> Iterator[Workers]:
    import distributed

    # Every failure that matters comes back as an error, and Dask and Tornado would log it too.
    level = logging.root.manager.disable
    logging.disable()
    connect: Any = distributed.Client
    try:
        try:
            client = connect(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise WorkersError(f"cannot reach a Dask scheduler at {address}: {error}") from None
        with client:
            yield _Cluster(client, tell)
    finally:
        logging.disable(level)


class _Cluster:
    def __init__(self, client: Any, tell: Callable[[str], None]) -> None:
        self._tell = tell
        self._client = client
        self._executor = client.get_executor(pure=False)
        self._threads = 1
        self._recount_at = 0.0

    def slots(self) -> int:
        # Workers may come and go. With none, one batch waits at the scheduler for the first.
        if time.monotonic() >= self._recount_at:
            with _reported():
                threads = sum(self._client.nthreads().values())
            if self._threads and not threads:
                self._tell("Waiting for a worker to join the cluster.")
            self._threads = threads
            self._recount_at = time.monotonic() + _RECOUNT_SECONDS
        return max(1, 2 * self._threads)

    def submit(self, plans: Sequence[Plan], numbers: range, seconds: float) -> Future[Batch]:
        with _reported():
            future: Future[Batch] = self._executor.submit(_play_as, _CODE, plans, numbers, seconds)
        return future

    def collect(self, future: Future[Batch]) -> Batch:
        with _reported():
            return future.result()


@contextmanager
def _reported() -> Iterator[None]:
    """Dask raises errors of many unrelated classes, its workers' included."""
    try:
        yield
    except WorkersError:
        raise
    except Exception as error:
        detail = f"{type(error).__name__}: {error}".removesuffix(": ")
        raise WorkersError(f"the cluster was lost, or could not play a batch ({detail})") from None


def _play_as(wanted: str, plans: Sequence[Plan], numbers: range, seconds: float) -> Batch:
    if wanted != _CODE:
        raise WorkersError(
            f"a worker has rulecore {_CODE}, and this is {wanted}; "
            "install the same code on both, and restart the worker"
        )
    return play_batch(plans, numbers, seconds)
