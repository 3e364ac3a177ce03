"""Torpedoes in flight: motor, guidance, weave, arming and the fuse."""

from components.body import Body, Solid
from components.events import Detonated
from components.run import TICK_S
from components.scenery import Globe, Rock
from components.ship import Hull
from components.trig import sin_cos
from components.vec import (
    FORWARD,
    ZERO,
    Vec,
    across,
    add,
    along,
    arc,
    clamp,
    compose,
    cross,
    distance,
    dot,
    length,
    limit,
    normalized,
    rotate,
    scale,
    sphere_entry,
    square_to,
    sub,
    unit,
    unrotate,
)
from components.weapons import Blast, Blasts, Missile
from components.world import NOBODY
from content.defs.sections import Torpedo
from systems.combat.aiming import intercept_s
from systems.combat.sight import heart_of
from systems.hulls.measure import gap_m
from systems.hulls.rays import parts_on_path
from systems.physics.rocks import first_solid_on
from systems.sim import Sim, System

MOTOR_MPS2 = 320.0
FADE_SHARE = 0.15
"""Thrust fades over this last share of the cruise speed."""
TURN_SINE, TURN_COSINE = sin_cos(4.0 * TICK_S)
"""The nose swings at up to 4 rad/s."""
WEAVE_RADII = (0.5, 3.0)
"""The weave grows from nothing to full between these distances, in blast radii."""
FUSE_M = 30.0
FUSE_SLACK_M = 0.5
BARE_FUSE_RADII = 0.5
NOSE_M = 5.0


def _bay(sim: Sim, missile: Missile) -> Torpedo:
    return sim.blueprint(missile.design).kind(missile.bay, Torpedo)


def _steer(sim: Sim, body: Body, missile: Missile, bay: Torpedo) -> Vec:
    """Sets the course, by lead and proportional navigation, and gives the direction wanted of the nose."""
    if missile.target_position is None:
        return missile.course
    kind, offset = bay.torpedo_type, sub(missile.target_position, body.position)
    velocity = sim.of(missile.target, Body).velocity if missile.target else ZERO
    range_m, sight = length(offset), unit(offset, missile.course)
    lead = unit(along(offset, velocity, intercept_s(offset, velocity, kind.max_speed)), sight)
    drift = sub(velocity, body.velocity)
    correction = scale(across(drift, sight), bay.nav_constant * abs(dot(drift, sight)) / max(range_m, 1.0))
    course = missile.course = unit(along(limit(correction, 2.0 * MOTOR_MPS2), lead, MOTOR_MPS2), lead)
    axis = missile.weave_axis = square_to(missile.weave_axis, course)
    near, far = WEAVE_RADII
    share = clamp((range_m / bay.blast_radius - near) / (far - near), 0.0, 1.0)
    if not (missile.armed and kind.weave_angle and share):
        return course
    (off, on), (s, c) = sin_cos(kind.weave_angle * share), sin_cos(kind.weave_rate * missile.age_s)
    return along(scale(course, on), along(scale(axis, c), cross(course, axis), s), off)


def _is_clear_of_launcher(sim: Sim, body: Body, missile: Missile, bay: Torpedo) -> bool:
    hull = sim.get(missile.owner, Hull)
    return (
        hull is None
        or distance(body.position, sim.of(missile.owner, Body).position) > hull.arm_m + bay.blast_radius
    )


class TorpedoGuidance(System):
    """A torpedo arms clear of its launcher, lights, and weaves along a lead course to its target."""

    needs = Missile

    def process(self, sim: Sim) -> None:
        for _, body, missile in sim.query(Body, Missile):
            bay = _bay(sim, missile)
            missile.age_s += TICK_S
            missile.flown_m += length(body.velocity) * TICK_S
            if not missile.armed and (missile.age_s >= bay.arm_time or missile.flown_m >= bay.arm_distance):
                missile.armed = _is_clear_of_launcher(sim, body, missile, bay)
            if missile.target:
                missile.target_position = heart_of(sim, missile.target)
            if missile.age_s < bay.ignition_delay:
                continue
            nose, wanted = rotate(body.rotation, FORWARD), _steer(sim, body, missile, bay)
            if dot(nose, wanted) < TURN_COSINE:
                aside = square_to(wanted, nose)
                wanted = along(scale(nose, TURN_COSINE), aside, TURN_SINE)
            body.rotation = normalized(compose(arc(nose, wanted), body.rotation))
            cruise_mps = bay.torpedo_type.max_speed
            missile.throttle = clamp(
                (cruise_mps - dot(body.velocity, missile.course)) / (FADE_SHARE * cruise_mps), 0.0, 1.0
            )
            pushed = along(body.velocity, wanted, MOTOR_MPS2 * missile.throttle * TICK_S)
            body.velocity = scale(pushed, 1.0 / (1.0 + bay.linear_damping * TICK_S))


