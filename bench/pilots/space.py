"""Vectors in the hull's frame, which is the only frame that the view gives directions in."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import atan2, cos, degrees, hypot, radians, sin

from bench.shapes import Sighted


@dataclass(frozen=True, slots=True)
class Vec:
    starboard: float = 0.0
    up: float = 0.0
    ahead: float = 0.0

    def __add__(self, other: "Vec") -> "Vec":
        return Vec(self.starboard + other.starboard, self.up + other.up, self.ahead + other.ahead)

    def __sub__(self, other: "Vec") -> "Vec":
        return self + -other

    def __neg__(self) -> "Vec":
        return self * -1.0

    def __mul__(self, factor: float) -> "Vec":
        return Vec(self.starboard * factor, self.up * factor, self.ahead * factor)

    def __abs__(self) -> float:
        return hypot(self.starboard, self.up, self.ahead)

    def dot(self, other: "Vec") -> float:
        return self.starboard * other.starboard + self.up * other.up + self.ahead * other.ahead

    def unit(self) -> "Vec":
        """The same way, of length 1. No way at all counts as the nose."""
        return self * (1.0 / abs(self)) if abs(self) else NOSE

    def across(self, axis: "Vec") -> "Vec":
        """The part of this that is square to an axis."""
        return self - axis.unit() * self.dot(axis.unit())

    def side_of(self, axis: "Vec") -> "Vec":
        """A unit vector square to an axis, on the side where this lies; any side, if it lies along it."""
        sides = (way.unit().across(axis) for way in (self, STARBOARD, UP))
        return next(side for side in sides if abs(side) > 1e-6).unit()

    def degrees_from(self, other: "Vec") -> float:
        return degrees(atan2(abs(self.across(other)), self.dot(other.unit())))

    def turned(self, start: "Vec", end: "Vec") -> "Vec":
        """This, after the shortest turn that takes `start` to `end`."""
        first, second, angle = start.unit(), end.side_of(start), radians(end.degrees_from(start))
        a, b = self.dot(first), self.dot(second)
        return (
            self
            + first * (a * (cos(angle) - 1.0) - b * sin(angle))
            + second * (a * sin(angle) + b * (cos(angle) - 1.0))
        )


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
    return point - path.unit() * min(max(point.dot(path.unit()), 0.0), abs(path))
