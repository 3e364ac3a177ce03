"""Puts the world's places on the screen, in UI units, as one camera sees them."""

from functools import cache
from math import ceil, cos, hypot, sin, sqrt, tau

from components import vec
from components.vec import ZERO, Vec
from engine.render.hud.sheet import Box, Point
from engine.render.scene import NEAR_M, Camera

LEAST_STEPS, MOST_STEPS, STEPS_PER_ROOT_UNIT = 12, 32, 4.0
"""Of a circle, whose chords then stray by about a third of a unit."""


@cache
def _spokes(steps: int) -> list[Point]:
    return [(cos(tau * step / steps), sin(tau * step / steps)) for step in range(steps + 1)]


class Lens:
    def __init__(self, camera: Camera, box: Box, lag_s: float) -> None:
        """The camera's picture fills `box`, and shows the moment `lag_s` before the latest tick."""
        self.camera, self.box, self._lag_s = camera, box, lag_s
        self._focal = camera.focal_px * box.height / camera.size[1]
        self._centre = box.centre
        self._into_view = vec.transpose(vec.matrix(camera.rotation))

    def when_drawn(self, point: Vec, velocity: Vec) -> Vec:
        return vec.along(point, velocity, -self._lag_s) if self._lag_s else point

    def _local(self, point: Vec) -> Vec:
        return vec.apply(self._into_view, vec.sub(point, self.camera.position))

    def _flat(self, local: Vec) -> Point:
        k = self._focal / -local[2]
        return (self._centre[0] + local[0] * k, self._centre[1] - local[1] * k)

    def project(self, point: Vec, velocity: Vec = ZERO) -> Point | None:
        """Where a point falls on the screen. None if it is behind the camera."""
        local = self._local(self.when_drawn(point, velocity))
        return self._flat(local) if local[2] <= -NEAR_M else None

    def spot(self, point: Vec, velocity: Vec = ZERO) -> Point | None:
        """Where a point falls on the screen, or None unless it is in the picture."""
        at = self.project(point, velocity)
        return at if at and self.box.holds(at) else None

    def circle(self, centre: Vec, axis: Vec, radius_m: float) -> list[Point] | None:
        """A closed path round a unit axis, as coarse as the eye allows. None unless all is in the picture."""
        first = vec.scale(vec.perpendicular(axis), radius_m)
        (a, b, c), (d, e, f) = (vec.apply(self._into_view, way) for way in (first, vec.cross(axis, first)))
        x, y, z = self._local(centre)
        if z + hypot(c, f) > -NEAR_M:
            return None
        (middle_x, middle_y), focal = self._centre, self._focal
        steps = min(max(ceil(STEPS_PER_ROOT_UNIT * sqrt(radius_m * focal / -z)), LEAST_STEPS), MOST_STEPS)
        points = []
        for u, v in _spokes(steps):
            k = focal / (z + c * u + f * v)
            points.append((middle_x - (x + a * u + d * v) * k, middle_y + (y + b * u + e * v) * k))
        across, down = zip(*points, strict=True)
        inside = self.box.holds((min(across), min(down))) and self.box.holds((max(across), max(down)))
        return points if inside else None

    def reach(self, centre: Vec, radius_m: float) -> float:
        """About the radius of a sphere on the screen."""
        away_m = vec.distance(centre, self.camera.position)
        return self._focal * radius_m / sqrt(max(away_m * away_m - radius_m * radius_m, NEAR_M))

    def heading(self, direction: Vec) -> Point:
        """The unit direction on the screen in which to turn to face this way."""
        x, y, _ = vec.apply(self._into_view, direction)
        size = hypot(x, y)
        return (x / size, -y / size) if size > 1e-6 else (0.0, 1.0)

    def segment(self, start: Vec, end: Vec) -> tuple[Point, Point] | None:
        """The part of a line that is in the picture."""
        a, b = self._local(start), self._local(end)
        if a[2] > -NEAR_M and b[2] > -NEAR_M:
            return None
        if a[2] > -NEAR_M or b[2] > -NEAR_M:
            cut = vec.along(a, vec.sub(b, a), (-NEAR_M - a[2]) / (b[2] - a[2]))
            a, b = (cut, b) if a[2] > -NEAR_M else (a, cut)
        first, last = self._flat(a), self._flat(b)
        if self.box.holds(first) and self.box.holds(last):
            return first, last
        step = (last[0] - first[0], last[1] - first[1])
        span = self.box.span(first, step)
        if span is None or span[0] > 1.0 or span[1] < 0.0:
            return None
        return moved(first, step, max(span[0], 0.0)), moved(first, step, min(span[1], 1.0))


def moved(point: Point, way: Point, by: float) -> Point:
    return (point[0] + way[0] * by, point[1] + way[1] * by)


def way_between(start: Point, end: Point) -> tuple[Point, float]:
    """The unit direction from one point to another, and how far it is."""
    x, y = end[0] - start[0], end[1] - start[1]
    length = hypot(x, y)
    return ((x / length, y / length) if length > 1e-6 else (0.0, -1.0)), length
