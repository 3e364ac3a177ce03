"""Seats a reference pilot through the real referee, and reads back what the world did."""

import shlex
import sys
from pathlib import Path

from tests.support import scenario_text

MOST_TURNS, MOST_TICKS = 200, 12_000
"""Two thirds of the default budgets."""


def stage(*objects):
    Path("scene.content.ron").write_text(scenario_text(*objects))
    return "scene.content.ron"


def seat(bench, scenario, *words, flags=()):
    agent = "cmd:" + shlex.join([sys.executable, "-m", "bench.pilots", *words])
    run = bench("play", scenario, "--seed", 7, "--ui", "quiet", "--agent", agent, *flags)
    assert (run.status, run.score["bad_lines"]) == (0, 0), run.err + (run.dir / "agent.log").read_text()
    return run


def fly(bench, scenario, *words):
    """A run that stayed well inside its budgets, and said what it was doing."""
    run = seat(bench, scenario, *words)
    score = run.score
    assert score["agent_status"] == "done", score["agent_report"]
    assert (score["turns"] <= MOST_TURNS, score["ticks"] <= MOST_TICKS) == (True, True)
    assert len(run.events("agent_text")) >= 2
    return run


def views(run):
    """What the referee saw after each step."""
    return [step["observation"] | {"tick": step["tick"]} for step in run.events("channel_in")]


def by_id(things, id):
    return next((thing for thing in things if thing["id"] == id), None)


def seen_body(view, id):
    return by_id(view["bodies"]["near"] + view["bodies"]["in_the_way"], id)
