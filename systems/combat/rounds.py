"""Bullets and slugs in flight: one table, moved and swept against every body in each tick."""

import numpy as np
from numpy.typing import NDArray

from components.body import Body, Solid
from components.run import TICK_S, ticks_in
from components.ship import Side
from components.vec import Vec, length
from components.weapons import ROUND_SIDES, Damage, Missile, Rounds, Row
from systems.combat.impacts import Meeting, meetings_with, resolve
from systems.hulls.blueprint import Floats
from systems.hulls.measure import column, squared_lengths
from systems.sim import Sim, System
from systems.world.rocks import VOXEL_M

PIERCE_POWER = 300.0
NO_RAKE = -1.0
FEW_BODIES = 6
"""Up to this many, looking through all rounds for each is cheaper than sorting them."""
MOST_ROUNDS = 200_000
"""Past this many in flight, the oldest are dropped."""


def round_figures(
    owner: int,
    side: Side | None,
    lifetime_s: float,
    kind: Damage,
    amount: float,
    power: float = PIERCE_POWER,
    rake_m: float = NO_RAKE,
) -> tuple[float, ...]:
    """The rows of a round that its gun decides."""
    ticks = float(ticks_in(lifetime_s))
    return (float(owner), ticks, ticks, float(kind), amount, power, rake_m, float(ROUND_SIDES.index(side)))


def launch_round(rounds: Rounds, position: Vec, velocity: Vec, figures: tuple[float, ...]) -> None:
    rounds.fired += 1
    rounds.fresh += (*position, *velocity, *figures, float(rounds.fired))


def _near_rounds(
    table: Floats, targets: list[tuple[int, Body, int]]
) -> list[tuple[int, Body, NDArray[np.intp]]]:
    """Each body with the rounds that may reach it. Many bodies share a sweep along one axis.

    A target is its serial, its body and the one ship whose rounds pass through it.
    """
    motion = table[: Row.OWNER + 1]
    x0, y0, z0, vx0, vy0, vz0, first_owner = lows = motion.min(axis=1).tolist()
    x1, y1, z1, vx1, vy1, vz1, last_owner = highs = motion.max(axis=1).tolist()
    stride_m = VOXEL_M + length((max(-vx0, vx1), max(-vy0, vy1), max(-vz0, vz1))) * TICK_S
    among = []
    for serial, body, spared in targets:
        if first_owner == spared == last_owner:
            continue
        x, y, z = body.position
        reach = body.radius_m + stride_m + length(body.velocity) * TICK_S
        if x0 - reach < x < x1 + reach and y0 - reach < y < y1 + reach and z0 - reach < z < z1 + reach:
            among.append((serial, body, spared, reach))
    order = None
    if len(among) > FEW_BODIES:
        axis = max(range(3), key=lambda n: highs[n] - lows[n])
        order = table[axis].argsort(kind="stable")
        motion = motion.take(order, axis=1)
    near = []
    for serial, body, spared, reach in among:
        first, window = 0, motion
        if order is not None:
            middle = body.position[axis]
            first, last = motion[axis].searchsorted((middle - reach, middle + reach)).tolist()
            window = motion[:, first:last]
        reaches = squared_lengths(window[:3] - column(body.position)) < reach * reach
        if first_owner <= spared <= last_owner:
            reaches &= window[Row.OWNER] != spared
        if (found := reaches.nonzero()[0]).size:
            near.append((serial, body, found if order is None else order[found + first]))
    return near


class RoundFlight(System):
    """Runs once the bodies have moved, and tests each round's path in the frame of what it may hit."""

    def process(self, sim: Sim) -> None:
        rounds = sim.one(Rounds)
        if rounds.fresh:
            fresh = np.array(rounds.fresh).reshape(-1, Row.COUNT).T
            rounds.table = np.concatenate((rounds.table[:, -MOST_ROUNDS:], fresh), axis=1)
            rounds.fresh = []
        table = rounds.table
        if not table.shape[1]:
            return
        targets = [(serial, body, serial) for serial, body, _ in sim.query(Body, Solid)]
        targets += [(serial, body, missile.owner) for serial, body, missile in sim.query(Body, Missile)]
        meetings: list[Meeting] = []
        for serial, body, found in _near_rounds(table, targets):
            meetings += meetings_with(sim, serial, body, table, found)
        meetings.sort()
        resolve(sim, rounds, meetings)
        table[:3] += table[3:6] * TICK_S
        ticks_left = table[Row.TICKS_LEFT]
        ticks_left -= 1.0
        flying = ticks_left > 0.0
        if not flying.all():
            for number in table[Row.NUMBER][~flying].tolist() if rounds.crossed else ():
                rounds.crossed.pop(int(number), None)
            rounds.table = table.compress(flying, axis=1)
