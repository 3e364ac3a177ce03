"""Docking: the gates between two ports, the clamp, the helm of the pair, and release."""

from msgspec import Struct

from components.ai import Mind, Mode
from components.body import Berth, Body, Free, Joint
from components.events import Cue
from components.flight import Autopilot, Helm, Manoeuvre
from components.refusals import Reason, Refusal
from components.sensors import Radar
from components.ship import Capability, Hull, Ship
from components.stations import Station
from components.trig import DEGREE, angle_between
from components.vec import FORWARD, ZERO, Vec, along, distance, rotate, scale
from components.world import NOBODY
from content.defs.sections import Docking
from systems.flight.courses import disengage
from systems.hulls.measure import to_world
from systems.physics.bodies import carry
from systems.seats import seat_of
from systems.ship.handling import rate_handling
from systems.ship.joints import weld
from systems.ship.sides import shuns
from systems.sim import Sim

NO_PORT = Refusal(Reason.NO_PORT, "no travel lock on a ship with a free port")
NOT_DOCKED = Refusal(Reason.NOT_DOCKED, "not docked")
UNWILLING = Refusal(Reason.UNWILLING, "the other ship refuses")


class Port(Struct, frozen=True):
    ship: int
    part: int
    face: Vec
    axis: Vec
    limits: Docking


class Approach(Struct, frozen=True):
    """Two free ports, and how they stand against the stricter one's limits."""

    mine: Port
    theirs: Port
    gap_m: float
    capture_m: float
    facing_deg: float
    capture_deg: float
    speed_mps: float
    most_speed_mps: float
    spin_dps: float
    most_spin_dps: float

    @property
    def gap_holds(self) -> bool:
        return self.gap_m <= self.capture_m

    @property
    def facing_holds(self) -> bool:
        return self.facing_deg <= self.capture_deg

    @property
    def motion_holds(self) -> bool:
        return self.speed_mps <= self.most_speed_mps and self.spin_dps <= self.most_spin_dps

    @property
    def holds(self) -> bool:
        return self.gap_holds and self.facing_holds and self.motion_holds


def free_ports(sim: Sim, serial: int) -> list[Port]:
    """A ship docks by one port at a time. A station takes a ship at each of its own."""
    hull = sim.get(serial, Hull)
    if hull is None or hull.breaking_up or sim.get(serial, Ship) is None:
        return []
    body, blueprint = sim.of(serial, Body), sim.blueprint(hull.design)
    ports, joint = [], joint_of(sim, serial)
    if joint and sim.get(serial, Station) is None:
        return []
    taken = [berth.port for berth in joint.berths if berth.ship == serial] if joint else []
    for number, limits in blueprint.ports:
        if hull.hp[number] > 0.0 and number not in taken:
            part = blueprint.parts[number]
            outward = rotate(part.rotation, FORWARD)
            face = to_world(body, hull, along(part.centre, outward, part.half[2]))
            ports.append(Port(serial, number, face, rotate(body.rotation, outward), limits))
    return ports


def measure(mine: Port, theirs: Port, me: Body, them: Body) -> Approach:
    a, b = mine.limits, theirs.limits
    return Approach(
        mine,
        theirs,
        distance(mine.face, theirs.face),
        min(a.capture_distance, b.capture_distance),
        angle_between(mine.axis, scale(theirs.axis, -1.0)) / DEGREE,
        min(a.capture_angle, b.capture_angle),
        distance(me.velocity, them.velocity),
        min(a.maximum_relative_speed, b.maximum_relative_speed),
        distance(me.spin, them.spin) / DEGREE,
        min(a.maximum_relative_angular_speed, b.maximum_relative_angular_speed),
    )


def nearest_approach(sim: Sim, serial: int) -> Approach | None:
    """Of a ship's ports and its travel lock's: the nearest pair within its gates, or else the nearest."""
    lock = sim.of(serial, Radar).travel
    if lock is None:
        return None
    me, them, theirs = sim.of(serial, Body), sim.of(lock.target, Body), free_ports(sim, lock.target)
    pairs = [measure(mine, other, me, them) for mine in free_ports(sim, serial) for other in theirs]
    return min(pairs, key=lambda pair: (not pair.holds, pair.gap_m), default=None)


def welcome_refusal(sim: Sim, host: int, guest: int) -> Refusal | None:
    ship, mind = sim.of(host, Ship), sim.get(host, Mind)
    if station := sim.get(host, Station):
        return UNWILLING.unless(ship.neutralized or station.owner is not None or not shuns(sim, host, guest))
    fighting = ship.grudge or (mind is not None and mind.mode is not Mode.ROUTINE)
    return UNWILLING.unless(ship.neutralized or not (fighting or shuns(sim, host, guest)))


