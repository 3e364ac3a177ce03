"""Wells, and the pull of the dominant one on every free body and round."""

from math import sqrt

import numpy as np

from components.body import Body, Free
from components.pull import FADE_FROM, well_size
from components.run import TICK_S
from components.scenery import Well
from components.vec import TINY, ZERO, Vec, along
from components.weapons import Rounds
from components.world import NOBODY
from systems.hulls.measure import column, squared_lengths
from systems.physics.fallers import Fallers, Wells
from systems.physics.resting import stays_asleep
from systems.sim import Sim, System

CORE_M = 10.0
TAKEOVER = 1.10


def well_for(mass: float | None, surface_m: float) -> list[Well]:
    """The well of an authored mass, if that makes one."""
    mu, reach_m = well_size(mass, surface_m)
    return [Well(mu, surface_m, reach_m)] if mu > 0.0 else []


def strength(well: Well, range_m: float) -> float:
    """The pull at a distance from the centre, in m/s²."""
    depth = (well.reach_m - range_m) / (well.reach_m * (1.0 - FADE_FROM))
    if depth <= 0.0:
        return 0.0
    floor_m = well.surface_m + CORE_M
    if range_m > floor_m:
        floor_m = range_m
    full = well.mu / (floor_m * floor_m)
    return full if depth >= 1.0 else full * depth * depth * (3.0 - 2.0 * depth)


def pull_at(wells: Wells, point: Vec, holder: int = NOBODY) -> tuple[int, Vec]:
    """The dominant well at a point and its pull. `holder` stays so until a rival is clearly stronger."""
    px, py, pz = point
    dominant, best, pull = NOBODY, 0.0, ZERO
    for serial, body, well in wells:
        wx, wy, wz = body.position
        x, y, z = wx - px, wy - py, wz - pz
        square = x * x + y * y + z * z
        if square < well.reach_m * well.reach_m:
            range_m = sqrt(square)
            size = strength(well, range_m)
            claim = size * TAKEOVER if serial == holder else size
            if claim > best:
                k = size / (range_m if range_m > TINY else TINY)
                dominant, best, pull = serial, claim, (x * k, y * k, z * k)
    return dominant, pull


def well_of(sim: Sim, ship: int) -> int:
    """The dominant well of a ship, or of the docked pair that it is part of."""
    return sim.of(sim.of(ship, Body).carrier or ship, Free).well


def _pull_rounds(rounds: Rounds, wells: Wells) -> None:
    table = rounds.table
    best, pull = np.zeros(table.shape[1]), np.zeros((3, table.shape[1]))
    low, high = table[:3].min(axis=1).tolist(), table[:3].max(axis=1).tolist()
    for _, body, well in wells:
        if any(not low[n] - well.reach_m < body.position[n] < high[n] + well.reach_m for n in range(3)):
            continue
        offsets = column(body.position) - table[:3]
        ranges = np.sqrt(squared_lengths(offsets))
        depth = np.clip((well.reach_m - ranges) / (well.reach_m * (1.0 - FADE_FROM)), 0.0, 1.0)
        floors = np.maximum(ranges, well.surface_m + CORE_M)
        sizes = well.mu / (floors * floors) * depth * depth * (3.0 - 2.0 * depth)
        pull = np.where(sizes > best, offsets * (sizes / np.maximum(ranges, TINY)), pull)
        best = np.maximum(sizes, best)
    table[3:6] += pull * TICK_S


class Gravity(System):
    """Pulls each free body toward its strongest well alone, so that an orbit is a closed one."""

    def process(self, sim: Sim) -> None:
        wells, fallers = sim.query(Body, Well), sim.cached(Fallers)
        fallers.follow(sim, wells)
        for faller in fallers.awake:
            body, free = faller.body, faller.free
            if wells and body.position is not faller.anchor:
                faller.look_round(wells)
            if (faller.wells or free.well) and not (free.bed and stays_asleep(sim, body, free)):
                free.well, free.pull = pull_at(faller.wells, body.position, free.well)
                if free.well:
                    body.velocity = along(body.velocity, free.pull, TICK_S)
        if wells and (rounds := sim.one(Rounds)).table.shape[1]:
            _pull_rounds(rounds, wells)
