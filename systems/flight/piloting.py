"""How the autopilot turns, burns and uses RCS to get the acceleration that a course asks for."""

from dataclasses import dataclass
from math import sqrt

from components.body import Body
from components.flight import Course, EngineGroup, Handling, Helm
from components.run import TICK_S
from components.trig import DEGREE, angle_between, cosine
from components.vec import (
    FORWARD,
    ZERO,
    Vec,
    along,
    arc,
    compose,
    dot,
    length,
    limit,
    normalized,
    rotate,
    scale,
    unit,
    unrotate,
)
from systems.flight.motors import RCS_MPS2

LIGHTS_WITHIN = cosine(18.0 * DEGREE)
STAYS_LIT_WITHIN = cosine(23.0 * DEGREE)
TURN_WEIGHT = 1.5
RESPONSE_S = 0.4
"""A burn tapers off over its last this many seconds, which is longer than the engines take to spool."""
BRAKING_SHARE = 0.85
RCS_BELOW_MPS = 100.0
RCS_MOST_PULL_MPS2 = 24.5
REST_MPS = 2.0
LEFTOVER_MPS = 7.5
"""Without RCS, an error this small is not worth turning for."""
DEAD_STOP_MPS = 0.02


@dataclass(slots=True)
class Craft:
    """One ship on autopilot, for one tick."""

    serial: int
    body: Body
    mover: Body
    helm: Helm
    handling: Handling
    course: Course
    pull: Vec
    jets: bool
    """RCS is granted, has budget, and is a match for the gravity here."""
    has_rcs: bool
    acceleration: float
    """Of the strongest engines."""

    @property
    def thrust_line(self) -> Vec:
        """The way that the engines in use would push now."""
        return rotate(self.body.rotation, self.engines.direction)

    @property
    def engines(self) -> EngineGroup:
        groups = self.handling.groups
        return groups[min(self.helm.group, len(groups) - 1)]

    @property
    def rcs_mps(self) -> float:
        """What RCS can still give."""
        return self.helm.rcs_budget_mps if self.has_rcs else 0.0


def jets_serve(granted: bool, helm: Helm, pull: Vec) -> bool:
    return granted and not helm.rcs_spent and length(pull) < RCS_MOST_PULL_MPS2


def turn_time_s(handling: Handling, angle: float) -> float:
    """The time that it takes to swing through an angle and settle."""
    return angle / handling.turn_rate + handling.lag_s


def closing_limit_mps(gap_m: float, acceleration: float, pull: float, delay_s: float) -> float:
    """The fastest approach that can still stop within the gap, braking after a delay against a pull."""
    braking = max(BRAKING_SHARE * acceleration - pull, 0.05 * acceleration, 1e-6)
    room_m = max(gap_m, 0.0) + 0.5 * pull * delay_s * delay_s
    return max(braking * (sqrt(delay_s * delay_s + 2.0 * room_m / braking) - delay_s) - pull * delay_s, 0.0)


def point(helm: Helm, local: Vec, direction: Vec) -> None:
    """Swings the aim the short way, until this direction of the hull points that way in the world."""
    helm.aim = normalized(compose(arc(rotate(helm.aim, local), direction), helm.aim))


def quickest_group(craft: Craft, direction: Vec, change_mps: float) -> int:
    groups = craft.handling.groups
    if len(groups) == 1:
        return 0
    local = unrotate(craft.body.rotation, direction)
    times = [
        (TURN_WEIGHT * angle_between(group.direction, local) / craft.handling.turn_rate + burn_s, number)
        for number, group in enumerate(groups)
        if group.acceleration > 0.0
        for burn_s in [change_mps / group.acceleration]
    ]
    return min(times, default=(0.0, 0))[1]


def burn(craft: Craft, acceleration: Vec, change_mps: float) -> None:
    """Turns the best engines to give this acceleration, and lights them once they bear."""
    helm, course = craft.helm, craft.course
    direction = unit(acceleration)
    if direction == ZERO:
        direction = rotate(craft.body.rotation, FORWARD)
    helm.group = quickest_group(craft, direction, change_mps)
    group = craft.handling.groups[helm.group]
    point(helm, group.direction, direction)
    bearing = dot(rotate(craft.body.rotation, group.direction), direction)
    course.lit = bearing >= (STAYS_LIT_WITHIN if course.lit else LIGHTS_WITHIN) and group.acceleration > 0.0
    helm.throttle = min(length(acceleration) / group.acceleration, 1.0) if course.lit else 0.0


def burn_off(craft: Craft, change: Vec, lead: Vec = ZERO) -> None:
    """Burns for a change of velocity, on top of an acceleration that is needed anyway."""
    change_mps = length(change)
    burn_s = max(RESPONSE_S, change_mps / max(craft.acceleration, 1e-6))
    burn(craft, along(lead, change, 1.0 / burn_s), change_mps)


def nudge(craft: Craft, change: Vec) -> None:
    """Makes a change of velocity on RCS, at full push, without turning."""
    craft.helm.rcs = limit(scale(unrotate(craft.body.rotation, change), 1.0 / (RCS_MPS2 * TICK_S)), 1.0)
    craft.course.lit = False


def note_progress(craft: Craft, left: float) -> None:
    """Counts the time spent against gravity since what is left to do last fell by a tenth."""
    course = craft.course
    if course.least_left is None or left < 0.9 * course.least_left:
        course.least_left, course.stalled_s = left, 0.0
    elif craft.pull != ZERO:
        course.stalled_s += TICK_S


def come_to_rest(craft: Craft, drift: Vec) -> bool:
    """Works off a velocity. True once it is gone and the engines are cold."""
    speed_mps = length(drift)
    if craft.jets and speed_mps < RCS_BELOW_MPS:
        nudge(craft, along(scale(drift, -1.0), craft.pull, -TICK_S))
        return speed_mps <= DEAD_STOP_MPS and not craft.handling.burning
    if speed_mps <= REST_MPS or (speed_mps <= LEFTOVER_MPS and not craft.course.lit):
        return True
    burn_off(craft, scale(drift, -1.0), scale(craft.pull, -1.0))
    return False
