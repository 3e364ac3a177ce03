"""When an AI pilot pulls each trigger."""

from components.ai import RAILGUN_REACH_SHARE, TORPEDO_RANGE_M, TURRET_REACH_SHARE, Mind, Mode
from components.body import Body
from components.run import ticks_in
from components.ship import Hull, Ship
from components.trig import DEGREE, cosine
from components.vec import (
    FORWARD,
    Vec,
    along,
    distance,
    dot,
    length,
    nearest_on_segment,
    rotate,
    scale,
    sub,
    unit,
    unrotate,
)
from components.weapons import Mount, Weapons
from content.defs.sections import Railgun, Torpedo
from systems.ai.targeting import Knows
from systems.combat.launchers import bore
from systems.combat.magazines import has_round
from systems.hulls.blueprint import Blueprint
from systems.hulls.measure import to_design
from systems.hulls.rays import parts_on_path
from systems.physics.neighbours import beside_line
from systems.ship.sides import hostile
from systems.sim import Sim

BURST_TICKS = ticks_in(1.5)
PAUSE_TICKS = ticks_in(0.8)
TORPEDO_CLEAR_RADII = 3.0
TORPEDO_CONE = cosine(60.0 * DEGREE)
TORPEDO_EVERY_TICKS = ticks_in(10.0)
RAILGUN_EVERY_TICKS = ticks_in(14.0)


def _line_is_clear(sim: Sim, serial: int, body: Body, target: Body, knows: Knows) -> bool:
    """No ship that it is at peace with stands in the way. Cover has already cost it the target."""
    step = sub(target.position, body.position)
    for other, ship_body, _ in beside_line(sim.query(Body, Ship), body.position, target.position):
        share = nearest_on_segment(body.position, step, ship_body.position)
        miss_m = distance(along(body.position, step, share), ship_body.position)
        if (
            0.0 < share < 1.0
            and miss_m < ship_body.radius_m
            and not hostile(sim, serial, other)
            and knows(other)
        ):
            return False
    return True


def _bore_is_on(sim: Sim, body: Body, hull: Hull, part: int, mind: Mind, reach_m: float) -> bool:
    target, target_hull = sim.of(mind.target, Body), sim.of(mind.target, Hull)
    muzzle, ahead = bore(sim, body, hull, part)
    path = to_design(target, target_hull, muzzle), unrotate(target.rotation, scale(ahead, reach_m))
    return bool(parts_on_path(sim.blueprint(target_hull.design), target_hull.hp, *path, 0.0))


def _turrets_due(sim: Sim, blueprint: Blueprint, weapons: Weapons, mind: Mind, range_m: float) -> list[int]:
    """Those in reach fire in bursts."""
    parts = []
    for turret in weapons.turrets:
        gun = blueprint.turrets[turret.part].gun
        if range_m <= TURRET_REACH_SHARE * gun.muzzle_speed * gun.projectile_lifetime:
            parts.append(turret.part)
    if parts and sim.now >= mind.burst_tick + BURST_TICKS + PAUSE_TICKS:
        mind.burst_tick = sim.now
    return parts if sim.now < mind.burst_tick + BURST_TICKS else []


def _is_ready(sim: Sim, mind: Mind, mount: Mount) -> bool:
    return has_round(mount) and sim.now >= mind.ready_ticks.get(mount.part, 0)


def _bays_due(sim: Sim, body: Body, hull: Hull, weapons: Weapons, mind: Mind, offset: Vec) -> list[int]:
    """They launch at a target ahead, from outside their own blast."""
    if not weapons.bays or dot(rotate(body.rotation, FORWARD), unit(offset)) < TORPEDO_CONE:
        return []
    range_m, parts = length(offset), []
    gap_m = range_m - hull.arm_m - sim.of(mind.target, Hull).arm_m
    for bay in weapons.bays:
        clear = gap_m >= TORPEDO_CLEAR_RADII * sim.blueprint(hull.design).kind(bay.part, Torpedo).blast_radius
        if clear and range_m <= TORPEDO_RANGE_M and _is_ready(sim, mind, bay):
            mind.ready_ticks[bay.part] = sim.now + TORPEDO_EVERY_TICKS
            parts.append(bay.part)
    return parts


def _railguns_due(sim: Sim, body: Body, hull: Hull, weapons: Weapons, mind: Mind) -> list[int]:
    """They fire with the bore on the target, but never in a jink."""
    parts = []
    for mount in weapons.railguns if mind.mode is not Mode.EVADE else ():
        gun = sim.blueprint(hull.design).kind(mount.part, Railgun)
        reach_m = RAILGUN_REACH_SHARE * gun.slug_speed * gun.slug_lifetime
        if _is_ready(sim, mind, mount) and _bore_is_on(sim, body, hull, mount.part, mind, reach_m):
            mind.ready_ticks[mount.part] = sim.now + RAILGUN_EVERY_TICKS
            parts.append(mount.part)
    return parts


def triggers(sim: Sim, serial: int, body: Body, mind: Mind, knows: Knows) -> list[int]:
    """The mounts to fire now, by part."""
    weapons, hull, target = sim.of(serial, Weapons), sim.of(serial, Hull), sim.of(mind.target, Body)
    if not weapons.hot or not _line_is_clear(sim, serial, body, target, knows):
        return []
    offset = sub(target.position, body.position)
    return [
        *_turrets_due(sim, sim.blueprint(hull.design), weapons, mind, length(offset)),
        *_bays_due(sim, body, hull, weapons, mind, offset),
        *_railguns_due(sim, body, hull, weapons, mind),
    ]
