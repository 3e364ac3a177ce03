"""`bench run`: plays what a plan still lacks, keeps each result as it comes, and writes the report."""

import sys
import time
from collections import deque
from contextlib import closing
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from bench.console import Console
from bench.errors import BenchError
from bench.interrupts import Interrupts
from bench.sweep import terminal, wording
from bench.sweep.compare import compare
from bench.sweep.index import INDEX, read_index
from bench.sweep.plan import Order, Plan, make_plan
from bench.sweep.pools import LocalPool, Pool
from bench.sweep.report import render
from bench.sweep.store import REPORT, Store, open_store

WAIT_S = 0.2
# The index is written whole, so after every run it would cost time by the square of their number.
SAVE_EVERY_S = 2.0
SAVE_S_PER_RUN = 0.001


class Setting(NamedTuple):
    """How a sweep is carried out. None of it changes a score, so all of it may change on resuming."""

    out: Path
    jobs: int | None
    scheduler: str | None
    max_cost: float | None
    baseline: Path | None
    quiet: bool


def sweep(order: Order, setting: Setting, console: Console) -> int:
    """Returns the exit status."""
    path = setting.baseline
    baseline = None if path is None else read_index(path / INDEX if path.is_dir() else path)
    plan = make_plan(order, on_this_machine=setting.scheduler is None)
    for warning in plan.warnings:
        console.tell(warning)
    with closing(_pool(setting)) as pool, open_store(setting.out, plan.empty_index()) as store:
        index, status = store.index, 0
        try:
            with closing(terminal.Ticker(index, console, setting.quiet, sys.stderr.isatty())) as ticker:
                status = _play(plan, store, pool, ticker, setting.max_cost)
        except BenchError as error:
            console.tell(f"error: {error}")
            status = 1
        finally:
            store.save_index()
        comparisons = [] if baseline is None else compare(index, baseline)
        store.save(REPORT, render(index, store.folder, comparisons))
    console.result(terminal.results_table(index))
    if comparisons:
        console.result("\n".join(["", "Against the baseline:", *terminal.changes(comparisons), ""]))
    console.result(str(setting.out / REPORT))
    for line in terminal.failures(index):
        console.tell(line)
    if left := index.planned - len(index.runs) - len(index.open_failures()):
        why = (
            "the sweep was stopped"
            if status
            else f"{wording.figure(index.cost, 'cost')} has reached --max-cost"
        )
        console.tell(f"Not played, because {why}: {wording.count(left, 'run')}")
    return status or int(bool(index.open_failures()))


def _pool(setting: Setting) -> Pool:
    if setting.scheduler is None:
        return LocalPool(setting.jobs or 1)
    if find_spec("distributed") is None:
        raise BenchError("--scheduler needs Dask: pip install 'voidhelm[cluster]'")
    from bench.sweep.cluster import ClusterPool

    return ClusterPool(setting.scheduler, setting.jobs)


def _play(plan: Plan, store: Store, pool: Pool, ticker: terminal.Ticker, max_cost: float | None) -> int:
    finished = {run.key for run in store.index.runs}
    waiting = deque(job for job in plan.jobs() if job.key not in finished)
    if finished:
        ticker.say(f"Resuming: {wording.count(len(finished), 'run')} finished, {len(waiting):,} to play")
    out, spent, saved_at, unsaved = 0, store.index.cost, time.monotonic(), False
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
                ticker.say("Waiting for a worker to join the scheduler")
            starved = not capacity
            while waiting and out < capacity:
                pool.start(waiting.popleft())
                out += 1
            if (waiting or out) and (result := pool.finished(WAIT_S)):
                run = store.add(result)
                out, spent, unsaved = out - 1, round(spent + run.cost, 9), True
                ticker.count(run, spent)
            if unsaved and time.monotonic() - saved_at > SAVE_EVERY_S + SAVE_S_PER_RUN * len(
                store.index.runs
            ):
                store.save_index()
                saved_at, unsaved = time.monotonic(), False
        return interrupts.exit_status(0)
