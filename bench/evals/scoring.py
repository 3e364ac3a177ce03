"""A sample's score is the referee's, and a suite's headline is worked out as a sweep's is."""

from collections import defaultdict
from functools import cache
from math import nan
from statistics import fmean

import anyio.to_thread
import msgspec
from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, metric, scorer
from inspect_ai.solver import TaskState

from bench.agents import parse_agent
from bench.commands.play import Entrant
from bench.commands.unseen import play_unseen
from bench.evals.naming import registered
from bench.evals.sample import SampleRun
from bench.referee.process import Launch
from bench.runs import target as played
from bench.runs.score import score_table
from bench.support.scratch import Scratch
from bench.sweep import index
from bench.sweep.bootstrap import interval
from bench.sweep.headline import Points, points_of, scale
from bench.sweep.index import IDLE, REFERENCE
from bench.sweep.stats import interquartile_mean
from engine.protocol.report import Json


@registered(metric)
def suite_scores() -> Metric:
    """`headline`, its 95% interval from `low` to `high`, and each task's score: idle is 0, the reference 100.

    As in a sweep, a task has no score if it lacks a run, or if the reference does not beat idle.
    """

    def compute(scores: list[SampleScore]) -> dict[str, float]:
        by_task: dict[str, list[Points]] = defaultdict(list)
        plan: Json = {}
        for each in sorted(scores, key=lambda each: (each.sample_metadata or {})["seed"]):
            plan, (idle, full) = each.sample_metadata or {}, (each.score.metadata or {})["anchors"]
            by_task[plan["task"]].append((each.score.as_float(), idle, full))
        strata = {task: by_task[task] for task in plan.get("suite", ())}
        means = {task: [*map(fmean, zip(*seeds, strict=True))] for task, seeds in strata.items()}
        whole = {task: means[task] for task, seeds in strata.items() if len(seeds) == plan["seeds"]}
        known = {task: scale(own, idle, full) for task, (own, idle, full) in whole.items() if full > idle}
        if not known or len(known) < len(strata):
            return {"headline": nan} | known
        span = interval([*strata.values()])
        ends = {"low": span[0], "high": span[1]} if span else {}
        return {"headline": interquartile_mean([*known.values()])} | ends | known

    return compute


@registered(scorer, metrics=[suite_scores()])
def referee() -> Scorer:
    """The run's points, or in a task without points 1 for a win. The metadata has all of `score.json`."""

    async def score(state: TaskState, target: Target) -> Score:
        run, task, seed = SampleRun.current(), state.metadata["task"], state.metadata["seed"]
        result = await run.score()
        anchors = [await anyio.to_thread.run_sync(_anchor, agent, task, seed) for agent in (IDLE, REFERENCE)]
        return Score(
            value=_points(result),
            answer=result["outcome"],
            explanation=f"```\n{run.dir}\n{score_table(result)}\n```",
            metadata={"run_dir": str(run.dir), "score": result, "anchors": anchors},
        )

    return score


def _points(score: Json) -> float:
    return points_of(index.Run(target="", agent="", seed=0, score=msgspec.convert(score, index.Score)))


@cache
def _anchor(agent: str, typed: str, seed: int) -> float:
    """What `idle` or `reference` scores on this seed."""
    launch = Launch(played.Target.parse(typed, [], seed), seed)
    task = launch.target.task
    assert task is not None, "a suite lists only tasks"
    with Scratch() as scratch:
        return _points(play_unseen(launch, Entrant(parse_agent(agent), task.budget), task.goal, scratch.path))
