"""The cost of text mode's frame and of a save, in the middle of a firefight."""

import os
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter
from unittest.mock import patch

from components.weapons import Rounds
from engine.fronts.text.console import Console
from engine.fronts.text.frame import frame
from tools.perf.ticks import start

INTO_THE_FIGHT = "face hostile|weapons up|radar on|wait 75|radar off|burn on|wait 200|fire|wait 100"
REPEATS = 20


def _fighting(file: Path) -> Console:
    console = Console(start(file), lambda line: None)
    for line in INTO_THE_FIGHT.split("|"):
        console.answer(line)
    assert console.game.sim.one(Rounds).table.shape[1] > 300 and not console.cockpit().over
    return console


def frame_s(file: Path) -> float:
    """From the world to the lines, with the perceiving."""
    console = _fighting(file)
    began = perf_counter()
    for _ in range(REPEATS):
        frame(console.cockpit())
    return (perf_counter() - began) / REPEATS


def save_and_load_s(file: Path) -> float:
    """Through the disk, and with the tick after it, which rebuilds the caches."""
    console = _fighting(file)
    with TemporaryDirectory() as folder, patch.dict(os.environ, XDG_DATA_HOME=folder):
        began = perf_counter()
        for _ in range(REPEATS):
            console.save("perf")
            console.load("perf")
            console.wait(1)
        return (perf_counter() - began) / REPEATS
