"""Goto: burn, flip, brake and park clear of a target that may be moving."""

from math import pi, sqrt

from components.body import Body, Free
from components.flight import Course, Handling, Manoeuvre
from components.scenery import Well
from components.ship import Hull
from components.vec import ZERO, Vec, add, along, distance, dot, length, scale, sub, unit
from systems.flight.motors import RCS_MPS2
from systems.flight.piloting import (
    RCS_BELOW_MPS,
    REST_MPS,
    Craft,
    burn,
    burn_off,
    closing_limit_mps,
    note_progress,
    nudge,
    turn_time_s,
)
from systems.physics.gravity import pull_at
from systems.sim import Sim

SLOWEST_MPS = 15.0
MARGIN_S = 0.5
RCS_SHARE = 0.8
HANDOVER_MPS = 90.0
"""The engines plan to slow the ship to this and leave the rest to RCS."""
NEAR_ENOUGH_M = 40.0
"""A ship that has stopped this far short does not set off again."""
SIDEWAYS_S = (1.0, 4.0)
"""While braking, sideways drift is worked off over about this long."""
PARK_PULL_SHARE = 0.5
"""At a well, a ship parks no lower than where the pull is this share of what its engines give."""
FAR_ORBITS = 3.0
"""A ship is far from an orbit beyond this many of its radii."""


def target_pull(sim: Sim, course: Course) -> Vec:
    """How gravity is accelerating what a Goto flies to."""
    if course.action is Manoeuvre.GOTO_POSITION:
        return ZERO
    free = sim.get(sim.of(course.target, Body).carrier or course.target, Free)
    return free.pull if free and not free.bed else ZERO


def is_outrun(sim: Sim, craft: Craft, falling: Vec) -> bool:
    """Whether a target is far off, in an orbit that turns it faster than the engines can follow."""
    target = sim.of(craft.course.target, Body)
    well = sim.get(sim.of(target.carrier or craft.course.target, Free).well, Body)
    if well is None or distance(craft.pull, falling) < craft.acceleration:
        return False
    return distance(craft.body.position, well.position) > FAR_ORBITS * distance(
        target.position, well.position
    )


def hover_m(well: Well, acceleration: float) -> float:
    """The least distance from a well's centre at which engines this strong may bring a ship to rest."""
    return min(sqrt(well.mu / max(PARK_PULL_SHARE * acceleration, 1e-6)), well.reach_m)


def destination(sim: Sim, ship: int, course: Course) -> tuple[Vec, Vec, float]:
    """Where a Goto is going, how that moves, and the distance between centres at which it parks."""
    park_m = sim.of(ship, Hull).arm_m + course.radius_m
    if course.action is Manoeuvre.GOTO_POSITION:
        return add(course.vector, course.shift), ZERO, park_m
    body, hull = sim.of(course.target, Body), sim.get(course.target, Hull)
    park_m += hull.arm_m if hull else body.radius_m
    if hull is None and (well := sim.get(course.target, Well)):
        park_m = max(park_m, hover_m(well, max(each.acceleration for each in sim.of(ship, Handling).groups)))
    return add(body.position, course.shift), body.velocity, park_m


def _brake(craft: Craft, toward: Vec, drift: Vec, gap_m: float, jets_mps2: float) -> None:
    closing_mps = dot(drift, toward)
    if jets_mps2 and length(drift) < RCS_BELOW_MPS:
        wanted_mps = min(max(closing_mps, SLOWEST_MPS), sqrt(2.0 * jets_mps2 * gap_m))
        nudge(craft, sub(scale(toward, wanted_mps), drift))
        return
    end_mps = HANDOVER_MPS if jets_mps2 and closing_mps > HANDOVER_MPS else 0.0
    room_m = max(gap_m - (end_mps * end_mps / (2.0 * jets_mps2) if end_mps else 0.0), 1.0)
    slowing = min((closing_mps * closing_mps - end_mps * end_mps) / (2.0 * room_m), 2.0 * craft.acceleration)
    sideways_s = min(max(gap_m / max(closing_mps, 1.0), SIDEWAYS_S[0]), SIDEWAYS_S[1])
    wanted = along(scale(toward, -slowing), along(drift, toward, -closing_mps), -1.0 / sideways_s)
    burn(craft, sub(wanted, craft.pull), closing_mps)


def approach(sim: Sim, craft: Craft, falling: Vec, outrun: bool) -> Vec | None:
    """Flies one tick of the leg. Once at the park point it returns the drift that is left to stop.

    `falling` is the pull on the target. The velocity of one that has `outrun` the ship is not followed."""
    course = craft.course
    place, velocity, park_m = (
        (course.corner, ZERO, 0.0) if course.corner else destination(sim, craft.serial, course)
    )
    offset, drift = sub(place, craft.body.position), sub(craft.mover.velocity, ZERO if outrun else velocity)
    toward, gap_m = unit(offset), length(offset) - park_m
    closing_mps = dot(drift, toward)
    if course.corner is None and (
        course.trimming
        or gap_m <= 1.0
        or (course.braking and gap_m < NEAR_ENOUGH_M and closing_mps < REST_MPS)
    ):
        course.trimming = True
        note_progress(craft, length(drift))
        return drift
    note_progress(craft, gap_m + park_m)
    pull = 0.0
    if wells := sim.query(Body, Well):
        at_park = pull_at(wells, along(place, toward, -park_m))[1]
        pull = max(dot(sub(at_park, falling), toward), 0.0)
    delay_s = turn_time_s(craft.handling, pi) + MARGIN_S
    most_mps = max(closing_limit_mps(gap_m, craft.acceleration, pull, delay_s), SLOWEST_MPS)
    jets_mps2 = RCS_SHARE * RCS_MPS2 - pull if craft.jets and pull < RCS_MPS2 / 2.0 else 0.0
    if jets_mps2:
        most_mps = max(most_mps, min(sqrt(2.0 * jets_mps2 * gap_m), HANDOVER_MPS))
    if course.braking:
        course.braking = closing_mps > 0.5 * most_mps or gap_m < NEAR_ENOUGH_M
    else:
        course.braking = closing_mps >= most_mps - REST_MPS
    change = sub(scale(toward, most_mps), drift)
    if course.braking:
        _brake(craft, toward, drift, gap_m, jets_mps2)
    elif jets_mps2 and length(change) < 2.0 * SLOWEST_MPS and not course.lit:
        nudge(craft, change)
    else:
        burn_off(craft, change, scale(craft.pull, -1.0))
    return None
