"""How an AI pilot flies in a fight: close, circle nose-on, and jink when threatened."""

from math import pi, sqrt

from components.ai import Mind, Mode
from components.body import Body
from components.flight import Autopilot, Course, Handling, Manoeuvre
from components.run import TICK_S, ticks_in
from components.ship import Hull, Ship
from components.trig import DEGREE, cosine
from components.vec import (
    FORWARD,
    UP,
    ZERO,
    Vec,
    along,
    clamp,
    cross,
    dot,
    length,
    rotate,
    scale,
    square_to,
    sub,
    unit,
)
from systems.ai.targeting import stung
from systems.flight.courses import engage, helm_refusal
from systems.flight.piloting import closing_limit_mps, turn_time_s
from systems.ship.dice import dice_of
from systems.sim import Sim

BAND_M = 250.0
"""It circles while the gap between hulls is within this of its clearance."""
DRIFT_OVER_S = 8.0
THREATENED_WITHIN_M = 2000.0
THREATENED_CONE = cosine(18.0 * DEGREE)
LEGS = 3
LEG_EXTRA_M = 10.0
LEG_MPS = 40.0
LONGEST_LEG_TICKS = ticks_in(5.0)
EVADE_REST_TICKS = ticks_in(1.5)


def _start_leg(sim: Sim, serial: int, mind: Mind, toward: Vec) -> None:
    """Sideways, and at least a right angle from the last leg."""
    side = square_to(dice_of(sim, serial).direction(), toward)
    mind.leg_direction = scale(side, -1.0) if dot(side, mind.leg_direction) > 0.0 else side
    mind.leg_m, mind.leg_until_tick = 0.0, sim.now + LONGEST_LEG_TICKS


def _evade(sim: Sim, serial: int, mind: Mind, toward: Vec, threatened: bool, stray: Vec, ticks: int) -> Vec:
    """The velocity to add for a jink, if one is on. `stray` is how the ship moves off its fighting course."""
    if mind.mode is Mode.ENGAGE and threatened and sim.now >= mind.evade_after_tick:
        mind.mode, mind.legs_left = Mode.EVADE, LEGS
        _start_leg(sim, serial, mind, toward)
    if mind.mode is not Mode.EVADE:
        return ZERO
    mind.leg_m += dot(stray, mind.leg_direction) * ticks * TICK_S
    if mind.leg_m >= sim.of(serial, Hull).arm_m + LEG_EXTRA_M or sim.now >= mind.leg_until_tick:
        mind.legs_left -= 1
        if not mind.legs_left:
            mind.mode, mind.evade_after_tick = Mode.ENGAGE, sim.now + EVADE_REST_TICKS
            return ZERO
        _start_leg(sim, serial, mind, toward)
    return scale(mind.leg_direction, LEG_MPS)


def fight(sim: Sim, serial: int, body: Body, ship: Ship, mind: Mind, ticks: int) -> None:
    """Sets the course for the next `ticks`."""
    if helm_refusal(sim, serial):
        mind.mode = Mode.ENGAGE
        return
    target, handling = sim.of(mind.target, Body), sim.of(serial, Handling)
    offset, drift = sub(target.position, body.position), sub(body.velocity, target.velocity)
    toward, range_m = unit(offset, rotate(body.rotation, FORWARD)), max(length(offset), 1.0)
    off_m = range_m - sim.of(serial, Hull).arm_m - sim.of(mind.target, Hull).arm_m - mind.clearance_m
    acceleration = max(group.acceleration for group in handling.groups)
    closing_mps = closing_limit_mps(abs(off_m), acceleration, 0.0, turn_time_s(handling, pi))
    if abs(off_m) <= BAND_M:
        closing_mps = min(closing_mps, abs(off_m) / DRIFT_OVER_S)
    if mind.circle == ZERO:
        mind.circle = unit(cross(drift, toward), rotate(body.rotation, UP))
    mind.circle = square_to(mind.circle, toward)
    share = clamp(2.0 - abs(off_m) / (2.0 * BAND_M), 0.0, 1.0)
    round_mps = share * min(sqrt(acceleration * range_m / 4.0), handling.turn_rate * range_m / 4.0)
    wanted = along(
        scale(toward, closing_mps if off_m > 0.0 else -closing_mps), cross(toward, mind.circle), round_mps
    )

    in_its_sights = (
        range_m <= THREATENED_WITHIN_M and dot(rotate(target.rotation, FORWARD), toward) <= -THREATENED_CONE
    )
    jink = _evade(sim, serial, mind, toward, in_its_sights or stung(sim, ship), sub(drift, wanted), ticks)
    course = sim.of(serial, Autopilot).course
    if course is None or course.action is not Manoeuvre.MATCH_VELOCITY:
        engage(sim, serial, course := Course(Manoeuvre.MATCH_VELOCITY))
    course.target, course.lead = mind.target, scale(toward, round_mps * round_mps / range_m)
    course.vector = along(along(target.velocity, wanted, 1.0), jink, 1.0)
