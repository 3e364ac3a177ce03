"""The way round a ship to its docking port.

The autopilot, text mode's advice and the reference pilots all fly by it. Offsets run from the ship.
"""

from enum import Enum
from typing import NamedTuple

from components.trig import DEGREE
from components.vec import Vec, across, along, dot, length, square_to, unit

SQUARE_DEG = 8.0
FINAL_GAP_M, FUNNEL_M = 4.0, 40.0
CLEARANCE_M = 60.0


class Leg(Enum):
    """The parts of a docking approach. The first three go round the host to the front of its port."""

    BESIDE = 1
    QUARTER = 2
    IN_FRONT = 3
    SQUARE_UP = 4
    CLOSE = 5


class DockingApproach(NamedTuple):
    gap: Vec
    """From our port's face to theirs."""
    inward: Vec
    """The unit vector into their port."""
    facing_deg: float
    """How far our port points from `inward`."""
    host: Vec
    hulls_m: float
    """The radii of the two ships, added."""

    @property
    def leg(self) -> Leg:
        """The one to fly now."""
        out_m, frontness = dot(self.gap, self.inward), dot(unit(self.host), self.inward)
        in_funnel = out_m >= min(self._off_axis_m / 2.0 - FINAL_GAP_M, FUNNEL_M)
        if self.facing_deg <= SQUARE_DEG:
            if in_funnel:
                return Leg.CLOSE
        else:
            clear = frontness > 0.7 and length(self.host) > self.hulls_m + CLEARANCE_M / 2.0
            if clear or (in_funnel and self.hulls_m * self.facing_deg * DEGREE < out_m):
                return Leg.SQUARE_UP
        return Leg.IN_FRONT if frontness > 0.3 else Leg.BESIDE if frontness < -0.4 else Leg.QUARTER

    @property
    def _off_axis_m(self) -> float:
        return length(across(self.gap, self.inward))

    def mark(self, leg: Leg) -> Vec:
        """Where a leg ends. Closing follows a funnel: the farther off their port's axis, the farther out."""
        if leg is Leg.CLOSE:
            return along(self.gap, self.inward, -FINAL_GAP_M - min(self._off_axis_m, FUNNEL_M))
        side = square_to(self.host, self.inward)
        way = {Leg.BESIDE: side, Leg.QUARTER: unit(along(side, self.inward, 0.6))}.get(leg, self.inward)
        return along(self.host, way, -self.hulls_m - 2.0 * CLEARANCE_M)
