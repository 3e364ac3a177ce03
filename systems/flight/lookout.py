"""Keeps every course off the ground: pulls clear while it can, and ends what cannot be flown."""

from math import pi, sqrt

from components.ai import Mind
from components.body import Body
from components.flight import BreakOff, Manoeuvre, Phase
from components.run import TICK_S, ticks_in
from components.scenery import Globe, Rock, Well
from components.ship import Hull
from components.vec import (
    ZERO,
    Vec,
    add,
    along,
    clamp,
    dot,
    length,
    rotate,
    scale,
    sub,
    unit,
    unrotate,
)
from systems.flight.courses import GROUND_CLEARANCE_M, break_off
from systems.flight.escape import Fall
from systems.flight.motors import RCS_MPS2
from systems.flight.piloting import Craft, burn, come_to_rest, turn_time_s
from systems.flight.rehearsal import rehearse
from systems.physics.gravity import strength
from systems.sim import Sim

LOOK_TICKS = 6
FAR_LOOK_TICKS = 60
"""The ticks between checks against the ground, while every well is far off."""
AHEAD_S = 0.3
"""The course is taken to go on this long: until the next look, and while the engines spool down."""
TOUCHDOWN_MPS = 4.0
"""Slower than this, the ground does no harm."""
BRAKING_CAUTION = 0.25
"""A course that is braking has its engines turned already, so its own burn is judged with less caution."""
MOST_SWERVES = 8
ONE_SWERVE_TICKS = ticks_in(3.0)
"""Swerves that begin within this of each other count as one."""
STALLED_S = 300.0


def _grounds(sim: Sim) -> list[tuple[int, Body, Well]]:
    """Every planet, and every rock that has a well."""
    planets = [
        (serial, body, sim.get(serial, Well) or _weightless(body))
        for serial, body, _ in sim.query(Body, Globe)
    ]
    return planets + [(serial, body, well) for serial, body, well, _ in sim.query(Body, Well, Rock)]


def _weightless(body: Body) -> Well:
    return Well(0.0, body.radius_m, body.radius_m)


def _fall(craft: Craft, ground: Body, well: Well) -> Fall:
    floor_m = ground.radius_m + craft.mover.radius_m + GROUND_CLEARANCE_M
    offset, velocity = sub(craft.mover.position, ground.position), sub(craft.mover.velocity, ground.velocity)
    return Fall(offset, velocity, well, floor_m)


def _soon(craft: Craft, fall: Fall) -> Fall:
    """The fall as it will be if the helm stays as it is."""
    helm, group = craft.helm, craft.engines
    push = along(scale(helm.rcs, RCS_MPS2), group.direction, helm.throttle * group.acceleration)
    pull = scale(unit(fall.offset), -strength(fall.well, length(fall.offset)))
    velocity = along(fall.velocity, add(pull, rotate(craft.body.rotation, push)), AHEAD_S)
    return Fall(along(fall.offset, fall.velocity, AHEAD_S), velocity, fall.well, fall.floor_m)


def _climb(craft: Craft, fall: Fall) -> Vec:
    """The burn that makes a safe path of one that is rising: ahead, and up by enough not to sink."""
    up, ahead = fall.axes(craft)
    range_m, round_mps = max(length(fall.offset), 1.0), dot(fall.velocity, ahead)
    weight = strength(fall.well, range_m) - round_mps * round_mps / range_m
    lift = clamp(weight / max(craft.acceleration + RCS_MPS2 * bool(craft.rcs_mps), 1e-6) + 0.1, 0.0, 0.95)
    return along(scale(ahead, sqrt(1.0 - lift * lift)), up, lift)


def _far_off(craft: Craft, fall: Fall) -> bool:
    """Whether there is time to look away, turn and, on half thrust, step aside from the whole well."""
    width_m = max(fall.well.reach_m, fall.floor_m)
    there_s = (length(fall.offset) - width_m) / (length(fall.velocity) + 1.0)
    spare_s = there_s - turn_time_s(craft.handling, pi) - 2.0 * FAR_LOOK_TICKS * TICK_S
    return spare_s > 0.0 and 0.25 * craft.acceleration * spare_s * spare_s > width_m


def _threat(sim: Sim, craft: Craft, ground: int, fall: Fall) -> bool:
    """Whether the course must give way now, if the ship is to miss this ground."""
    if _far_off(craft, fall) or (soon := _soon(craft, fall)).coasts_clear():
        return False
    above_m = length(fall.offset) - fall.floor_m
    if above_m > 0.0:
        if craft.course.braking or craft.course.action is Manoeuvre.STOP:
            aimed = rotate(craft.helm.aim, craft.engines.direction)
            if soon.lowest_m(craft, aimed, BRAKING_CAUTION) >= soon.floor_m:
                return False
        return soon.best_escape(craft, caution=1.0)[0] < soon.floor_m
    # A ship may land, take off, or work among the lumps of a rock.
    if above_m < -GROUND_CLEARANCE_M and sim.get(ground, Globe) is None:
        return False
    borne_mps = strength(fall.well, length(fall.offset)) * AHEAD_S  # By the ground, if it lies there.
    return -dot(soon.velocity, unit(fall.offset)) - borne_mps > TOUCHDOWN_MPS


def _swerve(sim: Sim, craft: Craft, fall: Fall, so_far: Vec | None) -> Vec:
    """The way to burn. A burn that still serves is kept, since every change of it costs a turn."""
    if so_far is None:
        course, craft.helm.aim = craft.course, craft.helm.command
        course.proven_mps2 = None
        if not course.swerves or sim.now - course.swerved_tick >= ONE_SWERVE_TICKS:
            course.swerves, course.swerved_tick = course.swerves + 1, sim.now
    if dot(fall.velocity, fall.offset) >= 0.0:
        climb = _climb(craft, fall)
        if fall.lowest_m(craft, climb, caution=1.0) >= min(fall.floor_m, length(fall.offset)):
            return climb
    if so_far and fall.lowest_m(craft, so_far, caution=0.0) >= fall.floor_m:
        return so_far
    for caution in (1.0, 0.5, 0.0):
        lowest_m, direction = fall.best_escape(craft, caution)
        if lowest_m >= fall.floor_m:
            break
    return direction


