"""The fixed weapons: railguns and torpedo bays."""

from components.body import Body, Free, Identity
from components.events import Cue, Fired
from components.run import TICK_S
from components.sensors import Radar, Signature
from components.ship import CELL_M, Hull, Ship
from components.vec import (
    FORWARD,
    UP,
    Vec,
    along,
    arc,
    compose,
    rotate,
    scale,
    square_to,
    sub,
)
from components.weapons import BayMount, Damage, Missile, RailgunMount, Rounds, Weapons
from components.world import NOBODY
from content.defs import sections as kinds
from systems.combat.magazines import has_round, spend
from systems.combat.rounds import launch_round, round_figures
from systems.combat.sight import heart_of
from systems.hulls.measure import to_world
from systems.physics.bodies import push, velocity_at
from systems.ship.dice import dice_of
from systems.sim import Sim, System

IMPULSE_PER_RECOIL = 10.0
TORPEDO_SIGNATURE_M = 830.0
TORPEDO_RADIUS_M = 12.25
"""The distance from a torpedo's centre to the corner of its two cells."""


def bore(sim: Sim, body: Body, hull: Hull, part: int) -> tuple[Vec, Vec]:
    """A railgun's muzzle and the way it points, in the world."""
    blueprint = sim.blueprint(hull.design)
    section, gun = blueprint.parts[part], blueprint.kind(part, kinds.Railgun)
    muzzle = along(section.centre, rotate(section.rotation, gun.muzzle_offset), CELL_M)
    return to_world(body, hull, muzzle), rotate(body.rotation, rotate(section.rotation, FORWARD))


def _work_railgun(
    sim: Sim, serial: int, body: Body, hull: Hull, weapons: Weapons, mount: RailgunMount
) -> None:
    if mount.charge_s is None:
        if not has_round(mount):
            return
        mount.charge_s, mount.ordered = 0.0, False
        sim.notice(Cue.RAILGUN_CHARGE, serial, mount.part)
    gun = sim.blueprint(hull.design).kind(mount.part, kinds.Railgun)
    mount.charge_s += TICK_S
    if mount.charge_s < gun.charge_seconds:
        return
    mount.charge_s = None
    if not spend(sim, serial, weapons, mount, 1):
        return
    muzzle, ahead = bore(sim, body, hull, mount.part)
    flight, side = along(velocity_at(body, muzzle), ahead, gun.slug_speed), sim.of(serial, Ship).side
    slug = (gun.slug_lifetime, Damage.PIERCE, gun.slug_damage, gun.slug_power, gun.rake_radius or 0.0)
    rounds = sim.one(Rounds)
    launch_round(rounds, muzzle, flight, round_figures(rounds, serial, side, *slug))
    mover = sim.mover(body)
    push(mover, scale(ahead, -IMPULSE_PER_RECOIL * gun.recoil_impulse), sub(muzzle, mover.position))
    sim.events.append(Fired(serial, hull.design, mount.part, muzzle, ahead))


def _launch(sim: Sim, serial: int, body: Body, hull: Hull, mount: BayMount, bay: kinds.Torpedo) -> None:
    section, lock = sim.blueprint(hull.design).parts[mount.part], sim.of(serial, Radar).combat
    out = rotate(compose(section.rotation, bay.spawn_rotation), UP)
    mouth = along(section.centre, rotate(section.rotation, bay.spawn_offset), CELL_M)
    place, ahead = (
        to_world(body, hull, along(mouth, out, -bay.spawn_recess * CELL_M)),
        rotate(body.rotation, out),
    )
    velocity = along(velocity_at(body, place), ahead, bay.spawner_speed)
    target = mount.ordered_target or (lock.target if lock else NOBODY)
    target = target if sim.exists(target) else NOBODY
    weave_axis = square_to(dice_of(sim, serial).direction(), ahead)
    sim.spawn(
        Identity("", bay.torpedo_type.name, "torpedo"),
        Body(place, compose(body.rotation, arc(FORWARD, out)), velocity, radius_m=TORPEDO_RADIUS_M),
        Missile(
            hull.design,
            mount.part,
            serial,
            sim.of(serial, Ship).side,
            target,
            heart_of(sim, target) if target else None,
            [bay.projectile_health] * 2,
            ahead,
            weave_axis,
        ),
        Signature(TORPEDO_SIGNATURE_M),
        Free(),
    )
    sim.events.append(Fired(serial, hull.design, mount.part, place, ahead))


def _work_bay(sim: Sim, serial: int, body: Body, hull: Hull, weapons: Weapons, mount: BayMount) -> None:
    blueprint = sim.blueprint(hull.design)
    bay = blueprint.kind(mount.part, kinds.Torpedo)
    track = blueprint.design.sections[mount.part].base.track(kinds.Cue.MUZZLE_DOOR)
    open_s, shut_s = (track.open_seconds, track.close_seconds) if track else (0.0, 0.0)
    mount.cooldown_s = max(mount.cooldown_s - TICK_S, 0.0)
    if not ((mount.firing or mount.ordered) and has_round(mount)):
        mount.door = max(mount.door - TICK_S / max(shut_s, TICK_S), 0.0)
        return
    if mount.door == 0.0:
        sim.notice(Cue.BAY_DOOR, serial, mount.part)
    mount.door = min(mount.door + TICK_S / max(open_s, TICK_S), 1.0)
    if mount.door == 1.0 and mount.ready and spend(sim, serial, weapons, mount, 1):
        _launch(sim, serial, body, hull, mount, bay)
        mount.cooldown_s, mount.ordered, mount.ordered_target = 1.0 / bay.fire_rate, False, NOBODY


class Launchers(System):
    """Fires each railgun once it has charged, and each bay once its door is open."""

    def process(self, sim: Sim) -> None:
        for serial, body, hull, weapons in sim.query(Body, Hull, Weapons):
            for gun in weapons.railguns:
                if gun.firing or gun.ordered or gun.charge_s is not None:
                    _work_railgun(sim, serial, body, hull, weapons, gun)
            for bay in weapons.bays:
                if bay.firing or bay.ordered or bay.door or bay.cooldown_s:
                    _work_bay(sim, serial, body, hull, weapons, bay)
