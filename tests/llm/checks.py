"""What every model's seat must leave behind."""

import pytest

from bench.film.timeline import Story
from tests.llm.model import CACHED_TOKENS, INPUT_TOKENS, OUTPUT_TOKENS

USD_IN, USD_OUT = 2, 10


def rail(run):
    return [(row.lane, row.text) for row in Story(run.audit).rows]


def assert_nowhere(key, run):
    files = {path.name: path.read_text() for path in run.dir.rglob("*") if path.is_file()}
    assert {"audit.jsonl", "score.json", "agent.log", "game.log"} <= set(files)
    assert [name for name, text in {**files, "out": run.out, "err": run.err}.items() if key in text] == []


def assert_billed_for(calls, run):
    assert run.score["llm"] == {
        "messages": calls,
        "input": calls * INPUT_TOKENS,
        "output": calls * OUTPUT_TOKENS,
        "cache_read": calls * CACHED_TOKENS,
        "cache_write": 0,
        "cost": pytest.approx(
            calls * ((INPUT_TOKENS + CACHED_TOKENS) * USD_IN + OUTPUT_TOKENS * USD_OUT) / 1e6
        ),
    }
