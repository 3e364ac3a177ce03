"""The overhead camera: a ship and its subject from above, side by side, as on a chart."""

from math import exp, log, radians, tan

from components import vec
from components.body import Body
from components.run import TICK_S
from components.vec import FORWARD, STARBOARD, UP, ZERO, Vec
from engine.perception import Perception
from engine.render.cameras.obstacles import clear_of_planets
from engine.render.cameras.subjects import LINGER_S, Subject, foil_of
from engine.render.scene import Camera, facing, turn

FOV_RAD = radians(36.0)
TILT_RAD = radians(24.0)
"""From straight down, so that hulls keep their depth."""
RAISED_RAD = radians(1.5)
"""The top of a film belongs to the action rail."""
WIDTH_SHARE = 1.3
"""What is framed reaches this many half heights to either side of the middle."""
HEIGHT_SHARE = 0.5
ALONE_RADII = 3.2
FARTHEST_M = 4000.0
"""A subject beyond this is left out: the ship would be a speck."""
LAG_S, TURN_LAG_S = 0.45, 1.2


class Overhead:
    def __init__(self) -> None:
        self._subject: Subject | None = None
        self._linger_s = 0.0
        self._right, self._up = STARBOARD, UP
        # Each is smoothed twice over, so that the camera neither starts nor stops with a jerk.
        self._middles: list[Vec] = []
        """From the ship, in half heights of the picture, so that the ship stays in it through a zoom."""
        self._zooms: list[float] = []
        """The logarithm of that half height in metres."""

    def advance(self, seen: Perception, running: bool) -> tuple[Camera, int] | None:
        ship = Subject.of(seen, seen.seat.ship)
        if ship is None:
            return None
        sim, subject = seen.seat.sim, self._choose(seen, ship, running)
        nose = vec.rotate(sim.of(ship.serial, Body).rotation, FORWARD)
        offset = vec.sub(subject.position, ship.position) if subject else ZERO
        self._turn(vec.unit(offset) if vec.length(offset) > ship.radius_m else None, nose)
        middle, half_m = _frame(ship, subject, offset)
        middle, zoom = vec.scale(middle, 1.0 / half_m), log(half_m)
        if not self._zooms:
            self._middles, self._zooms = [middle] * 2, [zoom] * 2
        for stage in range(2):
            middle = self._middles[stage] = vec.along(
                self._middles[stage], vec.sub(middle, self._middles[stage]), TICK_S / LAG_S
            )
            zoom = self._zooms[stage] = self._zooms[stage] + (zoom - self._zooms[stage]) * TICK_S / LAG_S
        down = facing(vec.scale(self._up, -1.0), vec.cross(self._up, self._right))
        rotation, half_m = vec.compose(down, turn(STARBOARD, TILT_RAD)), exp(zoom)
        boom = vec.along(vec.scale(middle, half_m), vec.rotate(rotation, FORWARD), -half_m / tan(FOV_RAD / 2))
        position = vec.along(ship.position, boom, clear_of_planets(sim, ship.position, boom))
        return Camera(
            position, vec.compose(rotation, turn(STARBOARD, RAISED_RAD)), fov_rad=FOV_RAD
        ), ship.serial

    def _choose(self, seen: Perception, ship: Subject, running: bool) -> Subject | None:
        last = self._subject
        if last and not seen.seat.sim.exists(last.serial) and self._linger_s < LINGER_S:
            self._linger_s += TICK_S * running
            self._subject = last.coasted(running)
        else:
            self._linger_s, self._subject = 0.0, Subject.of(seen, foil_of(seen, ship.serial))
        return self._subject

    def _turn(self, line: Vec | None, nose: Vec) -> None:
        """Lays the line across the picture, by the shorter way round. With none, the picture stays put."""
        first = not self._zooms
        line = line or (nose if first else self._right)
        if not first and vec.dot(line, self._right) < 0.0:
            line = vec.scale(line, -1.0)
        share = 1.0 if first else TICK_S / TURN_LAG_S
        right = self._right = vec.unit(vec.along(self._right, vec.sub(line, self._right), share), line)
        self._up = vec.unit(vec.across(vec.along(self._up, UP, share), right), vec.perpendicular(right))


def _frame(ship: Subject, subject: Subject | None, offset: Vec) -> tuple[Vec, float]:
    """The picture's middle, from the ship, and half its height in metres."""
    alone_m, apart_m = ALONE_RADII * ship.radius_m, vec.length(offset)
    if subject is None:
        return ZERO, alone_m
    if apart_m - subject.radius_m > FARTHEST_M:
        return vec.scale(offset, alone_m / 2 / apart_m), alone_m
    # Of a world, the near side is enough.
    radius_m = min(subject.radius_m, FARTHEST_M / 4)
    far_m = apart_m - subject.radius_m + 2.0 * radius_m
    half_m = max((far_m + 2.0 * ship.radius_m) / 2 / WIDTH_SHARE, max(radius_m, ship.radius_m) / HEIGHT_SHARE)
    return vec.scale(vec.unit(offset), (far_m - 2.0 * ship.radius_m) / 2), half_m
