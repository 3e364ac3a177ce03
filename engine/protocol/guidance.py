"""Where to fly by the jets: to a place, up to a rock, and under a canister.

Text mode's advice and the reference pilots both fly by it. Offsets run from the ship, in any one frame.
"""

from typing import NamedTuple

from components.constants import SPOIL_MPS
from components.vec import ZERO, Vec, across, add, along, clamp, dot, length, scale, sub, unit

TOP_MPS, SLOWEST_MPS, CREEP_MPS = 25.0, 1.5, 8.0
ARRIVAL_S = 5.0
"""A slide is as fast as would arrive in this time."""
FLOWN_SHARE = 0.7
"""How much of the way is flown before the next correction."""
SHORTEST_S, LONGEST_S, LONGEST_DRIFT_S = 1.0, 20.0, 10.0
BEAM_WORK_M = 120.0
"""A rock may be in the beam's reach once its bounding sphere is this near the hull's."""
DOOR_HEIGHT_M, DOOR_SLACK_M = 25.0, 5.0


class Slide(NamedTuple):
    """A velocity to take up, and how long to keep it before the next correction."""

    velocity: Vec
    seconds: float


def slide_to(offset: Vec) -> Slide:
    """The velocity is relative to the place."""
    range_m = length(offset)
    speed_mps = clamp(range_m / ARRIVAL_S, SLOWEST_MPS, TOP_MPS)
    seconds = clamp(FLOWN_SHARE * range_m / speed_mps, SHORTEST_S, LONGEST_S)
    return Slide(scale(unit(offset), speed_mps), seconds)


def beam_mark(rock: Vec, radii_m: float) -> Vec:
    """The place from which to creep in, beam first. `radii_m` is the rock's and the ship's, added."""
    return along(rock, unit(rock), -radii_m - BEAM_WORK_M)


def scoop(load: Vec, door_axis: Vec, load_velocity: Vec, rock: tuple[Vec, Vec] | None = None) -> Slide:
    """How to take in a canister at an offset from the intake's door.

    `rock` is the offset and the velocity of one that is too near to fly toward.
    """
    height_m, aside = dot(load, door_axis), across(load, door_axis)
    if length(aside) <= DOOR_SLACK_M and height_m > 0.0:
        mark = load
    elif height_m < DOOR_HEIGHT_M / 2.0:
        mark = scale(door_axis, height_m - DOOR_HEIGHT_M)
    else:
        mark = along(aside, door_axis, max(height_m - DOOR_HEIGHT_M - length(aside), 0.0))
    closing, seconds = slide_to(mark)
    velocity = add(load_velocity, closing)
    inward, rock_velocity = (unit(rock[0]), rock[1]) if rock else (ZERO, ZERO)
    if dot(sub(velocity, rock_velocity), inward) > 0.0:
        # Ore drifts clear of its rock by itself, so the door waits on its line.
        lateral = across(aside, inward) if length(aside) > DOOR_SLACK_M / 2.0 else ZERO
        seconds = clamp(height_m / (4.0 * SPOIL_MPS), SHORTEST_S, LONGEST_DRIFT_S)
        velocity = along(rock_velocity, lateral, 1.0 / max(seconds, ARRIVAL_S))
        velocity = add(velocity, across(sub(load_velocity, rock_velocity), inward))
    return Slide(velocity, seconds)
