"""Turns a ship, fresh from the yard, into one that has been dead for a long time."""

from components.rng import Rng
from components.ship import Hull, Ship
from components.weapons import Weapons
from content.defs.sections import Docking
from content.defs.sections import Hull as HullKind
from systems.ship.refit import refit
from systems.sim import Sim

LOST_PLATE_SHARE = 0.35


def abandon(sim: Sim, serial: int, rng: Rng) -> None:
    """Only hull cells and docking ports are left. It counts as defeated already, so it is nobody's kill."""
    hull, ship, weapons = sim.of(serial, Hull), sim.of(serial, Ship), sim.of(serial, Weapons)
    blueprint = sim.blueprint(hull.design)
    for part, section in enumerate(blueprint.design.sections):
        stays = isinstance(section.kind, HullKind | Docking)
        if not stays:
            hull.hp[part] = 0.0
        for plate in blueprint.plates[part]:
            if not stays or rng.uniform() < LOST_PLATE_SHARE:
                hull.hp[plate] = 0.0
    weapons.turrets, weapons.bays, weapons.railguns = [], [], []
    ship.neutralized = ship.defeated = True
    refit(sim, serial)
