"""Vectors in the hull's frame, in which the view gives its directions."""

from collections.abc import Sequence
from math import atan2, cos, degrees, hypot, radians, sin
from typing import NamedTuple

from bench.shapes import Sighted
from components import vec


class Vec(NamedTuple):
    """A vector of `components.vec` with named axes, whose operators do arithmetic."""

    starboard: float = 0.0
    up: float = 0.0
    ahead: float = 0.0

    def __add__(self, other: "Vec") -> "Vec":  # type: ignore[override]
        return Vec(*vec.add(self, other))

    def __sub__(self, other: "Vec") -> "Vec":
        return Vec(*vec.sub(self, other))

    def __neg__(self) -> "Vec":
        return self * -1.0

    def __mul__(self, factor: float) -> "Vec":  # type: ignore[override]
        return Vec(*vec.scale(self, factor))

    def __rmul__(self, factor: float) -> "Vec":  # type: ignore[override]
        return self * factor

    def __abs__(self) -> float:
        return vec.length(self)

    def dot(self, other: "Vec") -> float:
        return vec.dot(self, other)

    def unit(self) -> "Vec":
        """The same direction, of length 1. A vector with no direction gives the nose."""
        return Vec(*vec.unit(self, NOSE))

    def across(self, axis: "Vec") -> "Vec":
        """The part of this that is square to an axis."""
        return Vec(*vec.across(self, axis.unit()))

    def side_of(self, axis: "Vec") -> "Vec":
        """A unit vector square to an axis, on the side where this lies; any side, if it lies along it."""
        sides = (way.unit().across(axis) for way in (self, STARBOARD, UP))
        return next(side for side in sides if abs(side) > 1e-6).unit()

    def degrees_from(self, other: "Vec") -> float:
        return degrees(atan2(abs(self.across(other)), self.dot(other.unit())))

    def turned(self, start: "Vec", end: "Vec") -> "Vec":
        """This, after the shortest turn that takes `start` to `end`."""
        axis, half = vec.cross(start.unit(), end.side_of(start)), radians(end.degrees_from(start)) / 2.0
        return Vec(*vec.rotate((*vec.scale(axis, sin(half)), cos(half)), self))


STARBOARD, UP, NOSE = Vec(starboard=1.0), Vec(up=1.0), Vec(ahead=1.0)


def toward(bearing_deg: Sequence[float]) -> Vec:
    """The unit vector of a bearing."""
    azimuth, elevation = map(radians, bearing_deg)
    return Vec(sin(azimuth) * cos(elevation), sin(elevation), cos(azimuth) * cos(elevation))


def place_of(thing: Sighted) -> Vec:
    """From the ship to a contact, beacon or body, in metres."""
    return toward(thing["bearing_deg"]) * thing["distance_m"]


def miss_of(point: Vec, path: Vec) -> Vec:
    """To a point from the nearest place on a straight path that starts at the ship."""
    return point - path * vec.nearest_on_segment(vec.ZERO, path, point)


def bearing_of(way: Vec) -> list[float]:
    """The bearing of a direction, as the view would give it."""
    azimuth, elevation = atan2(way.starboard, way.ahead), atan2(way.up, hypot(way.starboard, way.ahead))
    return [round(degrees(azimuth), 1), round(degrees(elevation), 1)]
