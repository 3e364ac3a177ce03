"""What an AI pilot does when it is not fighting: orbit, patrol or hold station."""

from components.ai import Mind
from components.body import Body
from components.flight import Autopilot, Course, Manoeuvre
from components.run import ticks_in
from components.ship import Hull
from components.vec import (
    ZERO,
    Vec,
    add,
    distance,
    length,
)
from systems.flight.courses import disengage, engage_goto_point, engage_orbit, engage_stop, orbit_well
from systems.sim import Sim

IDLE_BRAKES_MPS = 10.0


def _idle(sim: Sim, serial: int, body: Body, autopilot: Autopilot) -> None:
    if autopilot.course and autopilot.course.action is Manoeuvre.STOP:
        return
    if length(body.velocity) > IDLE_BRAKES_MPS:
        engage_stop(sim, serial)
    else:
        disengage(sim, serial)


def _patrol(sim: Sim, serial: int, body: Body, mind: Mind, autopilot: Autopilot) -> None:
    if sim.now < mind.wait_until_tick:
        _idle(sim, serial, body, autopilot)
        return
    goal, arm_m = mind.patrol[mind.waypoint], sim.of(serial, Hull).arm_m
    shift = course.shift if (course := _bound_for(autopilot, goal)) else ZERO
    if distance(body.position, add(goal, shift)) <= arm_m + autopilot.standoff_m + mind.slack_m:
        mind.wait_until_tick = sim.now + ticks_in(mind.stops_s[mind.waypoint] if mind.stops_s else 0.0)
        mind.waypoint = (mind.waypoint + 1) % len(mind.patrol)
        return
    head_for(sim, serial, goal, autopilot.standoff_m)


def _bound_for(autopilot: Autopilot, goal: Vec) -> Course | None:
    course = autopilot.course
    return course if course and course.action is Manoeuvre.GOTO_POSITION and course.vector == goal else None


def head_for(sim: Sim, serial: int, goal: Vec, standoff_m: float) -> None:
    """Keeps the autopilot bound for a point."""
    if not _bound_for(sim.of(serial, Autopilot), goal):
        engage_goto_point(sim, serial, goal, standoff_m)


def follow_routine(sim: Sim, serial: int, body: Body, mind: Mind) -> None:
    autopilot = sim.of(serial, Autopilot)
    course = autopilot.course
    if mind.orbit is not None:
        orbiting = course is not None and course.action is Manoeuvre.ORBIT
        if orbiting or engage_orbit(sim, serial, orbit_well(sim, serial, mind.orbit)) is None:
            return
    if mind.patrol:
        _patrol(sim, serial, body, mind, autopilot)
    elif mind.leashed:
        if not (course and course.action is Manoeuvre.GOTO_POSITION):
            engage_goto_point(sim, serial, mind.home, 0.0)
    else:
        _idle(sim, serial, body, autopilot)
