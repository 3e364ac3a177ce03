"""`bench run`, `ladder` and `climb` play what a plan lacks, and keep each result. `bench report` reports."""

import sys
import time
from collections import deque
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from bench.display.console import Console
from bench.support.errors import BenchError
from bench.support.interrupts import Interrupts
from bench.sweep import terminal, wording
from bench.sweep.climb import crossing, next_level
from bench.sweep.compare import between, compare, rules_notice
from bench.sweep.headline import boards
from bench.sweep.index import INDEX, Index, Key, read_baseline, read_index
from bench.sweep.job import Job
from bench.sweep.plan import Plan, SweepSpec, make_plan
from bench.sweep.pools import NO_WORKER, LocalPool, Pool
from bench.sweep.report import REPORT, render
from bench.sweep.spreadsheet import RUNS_CSV, runs_csv
from bench.sweep.standings import Ladder, ladders
from bench.sweep.store import Store, open_as_it_is, open_store

WAIT_S = 0.2
# The index is written whole, so after every run it would cost time by the square of their number.
SAVE_EVERY_S = 2.0
SAVE_S_PER_RUN = 0.001


class SweepOptions(NamedTuple):
    """How a sweep is carried out. None of it changes a score, so all of it may change on resuming."""

    out: Path
    jobs: int | None
    scheduler: str | None
    max_cost: float | None
    baseline: Path | None
    quiet: bool
    film: bool = False


def sweep(spec: SweepSpec, options: SweepOptions, console: Console) -> int:
    """Plays whatever the sweep still lacks, writes its report and returns the exit status."""
    baseline = read_baseline(options.baseline)
    held = read_index(options.out / INDEX) if (options.out / INDEX).is_file() else None
    plan = make_plan(spec, options.scheduler is None, held, baseline)
    if baseline and (notice := rules_notice(plan.empty_index(), baseline)):
        console.tell(notice)
    for warning in plan.warnings:
        console.tell(warning)
    with closing(_pool(options, console)) as pool:
        plan = plan.with_programs(pool.program)
        with open_store(options.out, plan.empty_index()) as store:
            index, status = store.index, 0
            try:
                status = _play_all(plan, store, pool, options, console)
            except BenchError as error:
                console.tell(f"error: {error}")
                status = 1
            finally:
                store.save_index()
            if tables := ladders(index):
                store.save_index(tables)
            filmed = _film(store, console) if options.film and not status else 0
            _report(store, tables, baseline, options.baseline, console)
    if left := index.planned - len(index.runs) - len(index.unfinished()):
        why = (
            "the sweep was stopped"
            if status
            else f"{wording.figure(index.cost, 'cost')} has reached --max-cost"
        )
        console.tell(f"Not played, because {why}: {wording.count(left, 'run')}")
    return status or filmed or int(bool(index.unfinished()))


def rebuild_report(folder: Path, baseline: Path | None, console: Console, film: bool = False) -> int:
    """Writes a sweep's report again, whichever release played it, and leaves its index as it is."""
    with open_as_it_is(folder.parent if folder.name == INDEX else folder) as store:
        if baseline and store.index.ladder:
            raise BenchError("a ladder takes no --baseline: its ratings compare as they are")
        earlier = read_baseline(baseline)
        status = _film(store, console) if film else 0
        _report(store, ladders(store.index), earlier, baseline, console)
    return status


def _film(store: Store, console: Console) -> int:
    from bench.sweep.films import film_highlights

    return film_highlights(store.index, store.folder, console)


def _report(
    store: Store, tables: list[Ladder], baseline: Index | None, baseline_path: Path | None, console: Console
) -> None:
    index = store.index
    store.save(REPORT, render(index, store.folder, baseline, tables, baseline_path))
    store.save(RUNS_CSV, [runs_csv(index)])
    if baseline and (notice := rules_notice(index, baseline)):
        console.result(f"{notice}\n")
    console.result(terminal.ladder_tables(index, tables) if tables else terminal.results_table(index))
    sections = [
        ["Between the agents:", *terminal.changes(paired)] if (paired := between(index)) else [],
        ["Against the baseline:", *terminal.changes(compare(index, baseline))] if baseline else [],
        *([*terminal.leaderboard(index, board)] for board in boards(index)),
        [wording.crossing(found, index)] if (found := crossing(index)) else [],
    ]
    if told := "\n\n".join("\n".join(lines) for lines in sections if lines):
        console.result(f"\n{told}\n")
    console.result(str(store.folder / REPORT))
    for line in terminal.failures(index):
        console.tell(line)


def _pool(options: SweepOptions, console: Console) -> Pool:
    if options.scheduler is None:
        return LocalPool(options.jobs or 1)
    if find_spec("distributed") is None:
        raise BenchError("--scheduler needs Dask: pip install 'voidhelm[cluster]'")
    from bench.sweep.cluster import ClusterPool

    return ClusterPool(options.scheduler, options.jobs, console)


def _play_all(plan: Plan, store: Store, pool: Pool, options: SweepOptions, console: Console) -> int:
    """Plays the plan and, in a climb, each level that its results then call for."""
    index = store.index
    if finished := len(index.runs) * (not options.quiet):
        console.tell(
            f"Resuming: {wording.count(finished, 'run')} finished, {index.planned - finished:,} to play"
        )
    while True:
        with closing(terminal.Ticker(index, console, options.quiet, sys.stderr.isatty())) as ticker:
            status = _play(plan, store, pool, ticker, options.max_cost)
        if status or not index.climbed or len(index.runs) < index.planned or not (level := next_level(index)):
            return status
        plan = plan.with_level(level)
        index.targets = [*plan.targets]
        store.save_index()


def _play(plan: Plan, store: Store, pool: Pool, ticker: terminal.Ticker, max_cost: float | None) -> int:
    finished = {run.key for run in store.index.runs}
    waiting = deque(job for job in plan.jobs() if job.key not in finished)
    out: dict[Key, Job] = {}
    spent, saved_at, unsaved = store.index.cost, time.monotonic(), False
    stopping = starved = False
    with Interrupts() as interrupts:
        while waiting or out:
            if interrupts.first and not stopping:
                stopping = True
                pool.interrupt()
            if stopping or (max_cost is not None and spent >= max_cost):
                waiting.clear()
            capacity = 0 if stopping else pool.capacity()
            if not (capacity or stopping or starved):
                ticker.say(NO_WORKER)
            starved = not capacity
            while waiting and len(out) < capacity:
                job = waiting.popleft()
                pool.start(job, store.begin(job))
                out[job.key] = job
            if (waiting or out) and (result := pool.finished(WAIT_S)):
                run, job = store.finish(result), out.pop(result.run.key)
                # Only a try that cost something changes the total, which takes a pass over the runs.
                spent, unsaved = store.index.cost if run.cost else spent, True
                if result.cannot_resume:
                    waiting.appendleft(job)
                else:
                    ticker.count(run, spent)
            if unsaved and time.monotonic() - saved_at > SAVE_EVERY_S + SAVE_S_PER_RUN * len(
                store.index.runs
            ):
                store.save_index()
                saved_at, unsaved = time.monotonic(), False
        return interrupts.exit_status(0)
