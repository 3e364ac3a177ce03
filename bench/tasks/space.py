"""The bearings and seeded draws that lay a task out, in the frame of the world."""

from collections.abc import Sequence
from math import cos, radians, sin
from random import Random
from typing import NamedTuple, TypeVar

from components.vec import (
    FORWARD,
    STARBOARD,
    UP,
    Quat,
    Vec,
    along,
    arc,
    compose,
    cross,
    distance,
    dot,
    nearest_on_segment,
    scale,
    sub,
    unit,
)

T = TypeVar("T")
TO_PORT: Vec = (-1.0, 0.0, 0.0)


def direction(start: Vec, end: Vec) -> Vec:
    """The unit vector from one point toward another."""
    return unit(sub(end, start))


def miss_m(point: Vec, start: Vec, end: Vec) -> float:
    """The distance from a point to the nearest place on a straight path."""
    step = sub(end, start)
    return distance(point, along(start, step, nearest_on_segment(start, step, point)))


def leaned(way: Vec, side: Vec, degrees: float) -> Vec:
    """A unit vector, swung toward another that is square to it."""
    return along(scale(way, cos(radians(degrees))), side, sin(radians(degrees)))


def bearing(azimuth_deg: float, elevation_deg: float) -> Vec:
    """The unit vector of a bearing, as the player sees it at the start."""
    return leaned(leaned(FORWARD, STARBOARD, azimuth_deg), UP, elevation_deg)


def aiming(own: Vec, way: Vec) -> Quat:
    """The turn that points one of a ship's level axes along a way, and keeps its deck as level as it can."""
    level = unit((way[0], 0.0, way[2]))
    opposed = dot(own, level) < -0.999999
    yaw = (0.0, 1.0, 0.0, 0.0) if opposed else arc(own, level)
    return compose(arc(level, way), yaw)


class Track(NamedTuple):
    """A straight drift."""

    start: Vec
    velocity: Vec

    def at(self, time_s: float) -> Vec:
        return along(self.start, self.velocity, time_s)


class Draws:
    """Seeded random choices. They use `Random.random` alone, whose sequence Python promises to keep."""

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

    def bearing(self, most_azimuth_deg: float = 180.0, most_elevation_deg: float = 60.0) -> Vec:
        return bearing(self.either_way(0.0, most_azimuth_deg), self.either_way(0.0, most_elevation_deg))

    def side_of(self, way: Vec) -> Vec:
        """Any unit vector square to a way that is not straight up or down."""
        right = unit(cross(way, UP))
        return leaned(right, cross(right, way), self.between(0.0, 360.0))

    def point(self, reach_m: float, height_m: float) -> Vec:
        """Any whole-metre point of a level disc round the origin, up to this far above or below it."""
        while True:
            x, y, z = (float(round(self.between(-most, most))) for most in (reach_m, height_m, reach_m))
            if x * x + z * z <= reach_m * reach_m:
                return (x, y, z)