def _path_past(body: Body, other: Body) -> tuple[Vec, Vec]:
    """Where a torpedo started this tick, from another body, and its step against it."""
    step = scale(sub(body.velocity, other.velocity), TICK_S)
    return sub(sub(body.position, other.position), step), step


def _touch(sim: Sim, serial: int, other: Body, start: Vec, step: Vec) -> float | None:
    """The share of its step at which a torpedo strikes a solid."""
    share = sphere_entry(start, step, other.radius_m + NOSE_M)
    if share is None or sim.get(serial, Globe) is not None:
        return share
    start, step = unrotate(other.rotation, start), unrotate(other.rotation, step)
    if hull := sim.get(serial, Hull):
        parts = parts_on_path(sim.blueprint(hull.design), hull.hp, add(start, hull.centre), step, NOSE_M)
        return parts[0][0] if parts else None
    return first_solid_on(sim.of(serial, Rock), other.radius_m, start, step)


def _fuse(sim: Sim, body: Body, missile: Missile, bay: Torpedo) -> float | None:
    """The share of this tick at which the torpedo came near enough, however fast it is."""
    if not missile.target:
        if missile.target_position is None:
            return None
        return sphere_entry(
            *_path_past(body, Body(missile.target_position)), BARE_FUSE_RADII * bay.blast_radius
        )
    target = sim.of(missile.target, Body)
    start, step = _path_past(body, target)
    share = sphere_entry(start, step, target.radius_m + FUSE_M)
    hull, rock, pace_m = sim.get(missile.target, Hull), sim.get(missile.target, Rock), length(step)
    if share is None or not (hull or rock):
        return share
    if rock:
        ahead = unrotate(target.rotation, along(step, unit(step), FUSE_M))
        met = first_solid_on(rock, target.radius_m, unrotate(target.rotation, start), ahead)
        return (
            None if met is None else clamp((met * (pace_m + FUSE_M) - FUSE_M) / max(pace_m, 1e-6), 0.0, 1.0)
        )
    while hull and share <= 1.0:
        # Nothing is nearer than the gap, so the path can be skipped by that much.
        room_m = (
            gap_m(target, hull, sim.blueprint(hull.design), add(target.position, along(start, step, share)))
            - FUSE_M
        )
        if room_m <= FUSE_SLACK_M:
            return share
        share += room_m / max(pace_m, 1e-6)
    return None


def _solids_near(sim: Sim, torpedoes: list[Body]) -> list[tuple[int, Body, float]]:
    """The solids that any torpedo may strike in this tick, each with the distance from which it may."""
    low, high = ([pick(each.position[n] for each in torpedoes) for n in range(3)] for pick in (min, max))
    stride_m = NOSE_M + max(length(each.velocity) for each in torpedoes) * TICK_S
    near = []
    for serial, solid, _ in sim.query(Body, Solid):
        (x, y, z), reach = solid.position, solid.radius_m + stride_m + length(solid.velocity) * TICK_S
        if (
            low[0] - reach < x < high[0] + reach
            and low[1] - reach < y < high[1] + reach
            and low[2] - reach < z < high[2] + reach
        ):
            near.append((serial, solid, reach))
    return near


class TorpedoFuses(System):
    """Bursts each armed torpedo at its fuse or on what it strikes. One that ends otherwise has no blast."""

    needs = Missile

    def process(self, sim: Sim) -> None:
        torpedoes = sim.query(Body, Missile)
        solids = _solids_near(sim, [body for _, body, _ in torpedoes])
        for serial, body, missile in torpedoes:
            bay = _bay(sim, missile)
            whole = min(missile.hp) > 0.0 and missile.age_s < bay.projectile_lifetime
            shares = [_fuse(sim, body, missile, bay)] if missile.armed else []
            # A live fuse always meets its target before the nose does.
            spared = (missile.owner, missile.target if missile.armed else NOBODY)
            for other, solid, reach_m in solids:
                if other not in spared and distance(body.position, solid.position) <= reach_m:
                    shares.append(_touch(sim, other, solid, *_path_past(body, solid)))
            share = min((each for each in shares if each is not None), default=None)
            if whole and share is None:
                continue
            bursts = whole and missile.armed
            frame = sim.of(missile.target, Body).velocity if missile.target else ZERO
            place = along(
                body.position, sub(body.velocity, frame), ((1.0 if share is None else share) - 1.0) * TICK_S
            )
            if bursts:
                sim.one(Blasts).pending.append(
                    Blast(place, bay.blast_damage, bay.blast_radius, missile.owner)
                )
            radius_m, velocity = (bay.blast_radius, frame) if bursts else (0.0, body.velocity)
            sim.events.append(Detonated(missile.design, missile.bay, place, velocity, radius_m))
            sim.retire(serial)
