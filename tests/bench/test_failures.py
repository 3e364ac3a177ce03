"""However an agent, the game or the user breaks a run, it leaves a whole score, an audit and no process."""

import errno
import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import closing
from pathlib import Path
from unittest.mock import Mock

import pytest

from bench.agents import command, process
from bench.referee import process as game
from bench.referee import referee
from bench.referee.switchboard import Switchboard
from bench.runs import consistency
from bench.support import journal
from bench.support.journal import Journal
from bench.support.scratch import Scratch
from tests.bench.harness import Run, is_running
from tools import chaos

BENCH = [sys.executable, "-c", "import sys; from bench.cli import main; sys.exit(main(sys.argv[1:]))"]


@pytest.fixture
def impatient(monkeypatch):
    monkeypatch.setattr(command, "LINGER_S", 0.1)
    monkeypatch.setattr(command, "STOP_S", 0.1)


def wait_until(condition):
    give_up_at = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < give_up_at
        time.sleep(0.01)


def test_an_agent_that_crashes_fails_the_play(bench):
    run = bench.play(agent="Client().act(); 1 / 0")
    run.assert_whole("agent_exit")
    assert (run.status, run.score["ticks"]) == (1, 31)
    assert "exited with status 1" in run.err
    assert "ZeroDivisionError" in (run.dir / "agent.log").read_text()


@pytest.mark.parametrize(
    ("agent", "ended_by"), [("pass", "agent_exit"), ("Client().finish(); 1 / 0", "finish")]
)
def test_a_clean_exit_or_a_crash_after_the_end_is_no_failure(bench, agent, ended_by):
    run = bench.play(agent=agent)
    run.assert_whole(ended_by)
    assert run.status == 0


def test_an_agent_that_cannot_start_is_named(bench):
    run = bench.play("--agent", "cmd:./no-such-pilot --fast")
    run.assert_whole("agent_error: cannot start ./no-such-pilot: No such file")
    assert (run.status, run.dir.name) == (1, "cmd-no-such-pilot-1")


def test_what_an_agent_asks_just_before_it_exits_still_counts(bench):
    run = bench.play(agent="""connect().sendall(b'{"act":{}}\\n' * 9 + b'{"finish":{}}\\n'); os._exit(0)""")
    assert (run.score["turns"], run.score["ended_by"]) == (9, "finish")


@pytest.mark.parametrize(
    "agent",
    [
        "signal.signal(signal.SIGTERM, signal.SIG_IGN); time.sleep(600)",
        """connect().sendall(b'{"observe":{}}\\n' * 1_000_000)""",
        "while True: Client().observe()",
    ],
    ids=["hangs", "never reads", "floods"],
)
def test_the_deadline_ends_an_agent_that(bench, impatient, agent):
    run = bench.play("--deadline", 0.5, "--ui", "quiet", agent=agent)
    run.assert_whole("deadline")
    assert run.status == 0


def test_one_stuck_connection_holds_up_no_other(bench):
    agent = """
        stuck, silent = connect(), connect()
        stuck.sendall(b'{"observe":{}}\\n' * 2000)
        silent.sendall(b'{"act":')
        for _ in range(400):
            Client().observe()
        keep(Client().act()["tick"])
    """
    assert bench.play("--ui", "quiet", agent=agent).kept == [31]


def test_a_line_past_the_limit_gets_one_error_and_the_connection_goes_on(bench):
    agent = """
        connection = connect()
        connection.sendall(b"x" * 5_000_000 + b'\\n{"act":{}}\\n')
        replies = connection.makefile()
        keep([json.loads(replies.readline()) for _ in range(2)])
    """
    run = bench.play(agent=agent)
    ((refusal, reply),) = run.kept
    assert "at most 1048576 bytes" in refusal["error"]
    assert reply["ok"]["tick"] == 31
    assert run.audit.stat().st_size < 20_000


def test_an_agent_that_never_closes_its_connections_can_still_play(bench):
    agent = """
        leaked = [connect() for _ in range(200)]
        keep(Client().act()["tick"])
        keep(json.loads(leaked[0].makefile().readline())["error"])
    """
    tick, eviction = bench.play(agent=agent).kept
    assert tick == 31
    assert "more than 64 connections" in eviction


