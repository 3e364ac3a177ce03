"""Taking hit points from parts and giving them back."""

from math import inf

import numpy as np

from components.ship import Hull, Ship
from components.vec import Vec
from systems.hulls.measure import is_low, squared_gaps
from systems.seats import tally_of
from systems.sim import Sim


def wound(sim: Sim, serial: int, hull: Hull, part: int, amount: float) -> float:
    """Damages one live part, and says how much that took."""
    hp = hull.hp[part]
    if amount >= hp:
        amount = hp
        hull.lost.append(part)
    hull.hp[part], hull.hurt = hp - amount, True
    if (tally := tally_of(sim, serial)) and part < sim.blueprint(hull.design).section_count:
        tally.damage_taken += amount
    return amount


def mend(sim: Sim, serial: int, hull: Hull, part: int, amount: float) -> None:
    """Gives hit points back to one live section of a ship, up to what it was built with."""
    blueprint = sim.blueprint(hull.design)
    hull.hp[part] = min(hull.hp[part] + amount, blueprint.parts[part].full_hp)
    sim.of(serial, Ship).hull_low = is_low(hull, blueprint)


def crush(sim: Sim, serial: int, hull: Hull, parts: list[int], point: Vec, amount: float) -> None:
    """Shares an impact among the parts that touch. What they cannot take goes to those nearest the point."""
    alive = [part for part in parts if hull.hp[part] > 0.0]
    left = amount
    for part in alive:
        left -= wound(sim, serial, hull, part, amount / len(alive))
    if left > 1e-6:
        gaps = squared_gaps(hull, sim.blueprint(hull.design), point)
        for part in np.argsort(gaps, kind="stable").tolist():
            if left <= 0.0 or gaps[part] == inf:
                break
            left -= wound(sim, serial, hull, part, left)
