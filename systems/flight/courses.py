"""Engaging and ending the autopilot's actions. A `*_refusal` is a gate: why it says no, or None."""

from components.body import Body
from components.flight import Autopilot, BreakOff, Course, Handling, Helm, Manoeuvre
from components.refusals import Reason, Refusal
from components.scenery import Well
from components.sectors import OpenWorld
from components.sensors import Radar
from components.ship import Capability, Ship
from components.stations import Station
from components.vec import (
    UP,
    ZERO,
    Vec,
    across,
    clamp,
    cross,
    distance,
    length,
    perpendicular,
    rotate,
    sub,
    unit,
)
from components.world import NOBODY
from systems.physics.gravity import CORE_M, well_of
from systems.sim import Sim

LOWEST_RING = 1.5
HIGHEST_RING = 0.765
GROUND_CLEARANCE_M = 20.0
"""The autopilot keeps this much between the ground and the sphere that holds the ship."""
PLANE_FROM_MPS = 2.5
NEAR_RADIAL = 0.1
"""A ship's motion sets its orbit's plane only if at least this share of it is sideways."""
NOT_AT_HELM = Refusal(Reason.NOT_AT_HELM, "the other ship has the helm")
NO_CONTROLLER = Refusal(Reason.DESTROYED, "no controller is left")
NO_THRUSTER = Refusal(Reason.DESTROYED, "no thruster is left")
NO_FUEL = Refusal(Reason.NO_FUEL, "the fuel is spent")
NO_TRAVEL_LOCK = Refusal(Reason.NO_TRAVEL_LOCK, "no travel lock")


def fuel_refusal(sim: Sim, ship: int) -> Refusal | None:
    return NO_FUEL if sim.of(ship, Helm).fuel_mps == 0.0 else None


def helm_refusal(sim: Sim, ship: int, capability: Capability | None = None) -> Refusal | None:
    handling = sim.of(ship, Handling)
    if capability in sim.of(ship, Ship).withheld:
        return Refusal(Reason.WITHHELD, f"{capability} is withheld")
    if not handling.at_helm:
        return NOT_AT_HELM
    if not handling.steerable:
        return NO_CONTROLLER
    return fuel_refusal(sim, ship) or NO_THRUSTER.unless(handling.thrusters)


def stop_refusal(sim: Sim, ship: int) -> Refusal | None:
    return helm_refusal(sim, ship, Capability.STOP)


def goto_refusal(sim: Sim, ship: int, target: int = NOBODY) -> Refusal | None:
    """Why the ship cannot fly to the target, or to its travel lock if none is given. None if it can."""
    target, carrier = target or travel_lock(sim, ship), sim.of(ship, Body).carrier
    if refusal := helm_refusal(sim, ship, Capability.GOTO) or NO_TRAVEL_LOCK.unless(target):
        return refusal
    joined = carrier and sim.of(target, Body).carrier == carrier
    return Refusal(Reason.DOCKED, "docked to it") if joined else None


def jets_refusal(sim: Sim, ship: int) -> Refusal | None:
    if Capability.RCS in sim.of(ship, Ship).withheld:
        return Refusal(Reason.WITHHELD, "rcs is withheld")
    return NOT_AT_HELM.unless(sim.of(ship, Handling).at_helm) or fuel_refusal(sim, ship)


def match_refusal(sim: Sim, ship: int, target: int) -> Refusal | None:
    """It flies on RCS alone, so it needs no thruster."""
    refusal = jets_refusal(sim, ship) or stop_refusal(sim, ship)
    if refusal and refusal is not NO_THRUSTER:
        return refusal
    if sim.of(ship, Helm).rcs_budget_mps == 0.0:
        return Refusal(Reason.COURSE_FAILED, BreakOff.RCS_EMPTY.words)
    return NO_TRAVEL_LOCK.unless(target)


def guides(sim: Sim, host: int) -> bool:
    """Whether this is a port of call, at which the autopilot may dock."""
    in_open_world = sim.one(OpenWorld).seed is not None
    return bool(sim.get(host, Station) or (in_open_world and sim.get(host, Ship)))


def travel_lock(sim: Sim, ship: int) -> int:
    """What the ship has a travel lock on, or `NOBODY`."""
    lock = sim.of(ship, Radar).travel
    return lock.target if lock else NOBODY


def rings(well: Well) -> tuple[float, float] | None:
    """The lowest and highest orbit, if the well has any."""
    low_m, high_m = LOWEST_RING * (well.surface_m + CORE_M), HIGHEST_RING * well.reach_m
    return (low_m, high_m) if low_m <= high_m else None


