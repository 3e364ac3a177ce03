"""Moves the camera: over the shoulder of a seat's flown ship, with what it is dealing with in the same frame.

A shot is set by where two things should fall in the picture: the ship, and its subject. The subject is the
dock partner, a lock or a planet; with none, it is a point far down the pilot's line of sight. A near subject
is seen from the side and a far one from behind, with no cut between the two.
"""

from dataclasses import dataclass, replace
from math import acos, asin, cos, radians, sin, sqrt

from components import vec
from components.body import Body, Free
from components.flight import Autopilot, Helm
from components.run import TICK_S
from components.scenery import Globe, Rock
from components.sensors import Radar
from components.ship import Hull
from components.staging import Staging
from components.vec import FORWARD, UP, ZERO, Quat, Vec
from engine.perception import Perception
from engine.render.scene import Camera, facing, mix_rotations, turn
from systems.flight.docking import joint_of
from systems.physics.rocks import first_solid_on
from systems.script.camera import camera_pose
from systems.sim import Sim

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
LINGER_S = 3.0
"""How long the camera stays on a subject that is destroyed."""
NEAR_LOCK_M = 1500.0
"""Within this, a travel lock matters more than the planet below."""
LEVEL_SHARE = 0.015
"""How fast the picture's up follows the ship's, in each tick."""
BODY_CLEARANCE = 0.85
NEAREST_RADII = 1.1
"""A rock or planet never pushes the camera nearer to the ship than this."""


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


@dataclass(frozen=True, slots=True)
class Subject:
    serial: int
    position: Vec
    radius_m: float
    is_hull: bool


def subject_of(sim: Sim, ship: int) -> int:
    """What the ship is dealing with, or nobody."""
    if joint := joint_of(sim, ship):
        return next(berth.ship for berth in joint.berths if berth.ship != ship)
    radar, course, fall = sim.of(ship, Radar), sim.of(ship, Autopilot).course, sim.get(ship, Free)
    lock = radar.travel.target if radar.travel else 0
    locked = sim.get(lock, Body)
    near = (
        locked and vec.distance(locked.position, sim.of(ship, Body).position) < NEAR_LOCK_M + locked.radius_m
    )
    well = fall.well if fall and (sim.get(fall.well, Globe) or sim.get(fall.well, Rock)) else 0
    wishes = (
        radar.combat.target if radar.combat else 0,
        course.target if course else 0,
        lock if near else 0,
        well,
        lock,
    )
    return next((serial for serial in wishes if sim.exists(serial)), 0)


def _angle(a: Quat, b: Quat) -> float:
    return 2.0 * acos(min(abs(sum(x * y for x, y in zip(a, b, strict=True))), 1.0))


def _slide(a: Vec, b: Vec, share: float) -> Vec:
    return vec.along(a, vec.sub(b, a), share)


class Director:
    def __init__(self, piloted: bool) -> None:
        self._piloted = piloted
        self._chase: Camera | None = None
        self._subject: Subject | None = None
        self._linger_s = 0.0
        self._line, self._up = FORWARD, UP
        # Each is smoothed twice over, so that the camera neither starts nor stops with a jerk.
        self._turns: list[Quat] = []
        self._places: list[Vec] = []
        """Of the ship, in the camera's frame."""
        self._clearance = 1.0

    def advance(self, seen: Perception) -> Camera:
        """The camera for this tick."""
        sim, ship = seen.seat.sim, seen.seat.ship
        if sim.get(ship, Hull):
            self._chase = self._follow(sim, ship, seen.unseen)
        elif self._chase is None:
            self._chase = _overview(sim, seen.unseen)
        return _scripted(sim, ship, self._chase)

    def _choose(self, sim: Sim, ship: int, unseen: frozenset[int]) -> Subject | None:
        last = self._subject
        if last and not sim.exists(last.serial) and self._linger_s < LINGER_S:
            self._linger_s += TICK_S
            return last
        self._linger_s, serial = 0.0, 0 if self._piloted else subject_of(sim, ship)
        if not serial or serial in unseen:
            return None
        body = sim.of(serial, Body)
        return Subject(serial, body.position, body.radius_m, sim.get(serial, Hull) is not None)

    def _follow(self, sim: Sim, ship: int, unseen: frozenset[int]) -> Camera:
        body, helm = sim.of(ship, Body), sim.of(ship, Helm)
        subject = self._subject = self._choose(sim, ship, unseen)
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
        clear = max(_clear_share(sim, body.position, boom), NEAREST_RADII * body.radius_m / vec.length(boom))
        self._clearance += (clear - self._clearance) * (0.2 if clear < self._clearance else 0.03)
        return Camera(vec.along(body.position, boom, self._clearance), rotation)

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


def _clear_share(sim: Sim, ship: Vec, boom: Vec) -> float:
    """How much of the way from the ship to the camera is free of rocks and planets."""
    share, boom = 1.0, vec.scale(boom, 1.0 / BODY_CLEARANCE)
    for _, body, rock in sim.query(Body, Rock):
        if vec.distance(body.position, ship) < body.radius_m + vec.length(boom):
            start, step = (vec.unrotate(body.rotation, each) for each in (vec.sub(ship, body.position), boom))
            share = min(share, first_solid_on(rock, body.radius_m, start, step) or 1.0)
    for _, body, _ in sim.query(Body, Globe):
        span = vec.sphere_span(vec.sub(ship, body.position), boom, body.radius_m)
        if span and span[0] > 0.0:
            share = min(share, span[0])
    return share


def _overview(sim: Sim, unseen: frozenset[int]) -> Camera:
    """For a seat with no ship: the first hull, or else the first thing that has a size."""
    bodies = [body for serial, body, _ in sim.query(Body, Hull) if serial not in unseen] or [
        body for serial, body in sim.query(Body) if body.radius_m and serial not in unseen
    ]
    centre, radius_m = (bodies[0].position, bodies[0].radius_m) if bodies else (ZERO, 0.0)
    back = vec.unit((-0.5, 0.35, 1.0))
    return Camera(
        vec.along(centre, back, 1.5 * SHIP_RADII * radius_m + STANDOFF_M), facing(vec.scale(back, -1.0))
    )


def _scripted(sim: Sim, ship: int, chase: Camera) -> Camera:
    """The scenario's shot, if it has taken the camera."""
    own = sim.get(ship, Body)
    ahead_m = vec.distance(own.position, chase.position) if own else 100.0
    pose = camera_pose(
        sim, chase.position, vec.along(chase.position, vec.rotate(chase.rotation, FORWARD), ahead_m)
    )
    if pose is None:
        return chase
    first = sim.one(Staging).shots[0]
    levelled = min((sim.now - first.since_tick) / first.blend_ticks, 1.0) if first.blend_ticks else 1.0
    forward = vec.sub(pose[1], pose[0])
    rotation = mix_rotations(facing(forward, vec.rotate(chase.rotation, UP)), facing(forward), levelled)
    return replace(chase, position=pose[0], rotation=rotation)