def test_free_requests_cannot_swell_the_audit(bench, monkeypatch):
    for module in (referee, consistency):
        monkeypatch.setattr(module, "FREE_AUDIT_BYTES", 50_000)
    agent = """
        ship = Client()
        for _ in range(500):
            ship.observe()
            ship.note("blah " * 200, usage={"input": 1})
            ask(b"nonsense")
        ship.act()
        ship.finish(report="Still here.")
    """
    run = bench.play("--ui", "quiet", agent=agent)
    assert run.audit.stat().st_size < 70_000
    assert (run.score["llm"]["input"], run.score["agent_report"]) == (500, "Still here.")
    assert any("were not audited" in note["text"] for note in run.events("note"))
    assert bench("replay", run.audit).status == 0


def test_a_flooded_log_keeps_its_start_and_its_end(bench, monkeypatch):
    monkeypatch.setattr(process, "LOG_HEAD_BYTES", 100_000)
    run = bench.play(agent='print("first"); print("x" * 3_000_000); print("last")')
    log = (run.dir / "agent.log").read_text()
    assert (log[:6], log[-5:], len(log) < 200_000) == ("first\n", "last\n", True)
    assert "bytes left out" in log


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux lets a process adopt its orphans")
def test_nothing_that_the_agent_started_outlives_the_run(bench):
    agent = """
        keep(subprocess.Popen(["sleep", "600"]).pid)
        argv = ["sh", "-c", "sleep 600 & echo $!; wait"]
        daemon = subprocess.Popen(argv, start_new_session=True, stdout=subprocess.PIPE)
        keep(daemon.pid)
        keep(int(daemon.stdout.readline()))
    """
    run = bench.play(agent=agent)
    run.assert_whole("agent_exit")
    assert [is_running(pid) for pid in run.kept] == [False] * 3


@pytest.mark.parametrize(
    ("fault", "named"),
    [
        ("die_at", "status 1: RuntimeError: the reactor melted"),
        ("hang_at", "no answer"),
        ("babble_at", "gibberish"),
    ],
)
def test_a_game_that_breaks_in_a_step_ends_the_run_at_the_last_good_tick(
    bench, script_game, monkeypatch, fault, named
):
    script_game(**{fault: 61})
    monkeypatch.setattr(game, "STEP_S", 1.0)
    run = bench.play(agent="Client().act(); keep(Client().act())")
    run.assert_whole("game_error: ")
    assert named in run.score["ended_by"]
    assert (run.status, run.score["ticks"], run.kept[0]["over"]) == (1, 31, True)
    script_game()
    assert "replay_match" in bench("replay", run.audit).out


def test_a_game_that_dies_while_the_agent_thinks_is_noticed(bench):
    agent = """
        notes = [json.loads(line).get("text", "") for line in open("run/audit.jsonl").readlines()[:2]]
        os.kill(int(notes[1].removeprefix("game pid ")), signal.SIGKILL)
        while not Client().observe()["over"]:
            time.sleep(0.01)
    """
    run = bench.play("--out", "run", agent=agent)
    run.assert_whole("game_error: the game was killed by signal 9: it was ended from outside")


def test_thousands_of_lines_and_errors_cross_without_deadlock(bench, script_game):
    script_game(refuse_on_arrival=True)
    run = bench.play(agent='Client().act(*[aim("camera.camera_rotate", 1, 0, 3600)] * 3)')
    assert (run.status, run.score["bad_lines"]) == (0, 10_800)
    assert run.err.count("\n") < 20


def start_a_stuck_play(bench, agent="Client().act(); keep(1); Client().act(); keep(2); time.sleep(600)"):
    argv = [*BENCH, "play", "duel", "--out", "run", "--agent", bench.agent(agent)]
    return subprocess.Popen(
        argv, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True, start_new_session=True
    )


def has_logged(name, text):
    return lambda: Path("run", name).exists() and text in Path("run", name).read_text()


@pytest.mark.parametrize(
    ("number", "faults", "ready", "ticks"),
    [
        (signal.SIGINT, {}, ("agent.log", "kept 2"), 61),
        (signal.SIGTERM, {"hang_at": 40}, ("audit.jsonl", '"line":{"tick":61}'), 31),
        (signal.SIGINT, {"hang_at": 1}, ("game.log", "launch"), 0),
    ],
    ids=["while the agent thinks", "in a step", "while loading"],
)
def test_a_signal_ends_the_run_whole(bench, script_game, number, faults, ready, ticks):
    script_game(**faults)
    play = start_a_stuck_play(bench)
    wait_until(has_logged(*ready))
    os.killpg(play.pid, number)
    run = Run(Path("run"), err=play.communicate(timeout=60)[1])
    run.assert_whole("interrupted")
    assert (play.returncode, run.score["ticks"]) == (128 + number, ticks)


