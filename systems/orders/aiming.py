"""Orders that swing the aim. As with the mouse, in a stance or free look they turn only the look."""

from typing import Annotated, Literal

from msgspec import Meta

from components.body import Body
from components.cargo import Canister, CargoGear
from components.flight import Autopilot, Handling, Helm, Intent
from components.orders import Control, Progress
from components.refusals import Reason, Refusal
from components.ship import Cargo
from components.trig import DEGREE, angle_between, sin_cos, turn
from components.vec import (
    FORWARD,
    ZERO,
    Quat,
    Vec,
    arc,
    compose,
    distance,
    normalized,
    rotate,
    scale,
    sub,
    unit,
    unrotate,
)
from systems.cargo.faces import face_of
from systems.flight.courses import NO_CONTROLLER, NOT_AT_HELM
from systems.flight.docking import NO_PORT, nearest_approach
from systems.orders.order import TARGET_LOST, HeldSwitch, Id, Key, Order, Point, Recipient, Review
from systems.sensing.coverage import senses
from systems.ship.hold import room_refusal

FACING_WITHIN_RAD = 1.0 * DEGREE
Degrees = Annotated[float, Meta(ge=-180.0, le=180.0)]
Heading = tuple[Vec, Vec]
"""A direction of the hull, and the way in the world that it is to point."""


def _is_looking(to: Recipient) -> bool:
    intent = to.of(Intent)
    return intent.stance or intent.free_look


def _aim_refusal(to: Recipient) -> Refusal | None:
    handling = to.of(Handling)
    if _is_looking(to):
        return None
    if to.of(Autopilot).course:
        return Refusal(Reason.AUTOPILOT_STEERING, "the autopilot is steering")
    return NO_CONTROLLER.unless(handling.steerable) if handling.at_helm else NOT_AT_HELM


def _attitude(to: Recipient) -> Quat:
    helm = to.of(Helm)
    return (helm.look or helm.aim) if _is_looking(to) else helm.aim


def _set_attitude(to: Recipient, attitude: Quat) -> None:
    if _is_looking(to):
        to.of(Helm).look = normalized(attitude)
    else:
        to.of(Helm).aim = normalized(attitude)


def _port_heading(to: Recipient) -> Heading | Refusal:
    if (approach := nearest_approach(to.sim, to.ship)) is None:
        return NO_PORT
    return unrotate(to.of(Body).rotation, approach.mine.axis), scale(approach.theirs.axis, -1.0)


def _intake_heading(to: Recipient) -> Heading | Refusal:
    """Turns the nearest intake to the nearest canister that fits the hold."""
    own, gear, cargo, seat = to.of(Body), to.sim.get(to.ship, CargoGear), to.of(Cargo), to.seat
    doors = [face_of(to.sim, to.ship, intake.part) for intake in gear.intakes] if gear else []
    ways = [
        (distance(door.centre, body.position), door.outward, body.position)
        for serial, body, canister in to.sim.query(Body, Canister)
        if room_refusal(seat.sim.items, cargo, canister.stacks) is None and senses(seat, serial)
        for door in doors
    ]
    if not ways:
        return Refusal(Reason.NOT_SENSED, "no canister that fits the hold is near a working intake")
    _, outward, place = min(ways)
    return unrotate(own.rotation, outward), sub(place, own.position)


class Face(Order, frozen=True, tag="face"):
    """Turn to one of a target, a point, a bearing or a direction. With `track`, keep facing it."""

    target: Id | None = None
    point: Point | None = None
    bearing_deg: tuple[Degrees, Degrees] | None = None
    direction: Literal["prograde", "retrograde", "port", "intake"] | None = None
    track: bool = False

    takes = uses = (Control.AIM,)

    def __post_init__(self) -> None:
        if (self.target, self.point, self.bearing_deg, self.direction).count(None) != 3:
            raise ValueError("give exactly one of target, point, bearing_deg and direction")

    def _heading(self, to: Recipient) -> Heading | Refusal:
        body = to.of(Body)
        if self.direction == "port":
            return _port_heading(to)
        if self.direction == "intake":
            return _intake_heading(to)
        if self.direction:
            if body.velocity == ZERO:
                return Refusal(Reason.WRONG_TARGET, "the ship is at rest")
            return FORWARD, scale(body.velocity, 1.0 if self.direction == "prograde" else -1.0)
        if self.bearing_deg:
            return FORWARD, to.job.vector
        return FORWARD, sub(self.point or to.sim.of(to.job.target, Body).position, body.position)

    def refusal(self, to: Recipient) -> Refusal | None:
        heading = self._heading(to)
        return heading if isinstance(heading, Refusal) else _aim_refusal(to)

    def begin(self, to: Recipient) -> None:
        if self.bearing_deg:
            (right, ahead), (up, level) = (sin_cos(angle * DEGREE) for angle in self.bearing_deg)
            to.job.vector = rotate(to.of(Body).rotation, (right * level, up, -ahead * level))
        self.work(to)

    def work(self, to: Recipient) -> None:
        if to.has_lost_target or isinstance(heading := self._heading(to), Refusal) or _aim_refusal(to):
            return
        attitude = _attitude(to)
        pointer = rotate(attitude, heading[0])
        _set_attitude(to, compose(arc(pointer, unit(heading[1], pointer)), attitude))

    def review(self, to: Recipient) -> Review:
        if to.has_lost_target:
            return TARGET_LOST
        if isinstance(heading := self._heading(to), Refusal):
            return heading
        pointer = rotate(to.of(Body).rotation, heading[0])
        there = _is_looking(to) or angle_between(pointer, unit(heading[1], pointer)) <= FACING_WITHIN_RAD
        return _aim_refusal(to) or (Progress.DONE if there and not self.track else Progress.UNDER_WAY)


class Turn(Order, frozen=True, tag="turn"):
    """Swing the aim by so many degrees. Negative ones swing it left and down."""

    right_deg: Degrees = 0.0
    up_deg: Degrees = 0.0

    keys = (Key("camera.camera_rotate", holds="aim_px"),)
    takes = (Control.AIM,)

    def refusal(self, to: Recipient) -> Refusal | None:
        return _aim_refusal(to)

    def begin(self, to: Recipient) -> None:
        _set_attitude(to, compose(_attitude(to), turn((self.up_deg * DEGREE, -self.right_deg * DEGREE, 0.0))))


class Roll(Order, frozen=True, tag="roll"):
    """Roll about the nose by so many degrees. Negative ones roll left."""

    right_deg: Degrees

    keys = (
        Key("flight.roll_left", ("KeyQ",), "ROLL L", holds="roll_left", yields=True),
        Key("flight.roll_right", ("KeyE",), "ROLL R", holds="roll_right", yields=True),
    )
    takes = (Control.AIM,)

    @classmethod
    def for_key(cls, to: Recipient, key: Key) -> Order:
        return cls(-1.0 if key.holds == "roll_left" else 1.0)

    def refusal(self, to: Recipient) -> Refusal | None:
        return _aim_refusal(to)

    def begin(self, to: Recipient) -> None:
        _set_attitude(to, compose(_attitude(to), turn((0.0, 0.0, -self.right_deg * DEGREE))))


class FreeLook(HeldSwitch, frozen=True, tag="freelook"):
    """While on, the aim turns the radar but not the ship."""

    keys = (Key("camera.free_look", ("AltLeft",), holds="free_look"),)
    takes = (Control.FREE_LOOK,)
