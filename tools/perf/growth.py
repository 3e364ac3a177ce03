"""How a tick's time and a world's memory grow with ten times the ships, rounds or rocks."""

import gc
import tracemalloc
from collections.abc import Callable
from itertools import product
from statistics import median

from components.rng import Rng
from components.vec import IDENTITY, scale
from components.weapons import Damage, Rounds
from components.world import NOBODY
from content.defs.objects import Asteroid
from content.defs.ships import DesignPrototype, Spaceship, Unpiloted
from engine.core.game import CoreGame
from systems.combat.rounds import launch_round, round_figures
from systems.sectors.contents import ROCK_TEXTURE
from tools.perf.world import BURST_CYCLE_TICKS, SEED, battle, staged, tick_s

ROCKS_APART_M = 1500.0
CLOUD_M = 2000.0
STRETCHES = 10

Scene = Callable[[int], CoreGame]


def ships(count: int) -> CoreGame:
    """The fleet battle, once the first rounds have landed."""
    game = battle(count // 2)
    tick_s(game, BURST_CYCLE_TICKS)
    return game


def rounds(count: int) -> CoreGame:
    """A cloud of them, slow and long-lived, that drifts past a row of eight hulls."""
    hull, rng = Spaceship(DesignPrototype("block_gunship"), Unpiloted()), Rng(SEED)
    game = staged(((300.0 * n - 1050.0, 0.0, 0.0), IDENTITY, hull) for n in range(8))
    figures = round_figures(Rounds(), NOBODY, None, 60.0, Damage.KINETIC, 1.0)
    for _ in range(count):
        place = scale(rng.direction(), rng.uniform(0.0, CLOUD_M))
        launch_round(game.sim.one(Rounds), place, scale(rng.direction(), 100.0), figures)
    game.step()
    return game


def rocks(count: int) -> CoreGame:
    """A block of them, all drifting."""
    rock = Asteroid(30.0, "rock", ROCK_TEXTURE, (2.0, 0.0, 0.0))
    spots = product(range(count // 100), range(10), range(10))
    game = staged((scale((i, j, k), ROCKS_APART_M), IDENTITY, rock) for i, j, k in spots)
    game.step()
    return game


def time_ratio(scene: Scene, count: int) -> float:
    """The two worlds take turns, so that the machine treats them alike."""
    few, many, ticks = scene(count), scene(10 * count), BURST_CYCLE_TICKS // STRETCHES
    return median(tick_s(many, ticks) / tick_s(few, ticks) for _ in range(STRETCHES))


def peak_bytes(work: Callable[[int], object], size: int) -> int:
    """The most that Python and numpy have allocated at once, for some work."""
    tracemalloc.start()
    work(size)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak


def memory_ratio(scene: Scene, count: int) -> float:
    """Of the peak to build the scene and run a few ticks of it."""
    peaks = []
    for size in (count, 10 * count):
        gc.collect()
        peaks.append(peak_bytes(lambda size: tick_s(scene(size), 5), size))
    return peaks[1] / peaks[0]
