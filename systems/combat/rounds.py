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
MOST_ROUNDS = 200_000
"""Past this many in flight, the oldest are dropped."""


def launch_round(
    sim: Sim,
    owner: int,
    side: Side | None,
    position: Vec,
    velocity: Vec,
    lifetime_s: float,
    kind: Damage,
    amount: float,
    power: float = PIERCE_POWER,
    rake_m: float = NO_RAKE,
) -> None:
    rounds, ticks = sim.one(Rounds), ticks_in(lifetime_s)
    rounds.fired += 1
    rounds.fresh.append(
        (
            *position,
            *velocity,
            ticks,
            ticks,
            kind,
            amount,
            power,
            rake_m,
            owner,
            ROUND_SIDES.index(side),
            rounds.fired,
        )
    )


def _near_rounds(table: Floats, targets: list[tuple[int, Body]]) -> list[tuple[int, Body, NDArray[np.intp]]]:
    """Each body with the rounds that may reach it, found by one sweep along the rounds' widest axis."""
    lows, highs = table[:6].min(axis=1).tolist(), table[:6].max(axis=1).tolist()
    fastest = length((max(-lows[3], highs[3]), max(-lows[4], highs[4]), max(-lows[5], highs[5])))
    axis = max(range(3), key=lambda n: highs[n] - lows[n])
    order = places = None
    near = []
    for serial, body in targets:
        x, y, z = centre = body.position
        reach = body.radius_m + VOXEL_M + (fastest + length(body.velocity)) * TICK_S
        if not (lows[0] - reach < x < highs[0] + reach and lows[1] - reach < y < highs[1] + reach):
            continue
        if not lows[2] - reach < z < highs[2] + reach:
            continue
        if order is None or places is None:
            order = table[axis].argsort(kind="stable")
            places = table[axis][order]
        first, last = places.searchsorted((centre[axis] - reach, centre[axis] + reach)).tolist()
        found = order[first:last]
        found = found[table[Row.OWNER][found] != serial]
        if found.size:
            found = found[squared_lengths(table[:3].take(found, axis=1) - column(centre)) < reach * reach]
            if found.size:
                near.append((serial, body, found))
    return near


class RoundFlight(System):
    """Runs once the bodies have moved, and tests each round's path in the frame of what it may hit."""

    def process(self, sim: Sim) -> None:
        rounds = sim.one(Rounds)
        if rounds.fresh:
            rounds.table = np.concatenate([rounds.table, np.array(rounds.fresh).T], axis=1)[:, -MOST_ROUNDS:]
            rounds.fresh = []
        table = rounds.table
        if not table.shape[1]:
            return
        targets = [(serial, body) for serial, body, _ in [*sim.query(Body, Solid), *sim.query(Body, Missile)]]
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
