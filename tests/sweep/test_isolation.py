"""What `--isolate` and secret seeds keep from an agent. It looks only at the run that the test set up."""

import json
import socket
import sys
from pathlib import Path

import pytest

from bench.agents import sandbox
from tests.sweep.harness import index_in

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="bubblewrap runs only on Linux")

SPY = """
    from pathlib import Path

    def read(path):
        try:
            return Path(path).read_bytes().decode(errors="replace")
        except OSError:
            return ""

    def parent(pid):
        return (read(f"/proc/{pid}/stat").rpartition(")")[2].split() or ["", "0"])[1]

    referee = parent(parent(os.getpid()))
    children = [read(path).split() for path in Path(f"/proc/{referee}/task").glob("*/children")]
    pids = [parent(os.getpid()), referee, *sum(children, [])]
    files = {str(path): read(path) for path in Path().rglob("*") if path.is_file()}
    print(json.dumps({
        "given": [dict(os.environ), sys.argv, os.getcwd(), ask("observe"), ask("page", name="goal")],
        "processes": [read(f"/proc/{pid}/{part}") for pid in pids for part in ("environ", "cmdline")],
        "files": files,
    }))
    ask("act")
"""


def found_by(log, seed):
    seen = json.loads(Path(log).read_text())
    found = {f"seed in {place}" for place in seen if str(seed) in json.dumps(seen[place])}
    found |= {"scenario" for text in seen["files"].values() if "Scenario((" in text}
    return found | {"audit" for text in seen["files"].values() if '"run_start"' in text}


@pytest.mark.parametrize(
    ("flags", "found"),
    [
        ([], {"seed in files", "scenario", "audit"}),
        (["--isolate"], set()),
        (["--isolate", "--share", "."], set()),
    ],
)
def test_an_agent_finds_the_seed_the_scenario_and_the_audit_unless_it_is_isolated(sweep, flags, found):
    spy = sweep.agent(SPY)
    done = sweep("task:park:easy", "--agent", spy, "--seeds", "secret:1", *flags)
    (run,) = index_in()["runs"]
    assert found_by(Path("out", run["dir"], "agent.log"), run["seed"]) == found
    assert (run["score"]["turns"], "Without --isolate" in done.err) == (1, not flags)
    assert run["seed"] not in done.err


def test_a_shared_folder_shows_neither_the_scenario_nor_the_run_of_a_play(sweep):
    Path("duel.ron").write_text("[Scenario(())]")
    spy, seed = sweep.agent(SPY), 2**60 + 7
    sweep.bench(
        "play", "duel.ron", "--agent", spy, "--seed", seed, "--isolate", "--share", ".", "--out", "play"
    )
    assert found_by("play/agent.log", seed) == set()
    sweep.bench("play", "duel.ron", "--agent", spy, "--seed", seed, "--out", "open")
    assert found_by("open/agent.log", seed) == {"seed in files", "seed in processes", "scenario", "audit"}


def test_a_ladder_isolates_a_policy(real_sweep):
    Path("mine.py").write_text(
        "import os\nprint(os.listdir())\n"
        "def act(observation):\n    raise SystemExit(print('saw', sorted(observation)[:1]))\n"
    )
    flags = ["--agent", "policy:mine:act", "--agent", "idle", "--seeds", 0, "--ticks", 9, "--isolate"]
    assert real_sweep.bench("ladder", "arena:duel", *flags, "--out", "out").status == 0
    logs = [log.read_text() for log in Path("out/runs").rglob("agent.seat*.log")]
    assert [("mine.py" in log, "'out'" in log, "saw" in log) for log in logs] == [(True, False, True)] * 2


def test_an_isolated_agent_reads_its_own_files_writes_none_and_has_the_network_only_if_allowed(sweep):
    Path("helper.py").write_text("WORD = 'imported'")
    for name in ("named", "shared", "other"):
        Path(name).write_text(name)
    with socket.create_server(("127.0.0.1", 0)) as server:
        agent = sweep.agent(f"""
            import helper
            def tried(deed):
                try:
                    return bool(deed())
                except OSError:
                    return False
            reads = [name for name in ("named", "shared", "other") if tried(lambda: open(name).read())]
            writes = [name for name in ("named", __file__, "new") if tried(lambda: open(name, "a"))]
            print(helper.WORD, reads, writes, tried(lambda: socket.create_connection({server.getsockname()})))
        """)
        for out, flags in {"closed": [], "open": ["--allow-network"]}.items():
            sweep.bench(
                "play",
                "duel",
                "--agent",
                f"{agent} --weights=named",
                "--isolate",
                "--share",
                "shared",
                *flags,
                "--out",
                out,
            )
            said = f"imported ['named', 'shared'] ['new'] {bool(flags)}\n"
            assert Path(out, "agent.log").read_text() == said
    assert not Path("new").exists()


@pytest.mark.parametrize(
    ("program", "cause"), [(None, "needs bubblewrap"), ("echo no namespaces >&2; exit 1", "no namespaces")]
)
def test_without_a_working_bubblewrap_nothing_runs(sweep, monkeypatch, tmp_path, program, cause):
    if program:
        Path("bwrap").write_text(f"#!/bin/sh\n{program}\n")
        Path("bwrap").chmod(0o700)
    monkeypatch.setenv("PATH", str(tmp_path))
    sandbox.bubblewrap.cache_clear()
    agent = sweep.agent("started()")
    for argv in (
        ["play", "duel", "--agent", agent],
        ["match", "duel", "--seat", agent, "--seat", "idle"],
        ["run", "duel", "--agent", agent],
        ["ladder", "duel", "--agent", agent, "--agent", "idle"],
    ):
        done = sweep.bench(*argv, "--isolate", "--out", "out")
        assert (done.status, cause in done.err, Path("out").exists(), sweep.starts()) == (1, True, False, [])
