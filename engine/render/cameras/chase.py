"""The chase camera: over the shoulder of a seat's flown ship, with what it is dealing with in the same frame.

A shot is set by where two things should fall in the picture: the ship, and its subject. The subject is the
dock partner, a lock or a planet; with none, it is a point far down the pilot's line of sight. A near subject
is seen from the side and a far one from behind, with no cut between the two.
"""

from dataclasses import dataclass
from math import acos, asin, cos, radians, sin, sqrt

from components import vec
from components.body import Body
from components.flight import Autopilot, Helm
from components.run import TICK_S
from components.ship import Hull
from components.vec import FORWARD, UP, Quat, Vec
from engine.perception import Perception
from engine.render.cameras.obstacles import Obstacles
from engine.render.cameras.subjects import LINGER_S, Subject, subject_of
from engine.render.scene import Camera, facing, mix_rotations, turn

FAR_M = 1e7
SHIP_RADII, STANDOFF_M = 2.55, 36.0
"""How far the camera is from the ship."""
PAIR_RADII = 2.1
PILOTED_BACK = 1.3
"""A pilot needs to see round the ship more than to admire it."""
THRUST_PULL = 0.12
"""The camera falls back by this share under full thrust."""
WIDEST_SUBJECT_RAD = radians(16.0)
"""A body of a larger radius than this is framed by its limb."""
SIDE_ON = 0.8
"""The sine of the angle from which two things that touch are seen."""
FASTEST_PAN_RAD_S = radians(70.0)
LAG_S, PILOTED_LAG_S = 0.27, 0.03
LEVEL_SHARE = 0.015
"""How fast the picture's up follows the ship's, in each tick."""


@dataclass(frozen=True, slots=True)
class Framing:
    """Directions in the camera's frame. The top left of a film belongs to the action rail."""

    ship: Vec
    subject: Vec


def _ray(right: float, up: float) -> Vec:
    return vec.unit((right, up, -1.0))


CRUISING = Framing(_ray(-0.14, -0.18), _ray(0.25, 0.17))
ENGAGED = Framing(_ray(-0.22, -0.18), _ray(0.31, 0.165))
PILOTED = Framing(_ray(0.0, -0.17), _ray(0.0, 0.12))


def _angle(a: Quat, b: Quat) -> float:
    return 2.0 * acos(min(abs(sum(x * y for x, y in zip(a, b, strict=True))), 1.0))


def _slide(a: Vec, b: Vec, share: float) -> Vec:
    return vec.along(a, vec.sub(b, a), share)


