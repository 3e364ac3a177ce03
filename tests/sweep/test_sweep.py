"""What a sweep counts, what it sets apart, and what it refuses."""

import json
import os
import pty
from pathlib import Path
from types import SimpleNamespace

import pytest

from bench.sweep import runner_process
from engine.protocol.release import rules_digest
from tests.sweep.harness import all_bytes, index_in


def test_a_sweep_plays_every_agent_on_every_seed_and_its_runs_replay(sweep):
    Path("my duel.content.ron").write_text("[]")
    done = sweep(
        "my duel.content.ron", "--agent", "baseline", "--agent", "idle", "--seeds", "3,5", "--jobs", 2
    )
    index = index_in()
    assert (done.status, index["format"], len(index["runs"])) == (0, 2, 4)
    assert index["rules"] == rules_digest()
    assert [(row["agent"], row["wins"], row["runs"]) for row in index["results"]] == [
        ("baseline", 2, 2),
        ("idle", 0, 2),
    ]
    assert "34% to 100%" in done.out
    assert "4/4" in done.err
    Path("my duel.content.ron").unlink()
    assert "replay_match" in sweep.bench("replay", Path("out", index["runs"][0]["dir"])).out


@pytest.mark.parametrize(
    ("argv", "cause"),
    [
        (["duel", "--seeds", "9-0"], "runs upwards"),
        (["duel", "--seeds", "0,0"], "seed 0 twice"),
        (["duel", "--seeds", "0-5,3-9"], "seed 3 twice"),
        (["duel", "--scheduler", "tls://127.0.0.1:1"], "needs TLS settings"),
        (["duel", "--seeds", "a"], "write seeds as"),
        (["duel", "--seeds", "0-99999999999999"], "at most 50,000"),
        (["duel", "task:nothing"], "unknown task"),
        (["duel", "missing.ron"], "no such file"),
        (["task:park", "task:park:normal"], "give each once"),
        (["duel", "--agent", "idle", "--agent", "idle"], "give each once"),
        (["duel", "--agent", "idle", "--agent", "nobody"], "unknown agent"),
        (["duel", "--agent", "cmd:./missing"], "there is no program"),
        (["duel", "--agent", "reference"], "flies only tasks"),
        (["duel", "--agent", "mcp"], "only with `bench play`"),
        (["duel", "--jobs", "0"], "--jobs"),
        (["duel", "--max-cost", "nan"], "not an amount"),
        (["duel", "--baseline", "missing.json"], "No such file"),
        (["duel", "--baseline", __file__], "not the index of a sweep"),
    ],
)
def test_bad_input_is_refused_before_anything_is_written(sweep, argv, cause):
    done = sweep(*argv)
    assert (done.status, cause in done.err, Path("out").exists()) == (1, True, False), done.err


def test_a_target_that_the_game_cannot_load_is_refused(real_sweep):
    done = real_sweep("hutn")
    assert (done.status, "cannot play hutn" in done.err, Path("out").exists()) == (1, True, False)


def test_a_target_with_no_victory_has_no_win_rate(real_sweep):
    done = real_sweep("range", "hunt", "--agent", "idle", "--seeds", 0, "--ticks", 2)
    assert [row["win_rate"] for row in index_in()["results"]] == [None, 0.0]
    assert "no Victory" in done.out


def test_failures_are_unfinished_and_resumed_but_a_crash_in_flight_and_a_cheat_are_losses(sweep):
    agent = sweep.agent("""
        play = started()
        ask("note", usage={"input": 10, "cost": 1})
        if play == 1:
            sys.exit(1)
        ask("act", gestures=[{"command": "cheats enable"}] * (play == 4))
        if play in (2, 3):
            sys.exit(os.EX_TEMPFAIL if play == 2 else 1)
        win()
    """)
    done = sweep("duel", "--agent", agent, "--seeds", "1-5")
    (row,) = index_in()["results"]
    assert (done.status, row["runs"], row["unfinished"], row["cheated"], row["wins"]) == (1, 3, 2, 1, 1)
    assert "before its first act" in done.err
    assert "its provider failed" in done.err
    done = sweep("duel", "--agent", agent, "--seeds", "1-5")
    (row,) = index_in()["results"]
    assert (done.status, row["runs"], row["failed"], row["wins"], len(sweep.starts())) == (0, 5, 0, 3, 7)
    assert len(index_in()["failures"]) == 2
    assert "$7.00" in Path("out/report.html").read_text()


