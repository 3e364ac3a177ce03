"""A sweep that is stopped, killed, widened or aimed at the wrong folder loses nothing."""

import errno
import shutil
import signal
from pathlib import Path

import psutil
import pytest

from bench.sweep import store
from tests.sweep.harness import all_bytes, gone, index_in, wait_for

STALLS_ONCE = """
    if started() == 3:
        time.sleep(600)
    win()
"""


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT])
def test_resuming_repeats_no_finished_run_and_nothing_outlives_the_sweep(
    sweep, monkeypatch, tmp_path_factory, blow
):
    scratch = tmp_path_factory.mktemp("s")
    monkeypatch.setenv("TMPDIR", str(scratch))
    argv = ["duel", "--agent", sweep.agent(STALLS_ONCE), "--seeds", "0-3"]
    first = sweep.start(*argv)
    wait_for(lambda: len(sweep.starts()) == 3)
    assert "another sweep is running" in sweep(*argv).err
    family, finished = psutil.Process(first.pid).children(recursive=True), all_bytes("out/runs")
    first.send_signal(blow)
    assert first.wait() == {signal.SIGKILL: -9, signal.SIGINT: 130}[blow]
    left = all_bytes()
    wait_for(lambda: all(map(gone, family)))
    assert (len(family), all_bytes(), [*scratch.iterdir()]) == (6, left, [])
    assert sweep(*argv).status == 0
    assert ([run["seed"] for run in index_in()["runs"]], len(sweep.starts())) == ([0, 1, 2, 3], 5)
    assert finished.items() < all_bytes("out/runs").items()


def test_a_sweep_that_is_killed_while_it_tries_its_targets_leaves_no_folder(
    sweep, script_game, monkeypatch, tmp_path_factory
):
    monkeypatch.setenv("TMPDIR", str(scratch := tmp_path_factory.mktemp("s")))
    script_game(mute=True)
    running = sweep.start("duel")
    wait_for(lambda: [*scratch.glob("*/game.log")])
    running.kill()
    wait_for(lambda: not [*scratch.iterdir()])


def test_a_full_folder_stops_the_sweep_with_advice_and_it_resumes(sweep, monkeypatch):
    def no_room(folder, files):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(store, "write_files", no_room)
        done = sweep("duel", "--seeds", 0)
    assert (done.status, index_in()["runs"]) == (1, [])
    assert "seed-0: No space left on device\nThe finished runs are kept" in done.err
    assert (sweep("duel", "--seeds", 0).status, len(index_in()["runs"])) == (0, 1)


def test_a_sweep_may_grow_but_not_change(sweep):
    Path("duel.ron").write_text("[]")
    agent = sweep.agent("started(); win()")
    assert sweep("duel.ron", "--agent", agent, "--seeds", 1).status == 0
    stale = Path("out/index.json").read_bytes()
    wider = ["--agent", "baseline", "--agent", agent, "--seeds", "0-1"]
    assert sweep("./duel.ron", *wider).status == 0
    assert (len(index_in()["runs"]), len(sweep.starts())) == (4, 2)

    # Either the index or the run's folder is proof enough that it was played.
    Path("out/index.json").write_bytes(stale)
    shutil.rmtree(Path("out", index_in()["runs"][0]["dir"]))
    assert sweep("duel.ron", *wider).status == 0
    assert (len(index_in()["runs"]), len(sweep.starts())) == (4, 2)

    before = all_bytes()
    refusals = [
        ("the target duel", sweep("other", *wider)),
        ("the agent 'baseline'", sweep("duel.ron", *wider[2:])),
        ("the seeds 0-1", sweep("duel.ron", *wider[:-1], "1-5")),
        ("--ticks 18000", sweep("duel.ron", *wider, "--ticks", 50)),
        ("another --goal", sweep("duel.ron", *wider, "--goal", "Lose.")),
    ]
    Path("duel.ron").write_text("[ ]")
    for cause, done in [*refusals, ("other content", sweep("duel.ron", *wider))]:
        assert (done.status, "holds another sweep" in done.err, cause in done.err) == (1, True, True), (
            done.err
        )
    assert all_bytes() == before


def test_a_folder_of_other_things_is_left_alone(sweep):
    Path("out").mkdir()
    Path("out/report.html").write_text("mine")
    assert "holds no sweep" in sweep("duel").err
    Path("out/index.json").write_text('{"format": 2}')
    assert "index format 2" in sweep("duel").err
    assert Path("out/report.html").read_text() == "mine"
