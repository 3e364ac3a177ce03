"""Point defence: gives each turret the hostile torpedo that will reach its ship soonest."""

from components.ai import Mind
from components.body import Body
from components.run import ticks_in
from components.ship import Capability, Hull, Pilot, Ship
from components.vec import Quat, Vec, dot, length, sub, unrotate
from components.weapons import Missile, Weapons
from components.world import NOBODY
from systems.combat.aiming import hinge_angles, mount_pose
from systems.hulls.rigs import TurretRig
from systems.ship.sides import hostile
from systems.sim import Sim, System

RESUME_TICKS = ticks_in(0.5)
SWITCH_SHARE = 0.5
"""A mount leaves its torpedo only for one that is due in this share of the time."""
SLOWEST_MPS = 1.0
ARC_SLACK_RAD = 0.005
"""A torpedo this far outside an arc is still wide enough to hit."""


def defends(sim: Sim, serial: int, ship: Ship, weapons: Weapons) -> bool:
    if ship.neutralized or Capability.POINT_DEFENSE in ship.withheld:
        return False
    if ship.pilot is Pilot.PLAYER:
        return not weapons.hot and sim.now - weapons.cold_tick >= RESUME_TICKS
    mind = sim.get(serial, Mind)
    return mind is not None and not mind.non_combatant and sim.now >= mind.wake_tick


def _threats(sim: Sim, serial: int, body: Body, range_m: float) -> list[tuple[float, int, Vec]]:
    """The inbound torpedoes in range, as (seconds to arrive, serial, position), soonest first."""
    threats = []
    for torpedo, flight, _ in sim.query(Body, Missile):
        offset = sub(flight.position, body.position)
        away_m = length(offset)
        if 0.0 < away_m <= range_m and hostile(sim, serial, torpedo):
            closing_mps = dot(sub(body.velocity, flight.velocity), offset) / away_m
            threats.append((away_m / max(closing_mps, SLOWEST_MPS), torpedo, flight.position))
    return sorted(threats)


def _bears(rig: TurretRig, pivot: Vec, base: Quat, point: Vec) -> bool:
    yaw, pitch = hinge_angles(unrotate(base, sub(point, pivot)))
    hinges = ((rig.yaw, yaw), (rig.pitch, pitch))
    return all(hinge.low - ARC_SLACK_RAD <= angle <= hinge.high + ARC_SLACK_RAD for hinge, angle in hinges)


class PointDefense(System):
    """Gives each mount the soonest torpedo in its arc that no other has. It keeps that while it can."""

    needs = Missile

    def process(self, sim: Sim) -> None:
        for serial, body, hull, ship, weapons in sim.query(Body, Hull, Ship, Weapons):
            on_guard = weapons.turrets and defends(sim, serial, ship, weapons)
            threats = _threats(sim, serial, body, weapons.defense_range_m) if on_guard else []
            for turret in weapons.turrets:
                held, turret.defense_target = turret.defense_target, NOBODY
                if not threats:
                    continue
                blueprint = sim.blueprint(hull.design)
                rig, pose = blueprint.turrets[turret.part], mount_pose(body, hull, blueprint, turret.part)
                due_s = {torpedo: s for s, torpedo, point in threats if _bears(rig, *pose, point)}
                claimed = [other.defense_target for other in weapons.turrets]
                best = min(due_s, key=lambda torpedo: torpedo in claimed, default=NOBODY)
                stays = held in due_s and due_s[best] > SWITCH_SHARE * due_s[held]
                turret.defense_target = held if stays else best
                weapons.turrets_awake |= bool(best)
