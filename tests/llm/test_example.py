import os
import shlex
import sys
from pathlib import Path

import pytest

from tests.llm.checks import USD_IN, USD_OUT, assert_billed_for, assert_nowhere, rail
from tests.llm.model import KEY, PROSE, THOUGHT, refuser

EXAMPLE = Path(__file__).resolve().parents[2] / "examples" / "openai_agent.py"


@pytest.fixture
def seat(model, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", model.url)
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    program = shlex.join([sys.executable, str(EXAMPLE)])
    return "--agent", f"cmd:{program} --model ace --usd-in {USD_IN} --usd-out {USD_OUT}"


def test_the_example_agent_wins_the_hunt(real_bench, model, seat):
    run = real_bench("play", "hunt", "--seed", 7, *seat)
    run.assert_whole("outcome")
    assert run.score["outcome"] == "victory"
    assert rail(run)[4:6] == [("think", THOUGHT), ("say", PROSE)]
    assert model.tool_results[1].startswith('{"error": "gesture 0:')
    assert_billed_for(len(model.requests), run)
    assert len(EXAMPLE.read_text().splitlines()) < 100


def test_it_tells_a_providers_failure_from_its_own_and_leaks_no_key(bench, model, seat):
    model.script = refuser
    run = bench.play(*seat)
    assert f"status {os.EX_TEMPFAIL}" in run.err
    assert "Incorrect key provided: [redacted]" in (run.dir / "agent.log").read_text()
    assert_nowhere(KEY, run)
