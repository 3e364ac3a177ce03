"""What a radar can see: range by signature, and cover behind rocks and planets."""

from components.body import Body, Solid
from components.scenery import Globe, Rock
from components.sensors import RANGE_PER_SIGNATURE, Radar, Signature
from components.ship import Hull
from components.vec import Vec, add, distance, rotate, sphere_entry, sub, unrotate
from components.world import NOBODY
from systems.physics.neighbours import beside_line, solids_near
from systems.physics.rocks import first_solid_on
from systems.sim import Sim

FEW_TO_CUT = 4
"""Up to this many solids, a first cut costs more than it saves."""
FAINT_SIGNATURE_M = 50.0 / RANGE_PER_SIGNATURE
"""The signature of a wreck or a bare anchor, which shows only within 50 m."""


def lock_range_m(radar: Radar, signature: Signature) -> float:
    return min(radar.range_m, RANGE_PER_SIGNATURE * signature.size_m)


def target_radius_m(sim: Sim, target: int) -> float:
    hull = sim.get(target, Hull)
    return hull.arm_m if hull else sim.of(target, Body).radius_m


def heart_of(sim: Sim, target: int) -> Vec:
    """The middle of a thing. For a rock whose middle is carved away, the nearest stone to it."""
    body, rock = sim.of(target, Body), sim.get(target, Rock)
    return add(body.position, rotate(body.rotation, rock.heart)) if rock else body.position


def covers(sim: Sim, serial: int, body: Body, start: Vec, step: Vec, target: int) -> bool:
    """Whether this rock or planet lies on a line. Neither the target nor its own chunks count."""
    offset = sub(start, body.position)
    if serial == target or sphere_entry(offset, step, body.radius_m) is None:
        return False
    if (rock := sim.get(serial, Rock)) is None:
        return True
    if target and target == sim.of(serial, Solid).family:
        return False
    path = unrotate(body.rotation, offset), unrotate(body.rotation, step)
    return first_solid_on(rock, body.radius_m, *path) is not None


def covered(sim: Sim, start: Vec, end: Vec, target: int = NOBODY) -> bool:
    """Whether any rock or planet `covers` a line."""
    step = sub(end, start)
    for serial, body, _ in sim.query(Body, Globe):
        if covers(sim, serial, body, start, step, target):
            return True
    if not (rocks := sim.holders[Rock]):
        return False
    solids = solids_near(sim, start, end)
    for serial, body, _ in beside_line(solids, start, end) if len(solids) > FEW_TO_CUT else solids:
        if serial in rocks and covers(sim, serial, body, start, step, target):
            return True
    return False


def visible(sim: Sim, body: Body, radar: Radar, target: int) -> bool:
    other = sim.of(target, Body)
    in_range = distance(body.position, other.position) < lock_range_m(radar, sim.of(target, Signature))
    return in_range and not covered(sim, body.position, other.position, target)
