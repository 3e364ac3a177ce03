"""World-frame geometry and the seeded draws that lay a task out."""

from collections.abc import Sequence
from math import cos, radians, sin, sqrt
from random import Random
from typing import TypeVar

T = TypeVar("T")
V3 = tuple[float, float, float]
Turn = tuple[float, float, float, float]
"""A quaternion, as (x, y, z, w)."""

ORIGIN: V3 = (0.0, 0.0, 0.0)
AHEAD: V3 = (0.0, 0.0, -1.0)
UP: V3 = (0.0, 1.0, 0.0)
TO_PORT: V3 = (-1.0, 0.0, 0.0)
NO_TURN: Turn = (0.0, 0.0, 0.0, 1.0)


def along(start: V3, way: V3, metres: float) -> V3:
    return (start[0] + way[0] * metres, start[1] + way[1] * metres, start[2] + way[2] * metres)


def scaled(way: V3, factor: float) -> V3:
    return along(ORIGIN, way, factor)


def dot(a: V3, b: V3) -> float:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: V3, b: V3) -> V3:
    return (a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0])


def apart_m(a: V3, b: V3) -> float:
    between = along(b, a, -1.0)
    return sqrt(dot(between, between))


def heading(start: V3, end: V3) -> V3:
    return scaled(along(end, start, -1.0), 1.0 / apart_m(start, end))


def miss_m(point: V3, start: V3, end: V3) -> float:
    """From a point to the nearest place on a straight path."""
    way = heading(start, end)
    run_m = min(max(dot(along(point, start, -1.0), way), 0.0), apart_m(start, end))
    return apart_m(point, along(start, way, run_m))


def leaned(way: V3, side: V3, degrees: float) -> V3:
    """A unit vector, swung toward another that is square to it."""
    return along(scaled(way, cos(radians(degrees))), side, sin(radians(degrees)))


def bearing(azimuth_deg: float, elevation_deg: float) -> V3:
    """As the player sees it at the start."""
    return leaned(leaned(AHEAD, (1.0, 0.0, 0.0), azimuth_deg), UP, elevation_deg)


def turned(turn: Turn, vector: V3) -> V3:
    twist = scaled(cross(turn[:3], vector), 2.0)
    return along(along(vector, twist, turn[3]), cross(turn[:3], twist), 1.0)


def aiming(own: V3, way: V3) -> Turn:
    """The turn that points one of a ship's level axes along a way, and keeps its deck as level as it can."""
    level = heading(ORIGIN, (way[0], 0.0, way[2]))
    opposed = dot(own, level) < -0.999999
    yaw = (0.0, 1.0, 0.0, 0.0) if opposed else _arc(own, level)
    pitch = _arc(level, way)
    axis = along(along(cross(pitch[:3], yaw[:3]), yaw[:3], pitch[3]), pitch[:3], yaw[3])
    return (*axis, pitch[3] * yaw[3] - dot(pitch[:3], yaw[:3]))


def _arc(start: V3, end: V3) -> Turn:
    twice_w = sqrt(2.0 + 2.0 * dot(start, end))
    return (*scaled(cross(start, end), 1.0 / twice_w), twice_w / 2.0)


class Draws:
    """Built on `Random.random` alone, the one method whose sequence Python promises to keep."""

    def __init__(self, key: str) -> None:
        self._unit = Random(key).random

    def between(self, least: float, most: float) -> float:
        return least + (most - least) * self._unit()

    def whole(self, least: int, most: int, step: int = 1) -> int:
        return least + step * int(self._unit() * ((most - least) // step + 1))

    def one_of(self, choices: Sequence[T]) -> T:
        return choices[self.whole(0, len(choices) - 1)]

    def either_way(self, least: float, most: float) -> float:
        return self.between(least, most) * self.one_of((-1.0, 1.0))

    def bearing(self, most_azimuth_deg: float = 180.0, most_elevation_deg: float = 60.0) -> V3:
        return bearing(self.either_way(0.0, most_azimuth_deg), self.either_way(0.0, most_elevation_deg))

    def side_of(self, way: V3) -> V3:
        """Any unit vector square to a way that is not straight up or down."""
        right = heading(ORIGIN, cross(way, UP))
        return leaned(right, cross(right, way), self.between(0.0, 360.0))
