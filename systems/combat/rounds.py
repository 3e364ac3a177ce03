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
    return (ticks, ticks, float(kind), amount, power, rake_m, float(owner), float(ROUND_SIDES.index(side)))


def launch_round(rounds: Rounds, position: Vec, velocity: Vec, figures: tuple[float, ...]) -> None:
    rounds.fired += 1
    rounds.fresh += (*position, *velocity, *figures, float(rounds.fired))


def _near_rounds(table: Floats, targets: list[tuple[int, Body]]) -> list[tuple[int, Body, NDArray[np.intp]]]:
    """Each body with the rounds of others that may reach it. Many bodies share a sweep along one axis."""
    motion = table[:6]
    lows, highs = motion.min(axis=1).tolist(), motion.max(axis=1).tolist()
    fastest = length((max(-lows[3], highs[3]), max(-lows[4], highs[4]), max(-lows[5], highs[5])))
    among = []
    for serial, body in targets:
        x, y, z = body.position
        reach = body.radius_m + VOXEL_M + (fastest + length(body.velocity)) * TICK_S
        within = lows[0] - reach < x < highs[0] + reach and lows[1] - reach < y < highs[1] + reach
        if within and lows[2] - reach < z < highs[2] + reach:
            among.append((serial, body, reach))
    axis = max(range(3), key=lambda n: highs[n] - lows[n])
    places, owners = table[axis], table[Row.OWNER]
    order = places.argsort(kind="stable") if len(among) > FEW_BODIES else None
    ordered = places if order is None else places[order]
    near = []
    for serial, body, reach in among:
        middle = body.position[axis]
        if order is None:
            found = (np.abs(places - middle) < reach).nonzero()[0]
        else:
            found = order[slice(*ordered.searchsorted((middle - reach, middle + reach)).tolist())]
        found = found[owners[found] != serial]
        if found.size:
            found = found[
                squared_lengths(table[:3].take(found, axis=1) - column(body.position)) < reach * reach
            ]
            if found.size:
                near.append((serial, body, found))
    return near


class RoundFlight(System):
    """Runs once the bodies have moved, and tests each round's path in the frame of what it may hit."""

    def process(self, sim: Sim) -> None:
        rounds = sim.one(Rounds)
        if rounds.fresh:
            rounds.table = np.concatenate(
                [rounds.table, np.array(rounds.fresh).reshape(-1, Row.COUNT).T], axis=1
            )[:, -MOST_ROUNDS:]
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
