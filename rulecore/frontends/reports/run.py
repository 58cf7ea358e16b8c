"""Runs a simulation for the command line: checks its options, shows progress, keeps the saves."""

from __future__ import annotations

import hashlib
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager

import click
from attrs import evolve

from rulecore.api.loading import Build
from rulecore.api.rules import Rules
from rulecore.errors import SaveError
from rulecore.frontends.cli.arguments import require_extra
from rulecore.frontends.reports.options import Options
from rulecore.frontends.shared.files import write_atomically
from rulecore.frontends.shared.sanitize import sanitize
from rulecore.playtest.simulation.batches import Batch
from rulecore.playtest.simulation.plans import Plan, plans_for
from rulecore.playtest.simulation.pool import cores, local_workers
from rulecore.playtest.simulation.results import results_of
from rulecore.playtest.simulation.running import Workers, WorkersError, run
from rulecore.playtest.simulation.totals import Trouble


class SimulationRun:
    """Plays the same games under each build. What was played survives Ctrl-C or lost workers."""

    def __init__(self, builds: Sequence[Build], options: Options) -> None:
        _check(options)
        self._options = options
        self._failure: WorkersError | None = None
        rulesets = list(map(Rules, builds))
        plans = plans_for(
            rulesets, options.players, options.bots, options.rotate, options.seed, options.limit
        )
        played = self._play(plans)
        self.pairing = played.pairing
        self.results = [
            evolve(result, troubles=[(each, self._save(each)) for each, _ in result.troubles])
            for result in results_of(rulesets, plans, played, options.games)
        ]

    def finish(self, page: Callable[[], str]) -> None:
        """Writes the report, if one is wanted, and then fails if the workers or the rules did."""
        if report := self._options.report:
            try:
                report.write_text(page(), encoding="utf-8", errors="replace")
            except OSError as error:
                raise click.FileError(str(report), error.strerror) from None
        if self._failure:
            raise self._failure
        if any(each.kind == "faulty" for result in self.results for each, _ in result.troubles):
            raise SystemExit(1)

    def _play(self, plans: Sequence[Plan]) -> Batch:
        options = self._options
        so_far = Batch.empty(len(plans))
        try:
            with _workers(options) as workers, _progress_bar(options.games) as show:
                for so_far in run(plans, options.games, workers, options.time_limit):
                    show(so_far.games)
        except KeyboardInterrupt:
            pass
        except WorkersError as error:
            if not so_far.games:
                raise
            self._failure = error
        return so_far

    def _save(self, trouble: Trouble) -> str | None:
        if trouble.save is None:
            return None
        # Named for what is in it, so that it never takes the place of a different game.
        digest = hashlib.sha256(trouble.save.encode()).hexdigest()[:8]
        path = self._options.saves / f"{trouble.kind}-{digest}.toml"
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(path, trouble.save)
        except (OSError, SaveError) as error:
            click.echo(sanitize(f"warning: a {trouble.kind} game is not saved: {error}"), err=True)
            return None
        return str(path)


def _check(options: Options) -> None:
    """Finds what would otherwise go wrong only after a long run."""
    if options.scheduler is not None:
        if options.jobs:
            raise click.UsageError("a cluster has its own workers, so --scheduler takes no --jobs")
        if not options.scheduler.strip():
            raise click.BadParameter("the address is empty", param_hint="--scheduler")
        require_extra("cluster", "distributed")
    if options.report:
        require_extra("report", "altair", "jinja2", "vl_convert")
        if not options.report.parent.is_dir():
            message = f"there is no folder {sanitize(str(options.report.parent))}"
            raise click.BadParameter(message, param_hint="--report")


def _workers(options: Options) -> AbstractContextManager[Workers]:
    if options.scheduler is None:
        return local_workers(min(options.jobs or cores(), options.games))
    from rulecore.playtest.simulation.cluster import cluster_workers

    return cluster_workers(options.scheduler, lambda news: click.echo(news, err=True))


@contextmanager
def _progress_bar(games: int) -> Iterator[Callable[[int], None]]:
    if not sys.stderr.isatty():
        yield lambda played: None
        return
    from rich import progress
    from rich.console import Console

    columns = (
        progress.BarColumn(bar_width=20),
        progress.MofNCompleteColumn(),
        "games",
        progress.TimeRemainingColumn(),
        "left; Ctrl-C stops early",
    )
    # It is redrawn from this thread, because a process with other threads is not safe to fork.
    with progress.Progress(
        *columns, console=Console(stderr=True), auto_refresh=False, transient=True
    ) as bar:
        task = bar.add_task("", total=games)
        yield lambda played: bar.update(task, completed=played, refresh=True)
