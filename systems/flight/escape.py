"""Forecasts whether a ship can miss the ground: by coasting, or by one turn and a full burn."""

from dataclasses import dataclass
from math import pi, sqrt

from components.scenery import Well
from components.trig import angle_between, sin_cos
from components.vec import (
    UP,
    Vec,
    across,
    along,
    clamp,
    dot,
    length,
    rotate,
    scale,
    square_to,
    unit,
)
from systems.flight.motors import RCS_MPS2
from systems.flight.piloting import Craft, quickest_group, turn_time_s
from systems.physics.gravity import strength

BEARINGS = [sin_cos(share * pi) for share in (0.5, 0.33, 0.17, 0.0, 0.65)]
"""The burns that are tried, as their parts along the horizon and straight up."""
LATE_S = (0.1, 0.6)
THRUST_SHARE = (0.98, 0.85)
"""The engines' delay and share of thrust that a forecast assumes: with no caution, and with full."""
LEAN = 0.25
"""Engines that are lit stay so through a turn of this many radians."""
STEP_S = (0.25, 2.0)
STEP_SHARE = 0.15
"""The share of the distance to the centre that one step of a forecast may cover."""
MOST_STEPS = 80


@dataclass(slots=True)
class Fall:
    """A ship's motion relative to a planet's centre, and the distance that it must keep from there."""

    offset: Vec
    velocity: Vec
    well: Well
    floor_m: float

    def coasts_clear(self) -> bool:
        range_m = max(length(self.offset), 1.0)
        up_mps = dot(self.velocity, self.offset) / range_m
        return self._clears(range_m, up_mps, dot(self.velocity, self.velocity))

    def _clears(self, range_m: float, up_mps: float, speed_squared: float) -> bool:
        """Whether a coast leaves the well or stays above the floor, judged by energy and angular momentum."""
        mu, reach_m, floor_m = self.well.mu, self.well.reach_m, self.floor_m
        depth = 2.0 * mu / min(range_m, reach_m)
        round_squared = (speed_squared - up_mps * up_mps) * range_m * range_m
        at_edge_squared = speed_squared - depth + 2.0 * mu / reach_m
        if up_mps >= 0.0 and (range_m >= reach_m or at_edge_squared * reach_m * reach_m > round_squared):
            return True
        at_floor_squared = speed_squared + max(2.0 * mu / floor_m - depth, 0.0)
        return range_m >= floor_m and round_squared >= at_floor_squared * floor_m * floor_m

    def axes(self, craft: Craft) -> tuple[Vec, Vec]:
        """Up, and ahead along the horizon. In a straight fall, ahead is the way that the engines lean."""
        up = unit(self.offset, UP)
        return up, square_to(along(across(self.velocity, up), craft.thrust_line, 2.0), up)

    def lowest_m(self, craft: Craft, direction: Vec, caution: float) -> float:
        """How near the centre a burn this way lets the ship come, or the floor if it stays above that.

        RCS pushes at once, for as long as its budget lasts. `caution` runs from 0 to 1."""
        group = craft.handling.groups[quickest_group(craft, direction, length(self.velocity))]
        turn_rad = angle_between(rotate(craft.body.rotation, group.direction), direction)
        if craft.course.lit and not caution:
            turn_rad = max(turn_rad - LEAN, 0.0)
        unwind_s = length(craft.mover.spin) / max(craft.handling.angular_limit, 1e-6)
        late_s = LATE_S[0] + caution * (LATE_S[1] - LATE_S[0] + unwind_s)
        lights_s = late_s + turn_time_s(craft.handling, turn_rad) * min(4.0 * turn_rad, 1.0)
        share = THRUST_SHARE[0] + caution * (THRUST_SHARE[1] - THRUST_SHARE[0])
        engines_mps2, jets_s = share * group.acceleration, craft.rcs_mps / RCS_MPS2
        offset, velocity, time_s, lowest_m = self.offset, self.velocity, 0.0, self.floor_m
        for _ in range(MOST_STEPS):
            range_m = max(length(offset), 1.0)
            up_mps, speed_squared = dot(velocity, offset) / range_m, dot(velocity, velocity)
            lowest_m = min(lowest_m, range_m)
            if self._clears(range_m, up_mps, speed_squared) or lowest_m < 0.5 * self.floor_m:
                break
            if up_mps >= 0.0 and time_s > lights_s and engines_mps2 > strength(self.well, range_m):
                break
            step_s = clamp(STEP_SHARE * range_m / (sqrt(speed_squared) + 1.0), *STEP_S)
            push = RCS_MPS2 * (time_s < jets_s) + engines_mps2 * (time_s >= lights_s)
            until_s = min(each for each in (time_s + step_s, lights_s, jets_s) if each > time_s)
            step_s, time_s = until_s - time_s, until_s
            midway = along(offset, velocity, 0.5 * step_s)
            midway_m = max(length(midway), 1.0)
            pull = scale(midway, -strength(self.well, midway_m) / midway_m)
            after = along(velocity, along(pull, direction, push), step_s)
            offset, velocity = along(midway, after, 0.5 * step_s), after
            then_mps = dot(velocity, unit(offset))
            if up_mps < 0.0 < then_mps:  # The bottom of the dive lies within the step.
                lowest_m = min(lowest_m, range_m - 0.5 * up_mps * up_mps * step_s / (then_mps - up_mps))
        return lowest_m

    def best_escape(self, craft: Craft, caution: float) -> tuple[float, Vec]:
        """The first burn that keeps to the floor, or else the highest: how low it goes, and its direction."""
        up, ahead = self.axes(craft)
        best = (-1.0, up)
        burns = [along(scale(ahead, sideways), up, upward) for sideways, upward in BEARINGS]
        burns += [unit(along(craft.thrust_line, up, lean), up) for lean in (0.0, LEAN, 1.0)]
        for direction in burns:
            lowest_m = self.lowest_m(craft, direction, caution)
            if lowest_m > best[0]:
                best = (lowest_m, direction)
            if lowest_m >= self.floor_m:
                break
        return best
