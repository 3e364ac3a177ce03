"""The Inspect tasks, through the real `eval`."""

import json
import math
import tomllib
from importlib import import_module
from pathlib import Path

import pytest

from tests.bench.harness import Run
from tests.llm.checks import rail
from tests.llm.model import PROSE, THOUGHT, last_view, refuser, repeating

MODEL = "openai-api/local/ace"
TASK = "task:park:easy"


@pytest.fixture
def evaluate(real_bench, inspected):
    from inspect_ai import eval

    project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
    import_module(project["entry-points"]["inspect_ai"]["voidhelm"])
    Path("small.suite").write_text(TASK)

    def run(seeds=3, **options):
        given = {"file": "small.suite", "seeds": seeds}
        return eval(
            "voidhelm/suite", model=MODEL, task_args=given, display="none", ctl_server=False, **options
        )[0]

    return run


def run_of(sample):
    return Run(Path(sample.store["voidhelm_run_dir"]))


def played(score):
    return score | {"wall_seconds": None, "llm": None}


def test_inspect_and_a_sweep_score_the_same_moves_alike_with_any_solver(
    evaluate, real_bench, inspected, parked
):
    from inspect_ai.agent import react
    from inspect_ai.solver import generate

    from bench.evals import tools

    fly, heedless = repeating(parked), {"calls": [("act", {})]}
    inspected.script = lambda messages: heedless if last_view(messages)["over"] else fly(messages)
    real_bench("run", "suite:small.suite", "--seeds", 3, "--agent", f"model:{MODEL}", "--out", "sweep")
    swept = json.loads(next(Path("sweep").glob("runs/*/model-*/*/score.json")).read_text())
    headlines = [
        entry["headline"]
        for entry in json.loads(Path("sweep/index.json").read_text())["suites"][0]["entries"]
    ]
    assert (swept["outcome"], headlines) == ("victory", [100, 100, 0])
    for solver in (None, generate(), agent := react(tools=tools())):
        log = evaluate(solver=solver)
        (sample,), (scores,) = log.samples, log.results.scores
        run = run_of(sample)
        assert played(run.score) == played(swept)
        assert run.score["llm"]["messages"] == swept["turns"] + (solver is agent)
        assert sample.scores["referee"].metadata["score"] == run.score
        assert {name: each.value for name, each in scores.metrics.items()} == {"headline": 100, TASK: 100}
        assert rail(run)[1:3] == [("think", THOUGHT), ("say", PROSE)]
        assert run.events("agent_setup")[0]["model"] == MODEL
    assert real_bench("replay", run.dir, "--ui", "quiet").out.endswith("replay_match\n")


@pytest.mark.parametrize("is_own_solver", [True, False])
def test_a_providers_fault_is_a_samples_error_and_leaves_its_run_unfinished(
    evaluate, inspected, is_own_solver
):
    from inspect_ai.solver import generate

    inspected.script = refuser
    log = evaluate(solver=None if is_own_solver else generate())
    (sample,) = log.samples
    assert (log.status, "401" in sample.error.message, sample.scores or None) == ("error", True, None)
    run_of(sample).assert_whole("agent_error")


def test_a_run_that_meets_inspects_limit_is_scored_and_a_suite_that_lacks_one_has_no_headline(
    evaluate, inspected
):
    inspected.script = lambda _messages: {"calls": [("act", {"ticks": 1})]}
    log = evaluate(seeds=[3, 4], limit=1, token_limit=2000)
    run_of(log.samples[0]).assert_whole("agent_exit")
    assert math.isnan(log.results.scores[0].metrics["headline"].value)


def test_the_stock_suites_have_a_sample_for_each_task_and_seed(evaluate):
    from inspect_ai.util import registry_create

    from bench.tasks.suites import load_suite

    for name in ("frontier", "basics"):
        samples = registry_create("task", f"voidhelm/{name}", seeds="5").dataset
        assert [sample.metadata["task"] for sample in samples] == [*load_suite(name).tasks]