def test_neither_the_agent_nor_its_socket_outlives_a_referee_that_is_killed(
    bench, monkeypatch, tmp_path_factory
):
    monkeypatch.setenv("TMPDIR", str(temp := tmp_path_factory.mktemp("t")))
    play = start_a_stuck_play(bench)
    wait_until(has_logged("agent.log", "kept 2"))
    (socket,) = temp.glob("*/sock")
    play.kill()
    play.communicate()
    _, agent = Run(Path("run")).pids
    wait_until(lambda: not is_running(agent) and not socket.parent.exists())


@pytest.mark.parametrize("umask", [0, 0o277])
def test_the_socket_and_its_folder_are_the_users_alone_whatever_the_umask(umask):
    usual = os.umask(umask)
    try:
        with Scratch() as scratch, closing(Switchboard(scratch.path / "sock", bytes, 1)):
            modes = [path.stat().st_mode & 0o777 for path in (scratch.path, scratch.path / "sock")]
    finally:
        os.umask(usual)
    assert (modes, scratch.path.exists()) == ([0o700, 0o600], False)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_a_keeper_that_is_killed_is_no_loss_of_the_agents(bench, number):
    agent = f"""
        while "agent pid" not in open("run/audit.jsonl").read():
            time.sleep(0.01)
        os.kill(os.getppid(), {number})
        time.sleep(600)
    """
    run = bench.play("--out", "run", agent=agent)
    assert (run.status, run.score["ended_by"][:12]) == (1, "bench_error:")
    wait_until(lambda: not any(map(is_running, run.pids)))


def test_a_full_disk_leaves_a_whole_beginning_even_if_room_comes_back(tmp_path):
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    with closing(Journal(tmp_path / "log")) as log:
        resource.setrlimit(resource.RLIMIT_FSIZE, (8, usual[1]))
        try:
            log.append(b"first\n")
            log.append(b"second\n")
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
        log.append(b"third\n")
    assert (log.path.read_bytes(), log.failure) == (b"first\n", f"cannot write {log.path}: File too large")


def test_a_run_whose_audit_could_not_begin_seats_no_agent_and_is_resumed(bench, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(journal, "append_whole", Mock(side_effect=OSError(errno.ENOSPC, "No space")))
        assert bench.play("--out", "run", agent="Client().finish()").status == 1
    assert not Path("run/agent.log").exists()
    bench.play("--out", "run", "--resume", agent="Client().finish()").assert_whole("finish")


def test_a_victory_whose_audit_lacks_only_its_end_is_no_result(bench):
    whole = bench.play("--out", "one").audit.stat().st_size
    play = subprocess.run(
        [*BENCH, "play", "duel", "--seed", "7", "--out", "two"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (whole - 300, whole - 300)),
    )
    run, cause = Run(Path("two")), "cannot write two/audit.jsonl: File too large"
    assert (play.returncode, play.stderr.splitlines()[-1]) == (1, f"error: {cause}")
    assert (run.score["outcome"], run.score["ended_by"]) == ("victory", f"bench_error: {cause}")
    assert run.events()[-1]["event"] == "agent_reply"


def test_a_play_that_runs_out_of_room_stops_and_replays_as_far_as_it_went(bench):
    usual = chaos.undisturbed("play")
    for share in (0.001, 0.4):
        assert chaos.run_trial(chaos.Trial("play", "file size limit", "", share), usual) == "stopped"


def test_a_reader_that_goes_away_does_not_stop_the_run(bench):
    play = subprocess.Popen(
        [*BENCH, "play", "duel", "--out", "run"], stdout=subprocess.PIPE, stderr=subprocess.STDOUT
    )
    play.stdout.close()
    play.wait(60)
    Run(Path("run")).assert_whole("outcome")


def test_a_play_without_a_picture_imports_nothing_heavy(bench):
    heavy = "{'numpy', 'rich', 'av', 'freetype', 'PIL', 'engine.core', 'bench.tasks'}"
    play = "import sys; from bench.cli import main; main(['play', 'duel'])"
    code = f"{play}; sys.exit(len({heavy} & set(sys.modules)))"
    done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True)
    assert (done.returncode, "victory" in done.stdout) == (0, True)
