"""Measures rulecore beside an earlier commit and beside OpenSpiel, as ratios within one run.

Run it in the environment that tools/test makes: .venv/bin/python tools/benchmark.py [ROW ...]
"""

from __future__ import annotations

import argparse
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from revisions import ROOT, export

FIRST_RELEASE = "c8a85bd"
# Each of rulecore's workloads, with the one of OpenSpiel's that it is compared with, if any.
ROWS = {
    "tic-tac-toe": "python_tic_tac_toe",
    "kuhn-poker": "python_kuhn_poker",
    "pig": "C++ pig",
    "reversi": "C++ othello",
    "hearts": "C++ hearts",
    "danger-game": None,
    "same-rules": None,
    "danger-turn": "python_tic_tac_toe move",
    "greedy": None,
    "view": None,
    "same-view": None,
    "first-view": None,
    "early-clone": "python_tic_tac_toe clone",
    "late-clone": "python_tic_tac_toe clone",
}
# The rows that need a game which the first release did not have.
LATER_GAMES = ("reversi", "hearts")

# Does one batch of the named work, and gives the CPU seconds for each unit of it.
Timer = Callable[[str], float]


@contextmanager
def timer(tree: Path, earlier: Path) -> Iterator[Timer]:
    """A process of its own, which imports rulecore from that folder."""
    command = [sys.executable, str(ROOT / "tools" / "workloads.py"), str(earlier / "rulesets")]
    environment = {**os.environ, "PYTHONPATH": str(tree)}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, env=environment, stdin=pipe, stdout=pipe, text=True) as process:

        def seconds(name: str) -> float:
            assert process.stdin and process.stdout
            print(name, file=process.stdin, flush=True)
            return float(process.stdout.readline() or sys.exit(f"{name} failed in {tree}"))

        yield seconds


def measure(sides: list[tuple[Timer, str] | None], rounds: int) -> Iterator[str]:
    """The sides take turns, so that all meet the same machine. The first is today's rulecore."""
    timings = [[side[0](side[1]) if side else 0 for side in sides] for _ in range(rounds)]
    own, *others = map(statistics.fmean, zip(*timings, strict=True))
    yield f"{own * 1e6:>11,.1f} µs"
    for other in others:
        yield f"{other * 1e6:>13,.1f} µs{other / own:>7.2f}" if other else " " * 23


def simulation_seconds(games: int, jobs: int) -> float:
    command = [sys.executable, "-m", "rulecore", "simulate", "danger-game", "--players", "4"]
    command += ["--bots", "random", "--seed", "1", "--games", str(games), "--jobs", str(jobs)]
    started = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, cwd=ROOT)
    return time.perf_counter() - started


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("rows", nargs="*", help=f"of {', '.join(ROWS)} and simulate; else all")
    parser.add_argument("--against", default=FIRST_RELEASE, metavar="REVISION")
    parser.add_argument("--rounds", type=int, default=15, help="batches of each kind of work")
    parser.add_argument("--games", type=int, default=2000, help="games to simulate; 0 to skip")
    options = parser.parse_args()
    rows = options.rows or [*ROWS, "simulate"]
    if unknown := set(rows) - {*ROWS, "simulate"}:
        parser.error(f"there is no row called {min(unknown)}")
    print(f"{'':<12}{'now':>14}{options.against:>16}{'ratio':>7}{'OpenSpiel':>16}{'ratio':>7}")
    with tempfile.TemporaryDirectory() as folder:
        earlier = export(options.against, Path(folder))
        with timer(ROOT, earlier) as now, timer(earlier, earlier) as before:
            for row in filter(ROWS.__contains__, rows):
                is_new = row in LATER_GAMES and not any(earlier.glob(f"rulesets/*/{row}.rules"))
                rival = ROWS[row]
                sides = [(now, row), None if is_new else (before, row)]
                sides.append((now, rival) if rival else None)
                print(f"{row:<12}", *measure(sides, options.rounds), sep="", flush=True)
    if "simulate" in rows and options.games:
        one, two = (simulation_seconds(options.games, jobs) for jobs in (1, 2))
        print(f"simulate: {one:.1f} s on one core, {two:.1f} s on two, ratio {one / two:.2f}")


if __name__ == "__main__":
    main()
