"""Turrets: rising and stowing, leading a target within their arcs, and firing."""

from dataclasses import dataclass
from math import floor, inf, sqrt

from components.body import Body
from components.events import Cue, Fired
from components.flight import Helm
from components.run import TICK_S, Dice
from components.sensors import Radar
from components.ship import Hull, Ship
from components.trig import DEGREE, TAU, angle_between, arctangent, sin_cos
from components.vec import (
    ZERO,
    Quat,
    Vec,
    add,
    along,
    clamp,
    compose,
    cross,
    length,
    rotate,
    sub,
    unrotate,
)
from components.weapons import Damage, TurretMount, Weapons
from components.world import NOBODY
from systems.combat.fine_lock import aim_point
from systems.combat.magazines import has_round, spend
from systems.combat.radar import look_direction
from systems.combat.rounds import launch_round
from systems.combat.sight import target_radius_m
from systems.hulls.blueprint import Blueprint
from systems.hulls.measure import to_world
from systems.hulls.rigs import Hinge, TurretRig
from systems.sim import Sim, System

STOW_AFTER_S = 4.0
FREE_AIM_M = 1000.0
FREE_GATE_RAD = 0.92 * DEGREE
SMOOTHING = TICK_S / (0.08 + TICK_S)
SPREAD_RAD = 0.1 * DEGREE


@dataclass(slots=True)
class Mark:
    """What a turret is told to hit."""

    serial: int
    point: Vec
    velocity: Vec
    radius_m: float


def intercept_s(offset: Vec, velocity: Vec, speed: float) -> float:
    """When a shot at this speed meets a target that keeps its velocity; zero if it never can."""
    x, y, z = offset
    vx, vy, vz = velocity
    half_b, c = x * vx + y * vy + z * vz, x * x + y * y + z * z
    square = half_b * half_b + (speed * speed - vx * vx - vy * vy - vz * vz) * c
    divisor = sqrt(square) - half_b if square >= 0.0 else 0.0
    return c / divisor if divisor > 1e-6 * speed else 0.0


def mount_pose(body: Body, hull: Hull, blueprint: Blueprint, part: int) -> tuple[Vec, Quat]:
    """A turret's pivot and the attitude of its base, in the world."""
    section = blueprint.parts[part]
    pivot = add(section.centre, rotate(section.rotation, blueprint.turrets[part].pivot))
    return to_world(body, hull, pivot), compose(body.rotation, section.rotation)


def hinge_angles(direction: Vec) -> tuple[float, float]:
    """The yaw and pitch that point a barrel along a direction of its mount's frame."""
    x, y, z = direction
    return arctangent(-x, -z), arctangent(y, sqrt(x * x + z * z))


def _slew(angle: float, wanted: float, hinge: Hinge) -> float:
    gap = wanted - angle
    if hinge.high - hinge.low == inf:
        gap -= TAU * floor(gap / TAU + 0.5)
    reach = hinge.speed * TICK_S
    if -reach <= gap <= reach:
        return clamp(wanted, hinge.low, hinge.high)
    return clamp(angle + (reach if gap > 0.0 else -reach), hinge.low, hinge.high)


def _rest(sim: Sim, serial: int, turret: TurretMount, rig: TurretRig) -> bool:
    """Stows a turret that has been idle for long enough. True once it has nothing left to do."""
    turret.target, turret.tracked = None, NOBODY
    turret.idle_s += TICK_S
    if turret.idle_s < STOW_AFTER_S:
        return rig.stows and turret.raised == 0.0
    turret.yaw, turret.pitch = _slew(turret.yaw, 0.0, rig.yaw), _slew(turret.pitch, 0.0, rig.pitch)
    if rig.stows:
        if turret.raised == 1.0:
            sim.notice(Cue.TURRET_STOW, serial, turret.part)
        turret.raised = max(turret.raised - TICK_S / max(rig.stow_s, TICK_S), 0.0)
    return turret.idle_s > 2.0 * STOW_AFTER_S + rig.stow_s


def _track(turret: TurretMount, rig: TurretRig, mark: Mark, pivot: Vec, base: Quat, velocity: Vec) -> None:
    if mark.serial and mark.serial == turret.tracked:
        turret.tracked_velocity = along(
            turret.tracked_velocity, sub(mark.velocity, turret.tracked_velocity), SMOOTHING
        )
    else:
        turret.tracked, turret.tracked_velocity = mark.serial, mark.velocity
    offset, drift = sub(mark.point, pivot), sub(turret.tracked_velocity, velocity)
    flight_s = intercept_s(offset, drift, rig.gun.muzzle_speed)
    turret.target, turret.aim_point = mark.point, along(mark.point, drift, flight_s)
    wanted = unrotate(base, along(offset, drift, flight_s))
    yaw, pitch = hinge_angles(wanted)
    turret.yaw, turret.pitch = _slew(turret.yaw, yaw, rig.yaw), _slew(turret.pitch, pitch, rig.pitch)
    settled = turret.yaw == yaw and turret.pitch == pitch
    turret.error_rad = 0.0 if settled else angle_between(_barrel_frame(turret)[2], wanted)
    turret.gate_rad = arctangent(mark.radius_m, length(offset)) if mark.serial else FREE_GATE_RAD


