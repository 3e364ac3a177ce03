"""Tasks through the real referee."""

from contextlib import suppress
from itertools import islice

import pytest

from bench.tasks import BASICS, make_task
from engine import Game
from engine.core.errors import InputError
from tests.bench.conftest import real_bench

__all__ = ["real_bench"]


def play(bench, target, agent, seed=0, *flags):
    return bench("play", target, "--agent", agent, "--seed", seed, "--ui", "quiet", *flags)


def wins(lines, name, seed):
    """Whether these channel lines win a seed's layout."""
    game = Game(ron=make_task(name, "normal", seed).text, seed=seed, hold_outcome=True)

    def run_to(tick):
        while game.core.tick < tick:
            with suppress(InputError):
                game.step(tick - game.core.tick)

    for line in sorted((line for line in lines if len(line) > 1), key=lambda line: line["tick"]):
        run_to(line["tick"] - 1)
        game.send({key: value for key, value in line.items() if key != "tick"})
    run_to(lines[-1]["tick"])
    return (game.snapshot()["mission"]["outcome"] or {}).get("kind") == "Victory"


@pytest.mark.parametrize("name", BASICS)
def test_the_reference_wins_and_its_inputs_lose_on_most_other_seeds(real_bench, name):
    run = play(real_bench, f"task:{name}", "reference")
    assert (run.status, run.err, run.score["outcome"], run.score["bad_lines"]) == (0, "", "victory", 0)
    assert run.score["objectives_completed"] == run.score["objectives_seen"]
    lines = [event["line"] for event in run.events("channel_out")]
    assert wins(lines, name, 0)
    losing = (seed for seed in (1, 2, 3) if not wins(lines, name, seed))
    assert len(list(islice(losing, 2))) == 2


@pytest.mark.parametrize("name", ["park", "orbit", "slingshot", "dock"])
def test_the_reference_wins_the_hard_flying(real_bench, name):
    assert play(real_bench, f"task:{name}:hard", "reference").score["outcome"] == "victory"


@pytest.mark.parametrize("name", ["park", "orbit", "dock", "duel"])
def test_the_naive_pilot_wins_an_easy_task(real_bench, name):
    score = play(real_bench, f"task:{name}:easy", "naive").score
    assert (score["outcome"], score["points"], score["bad_lines"]) == ("victory", 100, 0)


def test_a_task_brings_its_goal_and_budget_and_replays_from_its_moved_directory(real_bench):
    task, run = make_task("dock", "easy", 5), play(real_bench, "task:dock:easy", "idle", 5)
    start = run.events("run_start")[0]
    assert start["task"] == {"name": "dock", "difficulty": "easy", "version": task.version}
    assert (start["goal"], run.score["ticks"], run.score["outcome"]) == (task.goal, task.budget.ticks, "none")
    assert (run.dir / start["content"]["scenario"]).read_text() == task.text
    assert "replay_match" in real_bench("replay", run.dir.rename("moved"), "--ui", "quiet").out


def test_a_flag_replaces_only_its_own_budget(real_bench):
    budget = play(real_bench, "task:park:easy", "idle", 0, "--ticks", 20).events("run_start")[0]["budget"]
    assert (budget["ticks"], budget["turns"]) == (20, make_task("park", "easy").budget.turns)


def test_random_follows_the_seed_and_is_never_refused(real_bench):
    runs = [play(real_bench, "task:park:easy", "random", seed) for seed in (1, 1, 2)]
    first, again, other = ([event["request"] for event in run.events("agent_request")] for run in runs)
    assert first == again != other
    assert {(run.status, run.score["bad_lines"]) for run in runs} == {(0, 0)}
    assert "victory" not in [run.score["outcome"] for run in runs]


@pytest.mark.parametrize(
    ("argv", "told"),
    [
        (["task:dok"], "use park, orbit"),
        (["task:dock:"], "use easy, normal, hard"),
        (["task:dock:brutal"], "has no level 'brutal'"),
        (["task:dock", "--mod", "."], "leave out --mod"),
        (["hunt", "--agent", "reference"], "flies only tasks"),
    ],
)
def test_bad_usage_is_refused_before_anything_starts(real_bench, tmp_path, argv, told):
    run = real_bench("play", *argv)
    assert (run.status, told in run.err, list(tmp_path.iterdir())) == (1, True, [])
