from pathlib import Path

import pytest

from bench.sweep.estimate import tokens_of_run
from tests.llm.conftest import PARK
from tests.llm.model import repeating

SEAT = "model:openai-api/local/ace@off,usd_in=2,usd_out=10,usd_cache_read=0.2"


def test_a_dry_run_calls_no_model_and_comes_near_what_the_same_turns_then_use(real_bench, inspected, parked):
    dry = real_bench("run", "task:park:easy", "--agent", SEAT, "--seeds", "3-4", "--trials", 5, "--dry-run")
    assert (dry.status, inspected.authorizations, [*Path().iterdir()]) == (0, set(), [])
    row = dict(
        zip(
            *(line.replace(",", "").replace("$", "").split() for line in dry.out.splitlines()[:2]),
            strict=True,
        )
    )
    inspected.context, inspected.script = 10**6, repeating(parked)
    score = real_bench("play", *PARK, "--agent", SEAT).score
    assert (int(row["runs"]), int(row["turns"])) == (10, 10 * score["turns"])
    assert 1 < int(row["input"]) / 10 / score["llm"]["input"] < 2
    assert float(row["uncached"]) == pytest.approx(
        (2 * int(row["input"]) + 10 * int(row["output"])) / 1e6, abs=0.01
    )
    assert float(row["cost"]) < float(row["uncached"])


def test_a_long_run_is_reckoned_with_its_compactions():
    small, large = (tokens_of_run([300] * 400, 1500, 100, context) for context in (32_000, 10**6))
    assert small.cached < 400 * 24_000 < large.cached
    assert small.output > large.output == 400 * 100


def test_a_limit_on_cost_is_refused_for_a_model_that_has_no_prices(bench):
    run = bench("run", "duel", "--agent", "model:openai-api/local/ace", "--max-cost", 5, "--out", "out")
    assert (run.status, "usd_in" in run.err, Path("out").exists()) == (1, True, False)