def _barrel_frame(turret: TurretMount) -> tuple[Vec, Vec, Vec]:
    """The barrel's right, up and forward, in its mount's frame."""
    (sy, cy), (sp, cp) = sin_cos(turret.yaw), sin_cos(turret.pitch)
    return (cy, 0.0, -sy), (sy * sp, cp, cy * sp), (-sy * cp, sp, -cy * cp)


def _due_barrels(turret: TurretMount, rig: TurretRig) -> list[Vec]:
    """A barrel's offset for each round that it is due to fire in this tick."""
    due = []
    for number, barrel in enumerate(rig.barrels):
        cooldown_s = turret.cooldowns_s[number]
        while cooldown_s < TICK_S:
            cooldown_s += barrel.interval_s
            due.append(barrel.offset)
        turret.cooldowns_s[number] = cooldown_s
    return due


def _shoot(
    sim: Sim, serial: int, turret: TurretMount, rig: TurretRig, pivot: Vec, base: Quat, velocity: Vec
) -> None:
    due = _due_barrels(turret, rig)
    if not due:
        return
    right, up, ahead = _barrel_frame(turret)
    right, ahead = rotate(base, right), rotate(base, ahead)
    up = cross(right, ahead)
    gun, rng, side = rig.gun, sim.one(Dice).rng, sim.of(serial, Ship).side
    straight, spread_mps = along(velocity, ahead, gun.muzzle_speed), gun.muzzle_speed * SPREAD_RAD
    kind, muzzle = Damage[gun.bullet_kind.name], pivot
    for x, y, z in due[: spend(sim, serial, sim.of(serial, Weapons), turret, len(due))]:
        muzzle = along(along(along(pivot, right, x), up, y), ahead, -z)
        u, v = rng.in_disc()
        flight = along(along(straight, right, u * spread_mps), up, v * spread_mps)
        launch_round(sim, serial, side, muzzle, flight, gun.projectile_lifetime, kind, gun.bullet_damage)
    sim.events.append(Fired(serial, sim.of(serial, Hull).design, turret.part, muzzle, ahead))


def _ship_mark(sim: Sim, serial: int, body: Body) -> Mark:
    radar = sim.of(serial, Radar)
    if lock := radar.combat:
        velocity, radius_m = sim.of(lock.target, Body).velocity, target_radius_m(sim, lock.target)
        return Mark(lock.target, aim_point(sim, radar, lock), velocity, radius_m)
    return Mark(
        NOBODY, along(body.position, look_direction(sim.of(serial, Helm)), FREE_AIM_M), body.velocity, 0.0
    )


class Turrets(System):
    def process(self, sim: Sim) -> None:
        for serial, body, hull, weapons in sim.query(Body, Hull, Weapons):
            if not weapons.turrets_awake:
                continue
            weapons.turrets_awake = False
            blueprint = sim.blueprint(hull.design)
            ship_mark = _ship_mark(sim, serial, body) if weapons.hot and weapons.turrets else None
            for turret in weapons.turrets:
                rig, mark = blueprint.turrets[turret.part], ship_mark
                turret.cooldowns_s = [max(each - TICK_S, 0.0) for each in turret.cooldowns_s]
                if turret.defense_target:
                    threat = sim.of(turret.defense_target, Body)
                    mark = Mark(turret.defense_target, threat.position, threat.velocity, threat.radius_m)
                if mark is None:
                    weapons.turrets_awake |= not _rest(sim, serial, turret, rig)
                    continue
                weapons.turrets_awake, turret.idle_s = True, 0.0
                if turret.raised < 1.0:
                    if turret.raised == 0.0:
                        sim.notice(Cue.TURRET_RISE, serial, turret.part)
                    turret.raised = min(turret.raised + TICK_S / max(rig.rise_s, TICK_S), 1.0)
                    continue
                pivot, base = mount_pose(body, hull, blueprint, turret.part)
                velocity = (
                    body.velocity
                    if body.spin == ZERO
                    else add(body.velocity, cross(body.spin, sub(pivot, body.position)))
                )
                _track(turret, rig, mark, pivot, base, velocity)
                if (
                    (turret.firing or turret.defense_target)
                    and turret.error_rad <= turret.gate_rad
                    and has_round(turret)
                ):
                    _shoot(sim, serial, turret, rig, pivot, base, velocity)
