"""The cost of stations, and of what a generated world remembers."""

import json
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from time import process_time
from typing import NamedTuple

from components.body import Body
from components.scenery import Rock
from components.sectors import OpenWorld
from components.vec import ZERO, add
from engine.core.game import CoreGame
from engine.core.saves import encode_save
from systems.physics.carving import scoop_rock
from systems.sectors.grid import SECTOR_M, sector_of
from systems.sectors.sites import start_site
from tools.perf import commands
from tools.perf.world import MINUTE_TICKS, WORLD_SEEDS, new_world, tick_s

SECTORS = 1000
SCOOP_M = 10.0


class Voyage(NamedTuple):
    save_mb: float
    tick_ratio: float
    hash_ratio: float
    """Both are over those of a world whose player was put straight there."""


def near_station_s() -> float:
    """Over five seeds, parked 300 m from the start station."""
    total_s = 0.0
    for seed in WORLD_SEEDS:
        game = new_world(seed)
        game.sim.of(game.seat(0).ship, Body).position = add(start_site(seed).position, (0.0, 300.0, 0.0))
        total_s += tick_s(game, MINUTE_TICKS // 4)
    return total_s / len(WORLD_SEEDS)


def _go_to(game: CoreGame, number: int) -> None:
    """Puts the player on the top face of the nth sector of a straight line, and lets the world load."""
    sim, world = game.sim, game.sim.one(OpenWorld)
    sim.of(game.seat(0).ship, Body).position = (0.0, 15_900.0, -SECTOR_M * number)
    game.step()
    while world.arriving or world.leaving:
        game.step()


def _cpu_s(game: CoreGame) -> tuple[float, float]:
    """Of a hundred ticks, and of ten state hashes."""
    began = process_time()
    tick_s(game, 100)
    ticked = process_time()
    assert len({game.state_hash for _ in range(10)}) == 1
    return ticked - began, process_time() - ticked


def fly_through_sectors() -> Voyage:
    """Visits each sector of a straight line, and carves a rock in each that has one."""
    game, fresh = new_world(WORLD_SEEDS[0]), new_world(WORLD_SEEDS[0])
    for number in range(SECTORS):
        _go_to(game, number)
        rocks = game.sim.query(Body, Rock)
        here = [serial for serial, body, _ in rocks if sector_of(body.position) == (0, 0, -number)]
        for serial in here[:1]:
            scoop_rock(game.sim, serial, ZERO, SCOOP_M)
    save_mb = len(encode_save(game)) / 1e6
    for each in (game, fresh):
        _go_to(each, SECTORS + 5)
    times = [(*_cpu_s(game), *_cpu_s(fresh)) for _ in range(10)]
    ticks_s, hashes_s, fresh_ticks_s, fresh_hashes_s = map(sum, zip(*times, strict=True))
    return Voyage(save_mb, ticks_s / fresh_ticks_s, hashes_s / fresh_hashes_s)


def voyage() -> tuple[Voyage, float]:
    """The flight, in a process of its own, and that one's peak memory in MB."""
    with TemporaryDirectory() as folder:
        result = Path(folder, "voyage.json")
        megabytes = commands.python("-m", __name__, str(result)).megabytes
        return Voyage(*json.loads(result.read_text())), megabytes


if __name__ == "__main__":
    Path(sys.argv[1]).write_text(json.dumps(fly_through_sectors()))
