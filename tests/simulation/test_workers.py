"""Runs that are interrupted, or lose their workers. These need real processes."""

import json
import multiprocessing
import os
import re
import select
import signal
import subprocess
import sys
import time

import pytest
from support import run
from support.simulation import figures

from rulecore.api.loading import build
from rulecore.playtest.simulation import running
from rulecore.playtest.simulation.plans import Plan, Sources
from rulecore.playtest.simulation.pool import local_workers

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses signals and terminals")


def plan_of(ruleset):
    return Plan(Sources.of(build(ruleset)), ("random", "random"), False, 0, 100_000)


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_ctrl_c_on_a_terminal_reports_the_games_so_far(jobs):
    import pty

    screen, terminal = pty.openpty()
    arguments = ["kuhn-poker", "--games", "100000000", "--jobs", jobs, "--format", "json"]
    process = subprocess.Popen(
        [sys.executable, "-m", "rulecore", "simulate", *arguments],
        stdout=subprocess.PIPE,
        stderr=terminal,
        start_new_session=True,
        env={**os.environ, "TERM": "xterm", "COLUMNS": "80"},
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    try:
        shown, deadline = b"", time.monotonic() + 60
        while not re.search(rb"\d{3}/100000000", shown):
            assert time.monotonic() < deadline and select.select([screen], [], [], 60)[0], shown
            shown += os.read(screen, 65_536)
        os.killpg(process.pid, signal.SIGINT)
        found = json.loads(process.communicate(timeout=60)[0])
        while select.select([screen], [], [], 0)[0]:
            shown += os.read(screen, 65_536)
    finally:
        process.kill()
        os.close(screen)
        os.close(terminal)
    assert process.returncode == 0 and b"Traceback" not in shown
    assert found["interrupted"] and sum(found["wins"]) == found["games"] >= 100


def test_a_pool_that_loses_a_process_says_so():

    others = set(multiprocessing.active_children())
    with pytest.raises(running.WorkersError, match="died"), local_workers(2) as workers:
        for _ in running.run([plan_of("kuhn-poker")], 10**8, workers):
            for process in list(set(multiprocessing.active_children()) - others)[:1]:
                process.kill()


@pytest.fixture
def cluster(tmp_path):
    distributed = pytest.importorskip("distributed")
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        worker_dashboard_address="127.0.0.1:0",
        local_directory=str(tmp_path / "dask"),
        silence_logs=50,
    ) as made:
        yield made


def test_a_cluster_without_the_files_loses_a_worker_and_gives_the_same_figures(
    cluster, write, monkeypatch
):
    from rulecore.playtest.simulation.cluster import _Cluster

    path = write("extends pig\nset goal = 30\n")
    arguments = path, "--games", 1_500
    expected = figures(*arguments, "--jobs", 1)
    submit, killed = _Cluster.submit, []

    def submit_and_sabotage(self, plans, numbers, seconds):
        path.unlink(missing_ok=True)
        future = submit(self, plans, numbers, seconds)
        if numbers.start > 200 and not killed:
            killed.append(busy_worker(cluster))
            os.kill(killed[0], signal.SIGKILL)
        return future

    monkeypatch.setattr(_Cluster, "submit", submit_and_sabotage)
    assert figures(*arguments, "--scheduler", cluster.scheduler_address) == expected
    assert killed


def busy_worker(cluster):
    """The process id of a worker that has a batch in hand."""
    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        for nanny in cluster.workers.values():
            if cluster.scheduler.workers[nanny.worker_address].processing:
                return nanny.pid
        time.sleep(0.001)
    raise AssertionError("no worker was given a batch")


def test_an_address_that_makes_no_sense_is_an_error():
    pytest.importorskip("distributed")
    result = run("simulate", "pig", "--scheduler", "nonsense://")
    assert result.exit_code == 1 and "cannot reach a Dask scheduler" in result.stderr