class Chase:
    def __init__(self, piloted: bool) -> None:
        self._piloted = piloted
        self._subject: Subject | None = None
        self._linger_s = 0.0
        self._line, self._up = FORWARD, UP
        # Each is smoothed twice over, so that the camera neither starts nor stops with a jerk.
        self._turns: list[Quat] = []
        self._places: list[Vec] = []
        """Of the ship, in the camera's frame."""
        self._obstacles = Obstacles()

    def advance(self, seen: Perception, running: bool) -> tuple[Camera, int] | None:
        """The camera for this tick, and the ship that it moves with. None if there is no ship."""
        ship = seen.seat.ship
        return (self._follow(seen, ship), ship) if seen.seat.sim.get(ship, Hull) else None

    def _choose(self, seen: Perception, ship: int) -> Subject | None:
        sim, last = seen.seat.sim, self._subject
        if last and not sim.exists(last.serial) and self._linger_s < LINGER_S:
            self._linger_s += TICK_S
            return last
        self._linger_s, serial = 0.0, 0 if self._piloted else subject_of(sim, ship)
        return Subject.of(seen, serial)

    def _follow(self, seen: Perception, ship: int) -> Camera:
        sim = seen.seat.sim
        body, helm = sim.of(ship, Body), sim.of(ship, Helm)
        subject = self._subject = self._choose(seen, ship)
        steered = sim.of(ship, Autopilot).course is None and not body.carrier
        look = helm.look or (helm.aim if steered else body.rotation)
        framing = PILOTED if self._piloted else ENGAGED if subject else CRUISING
        offset = vec.sub(subject.position, body.position) if subject else vec.rotate(look, (0.0, 0.0, -FAR_M))
        line, apart_m = vec.unit(offset, self._line), vec.length(offset)
        if subject and not subject.is_hull and apart_m < body.radius_m:
            line = self._line  # Flying through a beacon must not whip the camera round.
        level = LEVEL_SHARE if subject and self._turns else 1.0
        carried = vec.unit(vec.across(self._up, line), vec.rotate(vec.arc(self._line, line), self._up))
        self._line, self._up = (
            line,
            vec.unit(vec.across(_slide(carried, vec.rotate(look, UP), level), line), carried),
        )

        depth_m = _depth_m(body.radius_m, subject, apart_m) * (1.0 + THRUST_PULL * helm.throttle)
        depth_m *= PILOTED_BACK if self._piloted else 1.0
        place, towards = _compose(framing, subject, depth_m, apart_m)
        # Of the ways to roll about that line, this one keeps the ship's deck level.
        deck = (0.0, -towards[2], towards[1])
        self._smooth(vec.compose(facing(line, self._up), vec.inverse(facing(towards, deck))), place)
        rotation = self._turns[1]
        boom = vec.scale(vec.rotate(rotation, self._places[1]), -1.0)
        share = self._obstacles.eased_share(sim, body.position, body.radius_m, boom)
        return Camera(vec.along(body.position, boom, share), rotation)

    def _smooth(self, rotation: Quat, place: Vec) -> None:
        if not self._turns:
            self._turns, self._places = [rotation] * 2, [place] * 2
        share = TICK_S / ((PILOTED_LAG_S if self._piloted else LAG_S) + TICK_S)
        panned = (
            share
            if self._piloted
            else min(share, FASTEST_PAN_RAD_S * TICK_S / max(_angle(self._turns[0], rotation), 1e-6))
        )
        self._turns[0] = mix_rotations(self._turns[0], rotation, panned)
        self._turns[1] = mix_rotations(self._turns[1], self._turns[0], share)
        self._places[0] = _slide(self._places[0], place, TICK_S / LAG_S)
        self._places[1] = _slide(self._places[1], self._places[0], TICK_S / LAG_S)


def _depth_m(radius_m: float, subject: Subject | None, apart_m: float) -> float:
    """Two hulls that lie together are framed as one thing, in the middle, where there is more room."""
    alone_m = SHIP_RADII * radius_m + STANDOFF_M
    if subject is None or not subject.is_hull:
        return alone_m
    pair_m = PAIR_RADII * max(radius_m, subject.radius_m, (radius_m + subject.radius_m + apart_m) / 2)
    return max(min(alone_m, pair_m), SHIP_RADII * subject.radius_m + STANDOFF_M - 0.6 * apart_m)


def _compose(framing: Framing, subject: Subject | None, depth_m: float, apart_m: float) -> tuple[Vec, Vec]:
    """In the camera's frame: the ship's place, and the direction from it to its subject."""
    ship, aim = framing.ship, framing.subject
    if subject and not subject.is_hull:
        excess_rad = asin(min(subject.radius_m / max(apart_m + depth_m, 1.0), 1.0)) - WIDEST_SUBJECT_RAD
        aim = vec.rotate(turn(UP, -max(excess_rad, 0.0)), aim)
    # Two things that are close together cannot be shown far apart, so both move towards the middle.
    wanted_rad = acos(vec.dot(ship, aim))
    spread_rad = min(wanted_rad, asin(min(SIDE_ON * apart_m / depth_m, 1.0)))
    closing = (1.0 - spread_rad / wanted_rad) / 2
    ship, aim = vec.unit(_slide(ship, aim, closing)), vec.unit(_slide(aim, ship, closing))
    reach_m = depth_m * cos(spread_rad) + sqrt(max(apart_m**2 - (depth_m * sin(spread_rad)) ** 2, 0.0))
    place = vec.scale(ship, depth_m)
    return place, vec.unit(vec.sub(vec.scale(aim, reach_m), place), aim)
