"""Sweeps on a real Dask scheduler with two workers, all on loopback."""

import json
import signal
import socket
from pathlib import Path

import psutil
import pytest
from distributed import Client

from bench.sweep import cluster
from tests.bench.conftest import FAKE_GAME_PATH
from tests.sweep.harness import STALLS_IN, Sweeper, gone, index_in, scores_in, steps_in, wait_for

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    """The scheduler's address and the workers, each of which runs in a folder of its own."""
    home = tmp_path_factory.mktemp("scheduler")
    with Sweeper(None) as owner, pytest.MonkeyPatch.context() as patch:
        patch.setenv("PYTHONPATH", FAKE_GAME_PATH)
        flags = [*LOOPBACK, "--port", 0, "--scheduler-file", "address.json"]
        owner.spawn("-m", "distributed.cli.dask_scheduler", *flags, cwd=home)
        file = home / "address.json"
        address = json.loads(wait_for(lambda: file.exists() and file.read_text()))["address"]
        flags = [address, *LOOPBACK, "--nthreads", 1, "--no-nanny", "--local-directory", "."]
        workers = [
            owner.spawn("-m", "distributed.cli.dask_worker", *flags, cwd=tmp_path_factory.mktemp("worker"))
            for _ in range(2)
        ]
        with Client(address, set_as_default=False) as client:
            client.wait_for_workers(2, timeout=120)
        yield address, workers


def test_dask_gives_the_same_scores_and_resumes_after_ctrl_c_a_killed_sweep_and_a_lost_worker(sweep, dask):
    address, workers = dask
    # Only the sweep can see this file by the name that it is given.
    Path("mine.content.ron").write_text("[]")
    argv = ["mine.content.ron", "task:park", "--agent", "random", "--seeds", "0-1", "--ticks", 60]
    for out, flags in {"here": ["--jobs", 2], "dask": ["--scheduler", address, "--jobs", 1]}.items():
        done = sweep(*argv, *flags, out=out)
        assert done.status == 0, done.err
    assert scores_in("here") == scores_in("dask")
    assert [row["win_rate"] for row in index_in("dask")["results"]] == [None, 0.0]
    assert len({score["wall_seconds"] for score in scores_in("dask").values()}) == 2
    assert len({run["content_hash"] for run in index_in("dask")["runs"]}) == 3

    agent = sweep.agent(STALLS_IN.format(plays=[1, 2, 3]))
    argv = ["duel", "--agent", agent, "--seeds", 0, "--scheduler", address]
    for play, tick, blow, status in ((1, 2, "interrupt", 130), (2, 4, "kill", -9), (3, 7, "worker", 1)):
        running = sweep.start(*argv)
        wait_for(Path(f"agent.py.acted-{play}").exists)
        step = f'"event":"channel_in","tick":{tick},'
        wait_for(lambda step=step: any(step in file.read_text() for file in Path("out").rglob("audit.jsonl")))
        stalled = psutil.Process(sweep.starts()[-1])
        parents = {parent.pid for parent in stalled.parents()}
        victim = next(worker for worker in workers if worker.pid in parents) if blow == "worker" else running
        victim.send_signal(signal.SIGINT if blow == "interrupt" else signal.SIGKILL)
        assert (running.wait(), len(sweep.starts())) == (status, play)
        wait_for(lambda stalled=stalled: gone(stalled))
    assert (sweep(*argv).status, steps_in(index_in()["runs"][0])) == (0, [1, 2, 4, 7, 11])
    assert index_in()["results"][0]["restarted"] == 0


def test_a_scheduler_that_is_not_there_is_refused(sweep, monkeypatch):
    monkeypatch.setattr(cluster, "CONNECT_S", 0.2)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        done = sweep("duel", "--scheduler", f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
    assert (done.status, "cannot reach a Dask scheduler" in done.err, Path("out").exists()) == (
        1,
        True,
        False,
    )
    assert "cannot reach" in sweep("duel", "--scheduler", "127.0.0.1:port").err
