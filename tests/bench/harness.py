"""Runs the bench's command line and reads back what a run left."""

import json
import os
import re
import shlex
import sys
import textwrap
from dataclasses import dataclass
from pathlib import Path

from bench.cli import main

AGENT_PRELUDE = """
import json, os, signal, socket, subprocess, sys, time
from bench.client import *

def connect():
    connection = socket.socket(socket.AF_UNIX)
    connection.connect(os.environ["NOVA_BENCH_SOCKET"])
    return connection

def ask(request):
    with connect() as connection:
        connection.sendall((request if isinstance(request, bytes) else json.dumps(request).encode()) + b"\\n")
        return json.loads(connection.makefile("rb").readline())

def keep(value):
    print("kept", json.dumps(value), flush=True)
"""


def strict_json(text):
    def refuse(constant):
        raise ValueError(constant)

    return json.loads(text, parse_constant=refuse)


def is_running(pid):
    try:
        os.kill(pid, 0)
    except ProcessLookupError:
        return False
    return True


@dataclass
class Run:
    dir: Path
    status: int = 0
    out: str = ""
    err: str = ""

    @property
    def audit(self):
        return self.dir / "audit.jsonl"

    @property
    def score(self):
        return strict_json((self.dir / "score.json").read_text())

    @property
    def kept(self):
        """What the agent passed to `keep`."""
        return self._logged("agent.log", "kept ")

    @property
    def game_read(self):
        return self._logged("game.log", "read ")

    @property
    def game_launch(self):
        return self._logged("game.log", "launch ")[0]

    @property
    def pids(self):
        notes = (re.fullmatch(r"\w+ pid (\d+)", event["text"]) for event in self.events("note"))
        return [int(match[1]) for match in notes if match]

    def events(self, kind=None):
        events = [strict_json(line) for line in self.audit.read_text().splitlines()]
        return [event for event in events if kind in (None, event["event"])]

    def rewrite(self, events):
        self.audit.write_text("".join(json.dumps(event) + "\n" for event in events))

    def assert_whole(self, ended_by):
        assert self.score["ended_by"].startswith(ended_by), self.err
        assert self.events()[0]["event"] == "run_start"
        assert self.events("run_end")[0]["score"] == self.score
        assert self.pids
        assert not any(map(is_running, self.pids))
        assert "Traceback" not in self.err

    def _logged(self, name, prefix):
        lines = (self.dir / name).read_text().splitlines()
        return [strict_json(line.removeprefix(prefix)) for line in lines if line.startswith(prefix)]


class Bench:
    def __init__(self, capsys):
        self._capsys = capsys
        self._agents = 0

    def __call__(self, *argv):
        status = main(list(map(str, argv)))
        out, err = self._capsys.readouterr()
        return Run(Path(out.partition("\n")[0]), status, out, err)

    def agent(self, code):
        self._agents += 1
        path = Path(f"agent {self._agents}.py").absolute()
        path.write_text(AGENT_PRELUDE + textwrap.dedent(code))
        return "cmd:" + shlex.join([sys.executable, str(path)])

    def play(self, *flags, scenario="duel", agent=None):
        """The baseline, or an agent with this source."""
        seat = [] if agent is None else ["--agent", self.agent(agent)]
        return self("play", scenario, "--seed", 7, *seat, *flags)
