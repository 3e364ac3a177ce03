"""Runs sweeps, in this process or as a user would, and reads back what they left."""

import json
import shlex
import subprocess
import sys
import textwrap
import time
from contextlib import ExitStack
from pathlib import Path

import psutil

from bench.support.budget import Budget
from bench.sweep.index import AgentEntry, Failure, Index, Run, Score, TargetEntry

PATIENCE_S = 120
# Bare sockets and no site packages: these agents start in a few milliseconds.
PRELUDE = """
import json, os, socket, sys, time

def ask(verb, **arguments):
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(os.environ["NOVA_BENCH_SOCKET"])
        connection.sendall(json.dumps({verb: arguments}).encode() + b"\\n")
        return json.loads(connection.makefile("rb").readline())

def win():
    ask("act", gestures=[{"press": "targeting.radar_hold"}, {"press": "section.gun"}], ticks=600)

def started():
    \"""How many plays of this agent have begun, this one included.\"""
    with open(__file__ + ".starts", "a+") as starts:
        starts.write(f"{os.getpid()}\\n")
        starts.seek(0)
        return len(starts.readlines())
"""
# Each play acts once, for as many ticks as it is the play. Those that are named then stall.
STALLS_IN = """
    play = started()
    ask("act", ticks=play)
    open(f"{{__file__}}.acted-{{play}}", "w")
    time.sleep(600 * (play in {plays}))
    ask("finish")
"""


def wait_for(condition):
    give_up_at = time.monotonic() + PATIENCE_S
    while not (found := condition()):
        assert time.monotonic() < give_up_at, "waited in vain"
        time.sleep(0.05)
    return found


def gone(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


def index_in(out="out"):
    return json.loads(Path(out, "index.json").read_text())


def scores_in(out):
    """Each run's whole score but its wall time, and the hash of its last state."""
    scores = {}
    for run in index_in(out)["runs"]:
        folder = Path(out, run["dir"])
        events = map(json.loads, (folder / "audit.jsonl").read_text().splitlines())
        hashes = [event["state_hash"] for event in events if event["event"] == "channel_in"]
        scores[run["dir"]] = json.loads((folder / "score.json").read_text()) | {"wall_seconds": hashes[-1]}
    return scores


def steps_in(run):
    """The tick of each step in a run's audit."""
    events = map(json.loads, Path("out", run["dir"], "audit.jsonl").read_text().splitlines())
    return [event["tick"] for event in events if event["event"] == "channel_in"]


def all_bytes(out="out"):
    return {path: path.read_bytes() for path in Path(out).rglob("*") if path.is_file()}


class Sweeper(ExitStack):
    def __init__(self, bench):
        super().__init__()
        self.bench = bench

    def __call__(self, *argv, out="out"):
        return self.bench("run", *argv, "--out", out)

    def start(self, *argv, out="out"):
        """The sweep as a process of its own."""
        main = "import sys; from bench.cli import main; sys.exit(main(sys.argv[1:]))"
        return self.spawn("-c", main, "run", *argv, "--out", out, stderr=subprocess.PIPE)

    def spawn(self, *argv, stderr=subprocess.DEVNULL, **options):
        command = [sys.executable, *map(str, argv)]
        process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=stderr, text=True, **options)
        self.enter_context(process)
        self.callback(process.kill)
        return process

    def agent(self, code, name="agent.py"):
        Path(name).write_text(PRELUDE + textwrap.dedent(code))
        return "cmd:" + shlex.join([sys.executable, "-S", str(Path(name).absolute())])

    def starts(self, name="agent.py"):
        """The process id of each play of an agent that calls `started`."""
        path = Path(f"{name}.starts")
        return list(map(int, path.read_text().split())) if path.exists() else []


def made_up(endings, agent="a", rules="r", **target):
    """An index of one target and agent. A letter a seed.

    `W` is a win, `L` a defeat, `C` a cheat's win, `A` a later attempt's, `D` a deadline and `U` unfinished.
    """
    fields = {"id": "t", "name": "t", "content_hash": "c", "winnable": True, "budget": Budget()} | target
    runs = [
        Run(
            target="t",
            agent=agent,
            seed=seed,
            dir=f"runs/t/{agent}/seed-{seed}",
            score=Score(
                outcome={"L": "defeat", "D": "none", "U": "none"}.get(ending, "victory"),
                outcome_tick=100 + seed,
                ticks=900,
                ended_by="deadline" if ending == "D" else "outcome",
                attempts=1 + (ending == "A"),
                cheated=ending == "C",
            ),
            failure=Failure("agent", "its provider failed") if ending == "U" else None,
        )
        for seed, ending in enumerate(endings)
        if ending != " "
    ]
    targets, agents = [TargetEntry(**fields)], [AgentEntry(agent, agent)]
    return Index(
        format=2,
        version="0",
        rules=rules,
        targets=targets,
        agents=agents,
        seeds=[*range(len(endings))],
        runs=[run for run in runs if not run.failure],
        failures=[run for run in runs if run.failure],
    )
