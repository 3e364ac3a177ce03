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
SHIP = """SpawnScenarioObject((
  base: (id: "ship{0}", name: "Ship", position: ({0}000, 0, 0), rotation: (0, 0, 0, 1)),
  kind: Spaceship((design: Prototype(id: "block_gunship"), controller: Player((seat: {0})), team: "team{0}")),
))"""
TWO_SEATS = f"""[Scenario((
  id: "two_seats", name: "Two seats", description: "", cubemap: "base/textures/cubemap.png", fog: true,
  events: [(name: OnStart, actions: [{SHIP.format(0)}, {SHIP.format(1)}])],
))]"""


def one_tick_act_s(file: Path, seats: int = 1) -> float:
    """The median, from sending the act to holding the decoded view. The log is on, as by default.

    With several seats, each has this agent, and the time is seat 0's.
    """
    agent = "cmd:" + shlex.join([sys.executable, __file__])
    seated = ["play", "--agent", agent] if seats == 1 else ["match", *["--seat", agent] * seats]
    flags = ["--seed", "7", "--turns", str(ACTS + 1), "--out", "run"]
    with TemporaryDirectory() as folder, Path(folder, "log").open("w") as log:
        subprocess.run(
            [sys.executable, "-m", "engine", "bench", *seated, str(file), *flags],
            cwd=folder,
            env=os.environ | {"PYTHONPATH": str(Path(__file__).parents[2])},
            stdout=log,
            stderr=log,
            check=True,
        )
        score = json.loads(Path(folder, "run", "score.json").read_bytes())
        return float(score.get("seats", [score])[0]["agent_report"])


def two_seats_over_one(repeats: int = 3) -> float:
    """What an act costs when two seats make one on each tick, over its cost when one does, in one scene."""
    with TemporaryDirectory() as folder:
        file = Path(folder, "two_seats.content.ron")
        file.write_text(TWO_SEATS)
        return median(one_tick_act_s(file, 2) / one_tick_act_s(file) for _ in range(repeats))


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
