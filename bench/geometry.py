"""Ranges and bearings as the pilot sees them: metres and degrees, measured from the nose."""

import math
from typing import Self

from bench.snapshot import Json, Quaternion, Ship, Vector
from engine.protocol.rounding import rounder

METRES_PER_UNIT = 10.0
# Below this share of a direction's length, what is left of its horizontal part is rounding noise.
VERTICAL_SHARE = 1e-6

tenth = rounder(1)
metres = rounder(1, lambda units: units * METRES_PER_UNIT)


def minus(a: Vector, b: Vector) -> Vector:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def dot(a: Vector, b: Vector) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def length(a: Vector) -> float:
    x, y, z = a
    return math.sqrt(x * x + y * y + z * z)


def nearest_pass(offset: Vector, path: Vector) -> tuple[float, float]:
    """After how many lengths of `path` a line from the origin is nearest to `offset`, and how near."""
    span = dot(path, path)
    along = dot(offset, path) / span if span else 0.0
    return along, length(minus(offset, (path[0] * along, path[1] * along, path[2] * along)))


class Eye:
    """The player's hull as a place to measure from. Arguments are in world space and engine units."""

    def __init__(self, position: Vector, rotation: Quaternion, velocity: Vector) -> None:
        self.position = position
        self.velocity = velocity
        x, y, z, w = rotation
        # The wire rounds a quaternion, so it is not quite of unit length.
        s = 2.0 / (x * x + y * y + z * z + w * w or 1.0)
        self._starboard = (1 - s * (y * y + z * z), s * (x * y + z * w), s * (x * z - y * w))
        self._up = (s * (x * y - z * w), 1 - s * (x * x + z * z), s * (y * z + x * w))
        self._aft = (s * (x * z + y * w), s * (y * z - x * w), 1 - s * (x * x + y * y))

    @classmethod
    def of(cls, ship: Ship) -> Self:
        return cls(ship.position, ship.rotation, ship.linear_velocity)

    def in_hull_frame(self, direction: Vector) -> Vector:
        """As (starboard, up, ahead)."""
        x, y, z = direction
        (a, b, c), (d, e, f), (g, h, i) = self._starboard, self._up, self._aft
        return x * a + y * b + z * c, x * d + y * e + z * f, -(x * g + y * h + z * i)

    def bearing_deg(self, direction: Vector) -> list[float]:
        starboard, up, ahead = self.in_hull_frame(direction)
        level = math.hypot(starboard, ahead)
        vertical = level <= VERTICAL_SHARE * abs(up)
        azimuth = 0.0 if vertical else tenth(math.degrees(math.atan2(starboard, ahead)))
        return [180.0 if azimuth == -180.0 else azimuth, tenth(math.degrees(math.atan2(up, level)))]

    def sight(self, position: Vector, velocity: Vector | None = None) -> Json:
        """`distance_m` and `bearing_deg`; given a velocity, and at any range but zero, `closing_mps` too."""
        (x, y, z), (own_x, own_y, own_z) = position, self.position
        x, y, z = offset = x - own_x, y - own_y, z - own_z
        distance = math.sqrt(x * x + y * y + z * z)
        seen: Json = {"distance_m": metres(distance), "bearing_deg": self.bearing_deg(offset)}
        if velocity is not None and distance > 0:
            (u, v, w), (own_u, own_v, own_w) = velocity, self.velocity
            seen["closing_mps"] = metres(((own_u - u) * x + (own_v - v) * y + (own_w - w) * z) / distance)
        return seen
