"""The cost of an act as an agent feels it: through the socket, the referee, the game and the audit.

Run as a program, this is the agent.
"""

import json
import os
import shlex
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter

from bench.client import Client, aim, press

ACTS = 1000


def one_tick_act_s(file: Path) -> float:
    """The median, from sending the act to holding the decoded view. The log is on, as by default."""
    agent = "cmd:" + shlex.join([sys.executable, __file__])
    flags = ["--agent", agent, "--seed", "7", "--turns", str(ACTS + 1), "--out", "run"]
    with TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        subprocess.run(
            [sys.executable, "-m", "engine", "bench", "play", str(file), *flags],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
            stdout=log,
            stderr=log,
            check=True,
        )
        return float(json.loads(Path(folder, "run", "score.json").read_bytes())["agent_report"])


def _fly() -> None:
    """Nudges the ship on RCS in each act, so that no two views are alike."""
    with Client() as ship:
        first = view = ship.act(press("flight.rcs_modifier"), ticks=1)
        times = []
        for _ in range(ACTS):
            began = perf_counter()
            view = ship.act(aim("flight.rcs_aim", 0, 1), ticks=1)
            times.append(perf_counter() - began)
        assert view["tick"] == first["tick"] + ACTS and view["me"] and view["me"]["speed_mps"] > 0
        ship.finish(report=repr(median(times)))


if __name__ == "__main__":
    _fly()
