"""The unit of speed: one esper pass that moves 1,000 entities. Figures in it hold across machines."""

from dataclasses import dataclass
from statistics import median
from time import perf_counter

import esper

ENTITIES = 1000
PASSES = 300
REPEATS = 9


@dataclass(slots=True)
class Place:
    x: float
    y: float
    z: float


@dataclass(slots=True)
class Pace:
    x: float
    y: float
    z: float


def _one_pass() -> None:
    for _, (place, pace) in esper.get_components(Place, Pace):
        place.x += pace.x / 60
        place.y += pace.y / 60
        place.z += pace.z / 60


def yardstick_s() -> float:
    esper.switch_world("yardstick")
    esper.clear_database()
    for _ in range(ENTITIES):
        esper.create_entity(Place(0.0, 0.0, 0.0), Pace(1.0, 2.0, 3.0))
    times = []
    for _ in range(REPEATS):
        start = perf_counter()
        for _ in range(PASSES):
            _one_pass()
        times.append((perf_counter() - start) / PASSES)
    return median(times)