def orbit_refusal(sim: Sim, ship: int, well: int) -> Refusal | None:
    if refusal := helm_refusal(sim, ship, Capability.ORBIT):
        return refusal
    field = sim.get(well, Well)
    if field is None:
        return Refusal(Reason.NO_ORBIT, "not in a gravity well")
    return None if rings(field) else Refusal(Reason.NO_ORBIT, "the well has no stable ring")


def orbit_well(sim: Sim, ship: int, well_id: str) -> int:
    """The well with this id; with none, of those that have a ring, the one that pulls or else the nearest."""
    if well_id:
        return well if sim.get(well := sim.find(well_id), Well) else NOBODY
    position, pulling = sim.of(ship, Body).position, well_of(sim, ship)
    ranked = [
        (serial != pulling, distance(body.position, position), serial)
        for serial, body, field in sim.query(Body, Well)
        if rings(field)
    ]
    return min(ranked)[2] if ranked else NOBODY


def disengage(sim: Sim, ship: int, *, arrived: bool = False) -> None:
    """Ends the course, cuts the engines and leaves the aim where the hull points."""
    autopilot = sim.of(ship, Autopilot)
    course = autopilot.course
    if course is None:
        return
    autopilot.course, autopilot.arrived = None, arrived
    if arrived:
        autopilot.completed = course.action
    helm = sim.of(ship, Helm)
    helm.aim = helm.command = sim.of(ship, Body).rotation
    helm.group, helm.throttle, helm.rcs = 0, 0.0, ZERO
    if course.action is Manoeuvre.ORBIT:
        sim.signal_about("OnOrbitEnd", course.target, ship)


def break_off(sim: Sim, ship: int, reason: BreakOff) -> None:
    """Ends a course that cannot be flown, and keeps the reason for the pilot."""
    disengage(sim, ship)
    autopilot = sim.of(ship, Autopilot)
    autopilot.broke_off, autopilot.broke_off_tick = reason, sim.now


def engage(sim: Sim, ship: int, course: Course) -> None:
    """Replaces the course. The helm keeps turning as it was, unless an orbit has to be left."""
    autopilot = sim.of(ship, Autopilot)
    if autopilot.course and autopilot.course.action is Manoeuvre.ORBIT:
        disengage(sim, ship)
    autopilot.course, autopilot.arrived, autopilot.broke_off = course, False, None


def engage_stop(sim: Sim, ship: int) -> Refusal | None:
    if not (refusal := stop_refusal(sim, ship)):
        engage(sim, ship, Course(Manoeuvre.STOP))
    return refusal


def engage_goto(sim: Sim, ship: int, target: int = NOBODY) -> Refusal | None:
    """Starts a Goto to the target, or else to the travel lock. Returns the refusal, if there is one."""
    if not (refusal := goto_refusal(sim, ship, target)):
        target, standoff_m = target or travel_lock(sim, ship), sim.of(ship, Autopilot).standoff_m
        engage(sim, ship, Course(Manoeuvre.GOTO, target, radius_m=standoff_m))
    return refusal


def engage_goto_point(sim: Sim, ship: int, point: Vec, standoff_m: float) -> Refusal | None:
    if not (refusal := helm_refusal(sim, ship, Capability.GOTO)):
        engage(sim, ship, Course(Manoeuvre.GOTO_POSITION, vector=point, radius_m=standoff_m))
    return refusal


def engage_orbit(sim: Sim, ship: int, well: int) -> Refusal | None:
    if not (refusal := orbit_refusal(sim, ship, well)) and (ring := rings(sim.of(well, Well))):
        body = sim.of(ship, Body)
        mover = sim.mover(body)
        offset = sub(mover.position, sim.of(well, Body).position)
        radial = unit(offset, UP)
        normal = cross(radial, mover.velocity)
        if length(normal) < max(PLANE_FROM_MPS, NEAR_RADIAL * length(mover.velocity)):
            normal = across(rotate(body.rotation, UP), radial)
        normal = unit(normal, perpendicular(radial))
        clear_m = sim.of(well, Well).surface_m + mover.radius_m + 2.0 * GROUND_CLEARANCE_M
        engage(sim, ship, Course(Manoeuvre.ORBIT, well, normal, max(clamp(length(offset), *ring), clear_m)))
        sim.signal_about("OnOrbitStart", well, ship)
    return refusal


def forget_destination(sim: Sim, gone: int) -> None:
    """Cancels every course that needs something which is about to leave the world."""
    for ship, autopilot in sim.query(Autopilot):
        if autopilot.course and autopilot.course.target == gone:
            disengage(sim, ship)