def test_an_agent_that_is_ended_from_outside_is_no_loss_but_one_that_aborts_is(sweep):
    agent = sweep.agent("""
        import resource, signal
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        ask("act")
        signal.raise_signal((signal.SIGKILL, signal.SIGTERM, signal.SIGABRT)[started() - 1])
    """)
    assert "it was ended from outside" in sweep("duel", "--agent", agent, "--seeds", "0-2").err
    assert [[run["seed"] for run in index_in()[part]] for part in ("failures", "runs")] == [[0, 1], [2]]


def test_a_game_that_dies_is_no_loss(sweep, script_game):
    script_game(die_at=5)
    assert sweep("duel", "--seeds", 0).status == 1
    index = index_in()
    assert (index["runs"], index["failures"][0]["failure"]["kind"]) == ([], "game")
    assert "the reactor melted" in Path("out/report.html").read_text()


@pytest.mark.parametrize(("harm", "cause"), [("kill", "killed by signal 9"), ("suspend", "hung")])
def test_a_referee_that_crashes_or_hangs_costs_only_its_run(sweep, monkeypatch, harm, cause):
    # The watcher's clock stands still, until it leaps a day when the referee has been stopped.
    clock = SimpleNamespace(monotonic=lambda: 86400 * Path("suspend").exists())
    monkeypatch.setattr(runner_process, "time", clock)
    agent = sweep.agent(f"""
        if started() == 1:
            import signal
            ask("observe")
            referee = int(open(f"/proc/{{os.getppid()}}/stat").read().rpartition(")")[2].split()[1])
            os.kill(referee, signal.{"SIGKILL" if harm == "kill" else "SIGSTOP"})
            open("{harm}", "w")
        win()
    """)
    assert cause in sweep("duel", "--agent", agent, "--seeds", "0-1").err
    index = index_in()
    assert [[run["seed"] for run in index[part]] for part in ("failures", "runs")] == [[0], [1]]


def test_max_cost_stops_starting_runs_and_remembers_what_was_spent(sweep):
    agent = sweep.agent('started(); ask("note", usage={"cost": 0.4})')
    for _ in range(2):
        done = sweep("duel", "--agent", agent, "--max-cost", "0.8")
        assert (done.status, len(sweep.starts())) == (0, 2)
        assert "$0.80 has reached --max-cost: 8 runs" in done.err


def test_a_file_edited_during_the_sweep_is_played_as_it_was(sweep):
    Path("duel.ron").write_text("[]")
    assert (
        sweep("duel.ron", "--agent", sweep.agent('open("duel.ron", "a").write(" ")'), "--seeds", "0-1").status
        == 0
    )
    assert len({run["content_hash"] for run in index_in()["runs"]}) == 1


def test_no_key_reaches_the_folder_or_the_terminal_and_a_new_key_resumes(sweep, monkeypatch):
    keys = ["from-the-environment", "from-the-line-1", "sk-fromAFile0123456789abcdef", "from-the-line-2"]
    monkeypatch.setenv("PROVIDER_API_KEY", keys[0])
    agent = sweep.agent(f"""
        leak = "\\n".join([os.environ["PROVIDER_API_KEY"], sys.argv[2], "{keys[2]}"])
        print(leak)
        ask("note", say=leak, think=leak)
        ask("act")
        ask("finish", report=leak)
    """)
    first = sweep("duel", "--agent", f"{agent} --api-key {keys[1]}", "--seeds", 0)
    second = sweep("duel", "--agent", f"{agent} --api-key {keys[3]}", "--seeds", "0-1")
    refused = sweep("duel", "--agent", f"cmd:./missing --api-key {keys[1]}", out="other")
    assert (first.status, second.status, refused.status, "Resuming" in second.err) == (0, 0, 1, True)
    said = "".join(done.out + done.err for done in (first, second, refused))
    kept = said + "".join(f"{path}{data}" for path, data in all_bytes().items())
    assert [key for key in keys if key in kept] == []
    run = Path("out", index_in()["runs"][0]["dir"])
    assert json.loads((run / "score.json").read_text())["agent_report"].split() == ["[redacted]"] * 3
    assert "replay_match" in sweep.bench("replay", run).out


def test_a_terminal_gets_a_bar_and_an_agents_name_stays_text(sweep):
    agent = sweep.agent("win()") + " '[bold]\x1b]0;title\x07'"
    ours, theirs = pty.openpty()
    main = "import sys; from bench.cli import main; main(sys.argv[1:])"
    argv = ["run", "duel", "--agent", agent, "--seeds", 0, "--out", "out"]
    sweep.spawn("-c", main, *argv, stderr=theirs, env=os.environ | {"TERM": "xterm", "COLUMNS": "120"}).wait()
    shown = os.read(ours, 1 << 16).decode()
    os.close(ours), os.close(theirs)
    assert ("━" in shown, "[bold]" in shown, "\x1b]" in shown) == (True, True, False)