def _burn_clear(craft: Craft, escape: Vec) -> None:
    burn(craft, scale(escape, craft.acceleration), length(craft.mover.velocity))
    craft.helm.rcs = unrotate(craft.body.rotation, escape) if craft.rcs_mps else ZERO


def _stops_clear(sim: Sim, craft: Craft, ground: Body, well: Well) -> bool:
    """Whether the course is a Stop that, left alone, comes to rest above the floor."""
    course, too_low = craft.course, False

    def stopping(double: Craft, tick: int) -> bool:
        nonlocal too_low
        fall = _fall(double, ground, well)
        too_low = length(fall.offset) < fall.floor_m
        return too_low or come_to_rest(double, double.mover.velocity)

    if course.action is not Manoeuvre.STOP or craft.body.carrier:
        return False
    if course.proven_mps2 != craft.acceleration and rehearse(sim, craft, ground, well, stopping):
        course.proven_mps2 = None if too_low else craft.acceleration
    return course.proven_mps2 == craft.acceleration


def _is_too_late(sim: Sim, craft: Craft, ground: Body, fall: Fall, first: bool) -> bool:
    """A new course is refused unless its swerve clears. Under way, a scrape is worth trying for."""

    def swerving(double: Craft, tick: int) -> bool:
        course = double.course
        if tick % LOOK_TICKS == 0:
            now = _fall(double, ground, fall.well)
            if tick and now.coasts_clear():
                return True
            course.escape = _swerve(sim, double, now, course.escape)
        _burn_clear(double, course.escape or ZERO)
        return False

    lowest_m, radius_m = fall.best_escape(craft, caution=0.0)[0], craft.mover.radius_m
    needs_m = min(ground.radius_m + (radius_m if first else 0.0), length(fall.offset))
    # No hull fills its sphere, so within that only the hull's own shape and turn can tell.
    if first and not craft.body.carrier and ground.radius_m - radius_m / 2.0 < lowest_m < needs_m:
        return not rehearse(sim, craft, ground, fall.well, swerving)
    return lowest_m < needs_m


def _dodge_target(sim: Sim, craft: Craft, so_far: Vec | None) -> None:
    """Steers a Goto past the side of its target, when gravity or a swerve has spoiled its braking."""
    course = craft.course
    flies_to = course.action in (Manoeuvre.GOTO, Manoeuvre.APPROACH) and not course.berthing_s
    if not flies_to or sim.get(course.target, Hull) is None:
        return
    target = sim.of(course.target, Body)
    fall = _fall(craft, target, _weightless(target))
    if so_far and course.ground == course.target:
        threat = dot(fall.velocity, fall.offset) < 0.0 and not fall.coasts_clear()
    else:
        threat = (craft.pull != ZERO or course.swerves > 0) and _threat(sim, craft, course.target, fall)
    if threat:
        course.escape, course.ground = _swerve(sim, craft, fall, so_far), course.target


def _look(sim: Sim, craft: Craft, first: bool) -> BreakOff | None:
    """Decides whether to swerve, and which way. Returns the reason, if the course is to end now."""
    course, grounds = craft.course, _grounds(sim)
    grounds += [(each, body, _weightless(body)) for each in course.hazards if (body := sim.get(each, Body))]
    so_far, course.escape = course.escape, None
    falls = [(ground, body, _fall(craft, body, well)) for ground, body, well in grounds]
    if not (course.swerves or course.stalled_s or course.hazards) and all(
        _far_off(craft, fall) for _, _, fall in falls
    ):
        course.look_in_ticks = FAR_LOOK_TICKS
    # An AI pilot has nobody to hand the ship to.
    mind = sim.get(craft.serial, Mind)
    may_end = mind is None or mind.ordered
    if may_end and not course.lost:
        if course.stalled_s > STALLED_S:
            course.lost = BreakOff.TOO_WEAK
        elif course.swerves >= MOST_SWERVES:
            course.lost = BreakOff.TOO_LOW
    for ground, body, fall in falls:
        if course.lost or (so_far and course.ground == ground):
            threat = not (fall.coasts_clear() and (so_far or _soon(craft, fall).coasts_clear()))
        else:
            threat = _threat(sim, craft, ground, fall)
            threat = threat and not (may_end and _stops_clear(sim, craft, body, fall.well))
        if not threat:
            continue
        judged = may_end and not so_far and ground not in course.hazards
        if judged and _is_too_late(sim, craft, body, fall, first):
            return BreakOff.TOO_LATE
        course.escape, course.ground = _swerve(sim, craft, fall, so_far), ground
    if course.escape is None:
        _dodge_target(sim, craft, so_far)
    return course.lost if course.escape is None else None


def keep_clear(sim: Sim, craft: Craft) -> bool:
    """Takes the helm for as long as a swerve lasts. True if the course is not to be flown in this tick."""
    course = craft.course
    course.look_in_ticks -= 1
    if course.look_in_ticks <= 0:
        first, course.look_in_ticks = course.look_in_ticks < 0, LOOK_TICKS
        if course.phase is not Phase.HOLD and (reason := _look(sim, craft, first)):
            break_off(sim, craft.serial, reason)
            return True
    if course.escape is None:
        return False
    _burn_clear(craft, course.escape)
    return True
