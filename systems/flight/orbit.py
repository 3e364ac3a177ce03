"""Orbit: close on a ring, hold it and count the laps."""

from math import pi, sqrt

from components.body import Body
from components.flight import Phase
from components.run import TICK_S
from components.scenery import Well
from components.trig import TAU, angle_between
from components.vec import (
    FORWARD,
    UP,
    Vec,
    across,
    along,
    cross,
    distance,
    dot,
    length,
    rotate,
    scale,
    square_to,
    sub,
    unit,
)
from systems.flight.piloting import (
    LEFTOVER_MPS,
    RCS_BELOW_MPS,
    Craft,
    burn,
    burn_off,
    closing_limit_mps,
    nudge,
    point,
    turn_time_s,
)
from systems.physics.gravity import strength
from systems.sim import Sim

HOLD_FROM_MPS = 8.0
HOLD_UNTIL_MPS = 12.0
CLOSE_OVER_S = 6.0
"""The last of the way to the ring is covered with this time constant."""
RCS_TRIM_MPS = (0.2, 1.5)
ENGINE_TRIM_MPS = (2.5, LEFTOVER_MPS)
"""Two errors of velocity: a correction ends below the first, and starts above the second."""
SKIM_M = 80.0
LAP_DROPS_AFTER_S = 5.0


def _would_crash(craft: Craft, well: Well, radial: Vec, range_m: float) -> bool:
    """Whether the ship is falling at the surface too fast to turn and stop."""
    velocity, floor_m = craft.mover.velocity, well.surface_m + craft.mover.radius_m + SKIM_M
    falling_mps = -dot(velocity, radial)
    if falling_mps <= 0.0 or range_m <= floor_m:
        return False
    at_floor_mps = sqrt(dot(velocity, velocity) + 2.0 * well.mu * (1.0 / floor_m - 1.0 / range_m))
    if length(across(velocity, radial)) * range_m > at_floor_mps * floor_m:
        return False
    delay_s = turn_time_s(craft.handling, angle_between(rotate(craft.body.rotation, FORWARD), radial))
    pull = well.mu / (floor_m * range_m)
    return falling_mps > closing_limit_mps(range_m - floor_m, craft.acceleration, pull, delay_s)


def _count_laps(sim: Sim, craft: Craft, holding: bool, swept_rad: float) -> None:
    course = craft.course
    if holding != (course.phase is Phase.HOLD):
        sim.signal_about("OnOrbitStable" if holding else "OnOrbitUnstable", course.target, craft.serial)
    course.off_ring_s = 0.0 if holding else course.off_ring_s + TICK_S
    if course.off_ring_s >= LAP_DROPS_AFTER_S:
        course.lap_rad = None
    elif holding or course.lap_rad is not None:
        course.lap_rad = (course.lap_rad or 0.0) + swept_rad
        if course.lap_rad >= TAU:
            course.lap_rad -= TAU
            sim.signal_about("OnOrbitLap", course.target, craft.serial)


def circle(sim: Sim, craft: Craft) -> bool:
    """Flies one tick of the orbit. True while it holds the ring."""
    course, velocity = craft.course, craft.mover.velocity
    well = sim.of(course.target, Well)
    offset = sub(craft.mover.position, sim.of(course.target, Body).position)
    radial, range_m = unit(offset, UP), max(length(offset), 1.0)
    course.vector = square_to(course.vector, radial)
    tangent = cross(course.vector, radial)
    circular = scale(tangent, sqrt(well.mu / max(range_m, well.surface_m)))
    off_m, pull = course.radius_m - range_m, strength(well, range_m)
    delay_s = turn_time_s(craft.handling, pi)
    climb_mps = min(
        closing_limit_mps(abs(off_m), craft.acceleration, 0.0, delay_s), abs(off_m) / CLOSE_OVER_S
    )
    change = sub(along(circular, radial, climb_mps if off_m > 0.0 else -climb_mps), velocity)
    error_mps = length(change)

    on_jets = craft.jets and error_mps < min(RCS_BELOW_MPS, craft.helm.rcs_budget_mps)
    ends_mps, starts_mps = RCS_TRIM_MPS if on_jets else ENGINE_TRIM_MPS
    course.trimming = error_mps > (ends_mps if course.trimming else starts_mps)
    if _would_crash(craft, well, radial, range_m):
        # Burning sideways is the cheapest way to miss.
        aside = unit(across(tangent, unit(velocity)), radial)
        burn(craft, scale(aside, craft.acceleration), error_mps)
    elif course.trimming and not on_jets:
        round_mps = dot(velocity, tangent)
        burn_off(craft, change, scale(radial, pull - round_mps * round_mps / range_m))
    else:
        course.lit = False
        point(craft.helm, FORWARD, tangent)
        if course.trimming:
            nudge(craft, change)

    off_mps = max(error_mps, distance(circular, velocity))
    holding = off_mps <= (HOLD_UNTIL_MPS if course.phase is Phase.HOLD else HOLD_FROM_MPS)
    _count_laps(sim, craft, holding, dot(velocity, tangent) / range_m * TICK_S)
    return holding
