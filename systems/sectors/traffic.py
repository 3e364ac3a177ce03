"""The courtesy that makes trade possible: a calm ship of the open world stops for a visitor."""

from components.ai import Mind, Mode
from components.body import Body
from components.flight import Autopilot, Manoeuvre
from components.run import ticks_in
from components.seat import Crew
from components.sectors import Native
from components.sensors import Radar
from components.ship import Ship, Side
from components.vec import distance, length
from systems.flight.courses import engage_stop
from systems.seats import Seat
from systems.ship.sides import allegiance
from systems.sim import Sim, System

HAIL_M = 2500.0
LINGER_TICKS = ticks_in(10.0)
STILL_MPS = 0.1


class HeavingTo(System):
    """A trader leaves its patrol while a seat's ship is docked to it, or is near with a travel lock on it."""

    needs = Native

    def process(self, sim: Sim) -> None:
        hosts = sim.query(Body, Ship, Mind, Native)
        for _, visitor, radar, autopilot, crew in sim.query(Body, Radar, Autopilot, Crew):
            lock, course = radar.travel, autopilot.course
            wanted = course.target if course and course.action is Manoeuvre.APPROACH else lock and lock.target
            for serial, body, ship, mind, _ in hosts if wanted or visitor.carrier else ():
                docked = visitor.carrier and body.carrier == visitor.carrier
                hailed = wanted == serial and distance(body.position, visitor.position) <= HAIL_M
                if (docked or hailed) and _is_calm(Seat(sim, crew.seat), ship, mind):
                    _heave_to(sim, serial, body, mind)


def _is_calm(visitor: Seat, ship: Ship, mind: Mind) -> bool:
    is_enemy = allegiance(visitor, ship.side) is Side.ENEMY
    return mind.mode is Mode.ROUTINE and not is_enemy and not ship.neutralized


def _heave_to(sim: Sim, serial: int, body: Body, mind: Mind) -> None:
    mind.wait_until_tick = max(mind.wait_until_tick, sim.now + LINGER_TICKS)
    course = sim.of(serial, Autopilot).course
    stopping = course is not None and course.action is Manoeuvre.STOP
    if not stopping and (course or length(body.velocity) > STILL_MPS):
        engage_stop(sim, serial)
