import os
from functools import partial
from pathlib import Path

import pytest

from bench.commands import deck
from content.catalog import load_catalog
from tests.bench.harness import Run

QUITTER = """
with Client() as ship:
    ship.act(ticks=2)
    ship.finish("gave_up")
"""


def test_the_deck_has_twelve_plays_on_installed_scenarios(real_bench):
    plays = deck.load_deck().plays
    listed = real_bench("plays", "--list").out.splitlines()
    assert [line.split()[0] for line in listed] == list(plays)
    assert len(plays) == 12
    assert {play.scenario for play in plays.values()} <= set(load_catalog().scenarios)


def test_a_play_leaves_its_run_frames_movie_and_log(real_bench, monkeypatch):
    bench = real_bench
    monkeypatch.setattr(deck, "Recording", partial(deck.Recording, size=(64, 64), graphics="low"))
    run = bench("plays", "dock", "--agent", bench.agent(QUITTER), "--out", "deck")
    left = sorted(path.name for path in Path("deck").iterdir())
    assert (run.status, left) == (0, ["dock", "dock-launch.log", "dock-run", "dock.mp4"])
    assert run.out.splitlines()[1].startswith("dock             outcome none, ended by finish, 3 ticks")
    start = Run(Path("deck/dock-run")).events("run_start")[0]
    assert (start["scenario"], start["seed"], start["goal"]) == ("docking", 7, deck.load_deck().goal("dock"))
    assert start["budget"] == {"ticks": 14000, "turns": 120, "deadline": 1800}

    again = bench("plays", "ram", "dock", "--agent", "idle", "--out", "deck")
    assert (again.status, "already holds the play dock" in again.err) == (2, True)
    assert sorted(path.name for path in Path("deck").iterdir()) == left


def test_a_failed_play_is_reported_and_the_next_still_runs(bench):
    run = bench("plays", "cheese", "dock", "--no-record", "--agent", "cmd:false")
    lines = run.out.splitlines()[1:]
    assert (run.status, [line.split()[0] for line in lines]) == (1, ["cheese", "dock"])
    assert lines[0].endswith(f"FAILED: see {run.dir}/cheese-launch.log")
    assert "Use only your four tools" in Run(run.dir / "cheese-run").events("run_start")[0]["goal"]


def test_a_signal_stops_the_deck_with_its_play(bench):
    agent = bench.agent(f"os.kill({os.getpid()}, signal.SIGTERM); time.sleep(600)")
    run = bench("plays", "cheese", "dock", "--no-record", "--agent", agent)
    Run(run.dir / "cheese-run").assert_whole("interrupted")
    assert (run.status, (run.dir / "dock-run").exists()) == (143, False)


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        ([], "name the plays"),
        (["dock", "crave"], "did you mean carve"),
        (["all", "--seed", "x"], "--seed"),
        (["all", "--agent", "mcp"], "only with `bench play`"),
        (["all", "--agent", "reference"], "only tasks"),
        (["all"], "make pi"),
    ],
)
def test_bad_usage_exits_2_before_anything_starts(real_bench, monkeypatch, argv, cause):
    monkeypatch.setenv("NOVA_BENCH_PI", "./nowhere")
    run = real_bench("plays", *argv)
    assert (run.status, cause in run.err, list(Path().iterdir())) == (2, True, [])
