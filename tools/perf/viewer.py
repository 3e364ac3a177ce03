"""The viewer's pace and memory, asked for over HTTP as its page asks."""

import json
import shutil
import subprocess
import sys
from pathlib import Path
from random import Random
from time import perf_counter
from typing import Self
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from bench.runs.rundir import SCORE
from engine.protocol.units import TICKS_PER_S
from tools.perf import commands

SEEKS = 20
PLAYBACK_S = 8.0


def play(task: str, out: Path) -> None:
    commands.python("-m", "engine", "bench", "play", task, "--agent=reference", "--seed=1", f"--out={out}")


class Viewer:
    """`bench view` of a folder that holds runs, each of which is known by the name of its own."""

    def __init__(self, folder: Path) -> None:
        self._folder, self.began = folder, perf_counter()
        command = [sys.executable, "-m", "engine", "bench", "view", str(folder), "--no-browser", "--port=0"]
        self._process = subprocess.Popen([*command, "--ui=quiet"], stdout=subprocess.PIPE, text=True)
        assert self._process.stdout
        self.address = self._process.stdout.readline().strip()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        with self._process:
            self._process.terminate()

    def get(self, path: str, **query: object) -> bytes:
        with build_opener(ProxyHandler({})).open(f"{self.address}{path}?{urlencode(query)}") as answer:
            data: bytes = answer.read()
        return data

    def show(self, run: str, tick: int) -> None:
        """Returns once it has the picture."""
        while (data := self.get("-/picture", key=f"run/{run}", tick=tick)).startswith(b"{"):
            if why := json.loads(data).get("why"):
                raise SystemExit(why)

    def open_s(self, run: str) -> float:
        began = perf_counter()
        self.get("")
        self.get("-/run", key=f"run/{run}")
        self.show(run, 1)
        return perf_counter() - began

    def ticks(self, run: str) -> int:
        return int(json.loads((self._folder / run / SCORE).read_text())["ticks"])

    def slowest_seek_s(self, run: str) -> float:
        """Of some to ticks drawn at random."""
        times = []
        for tick in Random(0).sample(range(1, self.ticks(run)), SEEKS):
            began = perf_counter()
            self.show(run, tick)
            times.append(perf_counter() - began)
        return max(times)

    def frames_s(self, run: str) -> list[float]:
        """How long each frame takes, when each is of the tick that a real clock has come to."""
        times, start = [], perf_counter()
        while (began := perf_counter()) - start < PLAYBACK_S:
            self.show(run, self.ticks(run) // 2 + round((began - start) * TICKS_PER_S))
            times.append(perf_counter() - began)
        return times

    @property
    def processes(self) -> list[Path]:
        """Of the server and its children, in /proc."""
        own = Path("/proc", str(self._process.pid))
        children = (pid for task in own.glob("task/*/children") for pid in task.read_text().split())
        return [own, *(Path("/proc", pid) for pid in children)]

    def peak_mb(self) -> float:
        statuses = ((each / "status").read_text() for each in self.processes)
        return sum(int(text.partition("VmHWM:")[2].split()[0]) for text in statuses) / commands.KIB_PER_MB


def first_picture_s(folder: Path, run: str) -> float:
    """From the command."""
    with Viewer(folder) as viewer:
        viewer.open_s(run)
        return perf_counter() - viewer.began


def watch_copies(viewer: Viewer, folder: Path, run: str, copies: int) -> None:
    """Opens each as a run of its own, and goes to its end."""
    for name in (f"copy-{number}" for number in range(copies)):
        shutil.copytree(folder / run, folder / name, dirs_exist_ok=True)
        viewer.open_s(name)
        viewer.show(name, viewer.ticks(name))
