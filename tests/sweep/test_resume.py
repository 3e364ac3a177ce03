"""A sweep that is stopped, killed, widened or aimed at the wrong folder loses nothing."""

import errno
import shutil
import signal
from pathlib import Path

import psutil
import pytest

from bench.sweep import plan, store
from bench.sweep.index import read_index
from bench.sweep.job import write_files
from tests.bench.harness import Run
from tests.sweep.harness import STALLS_IN, all_bytes, gone, index_in, steps_in, wait_for

QUITS_ONCE = """
    play = started()
    ask("note", usage={"cost": 1})
    ask("act", ticks=play)
    sys.exit(os.EX_TEMPFAIL) if play == 1 else ask("finish")
"""


@pytest.mark.parametrize("blow", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_sweep_goes_on_in_mid_run_and_nothing_outlives_it(
    sweep, monkeypatch, tmp_path_factory, blow
):
    scratch = tmp_path_factory.mktemp("s")
    monkeypatch.setenv("TMPDIR", str(scratch))
    argv = ["duel", "--agent", sweep.agent(STALLS_IN.format(plays=[2])), "--seeds", "0-2"]
    first = sweep.start(*argv)
    wait_for(Path("agent.py.acted-2").exists)
    assert "another sweep is running" in sweep(*argv).err
    family, finished = psutil.Process(first.pid).children(recursive=True), all_bytes("out/runs")
    first.send_signal(blow)
    assert first.wait() == {signal.SIGKILL: -9, signal.SIGINT: 130}[blow]
    assert "1 run" in sweep.bench("report", "out").err
    wait_for(lambda: all(map(gone, family)))
    assert (len(family), [*scratch.iterdir()]) == (7, [])
    assert sweep(*argv).status == 0
    assert [steps_in(run) for run in index_in()["runs"]] == [[1, 2], [1, 3, 6], [1, 5]]
    assert (index_in()["results"][0]["restarted"], Path("out", store.PLAYING).exists()) == (0, False)
    assert finished.items() < all_bytes("out/runs").items()


def test_a_run_goes_on_after_its_runner_is_killed(sweep):
    argv = ["duel", "--agent", sweep.agent(STALLS_IN.format(plays=[1])), "--seeds", 0]
    first = sweep.start(*argv)
    wait_for(Path("agent.py.acted-1").exists)
    family = psutil.Process(first.pid).children()
    next(child for child in family if "bench.sweep.runner" in child.cmdline()).kill()
    assert (first.wait(), index_in()["results"][0]["unfinished"]) == (1, 1)
    assert (sweep(*argv).status, steps_in(index_in()["runs"][0])) == (0, [1, 2, 4])


@pytest.mark.parametrize(
    ("harm", "steps", "restarted"),
    [
        (lambda audit: None, [1, 2, 4], 0),
        (lambda audit: shutil.rmtree(audit.parent), [1, 3], 1),
        (lambda audit: audit.write_text("no audit\n"), [1, 3], 1),
    ],
    ids=["kept", "deleted", "damaged"],
)
def test_a_failure_buys_no_fresh_try_and_a_lost_audit_is_told(sweep, harm, steps, restarted):
    argv = ["duel", "--agent", sweep.agent(QUITS_ONCE), "--seeds", 0]
    assert sweep(*argv).status == 1
    harm(Path("out", index_in()["failures"][0]["dir"], "audit.jsonl"))
    done, index = sweep(*argv), index_in()
    assert (done.status, steps_in(index["runs"][0]), index["results"][0]["restarted"]) == (
        0,
        steps,
        restarted,
    )
    assert ("restarted" in done.out, read_index(Path("out/index.json")).cost) == (bool(restarted), 2)


def test_a_deleted_run_is_played_again_and_its_row_says_so(sweep):
    argv = ["duel", "--agent", sweep.agent(QUITS_ONCE), "--seeds", 0]
    assert [sweep(*argv).status for _ in range(2)] == [1, 0]
    shutil.rmtree(Path("out", index_in()["runs"][0]["dir"]))
    assert "started again" in sweep(*argv).err
    # Not from the first try's audit, which would take back what followed it.
    assert (steps_in(index_in()["runs"][0]), index_in()["results"][0]["restarted"]) == ([1, 4], 1)


def test_a_branch_that_is_written_into_a_sweeps_folder_never_enters_its_results(sweep):
    argv = ["duel", "--agent", sweep.agent(QUITS_ONCE), "--seeds", 0]
    assert sweep(*argv).status == 1
    failed = Path("out", index_in()["failures"][0]["dir"])
    winner = sweep.agent("win()", "winner.py")
    branch = sweep.bench(
        "play", "--from", f"{failed}@1", "--agent", winner, "--out", "out/runs/duel/b/seed-0"
    )
    assert branch.score["outcome"] == "victory"
    # Where the sweep looks for the run to go on with, and without its end.
    ended = [event["event"] for event in branch.events()].index("run_end")
    Run(failed).rewrite(branch.events()[:ended])
    assert sweep(*argv).status == 0
    [run], [row] = index_in()["runs"], index_in()["results"]
    assert (run["score"]["outcome"], row["restarted"]) == ("none", 1)


def test_an_edited_program_is_never_pooled_with_its_old_runs(sweep):
    argv = ["duel", "--agent", sweep.agent("sys.exit('a typo')"), "--seeds", "0-1"]
    assert "before its first act" in sweep(*argv).err
    sweep.agent("open(__file__, 'a').write('# edited'); win()")
    assert "not the one that the sweep began with" in sweep(*argv).err
    assert [run["seed"] for run in index_in()["runs"]] == [0]
    assert "has changed since it played" in sweep(*argv).err


def test_other_rules_are_never_pooled(sweep, monkeypatch):
    assert sweep("duel", "--seeds", 0).status == 0
    monkeypatch.setattr(plan, "rules_digest", lambda: "other")
    assert "these are other" in sweep("duel", "--seeds", "0-1").err
    # The runner, like a worker, has the rules as they are installed.
    done = sweep("duel", "--seeds", 0, "--baseline", "out", out="new")
    assert (done.status, "with rules other" in done.err, index_in("new")["runs"]) == (1, True, [])
    assert all(said.startswith("The baseline was played under other rules") for said in (done.out, done.err))


def test_a_sweep_of_format_1_opens_whole(sweep):
    """The folder is as release 0.1.0 left it. Never write it again."""
    shutil.copytree(Path(__file__).with_name("sweep_format_1"), "out")
    Path("out/report.html").unlink()
    before, index = all_bytes(), read_index(Path("out/index.json"))
    assert (len(index.runs), len(index.failures), index.cost) == (1, 3, 1.0)
    done = sweep.bench("report", "out")
    assert (done.status, "0/2  0% to 50%" in done.out, "restarted" in done.out) == (0, True, True)
    page = Path("out/report.html").read_text()
    assert (page.count('"rows":[['), "its provider failed" in page) == (2, True)
    assert "bench report out" in sweep("duel").err
    assert before.items() < all_bytes().items()
    assert "not a sweep's folder" in sweep.bench("report", "out/runs").err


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
        if "score.json" in files:
            raise OSError(errno.ENOSPC, "No space left on device")
        write_files(folder, files)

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

    # A run's folder is proof enough that it was played.
    Path("out/index.json").write_bytes(stale)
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
    Path("out/index.json").write_text('{"format": 3}')
    assert "index format 3" in sweep("duel").err
    assert Path("out/report.html").read_text() == "mine"
