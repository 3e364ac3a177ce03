"""Orders to the autopilot."""

from typing import ClassVar

from components.flight import Autopilot, Course, Handling, Manoeuvre, Phase
from components.orders import Control, Orders, Progress
from components.refusals import Reason, Refusal
from components.ship import Capability
from systems.flight.berthing import approach_refusal, engage_approach
from systems.flight.courses import (
    NO_TRAVEL_LOCK,
    disengage,
    engage,
    engage_goto,
    engage_goto_point,
    engage_orbit,
    engage_stop,
    goto_refusal,
    helm_refusal,
    match_refusal,
    orbit_refusal,
    stop_refusal,
    travel_lock,
)
from systems.orders.order import TARGET_LOST, Id, Key, Order, Point, Recipient, Review
from systems.physics.gravity import well_of

SWITCHED_OFF = Refusal(Reason.TAKEN_OVER, "the autopilot was switched off, or given another course")
AUTOPILOT_OFF = Refusal(Reason.AUTOPILOT_OFF, "the autopilot is off")


def course_failure(to: Recipient) -> Refusal | None:
    """Why the autopilot has let go, if it could not fly the course."""
    if broke_off := to.of(Autopilot).broke_off:
        return Refusal(Reason.COURSE_FAILED, broke_off.words)
    return helm_refusal(to.sim, to.ship)


def _target_or_lock(to: Recipient) -> int:
    return to.job.target or travel_lock(to.sim, to.ship)


class CourseOrder(Order, frozen=True):
    """Engages the autopilot. The order never toggles it, though the key of the engaged course does."""

    manoeuvre: ClassVar[Manoeuvre]
    takes = (Control.COURSE, Control.AIM, Control.DRIVE, Control.RCS)
    uses = (Control.COURSE,)

    @classmethod
    def is_active(cls, to: Recipient) -> bool:
        course = to.of(Autopilot).course
        return course is not None and course.action is cls.manoeuvre

    @classmethod
    def for_key(cls, to: Recipient, key: Key) -> Order:
        return Manual() if cls.is_active(to) else cls()

    def parts(self, to: Recipient) -> list[int]:
        return [thruster.part for thruster in to.of(Handling).thrusters]

    def review(self, to: Recipient) -> Review:
        autopilot = to.of(Autopilot)
        if autopilot.course is None and autopilot.arrived:
            return Progress.DONE
        if to.has_lost_target:
            return TARGET_LOST
        return Progress.UNDER_WAY if self.is_active(to) else course_failure(to) or SWITCHED_OFF


class Stop(CourseOrder, frozen=True, tag="stop"):
    """Autopilot: turn round and brake to rest."""

    keys = (Key("flight.autopilot_stop", ("KeyX",), "STOP"),)
    manoeuvre = Manoeuvre.STOP

    def refusal(self, to: Recipient) -> Refusal | None:
        return stop_refusal(to.sim, to.ship)

    def begin(self, to: Recipient) -> None:
        engage_stop(to.sim, to.ship)


class Match(CourseOrder, frozen=True, tag="match"):
    """Autopilot: take up the velocity of the target, or else of the travel lock, on RCS alone."""

    target: Id | None = None

    chords = (Key("flight.autopilot_stop", hint="MATCH", modifier="flight.rcs_modifier"),)
    manoeuvre = Manoeuvre.MATCH_TARGET

    def refusal(self, to: Recipient) -> Refusal | None:
        return match_refusal(to.sim, to.ship, _target_or_lock(to))

    def begin(self, to: Recipient) -> None:
        to.job.target = _target_or_lock(to)
        engage(to.sim, to.ship, Course(self.manoeuvre, to.job.target))


class Goto(CourseOrder, frozen=True, tag="goto"):
    """Autopilot: fly round rocks and planets to the target, the point or else the travel lock, and park."""

    target: Id | None = None
    point: Point | None = None

    keys = (Key("flight.autopilot_goto", ("KeyG",), "GOTO"),)
    manoeuvre = Manoeuvre.GOTO

    def __post_init__(self) -> None:
        if self.target is not None and self.point is not None:
            raise ValueError("give a target or a point, not both")

    @classmethod
    def is_active(cls, to: Recipient) -> bool:
        """A flight to a point is a Goto only if this order began it."""
        course, orders = to.of(Autopilot).course, to.sim.get(to.ship, Orders)
        if course is None or course.action is not Manoeuvre.GOTO_POSITION:
            return super().is_active(to)
        return any(job.do == cls.name() for job in (to.job, *(orders.jobs if orders else ())))

    def refusal(self, to: Recipient) -> Refusal | None:
        if self.point:
            return helm_refusal(to.sim, to.ship, Capability.GOTO)
        return goto_refusal(to.sim, to.ship, to.job.target)

    def begin(self, to: Recipient) -> None:
        if self.point:
            engage_goto_point(to.sim, to.ship, self.point, 0.0)
        else:
            to.job.target = _target_or_lock(to)
            engage_goto(to.sim, to.ship, to.job.target)

    def review(self, to: Recipient) -> Review:
        """A flight to a planet ends in an orbit of it."""
        course = to.of(Autopilot).course
        orbiting = course is not None and course.action is Manoeuvre.ORBIT and course.target == to.job.target
        return Progress.DONE if orbiting else super().review(to)


class Approach(CourseOrder, frozen=True, tag="approach"):
    """Autopilot: fly to a station, or to a ship of a generated world, and dock with it."""

    target: Id | None = None

    manoeuvre = Manoeuvre.APPROACH

    def refusal(self, to: Recipient) -> Refusal | None:
        host = _target_or_lock(to)
        return approach_refusal(to.sim, to.ship, host) if host else NO_TRAVEL_LOCK

    def begin(self, to: Recipient) -> None:
        to.job.target = _target_or_lock(to)
        engage_approach(to.sim, to.ship, to.job.target)


class Orbit(CourseOrder, frozen=True, tag="orbit"):
    """Autopilot: circle the gravity well that you are in."""

    keys = (Key("flight.autopilot_orbit", ("KeyO",), "ORBIT"),)
    manoeuvre = Manoeuvre.ORBIT

    def refusal(self, to: Recipient) -> Refusal | None:
        return orbit_refusal(to.sim, to.ship, well_of(to.sim, to.ship))

    def begin(self, to: Recipient) -> None:
        engage_orbit(to.sim, to.ship, well_of(to.sim, to.ship))

    def review(self, to: Recipient) -> Review:
        """It is done once the ring is reached, and the autopilot goes on holding that."""
        course = to.of(Autopilot).course
        return Progress.DONE if course and course.phase is Phase.HOLD else super().review(to)


class Manual(Order, frozen=True, tag="manual"):
    """Switch the autopilot off, and end a standing order."""

    keys = (Key("flight.autopilot_off", ("KeyZ",), "CANCEL"),)
    takes = (Control.COURSE,)

    def refusal(self, to: Recipient) -> Refusal | None:
        orders = to.sim.get(to.ship, Orders)
        standing = orders is not None and any(job.mind for job in orders.jobs)
        return AUTOPILOT_OFF.unless(to.of(Autopilot).course or standing)

    def begin(self, to: Recipient) -> None:
        disengage(to.sim, to.ship)
