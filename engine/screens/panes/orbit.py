"""The camera that circles the map or the ship, and how keys, wheel and pointer move it."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass
from functools import partial

from components.controls import Controls
from components.screens import Orbit
from components.trig import TAU, turn
from components.vec import Quat, Vec, add, along, clamp, compose, limit, rotate, sub, unrotate
from engine.core.wires import WIRES, keys_of
from engine.screens.page import HEIGHT, WIDTH, Look, Node, Point
from engine.screens.panes.frame import MAIN, key_labels
from systems.seats import Seat

FOCAL = 900.0
MIDDLE = (458.0, 372.0)
"""Where on the page the camera's focus lies."""
TURN_PER_TICK = 0.03
TURN_PER_PIXEL = 0.006
STEEPEST = 1.5
PAN_PER_TICK = 0.008
"""As a share of the camera's distance."""
FARTHEST_PAN_M = 1e7
ZOOM_STEP = 1.2
ZOOMS = (0.02, 200.0)
MOST_NOTCHES = 20
PICKS_WITHIN = 18.0
WIRE = "interface.viewer_"


@dataclass(frozen=True, slots=True)
class Lens:
    """Puts places in the frame of the flown ship on the pane, as the circling camera sees them."""

    eye: Vec
    rotation: Quat
    distance_m: float

    @classmethod
    def of(cls, orbit: Orbit, framed_m: float) -> "Lens":
        """At a zoom of 1 it stands `framed_m` from its focus."""
        rotation = compose(turn((0.0, orbit.yaw, 0.0)), turn((-orbit.pitch, 0.0, 0.0)))
        back = ((WIDTH / 2 - MIDDLE[0]) / FOCAL, (MIDDLE[1] - HEIGHT / 2) / FOCAL, 1.0)
        distance_m = framed_m * orbit.zoom
        return cls(along(orbit.focus, rotate(rotation, back), distance_m), rotation, distance_m)

    def sight(self, point: Vec) -> tuple[Point, float] | None:
        """Its place on the page, and the pixels to a metre there. None if it is behind the camera."""
        x, y, z = unrotate(self.rotation, sub(point, self.eye))
        if -z < 0.02 * self.distance_m:
            return None
        scale = FOCAL / -z
        return (WIDTH / 2 + x * scale, HEIGHT / 2 - y * scale), scale

    def place(self, point: Vec) -> Point | None:
        """A point's place on the page, or None unless it falls inside the pane."""
        seen = self.sight(point)
        return seen[0] if seen and MAIN.holds(seen[0]) else None

    def segment(self, start: Vec, end: Vec) -> list[Point]:
        """The part of a line that is inside the pane, or nothing."""
        first, last = self.sight(start), self.sight(end)
        if first is None or last is None:
            return []
        (x, y), enter, leave = first[0], 0.0, 1.0
        across, down = last[0][0] - x, last[0][1] - y
        for at, step, low, high in ((x, across, MAIN.x, MAIN.right), (y, down, MAIN.y, MAIN.bottom)):
            if step:
                near, far = sorted(((low - at) / step, (high - at) / step))
                enter, leave = max(enter, near), min(leave, far)
            elif not low <= at <= high:
                return []
        return [(x + across * share, y + down * share) for share in (enter, leave)] if enter < leave else []


def _swing(orbit: Orbit, yaw: float, pitch: float) -> None:
    orbit.yaw, orbit.pitch = (orbit.yaw + yaw) % TAU, clamp(orbit.pitch + pitch, -STEEPEST, STEEPEST)


def _zoom(orbit: Orbit, lines: float) -> None:
    step = ZOOM_STEP if lines < 0.0 else 1.0 / ZOOM_STEP
    notches, rest = divmod(min(abs(lines), MOST_NOTCHES), 1.0)
    for factor in [step] * int(notches) + [1.0 + (step - 1.0) * rest]:
        orbit.zoom = clamp(orbit.zoom * factor, *ZOOMS)


def steer(seat: Seat, orbit: Orbit, framed_m: float, keys: Collection[str]) -> None:
    def axis(more: str, less: str) -> int:
        up, down = (any(key in keys for key in keys_of(seat, WIRES[WIRE + name])) for name in (more, less))
        return up - down

    _swing(
        orbit,
        axis("orbit_right", "orbit_left") * TURN_PER_TICK,
        axis("orbit_up", "orbit_down") * TURN_PER_TICK,
    )
    step_m = framed_m * orbit.zoom * PAN_PER_TICK
    pan = (axis("pan_right", "pan_left") * step_m, 0.0, axis("pan_back", "pan_forward") * step_m)
    orbit.focus = limit(add(orbit.focus, rotate(turn((0.0, orbit.yaw, 0.0)), pan)), FARTHEST_PAN_M)


def viewport(name: str, orbit: Orbit) -> Node:
    def drag(by: Point) -> None:
        _swing(orbit, -by[0] * TURN_PER_PIXEL, by[1] * TURN_PER_PIXEL)

    return Node(Look.CLEAR, MAIN, name=name, drag=drag, wheel=partial(_zoom, orbit))


def pointed_at(seat: Seat, places: Mapping[int, Point]) -> int | None:
    """The key of the place nearest to the pointer, if it is near enough to pick."""
    x, y = seat.one(Controls).pointer
    gaps = [((px - x) * (px - x) + (py - y) * (py - y), key) for key, (px, py) in places.items()]
    return min(gaps)[1] if gaps and min(gaps)[0] <= PICKS_WITHIN * PICKS_WITHIN else None


def stepped(order: list[int], current: int | None, by: int) -> int | None:
    """The item `by` places on from the current one, wrapping round."""
    if current in order:
        return order[(order.index(current) + by) % len(order)]
    return order[0 if by > 0 else -1] if order else None


def camera_keys(seat: Seat) -> dict[str, str]:
    def keys(*names: str) -> str:
        return key_labels(seat, *(WIRE + name for name in names))

    return {
        "orbit": keys("orbit_left", "orbit_right", "orbit_up", "orbit_down"),
        "pan": keys("pan_forward", "pan_left", "pan_back", "pan_right"),
        "frame": keys("reframe"),
        "select": keys("prev", "next"),
    }
