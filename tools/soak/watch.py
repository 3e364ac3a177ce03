"""What must hold of a game at all times, and a count of what has happened in it."""

import gc
import resource
import sys
from collections import Counter
from itertools import pairwise
from math import dist, isfinite

import msgspec
import numpy as np

from components.body import Body, Identity, Solid
from components.events import Notice
from components.scenery import Globe, Rock
from components.weapons import Missile
from engine.core.game import CoreGame
from systems.sim import Sim

SIMULATED = "ticks"
"""The count of ticks in which the world moved, and no screen or outcome froze it."""
PLANETS_EVERY_TICKS = 10
STATE_EVERY_TICKS = 250
GAUGES_EVERY_TICKS = 500
SUNK_M = 1.0
"""A hollow hull that lies on a planet can have its centre a little under the curve of the ground."""
SPAN_READINGS = 6
RISES = 7
LEAST_RISE = {"bytes of state": 1000, "Python objects": 1000, "KiB of peak memory": 500}
"""A gauge is growing if its lowest reading in a span has gone up by this much, `RISES` times running.
A fight or a filling cache goes up too, but levels off."""


class Finding(Exception):
    """The game has broken a promise."""


def _not_finite(value: object) -> str | None:
    """The path to the first NaN or infinity in decoded msgpack."""
    match value:
        case [str(dtype), list(), bytes(data)]:
            return None if np.isfinite(np.frombuffer(data, dtype)).all() else " (an array)"
        case dict() | list():
            for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
                if type(inner) is float:
                    if not isfinite(inner):
                        return f"/{key} ({inner})"
                elif type(inner) in (dict, list) and (path := _not_finite(inner)):
                    return f"/{key}{path}"
    return None


def check_finite(state: bytes) -> None:
    if path := _not_finite(msgspec.msgpack.decode(state)):
        raise Finding(f"the state is not finite at {path}")


def check_reloads(game: CoreGame, state: bytes) -> None:
    if CoreGame.decode(game.sim.catalog, state).encode() != state:
        raise Finding("the state is not the same once it has been saved and loaded")


def check_planets(sim: Sim) -> int:
    """Returns how many bodies are within their own radius of the ground."""
    planets, grazing = sim.query(Body, Globe), 0
    bodies = [*sim.query(Body, Solid), *sim.query(Body, Missile)] if planets else []
    for planet, ground, _ in planets:
        for serial, body, _ in bodies:
            height_m = dist(body.position, ground.position) - ground.radius_m
            if height_m < body.radius_m and serial != planet:
                grazing += 1
                if height_m < -SUNK_M:
                    thing, host = sim.of(serial, Identity), sim.of(planet, Identity)
                    raise Finding(f"the {thing.type_name} {thing.ref} is {-height_m:.0f} m inside {host.ref}")
    return grazing


class Gauge:
    """One measure of size, which may go up and down but must not keep going up."""

    def __init__(self, name: str) -> None:
        self.name = name
        self.floors: list[int] = []
        self._span: list[int] = []

    def read(self, size: int) -> None:
        self._span.append(size)
        if len(self._span) == SPAN_READINGS:
            self.floors.append(min(self._span))
            self._span = []
            last = self.floors[-RISES - 1 :]
            if len(last) > RISES and all(b - a >= LEAST_RISE[self.name] for a, b in pairwise(last)):
                raise Finding(f"the {self.name} keep growing: {', '.join(map(str, last))}")


def _sizes(sim: Sim, state: bytes) -> tuple[int, int, int]:
    """In the order of `LEAST_RISE`. Carving is meant to last, and a rock's lattice bounds it."""
    carved = sum(rock.bricks.nbytes + rock.slots.nbytes for _, rock in sim.query(Rock))
    gc.collect()
    return len(state) - carved, sys.getallocatedblocks(), resource.getrusage(resource.RUSAGE_SELF).ru_maxrss


class Watch:
    """Called after each tick. It only reads, and raises `Finding`."""

    def __init__(self) -> None:
        self.counts: Counter[str] = Counter()
        self.gauges = [Gauge(name) for name in LEAST_RISE]
        self._game_tick = 0

    def __call__(self, game: CoreGame) -> None:
        sim, tick = game.sim, game.tick
        self.counts[SIMULATED] += sim.now != self._game_tick
        self._game_tick = sim.now
        for event in sim.events:
            self.counts[(event.cue.name if isinstance(event, Notice) else type(event).__name__).lower()] += 1
        if tick % PLANETS_EVERY_TICKS == 0:
            self.counts["grazing"] += check_planets(sim)
        if tick % STATE_EVERY_TICKS == 0:
            state = game.encode()
            check_finite(state)
            if tick % GAUGES_EVERY_TICKS == 0:
                check_reloads(game, state)
                for gauge, size in zip(self.gauges, _sizes(game.sim, state), strict=True):
                    gauge.read(size)
