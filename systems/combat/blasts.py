"""Explosive damage: falls off with distance, and sections shield what is behind them."""

import numpy as np

from components.body import Body
from components.scenery import Rock
from components.ship import Hull
from components.vec import Vec, along, distance, length, sub, unrotate
from components.weapons import Blast, Blasts, Missile
from systems.combat.provocation import provoke
from systems.hulls.measure import column, squared_lengths, to_design, to_world
from systems.hulls.rays import parts_on_path
from systems.physics.carving import strike_rock
from systems.physics.damage import wound
from systems.physics.rocks import first_solid_on
from systems.sim import Sim, System

PASSED_SHARE = 0.65
"""The share of a blast that passes through each section that it destroys."""
GRAZE_M = -0.05
"""A line that only brushes a section's edge is not shielded by it."""

Target = tuple[int, Body, Hull]


def _shields(sim: Sim, targets: list[Target], start: Vec, end: Vec) -> list[tuple[int, int]]:
    """The live sections on a line, as (hull, part)."""
    found = []
    for serial, body, hull in targets:
        blueprint = sim.blueprint(hull.design)
        path = to_design(body, hull, start), unrotate(body.rotation, sub(end, start))
        parts = parts_on_path(blueprint, hull.hp, *path, GRAZE_M)
        found += [(serial, part) for _, part in parts if part < blueprint.section_count]
    return found


def _hull_damage(sim: Sim, blast: Blast) -> dict[tuple[int, int], float]:
    """What each part would take. The nearest are settled first, so a shield's fate is known when met."""
    targets = [
        (serial, body, hull)
        for serial, body, hull in sim.query(Body, Hull)
        if distance(body.position, blast.position) < blast.radius_m + body.radius_m
    ]
    reached = []
    for serial, body, hull in targets:
        blueprint = sim.blueprint(hull.design)
        ranges = np.sqrt(squared_lengths(blueprint.centres - column(to_design(body, hull, blast.position))))
        for part, range_m in enumerate(ranges.tolist()):
            if range_m < blast.radius_m and hull.hp[part] > 0.0:
                reached.append((range_m, serial, part, to_world(body, hull, blueprint.parts[part].centre)))
    damage: dict[tuple[int, int], float] = {}
    for range_m, serial, part, place in sorted(reached):
        amount = blast.peak * (1.0 - range_m / blast.radius_m)
        for shield in _shields(sim, targets, blast.position, place):
            if shield != (serial, part):
                destroyed = damage.get(shield, 0.0) >= sim.of(shield[0], Hull).hp[shield[1]]
                amount *= PASSED_SHARE if destroyed else 0.0
        if amount > 0.0:
            damage[serial, part] = amount
    return damage


def _crater(sim: Sim, blast: Blast, serial: int, body: Body, rock: Rock) -> None:
    start = unrotate(body.rotation, sub(blast.position, body.position))
    step = sub(rock.heart, start)
    share = first_solid_on(rock, body.radius_m, start, step)
    if share is not None and (range_m := share * length(step)) < blast.radius_m:
        amount = blast.peak * (1.0 - range_m / blast.radius_m)
        strike_rock(sim, serial, along(start, step, share), amount, joins=False, most_m=blast.radius_m)


class Explosions(System):
    """Deals the damage of this tick's blasts. Each is worked out on the hulls as they were before any."""

    def process(self, sim: Sim) -> None:
        blasts = sim.one(Blasts)
        if not blasts.pending:
            return
        pending, blasts.pending = blasts.pending, []
        for blast, damage in [(blast, _hull_damage(sim, blast)) for blast in pending]:
            for (serial, part), amount in damage.items():
                hull = sim.of(serial, Hull)
                if hull.hp[part] > 0.0:
                    wound(sim, serial, hull, part, amount)
                    provoke(sim, serial, blast.owner)
            for _, body, missile in sim.query(Body, Missile):
                amount = blast.peak * (1.0 - distance(body.position, blast.position) / blast.radius_m)
                missile.hp = [max(hp - max(amount, 0.0), 0.0) for hp in missile.hp]
            for serial, body, rock in sim.query(Body, Rock):
                if distance(body.position, blast.position) < blast.radius_m + body.radius_m:
                    _crater(sim, blast, serial, body, rock)
