import os

from tests.llm.checks import assert_nowhere, rail
from tests.llm.conftest import EXAMPLE
from tests.llm.model import KEY, OUTPUT_TOKENS, PROSE, THOUGHT, refuser


def test_the_example_agent_wins_the_hunt(real_bench, model, example_seat):
    run = real_bench("play", "hunt", "--seed", 7, *example_seat)
    run.assert_whole("outcome")
    assert run.score["outcome"] == "victory"
    assert rail(run)[3:5] == [("think", THOUGHT), ("say", PROSE)]
    assert model.tool_results[1].startswith('{"error":"gesture 0:')
    assert run.score["llm"]["output"] == len(model.requests) * OUTPUT_TOKENS
    assert len(EXAMPLE.read_text().splitlines()) < 70


def test_it_tells_a_providers_failure_from_its_own_and_leaks_no_key(bench, model, example_seat):
    model.script = refuser
    run = bench.play(*example_seat)
    assert f"status {os.EX_TEMPFAIL}" in run.err
    assert "Incorrect key provided: [redacted]" in (run.dir / "agent.log").read_text()
    assert_nowhere(KEY, run)
