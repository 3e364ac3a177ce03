"""What a camera looks at: the thing that a ship is dealing with, and where that was last seen."""

from dataclasses import dataclass, replace

from components import vec
from components.body import Body, Free
from components.flight import Autopilot
from components.run import TICK_S
from components.scenery import Globe, Rock
from components.sensors import Radar
from components.ship import Hull, Ship
from components.vec import Vec
from engine.perception import Perception
from systems.flight.docking import joint_of
from systems.ship.sides import at_odds
from systems.sim import Sim

NEAR_LOCK_M = 1500.0
"""Within this, a travel lock matters more than the planet below."""
NEAR_ENEMY_M = 5000.0
LINGER_S = 3.0
"""How long a camera stays on a subject that is destroyed."""


@dataclass(frozen=True, slots=True)
class Subject:
    serial: int
    position: Vec
    velocity: Vec
    radius_m: float
    is_hull: bool

    @classmethod
    def of(cls, seen: Perception, serial: int) -> "Subject | None":
        """None if it is gone, or hidden."""
        sim = seen.seat.sim
        body = sim.get(serial, Body)
        if body is None or serial in seen.unseen:
            return None
        return cls(serial, body.position, body.velocity, body.radius_m, sim.get(serial, Hull) is not None)

    def coasted(self, running: bool) -> "Subject":
        """Where it would be a tick later."""
        return replace(self, position=vec.along(self.position, self.velocity, TICK_S * running))


def subject_of(sim: Sim, ship: int) -> int:
    """What the ship is dealing with, or nobody."""
    if joint := joint_of(sim, ship):
        return next(berth.ship for berth in joint.berths if berth.ship != ship)
    radar, course, fall = sim.of(ship, Radar), sim.of(ship, Autopilot).course, sim.get(ship, Free)
    lock = radar.travel.target if radar.travel else 0
    locked = sim.get(lock, Body)
    near = (
        locked and vec.distance(locked.position, sim.of(ship, Body).position) < NEAR_LOCK_M + locked.radius_m
    )
    well = fall.well if fall and (sim.get(fall.well, Globe) or sim.get(fall.well, Rock)) else 0
    wishes = (
        radar.combat.target if radar.combat else 0,
        course.target if course else 0,
        lock if near else 0,
        well,
        lock,
    )
    return next((serial for serial in wishes if sim.exists(serial)), 0)


def foil_of(seen: Perception, ship: int) -> int:
    """A ship's subject, or a near enemy in place of scenery. Fog hides what another side is intent on."""
    sim = seen.seat.sim
    own = sim.get(ship, Ship)
    if own is None:
        return 0
    if seen.fog and ship not in seen.seat.ships:
        return seen.seat.ship
    subject, place = subject_of(sim, ship), sim.of(ship, Body).position
    subject = 0 if subject in seen.unseen else subject
    if sim.get(subject, Hull) or sim.of(ship, Radar).combat:
        return subject
    enemies = [
        (vec.distance(body.position, place), serial)
        for serial, body, other in sim.query(Body, Ship)
        if serial not in seen.unseen and not other.defeated and at_odds(ship, own, serial, other)
    ]
    return min(enemies)[1] if enemies and min(enemies)[0] < NEAR_ENEMY_M else subject
