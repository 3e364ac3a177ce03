"""Taking hit points from parts and giving them back, and what a ship makes of being hit."""

from math import inf

import numpy as np

from components.ai import Mind
from components.body import Body, Joint
from components.run import Tally, ticks_in
from components.ship import Hull, Pilot, Ship, Side
from components.vec import Vec
from systems.flight.docking import undock
from systems.hulls.measure import is_low, squared_gaps
from systems.sim import Sim

WAKES_WITHIN_TICKS = ticks_in(3.0)


def wound(sim: Sim, serial: int, hull: Hull, part: int, amount: float) -> float:
    """Damages one live part, and says how much that took."""
    hp = hull.hp[part]
    if amount >= hp:
        amount = hp
        hull.lost.append(part)
    hull.hp[part], hull.hurt = hp - amount, True
    if serial == sim.player and part < sim.blueprint(hull.design).section_count:
        sim.one(Tally).damage_taken += amount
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


def provoke(sim: Sim, serial: int, attacker: int) -> None:
    """A weapon has hit this hull: an AI wakes, an armed Neutral takes offence, and a docked one casts off."""
    ship, now = sim.get(serial, Ship), sim.now
    if ship is None or attacker == serial or (ship.hit_tick == now and ship.attacker == attacker):
        return
    ship.hit_tick, ship.attacker = now, attacker
    mind = sim.get(serial, Mind)
    if mind is None or ship.neutralized:
        return
    mind.wake_tick = min(mind.wake_tick, now + WAKES_WITHIN_TICKS)
    shooter = sim.get(attacker, Ship)
    if ship.side is not Side.NEUTRAL or shooter is None:
        return
    if not mind.non_combatant and not shooter.neutralized:
        ship.grudge = attacker
    carrier = sim.of(serial, Body).carrier
    if (
        carrier
        and shooter.pilot is Pilot.PLAYER
        and attacker in [seat.ship for seat in sim.of(carrier, Joint).seats]
    ):
        undock(sim, carrier)