def dock_refusal(sim: Sim, serial: int, approach: Approach | None) -> Refusal | None:
    """Why the ship cannot dock now on this approach, or None if it can."""
    if Capability.DOCK in sim.of(serial, Ship).withheld:
        return Refusal(Reason.WITHHELD, "docking is withheld")
    if approach is None:
        return NO_PORT
    if refusal := welcome_refusal(sim, approach.theirs.ship, serial):
        return refusal
    if not approach.gap_holds:
        return Refusal(Reason.TOO_FAR, "the ports are too far apart")
    if not approach.facing_holds:
        return Refusal(Reason.NOT_FACING, "the ports do not face each other")
    return None if approach.motion_holds else Refusal(Reason.TOO_FAST, "the ships are moving too fast")


def joint_of(sim: Sim, serial: int) -> Joint | None:
    carrier = sim.of(serial, Body).carrier
    return sim.of(carrier, Joint) if carrier else None


def partner_of(sim: Sim, ship: int) -> int:
    """The ship or station with which this one is docked, or `NOBODY`."""
    joint = joint_of(sim, ship)
    return joint.clamp_of(ship)[1].ship if joint else NOBODY


def rest_helms(sim: Sim, ships: list[int]) -> None:
    for ship in ships:
        disengage(sim, ship)
        helm = sim.of(ship, Helm)
        helm.aim = helm.command = sim.of(ship, Body).rotation
        helm.throttle, helm.rcs = 0.0, ZERO


def dock(sim: Sim, approach: Approach) -> None:
    clamp(
        sim, Berth(approach.mine.ship, approach.mine.part), Berth(approach.theirs.ship, approach.theirs.part)
    )


def clamp(sim: Sim, guest: Berth, host: Berth) -> None:
    """Joins two ports as they stand. The host has the helm, unless it is a dead station."""
    if carrier := sim.of(host.ship, Body).carrier:
        sim.of(carrier, Joint).berths += [guest, host]
    else:
        fall = sim.of(guest.ship, Free)
        is_dead = sim.get(host.ship, Station) and sim.of(host.ship, Ship).neutralized
        joint = Joint([guest, host], helm_holder=guest.ship if is_dead else host.ship)
        carrier = sim.spawn(Body(ZERO), joint, Free(fall.well, fall.pull))
    for ship in (guest.ship, host.ship):
        sim.of(ship, Body).carrier = carrier
        sim.remove(ship, Free)
    weld(sim, carrier)
    course = sim.of(guest.ship, Autopilot).course
    if (
        course
        and course.target == host.ship
        and course.action in (Manoeuvre.MATCH_TARGET, Manoeuvre.APPROACH)
    ):
        disengage(sim, guest.ship, arrived=True)
    rest_helms(sim, [guest.ship, host.ship])
    if sim.get(host.ship, Station) is not None and (seat := seat_of(sim, guest.ship)):
        seat.learn(host.ship)
    sim.signal_about("OnDocked", host.ship, guest.ship)
    sim.notice(Cue.DOCKED, guest.ship, guest.port, host.ship)


def undock(sim: Sim, ship: int) -> None:
    """Parts a ship from its partner. A station's other guests stay."""
    carrier = sim.of(ship, Body).carrier
    joint, fall = sim.of(carrier, Joint), sim.of(carrier, Free)
    carry(sim, sim.of(carrier, Body), joint)
    guest, host = next(pair for pair in joint.clamps if ship in (pair[0].ship, pair[1].ship))
    joint.berths = [berth for berth in joint.berths if berth is not guest and berth is not host]
    freed = [guest.ship] if joint.berths else [guest.ship, host.ship]
    for each in freed:
        sim.of(each, Body).carrier = NOBODY
        sim.add(each, Free(fall.well, fall.pull))
        rate_handling(sim, each)
    rest_helms(sim, freed)
    if joint.berths:
        joint.helm_holder = host.ship if joint.helm_holder == guest.ship else joint.helm_holder
        weld(sim, carrier)
    else:
        sim.despawn(carrier)
    sim.signal_about("OnUndocked", host.ship, guest.ship)
    sim.notice(Cue.UNDOCKED, guest.ship, guest.port, host.ship)


def helm_refusal(sim: Sim, serial: int) -> Refusal | None:
    """Why the helm cannot pass between a ship and its partner."""
    if not (partner := partner_of(sim, serial)):
        return NOT_DOCKED
    is_living = sim.get(partner, Station) and not sim.of(partner, Ship).neutralized
    return Refusal(Reason.UNWILLING, "a living station keeps the helm") if is_living else None


def pass_helm(sim: Sim, serial: int) -> None:
    """Takes the helm of a docked pair, or gives it back."""
    if joint := joint_of(sim, serial):
        joint.helm_holder = partner_of(sim, serial) if joint.helm_holder == serial else serial
        for ship in joint.ships:
            rate_handling(sim, ship)
        rest_helms(sim, joint.ships)


def cast_off(sim: Sim, gone: int) -> None:
    """Undocks a ship that is about to leave the world."""
    body = sim.get(gone, Body)
    while body is not None and body.carrier:
        undock(sim, gone)
