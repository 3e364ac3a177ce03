"""The Inspect tasks: one sample for each task and seed of a suite."""

from collections.abc import Sequence
from pathlib import Path
from typing import get_args

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import GenerateConfig
from inspect_ai.solver import TaskState

from bench.agents import parse_agent
from bench.agents.model.client import prompt
from bench.agents.model.settings import PATIENCE
from bench.evals.naming import registered
from bench.evals.sample import SampleRun
from bench.evals.scoring import referee
from bench.evals.solving import pilot, take_seat
from bench.runs.audit import ViewKind
from bench.runs.target import Target
from bench.support.errors import BenchError
from bench.support.system import prepare_system
from bench.sweep.index import REFERENCE
from bench.sweep.seeds import parse_seeds
from bench.tasks.suites import load_suite
from engine.protocol.release import VERSION

# Inspect reads `-T seeds=7` as a number, and `-T seeds=1,5` as a list.
Seeds = str | int | Sequence[str | int]
# Each has a game of its own, in a process.
MOST_SAMPLES_AT_ONCE = 16


@registered(task)
def frontier(seeds: Seeds = "0-9", view: ViewKind = "brief", out: str = ".") -> Task:
    """The tasks that the best agents cannot finish."""
    return _task("frontier", seeds, view, out)


@registered(task)
def basics(seeds: Seeds = "0-9", view: ViewKind = "brief", out: str = ".") -> Task:
    """The seven first skills of flight."""
    return _task("basics", seeds, view, out)


@registered(task)
def suite(file: str, seeds: Seeds = "0-9", view: ViewKind = "brief", out: str = ".") -> Task:
    """The tasks that a suite's file lists."""
    return _task(file, seeds, view, out)


def _task(name: str, seeds: Seeds, view: ViewKind, out: str) -> Task:
    prepare_system()
    if view not in get_args(ViewKind):
        raise BenchError(f"unknown view {view!r}: use {', '.join(get_args(ViewKind))}")
    numbers = parse_seeds(str(seeds) if isinstance(seeds, str | int) else ",".join(map(str, seeds)))
    targets = [Target.parse(typed, []) for typed in load_suite(name).tasks]
    for target in targets:
        parse_agent(REFERENCE).check_seat(target)
    tasks = {target.typed: target.task for target in targets if target.task}
    plan = {"suite": [*tasks], "seeds": len(numbers)}
    samples = [
        Sample(
            prompt(each.at(seed=seed).goal),
            id=f"{each.slug}-seed-{seed}",
            metadata={"task": typed, "seed": seed} | plan,
        )
        for seed in numbers
        for typed, each in tasks.items()
    ]
    return Task(
        samples,
        setup=take_seat(view, str(Path(out).expanduser().absolute())),
        solver=pilot(),
        scorer=referee(),
        cleanup=_close,
        config=GenerateConfig(**PATIENCE),
        continue_on_fail=True,
        max_samples=MOST_SAMPLES_AT_ONCE,
        version=VERSION,
    )


async def _close(state: TaskState) -> None:
    await SampleRun.current().close()
