"""The ship's own motion: flight, the autopilot's course and the dock."""

from math import pi, sqrt

from components import flight
from components.body import Body, Free, Identity
from components.flight import RCS_BUDGET_MPS, Autopilot, Handling, Helm, Intent, Manoeuvre
from components.orders import Job
from components.run import ticks_in
from components.scenery import Well
from components.ship import Capability, Hull, Ship
from components.trig import angle_between
from components.vec import FORWARD, TINY, along, distance, dot, length, rotate, sub, unit
from engine.perception.contacts import Contacts, read_health
from engine.perception.facts import Course, Docked, Flight, Gate, Gravity, Leg, Ports, Ring, Steering
from systems.flight.docking import dock_refusal, joint_of, nearest_approach
from systems.flight.goto import MARGIN_S, SLOWEST_MPS, destination
from systems.flight.piloting import closing_limit_mps, turn_time_s
from systems.orders.order import Recipient
from systems.orders.stations import Strip
from systems.physics.gravity import pull_at
from systems.sim import Sim
from systems.stations.stripping import sections_to_strip

FLIP_HALVINGS = 16
BREAK_OFF_NEWS_TICKS = ticks_in(15.0)


def _gravity(sim: Sim, ship: int, body: Body, contacts: Contacts) -> Gravity | None:
    fall = sim.of(body.carrier or ship, Free)
    well = sim.get(fall.well, Well)
    if well is None:
        return None
    source = contacts.get(fall.well)
    if source is None and contacts.fog:
        return None
    altitude_m = distance(body.position, sim.of(fall.well, Body).position) - well.surface_m
    return Gravity(fall.pull, source.label if source else None, altitude_m)


def read_flight(sim: Sim, ship: int, contacts: Contacts) -> Flight:
    body, helm, handling = sim.of(ship, Body), sim.of(ship, Helm), sim.of(ship, Handling)
    jets = Capability.RCS not in sim.of(ship, Ship).withheld
    steering = Steering.RCS if jets and handling.at_helm and sim.of(ship, Intent).rcs else Steering.MANUAL
    return Flight(
        name=sim.of(ship, Identity).name,
        health=read_health(sim, ship),
        position=body.position,
        rotation=body.rotation,
        look=helm.look or helm.aim,
        aim=helm.aim,
        velocity=body.velocity,
        speed_mps=length(body.velocity),
        radius_m=sim.of(ship, Hull).arm_m,
        steering=Steering.AUTOPILOT if sim.of(ship, Autopilot).course else steering,
        throttle=max((thruster.level for thruster in handling.thrusters), default=0.0),
        rcs_share=helm.rcs_budget_mps / RCS_BUDGET_MPS if jets else None,
        gravity=_gravity(sim, ship, body, contacts),
        fuel_mps=helm.fuel_mps,
    )


def _run_up_m(gap_m: float, closing_mps: float, acceleration: float, pull: float, delay_s: float) -> float:
    """How much farther the ship can burn before it meets the autopilot's closing limit."""
    near_m, far_m = 0.0, gap_m
    for _ in range(FLIP_HALVINGS):
        run_m = (near_m + far_m) / 2.0
        limit_mps = closing_limit_mps(gap_m - run_m, acceleration, pull, delay_s)
        if closing_mps * abs(closing_mps) + 2.0 * acceleration * run_m < limit_mps * limit_mps:
            near_m = run_m
        else:
            far_m = run_m
    return near_m


def _leg(sim: Sim, ship: int, course: flight.Course) -> Leg:
    """A forecast: turn, burn, flip, and slow evenly to the park point."""
    body, handling = sim.of(ship, Body), sim.of(ship, Handling)
    place, velocity, park_m = destination(sim, ship, course)
    offset = sub(place, body.position)
    toward, gap_m = unit(offset), max(length(offset) - park_m, 0.0)
    park, closing_mps = along(body.position, toward, gap_m), dot(sub(body.velocity, velocity), toward)
    acceleration = max(group.acceleration for group in handling.groups)
    if course.trimming or acceleration < TINY or not handling.steerable:
        return Leg(park, gap_m, 0.0, None)
    nose = rotate(body.rotation, FORWARD)
    off_rad = angle_between(nose, toward)
    if course.braking and not course.corner:
        coast_s = 0.0 if course.lit else (pi - off_rad) / handling.turn_rate
        even_s = 2.0 * gap_m / max(closing_mps, SLOWEST_MPS)
        return Leg(park, gap_m, max(even_s - coast_s, even_s / 2.0), None)
    flip_s = turn_time_s(handling, pi)
    pull = max(dot(pull_at(sim.query(Body, Well), park)[1], toward), 0.0)
    run_m = _run_up_m(gap_m, closing_mps, acceleration, pull, flip_s + MARGIN_S)
    top_mps = max(sqrt(closing_mps * closing_mps + 2.0 * acceleration * run_m), SLOWEST_MPS)
    align_s = 0.0 if course.lit else turn_time_s(handling, off_rad)
    eta_s = (
        align_s + max(top_mps - closing_mps, 0.0) / acceleration + 2.0 * (gap_m - run_m) / top_mps - flip_s
    )
    eta_s = max(eta_s, gap_m / top_mps)
    if course.corner:  # It may have to brake for the corner first, so the last flip cannot be placed yet.
        return Leg(park, gap_m, eta_s + flip_s, None)
    return Leg(park, gap_m, eta_s, along(body.position, toward, run_m))


def read_course(sim: Sim, ship: int, contacts: Contacts) -> Course | None:
    course = sim.of(ship, Autopilot).course
    if course is None:
        return None
    target = contacts.recall(course.target)
    leg = ring = None
    flies_to = course.action in (Manoeuvre.GOTO, Manoeuvre.APPROACH) and not course.berthing_s
    if course.action is Manoeuvre.GOTO_POSITION or (flies_to and target):
        leg = _leg(sim, ship, course)
    elif course.action is Manoeuvre.ORBIT and target:
        ring = Ring(target.position, course.vector, course.radius_m)
    return Course(course.action, course.phase, target.label if target else None, leg, ring)


def read_break_off(sim: Sim, ship: int) -> str | None:
    autopilot = sim.of(ship, Autopilot)
    reason = autopilot.broke_off
    return reason.words if reason and sim.now - autopilot.broke_off_tick < BREAK_OFF_NEWS_TICKS else None


def read_ports(sim: Sim, ship: int) -> Ports | None:
    pair = nearest_approach(sim, ship)
    if pair is None:
        return None
    return Ports(
        my_face=pair.mine.face,
        my_axis=pair.mine.axis,
        their_face=pair.theirs.face,
        their_axis=pair.theirs.axis,
        gap_m=Gate(pair.gap_m, pair.capture_m),
        facing_deg=Gate(pair.facing_deg, pair.capture_deg),
        speed_mps=Gate(pair.speed_mps, pair.most_speed_mps),
        spin_dps=Gate(pair.spin_dps, pair.most_spin_dps),
        refusal=dock_refusal(sim, ship, pair),
    )


def read_docked(sim: Sim, ship: int, contacts: Contacts) -> Docked | None:
    joint = joint_of(sim, ship)
    if joint is None:
        return None
    partner = contacts.recall(joint.clamp_of(ship)[1].ship)
    to_strip = len(sections_to_strip(sim, ship)) if Strip.is_active(Recipient(sim, ship, Job())) else 0
    return Docked(partner.label if partner else "a ship", joint.helm_holder == ship, to_strip)
