"""What an AI pilot does when it is not fighting: orbit, patrol or hold station."""

from components.ai import Mind
from components.body import Body, Solid
from components.flight import Autopilot, Manoeuvre
from components.run import ticks_in
from components.ship import Hull
from components.vec import (
    Vec,
    along,
    distance,
    length,
    nearest_on_segment,
    square_to,
    sub,
    unit,
)
from systems.ai.targeting import Knows
from systems.flight.courses import disengage, engage_goto_point, engage_orbit, engage_stop, orbit_well
from systems.physics.neighbours import beside_line
from systems.sim import Sim

IDLE_BRAKES_MPS = 10.0
DETOUR_WIDTH = 1.5
"""A detour passes a body at this many times the clearance, since its legs cut the corner."""


def _detour(sim: Sim, body: Body, goal: Vec, margin_m: float, knows: Knows) -> Vec | None:
    """A point beside the first rock or planet that the straight leg would pass too near."""
    step = sub(goal, body.position)
    blocking = []
    for serial, obstacle, _ in beside_line(
        sim.query(Body, Solid), body.position, goal, body.radius_m + margin_m
    ):
        share = nearest_on_segment(body.position, step, obstacle.position)
        miss = sub(along(body.position, step, share), obstacle.position)
        clear_m = obstacle.radius_m + body.radius_m + margin_m
        if 0.0 < share < 1.0 and length(miss) < clear_m and sim.get(serial, Hull) is None and knows(serial):
            aside = square_to(miss, unit(step))
            blocking.append((share, along(obstacle.position, aside, DETOUR_WIDTH * clear_m)))
    return min(blocking)[1] if blocking else None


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
    if distance(body.position, goal) <= arm_m + autopilot.standoff_m + mind.slack_m:
        mind.wait_until_tick = sim.now + ticks_in(mind.stops_s[mind.waypoint] if mind.stops_s else 0.0)
        mind.waypoint, mind.detour = (mind.waypoint + 1) % len(mind.patrol), None
        return
    head_for(sim, serial, body, mind, goal, autopilot.standoff_m, sim.exists)


def head_for(
    sim: Sim, serial: int, body: Body, mind: Mind, goal: Vec, standoff_m: float, knows: Knows
) -> None:
    """Keeps the autopilot bound for a point, by way of a detour round any known body in the way."""
    course, arm_m = sim.of(serial, Autopilot).course, sim.of(serial, Hull).arm_m
    on_leg = course is not None and course.action is Manoeuvre.GOTO_POSITION
    if (
        course
        and on_leg
        and course.vector == mind.detour
        and distance(body.position, course.vector) > arm_m + mind.avoid_m
    ):
        return
    mind.detour = _detour(sim, body, goal, mind.avoid_m, knows)
    if mind.detour is not None:
        engage_goto_point(sim, serial, mind.detour, 0.0)
    elif not (course and on_leg and course.vector == goal):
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
