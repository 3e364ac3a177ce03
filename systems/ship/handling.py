"""Rates a ship's live thrusters and controllers against the body that they move."""

from math import fsum, pi, sqrt

from components.body import Body, Joint
from components.flight import EngineGroup, Handling, Thruster
from components.ship import CELL_M, Hull
from components.trig import DEGREE
from components.vec import (
    FORWARD,
    TINY,
    ZERO,
    Mat,
    Vec,
    along,
    apply,
    clamp,
    compose,
    cross,
    distance,
    dot,
    inverse,
    invert,
    length,
    rotate,
    scale,
    sub,
    turned_tensor,
    unit,
)
from systems.hulls.measure import to_design
from systems.sim import Sim

FORCE_PER_MAGNITUDE = 640.0
STRUCTURAL_LIMIT_MPS2 = 78.48
"""The most that a turn may accelerate the hull's farthest section: 8 g."""
TURN_RATE_SHARE = 0.45
TURN_RATES = (10.0 * DEGREE, 240.0 * DEGREE)
SAME_WAY = 0.9
"""Thrusters whose directions agree to this cosine burn together."""


def largest_principal(inertia: Mat) -> float:
    """The largest eigenvalue, by Newton's method from above on the characteristic cubic."""
    (a, b, c), (_, d, e), (_, _, f) = inertia
    trace, minors = a + d + f, a * d + a * f + d * f - b * b - c * c - e * e
    determinant = dot(inertia[0], cross(inertia[1], inertia[2]))
    x = trace / 2.0
    for _ in range(12):
        slope = (3.0 * x - 2.0 * trace) * x + minors
        if slope <= TINY * trace * trace:
            break
        step = (((x - trace) * x + minors) * x - determinant) / slope
        x -= step
        if step < 1e-6 * x:
            break
    return x


def _total(vectors: list[Vec], shares: list[float]) -> Vec:
    total = ZERO
    for vector, share in zip(vectors, shares, strict=True):
        total = along(total, vector, share)
    return total


def _group(thrusters: list[Thruster], direction: Vec, most_twist: float | None) -> EngineGroup:
    """Throttles back the thrusters that turn the hull, until the controllers can hold what is left."""
    shares = [float(dot(unit(thruster.push), direction) > SAME_WAY) for thruster in thrusters]
    twists = [thruster.twist for thruster in thrusters]
    for _ in range(8):
        twist = _total(twists, shares)
        if most_twist is None or length(twist) <= most_twist * (1.0 + 1e-6):
            break
        guilt = [share * dot(each, unit(twist)) for each, share in zip(twists, shares, strict=True)]
        keep = 1.0 - (length(twist) - most_twist) / fsum(each for each in guilt if each > 0.0)
        shares = [share * keep if each > 0.0 else share for share, each in zip(shares, guilt, strict=True)]
    push = _total([thruster.push for thruster in thrusters], shares)
    return EngineGroup(unit(push, direction), length(push), shares)


def rate_handling(sim: Sim, serial: int) -> None:
    body, hull, handling = sim.of(serial, Body), sim.of(serial, Hull), sim.of(serial, Handling)
    blueprint = sim.blueprint(hull.design)
    mass, centre, inertia, arm_m = body.mass, hull.centre, body.inertia, hull.arm_m
    handling.at_helm = True
    if body.carrier:
        pair, joint = sim.of(body.carrier, Body), sim.of(body.carrier, Joint)
        mass, centre = pair.mass, to_design(body, hull, pair.position)
        inertia = turned_tensor(compose(inverse(body.rotation), pair.rotation), pair.inertia)
        arm_m = max(distance(berth.offset, ZERO) + sim.of(berth.ship, Hull).arm_m for berth in joint.berths)
        handling.at_helm = joint.helm_holder == serial

    working = not hull.breaking_up
    controllers = [each for part, each in blueprint.controllers if working and hull.hp[part] > 0.0]
    handling.steerable = bool(controllers)
    torque = fsum(each.max_torque for each in controllers) * CELL_M * CELL_M
    handling.torque_limit = torque / largest_principal(inertia)
    handling.structural_limit = STRUCTURAL_LIMIT_MPS2 / arm_m
    handling.turn_rate = clamp(TURN_RATE_SHARE * sqrt(pi * handling.angular_limit), *TURN_RATES)
    if controllers:
        handling.lag_s = min(each.steering_lag for each in controllers) * (1.5 - 0.5 / len(controllers))

    levels = {thruster.part: thruster.level for thruster in handling.thrusters}
    inverse_inertia = invert(inertia)
    handling.thrusters = []
    for number, drive in blueprint.thrusters:
        if working and hull.hp[number] > 0.0:
            part = blueprint.parts[number]
            force = scale(rotate(part.rotation, FORWARD), FORCE_PER_MAGNITUDE * drive.magnitude)
            twist = apply(inverse_inertia, cross(sub(part.centre, centre), force))
            handling.thrusters.append(
                Thruster(number, scale(force, 1.0 / mass), twist, levels.get(number, 0.0))
            )
    directions = [FORWARD]
    for thruster in handling.thrusters:
        if all(dot(unit(thruster.push), direction) <= SAME_WAY for direction in directions):
            directions.append(unit(thruster.push))
    most_twist = handling.angular_limit if controllers else None
    handling.groups = [_group(handling.thrusters, direction, most_twist) for direction in directions]
