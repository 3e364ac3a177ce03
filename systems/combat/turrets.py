"""Turrets: rising and stowing, leading a target within their arcs, and firing."""

from dataclasses import dataclass
from math import floor, inf

from components.body import Body
from components.events import Cue, Fired
from components.flight import Helm
from components.rng import DiscPoints, Rng
from components.run import TICK_S, Dice
from components.sensors import Radar
from components.ship import Hull, Ship
from components.trig import DEGREE, TAU, angle_between, arctangent
from components.vec import (
    UP,
    ZERO,
    Quat,
    Vec,
    add,
    along,
    compose,
    cross,
    distance,
    perpendicular,
    rotate,
    sub,
    unit,
    unrotate,
)
from components.weapons import Damage, Rounds, TurretMount, Weapons
from components.world import NOBODY
from content.defs.sections import BulletKind, Turret
from systems.combat.aiming import barrel_direction, hinge_angles, intercept_s
from systems.combat.fine_lock import aim_point
from systems.combat.magazines import has_round, spend
from systems.combat.radar import look_direction
from systems.combat.rounds import launch_round, round_figures
from systems.combat.sight import heart_of, target_radius_m
from systems.hulls.blueprint import Blueprint
from systems.hulls.measure import to_world
from systems.hulls.rigs import Hinge, TurretRig
from systems.physics.bodies import velocity_at
from systems.ship.dice import dice_of
from systems.sim import Sim, System

STOW_AFTER_S = 4.0
FREE_AIM_M = 1000.0
FREE_GATE_RAD = 0.92 * DEGREE
HOLD_FIRE_RAD = -1.0
"""A tolerance of aim that no barrel ever meets, so the turret tracks and does not fire."""
SMOOTHING = TICK_S / (0.08 + TICK_S)
SPREAD_RAD = 0.1 * DEGREE
BULLETS = {kind: Damage[kind.name] for kind in BulletKind}


@dataclass(slots=True)
class Quarry:
    """What a turret is told to hit."""

    serial: int
    point: Vec
    velocity: Vec
    gate_rad: float


@dataclass(slots=True)
class Battery:
    """What all of one ship's turrets need in order to fire."""

    ship: int
    side: str | None
    blueprint: Blueprint
    weapons: Weapons
    rounds: Rounds
    rng: Rng
    spreads: DiscPoints
    gun: Turret | None = None
    figures: tuple[float, ...] = ()
    """Of the rounds of the gun that fired last, which the next is likely to share."""


def _slew(angle: float, wanted: float, hinge: Hinge) -> float:
    gap, reach = wanted - angle, hinge.speed * TICK_S
    if not -reach <= gap <= reach:
        if hinge.high - hinge.low == inf:
            gap -= TAU * floor(gap / TAU + 0.5)
        if not -reach <= gap <= reach:
            wanted = angle + (reach if gap > 0.0 else -reach)
    return hinge.low if wanted < hinge.low else hinge.high if wanted > hinge.high else wanted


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


def _track(turret: TurretMount, rig: TurretRig, quarry: Quarry, pivot: Vec, base: Quat, velocity: Vec) -> Vec:
    """Slews toward the lead point, and gives the way that the barrel then points in the world."""
    if not quarry.serial or quarry.serial != turret.tracked:
        turret.tracked, turret.tracked_velocity = quarry.serial, quarry.velocity
    elif turret.tracked_velocity != quarry.velocity:
        change = sub(quarry.velocity, turret.tracked_velocity)
        turret.tracked_velocity = along(turret.tracked_velocity, change, SMOOTHING)
    offset, drift = sub(quarry.point, pivot), sub(turret.tracked_velocity, velocity)
    lead = along(offset, drift, intercept_s(offset, drift, rig.gun.muzzle_speed))
    turret.target, turret.aim_point, turret.gate_rad = quarry.point, add(pivot, lead), quarry.gate_rad
    yaw, pitch = hinge_angles(unrotate(base, lead))
    turret.yaw, turret.pitch = _slew(turret.yaw, yaw, rig.yaw), _slew(turret.pitch, pitch, rig.pitch)
    if turret.yaw == yaw and turret.pitch == pitch and (ahead := unit(lead)) is not ZERO:
        turret.error_rad = 0.0
        return ahead
    ahead = rotate(base, barrel_direction(turret.yaw, turret.pitch))
    turret.error_rad = angle_between(ahead, lead)
    return ahead


def _due_barrels(turret: TurretMount, rig: TurretRig) -> list[Vec]:
    """A barrel's offset for each round that it is due to fire in this tick."""
    due, cooldowns_s = [], turret.cooldowns_s
    for number, barrel in enumerate(rig.barrels):
        while cooldowns_s[number] < TICK_S:
            cooldowns_s[number] += barrel.interval_s
            due.append(barrel.offset)
    return due


