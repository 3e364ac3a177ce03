"""The broad phase for rounds: which of them are within reach of each body in this tick."""

from itertools import pairwise

import numpy as np

from components.body import Body
from components.run import TICK_S
from components.ship import Hull
from components.vec import length
from components.weapons import Missile, Row
from systems.hulls.blueprint import Floats
from systems.hulls.measure import column, squared_lengths
from systems.hulls.sieve import BoxSieve, Indices, set_bits
from systems.physics.neighbours import solids_near
from systems.physics.rocks import VOXEL_M
from systems.sim import Sim

FEW_BODIES = 6
"""Up to this many bodies, searching all rounds for each is cheaper than a `BoxSieve`."""
FEW_ROUNDS = 100
"""Up to this many, it is cheaper to let a hull's own test throw out those that are wide of it."""
MOST_PAIRS = 500_000
"""The most pairs of a round and a body that are sifted at once."""
NO_OWNER = -1

Target = tuple[int, Body, int, float]
"""A serial, its body, the ship whose rounds pass through it, and how far from it a round may start."""
Near = tuple[int, Body, Indices]
"""A serial, its body, and the columns of some rounds."""


def _near_one(sim: Sim, table: Floats, axis: int, target: Target) -> Indices:
    """The rounds within reach of one body.

    Cuts a slab across the axis along which the rounds are most spread out, and a ball from that.
    """
    serial, body, spared, reach_m = target
    inside = np.abs(table[axis] - body.position[axis]) < reach_m
    if spared != NO_OWNER:
        inside &= table[Row.OWNER] != spared
    found: Indices = inside.nonzero()[0]
    if found.size > FEW_ROUNDS or (found.size and sim.get(serial, Hull) is None):
        found = found[squared_lengths(table[:3, found] - column(body.position)) < reach_m * reach_m]
    return found


def _near_each(table: Floats, targets: list[Target]) -> list[Indices]:
    balls = np.array([(*body.position, reach_m, spared) for _, body, spared, reach_m in targets]).T.copy()
    sieve = BoxSieve(balls[:3] - balls[3], balls[:3] + balls[3])
    keys, count, batch = [], table.shape[1], MOST_PAIRS // len(targets) + 1
    for first in range(0, count, batch):
        rounds, bodies = set_bits(sieve.at_points(table[:3, first : first + batch]))
        rounds += first
        x, y, z, reach_m, spared = balls.take(bodies, axis=1)
        x, y, z = table[Row.X][rounds] - x, table[Row.Y][rounds] - y, table[Row.Z][rounds] - z
        inside = (x * x + y * y + z * z < reach_m * reach_m) & (table[Row.OWNER][rounds] != spared)
        keys.append((bodies * count + rounds)[inside])
    bodies, rounds = np.divmod(np.sort(np.concatenate(keys), kind="stable"), count)
    return [rounds[a:b] for a, b in pairwise(bodies.searchsorted(np.arange(len(targets) + 1)).tolist())]


def within_reach(sim: Sim, table: Floats) -> list[Near]:
    """Each body that any round may meet."""
    motion = table[: Row.OWNER + 1]
    x0, y0, z0, vx0, vy0, vz0, first_owner = motion.min(1).tolist()
    x1, y1, z1, vx1, vy1, vz1, last_owner = motion.max(1).tolist()
    stride_m = VOXEL_M + length((max(-vx0, vx1), max(-vy0, vy1), max(-vz0, vz1))) * TICK_S
    targets: list[Target] = []
    for rows in (solids_near(sim, (x0, y0, z0), (x1, y1, z1), stride_m), sim.query(Body, Missile)):
        for serial, body, kind in rows:
            spared = kind.owner if isinstance(kind, Missile) else serial
            if first_owner == spared == last_owner:
                continue
            x, y, z = body.position
            reach = body.radius_m + stride_m + length(body.velocity) * TICK_S
            if x0 - reach < x < x1 + reach and y0 - reach < y < y1 + reach and z0 - reach < z < z1 + reach:
                targets.append(
                    (serial, body, spared if first_owner <= spared <= last_owner else NO_OWNER, reach)
                )
    if len(targets) > FEW_BODIES:
        founds = _near_each(table, targets)
    else:
        spreads = (x1 - x0, y1 - y0, z1 - z0)
        axis = spreads.index(max(spreads))
        founds = [_near_one(sim, table, axis, target) for target in targets]
    return [
        (target[0], target[1], found) for target, found in zip(targets, founds, strict=True) if found.size
    ]
