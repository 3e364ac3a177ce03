"""Brings everything that follows from a hull's live parts up to date."""

from math import fsum

from components.body import Body, Free
from components.sensors import Signature
from components.ship import Hull, Ship
from components.trig import logarithm
from components.world import NOBODY
from systems.hulls.blueprint import Blueprint
from systems.hulls.measure import weigh
from systems.ship.handling import rate_handling
from systems.ship.joints import weld
from systems.sim import Sim

STOCK_TORQUE = 9760.0
BARE_SIGNATURE_M = 280.0
SIGNATURE_PER_ARM = 5.5
EMISSION_SIGNATURE_M = 100.0


def ship_signature_m(hull: Hull, blueprint: Blueprint) -> float:
    hp = hull.hp
    thrust = fsum(drive.magnitude for part, drive in blueprint.thrusters if hp[part] > 0.0)
    torque = fsum(controller.max_torque for part, controller in blueprint.controllers if hp[part] > 0.0)
    weapons = len([part for part in blueprint.weapons if hp[part] > 0.0])
    emissions = logarithm((1.0 + thrust) * (1.0 + torque / STOCK_TORQUE) * (1.0 + weapons))
    return BARE_SIGNATURE_M + SIGNATURE_PER_ARM * hull.arm_m + EMISSION_SIGNATURE_M * emissions


def refit(sim: Sim, serial: int) -> None:
    """Updates what depends on the live parts of a ship or wreck. It must have a section left."""
    body, hull = sim.of(serial, Body), sim.of(serial, Hull)
    blueprint = sim.blueprint(hull.design)
    weigh(body, hull, blueprint)
    sim.of(body.carrier or serial, Free).bed = NOBODY
    if sim.get(serial, Ship) is None:
        return
    if not (signature := sim.of(serial, Signature)).authored:
        signature.size_m = ship_signature_m(hull, blueprint)
    if body.carrier:
        weld(sim, body.carrier)
    else:
        rate_handling(sim, serial)
