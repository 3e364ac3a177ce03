"""What a ship makes of being hit by a weapon."""

from components.ai import Mind
from components.body import Body, Joint
from components.run import ticks_in
from components.ship import Pilot, Ship, Side
from systems.flight.docking import undock
from systems.sim import Sim

WAKES_WITHIN_TICKS = ticks_in(3.0)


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
    if ship.side != Side.NEUTRAL or shooter is None:
        return
    if not mind.non_combatant and not shooter.neutralized:
        ship.grudge = attacker
    carrier = sim.of(serial, Body).carrier
    if carrier and shooter.pilot is Pilot.PLAYER and attacker in sim.of(carrier, Joint).ships:
        undock(sim, attacker)
