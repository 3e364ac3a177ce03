"""Flying on the jets and the drive, which leaves the nose free for the weapons."""

from collections.abc import Iterator
from math import sqrt

from bench.client import Gesture, order
from bench.rungs.picture import OwnShip, Picture, Thing
from components.vec import Vec, across, along, apply, dot, length, scale, square_to, sub, unit
from engine.protocol.units import TICKS_PER_S

JET_MPS_PER_TICK = 0.82
JET_BUDGET_MPS = 300.0
CRAWL_MPS = 25.0
DRY_CHARGE = 0.05
BRAKING_MPS2 = 22.0
SETTLING_S = 1.2
"""Near the goal, the gap that is left is closed in about this long."""
LOOK_AHEAD_S = 5.0
CLEARANCE_M = 70.0
FAR_M = 1e6
JETS = (("left", "right"), ("down", "up"), ("back", "forward"))


def course_to(ship: OwnShip, goal: Thing, standoff_m: float, cruise_mps: float) -> Vec:
    """The velocity that brings the ship to within `standoff_m` of something, and keeps it there."""
    gap_m = max(ship.range_m(goal) - standoff_m, 0.0)
    # It flies no faster than what is left in the jets could stop.
    cruise_mps = min(cruise_mps, CRAWL_MPS + (ship.record["rcs_charge"] or 0.0) * JET_BUDGET_MPS / 2.0)
    speed_mps = min(cruise_mps, sqrt(2.0 * BRAKING_MPS2 * gap_m), gap_m / SETTLING_S)
    return along(goal.velocity, unit(sub(goal.position, ship.position)), speed_mps)


def clear_of_solids(ship: OwnShip, picture: Picture, wanted: Vec, spared: str = "") -> Vec:
    """A velocity bent aside from the first thing that it would hit, other than `spared`."""
    first_s, aside = LOOK_AHEAD_S, None
    for solid in picture.solids:
        offset, drift = sub(solid.position, ship.position), sub(wanted, solid.velocity)
        nearing = dot(offset, drift)
        if nearing <= 0.0 or solid.id in (ship.id, spared):
            continue
        reach_m, speed_mps = solid.radius_m + CLEARANCE_M, length(drift)
        due_s = (nearing / speed_mps - reach_m) / speed_mps
        if due_s < first_s and length(across(offset, unit(drift))) < reach_m:
            # Along the tangent to the solid, on the side to which the ship is already tending.
            sine, inward = min(reach_m / length(offset), 1.0), unit(offset)
            tangent = along(scale(inward, sqrt(1.0 - sine * sine)), square_to(drift, inward), sine)
            first_s, aside = due_s, along(solid.velocity, tangent, speed_mps)
    return aside or wanted


def push(ship: OwnShip, wanted: Vec, ticks: int, slack_mps: float) -> Iterator[Gesture]:
    """Nears a velocity within one act. An error under `slack_mps` is let be, so that the jets can refill."""
    errors = list(apply(ship.axes, sub(wanted, ship.velocity)))
    drive_mps = ship.record["max_acceleration_mps2"] / TICKS_PER_S
    if errors[2] > slack_mps and drive_mps:
        yield order("burn", ship.id, ticks=max(min(ticks, int(errors[2] / drive_mps)), 1))
        errors[2] = 0.0
    if (ship.record["rcs_charge"] or 0.0) < DRY_CHARGE:
        return
    for axis in sorted(range(3), key=lambda axis: -abs(errors[axis])):
        if abs(errors[axis]) > slack_mps and ticks:
            spent = min(ticks, round(abs(errors[axis]) / JET_MPS_PER_TICK))
            yield order("rcs", ship.id, direction=JETS[axis][errors[axis] > 0.0], ticks=spent)
            ticks -= spent


def point_along(ship: OwnShip, way: Vec) -> Gesture:
    return order("face", ship.id, point=[round(each) for each in along(ship.position, unit(way), FAR_M)])


def keep_facing(ship: OwnShip, picture: Picture, thing: Thing) -> Iterator[Gesture]:
    for job in picture.view["orders"]["under_way"]:
        if (job["do"], job["ship"], job["order"].get("target")) == ("face", ship.id, thing.id):
            return
    yield order("face", ship.id, target=thing.id, track=True)
