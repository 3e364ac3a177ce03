"""The courtesy that makes trade possible: a calm ship of the open world stops for a visitor."""

from components.ai import Mind, Mode
from components.body import Body
from components.flight import Autopilot, Manoeuvre
from components.run import ticks_in
from components.sectors import Native
from components.sensors import Radar
from components.ship import Ship, Side
from components.vec import distance, length
from systems.flight.courses import engage_stop
from systems.sim import Sim, System

HAIL_M = 2500.0
LINGER_TICKS = ticks_in(10.0)
STILL_MPS = 0.1


class HeavingTo(System):
    """A trader leaves its patrol while the player is docked to it, or is near with a travel lock on it."""

    def process(self, sim: Sim) -> None:
        hosts = sim.query(Body, Ship, Mind, Native)
        if not hosts or not sim.player:
            return
        visitor, lock = sim.of(sim.player, Body), sim.of(sim.player, Radar).travel
        for serial, body, ship, mind, _ in hosts if lock or visitor.carrier else ():
            docked = visitor.carrier and body.carrier == visitor.carrier
            hailed = lock and lock.target == serial and distance(body.position, visitor.position) <= HAIL_M
            calm = mind.mode is Mode.ROUTINE and ship.side is not Side.ENEMY and not ship.neutralized
            if calm and (docked or hailed):
                mind.wait_until_tick = max(mind.wait_until_tick, sim.now + LINGER_TICKS)
                course = sim.of(serial, Autopilot).course
                stopping = course is not None and course.action is Manoeuvre.STOP
                if not stopping and (course or length(body.velocity) > STILL_MPS):
                    engage_stop(sim, serial)
