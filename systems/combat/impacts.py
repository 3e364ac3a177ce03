"""What a round does to what it meets: hulls part by part, torpedoes, rocks and planets."""

from math import sqrt

import numpy as np

from components.body import Body
from components.events import Struck
from components.run import TICK_S
from components.scenery import Rock
from components.ship import Hull
from components.vec import Vec, along, clamp, unit
from components.weapons import Damage, Missile, Rounds, Row
from components.world import NOBODY
from systems.combat.meetings import ROUND_RADIUS_M, Meeting
from systems.combat.provocation import provoke
from systems.hulls.blueprint import Blueprint, Floats
from systems.hulls.measure import column, squared_lengths
from systems.physics.carving import strike_rock
from systems.physics.damage import wound
from systems.sim import Sim

RATED_MPS = 1000.0
KINETIC_FACTORS = (0.25, 2.0)
PIERCE_FACTORS = (0.5, 3.0)
SPENT = 0.001
DAMAGES = tuple(Damage)
KINETIC, PIERCE, EXPLOSIVE = map(float, Damage)
"""As the table holds them."""


def raked_parts(blueprint: Blueprint, hp: list[float], start: Vec, way: Vec, rake_m: float) -> list[int]:
    """The live parts within `rake_m` of a whole line: nearest depth first, then outward from the line."""
    direction, centres = column(way), blueprint.centres - column(start)

    def depth_of(points: Floats) -> Floats:
        depths: Floats = points[0] * way[0] + points[1] * way[1] + points[2] * way[2]
        return depths

    depths = depth_of(centres)
    on_line = direction * depths
    outward = squared_lengths(centres - on_line)
    low, high = centres - blueprint.extents, centres + blueprint.extents
    for _ in range(6):
        nearest = np.minimum(np.maximum(on_line, low), high)
        on_line = direction * depth_of(nearest)
    within = squared_lengths(nearest - on_line) <= (rake_m + ROUND_RADIUS_M) * (rake_m + ROUND_RADIUS_M)
    # Depths are compared by the metre, so that a layer struck almost squarely is still one layer.
    ranked = zip(
        np.floor(depths - depths.min() + 0.5).tolist(),
        outward.tolist(),
        range(len(hp)),
        within.tolist(),
        strict=True,
    )
    return [part for _, _, part, near in sorted(ranked) if near and hp[part] > 0.0]


def _damage_factor(kind: float, closing_mps: float) -> float:
    return clamp(closing_mps / RATED_MPS, *KINETIC_FACTORS) if kind == KINETIC else 1.0


def pierce_cost(full_hp: float, closing_mps: float) -> float:
    return full_hp / clamp(closing_mps / RATED_MPS, *PIERCE_FACTORS)


def _penetrate(
    sim: Sim, rounds: Rounds, meeting: Meeting, hull: Hull | None, figures: list[float], closing_mps: float
) -> bool:
    """Takes a round through the parts on its path. True if it stops; if not, it keeps what is left."""
    at, _, serial, met, paths, path = meeting
    kind, amount, power, rake_m, _, number = figures[Row.KIND :]
    crossed = rounds.crossed.get(int(number), [])
    hp = hull.hp if hull else sim.of(serial, Missile).hp
    if hull and rake_m > 0.0 and any(hp[part] > 0.0 for _, part in met):
        x, y, z, dx, dy, dz = paths[:, path].tolist()
        raked = raked_parts(sim.blueprint(hull.design), hp, (x, y, z), unit((dx, dy, dz)), rake_m)
        met = [(0.0, part) for part in raked]
    factor = _damage_factor(kind, closing_mps)
    for _, part in met:
        had = hp[part]
        if had <= 0.0 or (serial, part) in crossed:
            continue
        damage = amount * factor
        if hull:
            wound(sim, serial, hull, part, damage)
        else:
            hp[part] = max(had - damage, 0.0)
        if kind == PIERCE:
            full_hp = sim.blueprint(hull.design).parts[part].full_hp if hull else had
            power -= pierce_cost(full_hp, closing_mps)
            crossed = rounds.crossed[int(number)] = [*crossed, (serial, part)]
            if power < SPENT:
                return True
        else:
            amount -= had / factor
            if amount < SPENT or kind == EXPLOSIVE:
                return True
    rounds.table[Row.AMOUNT, at], rounds.table[Row.POWER, at] = amount, power
    return False


def resolve(sim: Sim, rounds: Rounds, meetings: list[Meeting]) -> None:
    table, stopped = rounds.table, -1
    struck = shooter = NOBODY
    for meeting in meetings:
        at, share, serial, _, paths, path = meeting
        if at == stopped:
            continue
        if serial != struck:
            struck, shooter, body, hull = serial, -1, sim.of(serial, Body), sim.get(serial, Hull)
            ground = hull is None and sim.get(serial, Missile) is None
        figures = table[:, at].tolist()
        x, y, z, vx, vy, vz, owner, _, _, kind, amount, _, rake_m, _, _ = figures
        (i, j, k), speed, flown_s = body.velocity, sqrt(vx * vx + vy * vy + vz * vz), share * TICK_S
        closing_mps = speed - (i * vx + j * vy + k * vz) / speed if speed else 0.0
        point = (x + vx * flown_s, y + vy * flown_s, z + vz * flown_s)
        sim.events.append(Struck(serial, point, body.velocity, DAMAGES[int(kind)], amount, ground))
        if hull and owner != shooter:
            shooter = int(owner)
            provoke(sim, serial, shooter)
        elif ground and sim.get(serial, Rock) is not None:
            x, y, z, dx, dy, dz = paths[:, path].tolist()
            place = along((x, y, z), (dx, dy, dz), share)
            strike_rock(sim, serial, place, amount * _damage_factor(kind, closing_mps), joins=rake_m < 0.0)
        if ground or _penetrate(sim, rounds, meeting, hull, figures, closing_mps):
            table[Row.TICKS_LEFT, at], stopped = 0.0, at
