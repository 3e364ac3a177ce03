"""Ranges and bearings as a pilot sees them: metres and degrees, measured from the nose."""

from math import atan2, degrees, hypot, sqrt
from typing import Any

from components.body import Body
from components.ship import Hull
from components.vec import ZERO, Vec, matrix
from engine.protocol.rounding import rounder
from engine.protocol.view import Bearing, HullVector
from systems.hulls.measure import to_world

# Below this share of a direction's length, what is left of its horizontal part is rounding noise.
VERTICAL_SHARE = 1e-6

tenth = rounder(1)
ten_thousandth = rounder(4)


class Eye:
    """A hull as a place to measure from. Arguments are in world space."""

    __slots__ = ("_axes", "position", "velocity")

    def __init__(self, body: Body, hull: Hull) -> None:
        self.position = to_world(body, hull, ZERO)
        self.velocity = body.velocity
        self._axes = matrix(body.rotation)

    def _in_hull_frame(self, vector: Vec) -> Vec:
        x, y, z = vector
        (a, d, g), (b, e, h), (c, f, i) = self._axes
        return x * a + y * b + z * c, x * d + y * e + z * f, -(x * g + y * h + z * i)

    def hull_vector(self, vector: Vec) -> HullVector:
        starboard, up, ahead = self._in_hull_frame(vector)
        return [tenth(starboard), tenth(up), tenth(ahead)]

    def axes(self) -> list[list[float]]:
        """The hull's starboard, up and ahead, in the world."""
        rows = [self._in_hull_frame(axis) for axis in ((1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, 1.0))]
        return [[ten_thousandth(part) for part in axis] for axis in zip(*rows, strict=True)]

    def bearing_deg(self, direction: Vec) -> Bearing:
        starboard, up, ahead = self._in_hull_frame(direction)
        level = hypot(starboard, ahead)
        azimuth = 0.0 if level <= VERTICAL_SHARE * abs(up) else tenth(degrees(atan2(starboard, ahead)))
        return [180.0 if azimuth == -180.0 else azimuth, tenth(degrees(atan2(up, level)))]

    def measure(self, record: Any, position: Vec, velocity: Vec | None = None) -> float:
        """Adds `distance_m` and `bearing_deg` to a record, and returns the distance unrounded.

        Given a velocity, and at any range but zero, it adds `closing_mps` too.
        """
        (x, y, z), (own_x, own_y, own_z) = position, self.position
        x, y, z = offset = x - own_x, y - own_y, z - own_z
        distance_m = sqrt(x * x + y * y + z * z)
        record["distance_m"], record["bearing_deg"] = tenth(distance_m), self.bearing_deg(offset)
        if velocity is not None and distance_m > 0.0:
            (u, v, w), (own_u, own_v, own_w) = velocity, self.velocity
            record["closing_mps"] = tenth(((own_u - u) * x + (own_v - v) * y + (own_w - w) * z) / distance_m)
        return distance_m