def _shoot(
    sim: Sim, battery: Battery, turret: TurretMount, pivot: Vec, up: Vec, ahead: Vec, velocity: Vec
) -> None:
    rig = battery.blueprint.turrets[turret.part]
    due = _due_barrels(turret, rig)
    if not due:
        return
    rx, ry, rz = right = unit(cross(ahead, up))
    if right is ZERO:
        rx, ry, rz = right = perpendicular(ahead)
    (ux, uy, uz), (ax, ay, az), gun = cross(right, ahead), ahead, rig.gun
    vx, vy, vz = along(velocity, ahead, gun.muzzle_speed)
    if gun is not battery.gun:
        battery.gun, kind = gun, BULLETS[gun.bullet_kind]
        battery.figures = round_figures(
            battery.rounds, battery.ship, battery.side, gun.projectile_lifetime, kind, gun.bullet_damage
        )
    figures, rng, spreads = battery.figures, battery.rng, battery.spreads
    px, py, pz = muzzle = pivot
    spread_mps = gun.muzzle_speed * SPREAD_RAD
    for x, y, z in due[: spend(sim, battery.ship, battery.weapons, turret, len(due))]:
        muzzle = (px + rx * x + ux * y - ax * z, py + ry * x + uy * y - ay * z, pz + rz * x + uz * y - az * z)
        u, v, rng.state = spreads[rng.state]
        u, v = u * spread_mps, v * spread_mps
        launch_round(
            battery.rounds,
            muzzle,
            (vx + rx * u + ux * v, vy + ry * u + uy * v, vz + rz * u + uz * v),
            figures,
        )
    sim.events.append(Fired(battery.ship, battery.blueprint.key, turret.part, muzzle, ahead))


def _quarry(body: Body, serial: int, point: Vec, velocity: Vec, radius_m: float) -> Quarry:
    return Quarry(serial, point, velocity, arctangent(radius_m, distance(body.position, point)))


def _ship_quarry(sim: Sim, serial: int, body: Body) -> Quarry:
    radar = sim.of(serial, Radar)
    if lock := radar.combat:
        velocity, radius_m = sim.of(lock.target, Body).velocity, target_radius_m(sim, lock.target)
        if (point := aim_point(sim, serial, radar, lock)) is None:
            return Quarry(lock.target, heart_of(sim, lock.target), velocity, HOLD_FIRE_RAD)
        return _quarry(body, lock.target, point, velocity, radius_m)
    point = along(body.position, look_direction(sim.of(serial, Helm)), FREE_AIM_M)
    return Quarry(NOBODY, point, body.velocity, FREE_GATE_RAD)


def _rise(sim: Sim, serial: int, turret: TurretMount, rig: TurretRig) -> None:
    if turret.raised == 0.0:
        sim.notice(Cue.TURRET_RISE, serial, turret.part)
    turret.raised = min(turret.raised + TICK_S / max(rig.rise_s, TICK_S), 1.0)


def _quarry_for(sim: Sim, body: Body, turret: TurretMount, ship_quarry: Quarry | None) -> Quarry | None:
    if not turret.defense_target:
        return ship_quarry
    threat = sim.of(turret.defense_target, Body)
    return _quarry(body, turret.defense_target, threat.position, threat.velocity, threat.radius_m)


def _work(sim: Sim, battery: Battery, body: Body, hull: Hull) -> None:
    serial, weapons, blueprint = battery.ship, battery.weapons, battery.blueprint
    ship_quarry = _ship_quarry(sim, serial, body) if weapons.hot else None
    spinning, facing = body.spin != ZERO, None
    for turret in weapons.turrets:
        rig, cooldowns_s = blueprint.turrets[turret.part], turret.cooldowns_s
        for number, cooldown_s in enumerate(cooldowns_s):
            cooldowns_s[number] = cooldown_s - TICK_S if cooldown_s > TICK_S else 0.0
        quarry = _quarry_for(sim, body, turret, ship_quarry)
        if quarry is None:
            weapons.turrets_awake |= not _rest(sim, serial, turret, rig)
            continue
        weapons.turrets_awake, turret.idle_s = True, 0.0
        if turret.raised < 1.0:
            _rise(sim, serial, turret, rig)
            continue
        # Neighbouring mounts mostly face the same way.
        if (turned := blueprint.parts[turret.part].rotation) != facing:
            facing, base, up = turned, compose(body.rotation, turned), None
        pivot = to_world(body, hull, rig.design_pivot)
        velocity = velocity_at(body, pivot) if spinning else body.velocity
        ahead = _track(turret, rig, quarry, pivot, base, velocity)
        triggered = turret.firing or turret.defense_target
        if triggered and turret.error_rad <= turret.gate_rad and has_round(turret):
            up = up or rotate(base, UP)
            _shoot(sim, battery, turret, pivot, up, ahead, velocity)


class SpreadsByShip(dict[int, DiscPoints]):
    """For the ships that have a stream of their own, since a memo serves one stream."""


def _spreads(sim: Sim, ship: int, rng: Rng) -> DiscPoints:
    if rng is sim.one(Dice).rng:
        return sim.cached(DiscPoints)
    memos = sim.cached(SpreadsByShip)
    if ship not in memos:
        kept = {other: memo for other, memo in memos.items() if sim.exists(other)}
        memos = sim.remember(SpreadsByShip(kept | {ship: DiscPoints()}))
    return memos[ship]


class Turrets(System):
    """A turret rises while it has a quarry, tracks it, and fires while triggered and on the lead point."""

    def process(self, sim: Sim) -> None:
        for serial, body, hull, ship, weapons in sim.query(Body, Hull, Ship, Weapons):
            awake, weapons.turrets_awake = weapons.turrets_awake, False
            if awake and weapons.turrets:
                rounds, rng = sim.one(Rounds), dice_of(sim, serial)
                spreads = _spreads(sim, serial, rng)
                blueprint = sim.blueprint(hull.design)
                _work(sim, Battery(serial, ship.side, blueprint, weapons, rounds, rng, spreads), body, hull)
