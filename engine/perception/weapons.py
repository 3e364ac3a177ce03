"""The ship's mounts, and what a railgun's slug would do."""

from components import weapons as state
from components.body import Body
from components.scenery import Rock
from components.seat import Crew
from components.ship import Cargo, Hull
from components.vec import Vec, along, length, scale, sphere_span, sub, unit, unrotate
from components.weapons import RailgunMount, TurretMount, Weapons
from content.defs.sections import Railgun
from engine.core.wires import key_label
from engine.perception.contacts import Contacts
from engine.perception.facts import Armament, Bore, Contact, Kind, Mount
from systems.combat.impacts import SPENT, pierce_cost, raked_parts
from systems.combat.launchers import bore
from systems.combat.magazines import has_round
from systems.combat.meetings import ROUND_RADIUS_M
from systems.hulls.measure import to_design, to_world
from systems.hulls.rays import parts_on_path
from systems.physics.bodies import velocity_at
from systems.physics.rocks import first_solid_on
from systems.sim import Sim

STOPS_A_SLUG = (Kind.SHIP, Kind.WRECK, Kind.CANISTER, Kind.ASTEROID, Kind.PLANET)


def _mount(sim: Sim, ship: int, body: Body, hull: Hull, mount: state.Mount, contacts: Contacts) -> Mount:
    blueprint, magazine = sim.blueprint(hull.design), mount.magazine
    section = blueprint.design.sections[mount.part]
    rounds, capacity, reserve, reload_share, charge_share = None, 0, 0, None, None
    if magazine and not magazine.suspended:
        rounds, capacity = magazine.rounds, magazine.capacity
        reserve = sim.of(ship, Cargo).items.get(magazine.item, 0) if magazine.batch else 0
        reload_share = magazine.reloading_s / magazine.delay_s if magazine.reloading_s else None
    if isinstance(mount, RailgunMount) and mount.charge_s:
        charge_share = mount.charge_s / blueprint.kind(mount.part, Railgun).charge_seconds
    key = sim.of(ship, Crew).keys[mount.part][0]
    return Mount(
        id=section.id,
        name=section.base.name,
        key=key_label(key),
        position=to_world(body, hull, blueprint.parts[mount.part].centre),
        rounds=rounds,
        capacity=capacity,
        reserve=reserve,
        reload_share=reload_share,
        charge_share=charge_share,
        firing=mount.firing,
        defending=contacts.get(mount.defense_target) if isinstance(mount, TurretMount) else None,
    )


def _strike(
    sim: Sim, gun: Railgun, contact: Contact, muzzle: Vec, flight: Vec
) -> tuple[float, list[Vec]] | None:
    """The share of its life at which a slug meets a contact, and the sections that it would destroy there."""
    body = sim.of(contact.serial, Body)
    start, step = sub(muzzle, body.position), scale(sub(flight, body.velocity), gun.slug_lifetime)
    span = sphere_span(start, step, body.radius_m)
    if span is None or span[0] > 1.0 or span[1] < 0.0:
        return None
    step = unrotate(body.rotation, step)
    if rock := sim.get(contact.serial, Rock):
        share = first_solid_on(rock, body.radius_m, unrotate(body.rotation, start), step)
        return None if share is None else (share, [])
    hull = sim.get(contact.serial, Hull)
    if hull is None:
        return max(span[0], 0.0), []
    blueprint, start = sim.blueprint(hull.design), to_design(body, hull, muzzle)
    met = parts_on_path(blueprint, hull.hp, start, step, ROUND_RADIUS_M)
    if not met:
        return None
    parts = [part for _, part in met] if contact.health else []
    if parts and gun.rake_radius:
        parts = raked_parts(blueprint, hull.hp, start, unit(step), gun.rake_radius)
    doomed, power, closing_mps = [], gun.slug_power, length(step) / gun.slug_lifetime
    for part in parts:
        if part < blueprint.section_count and hull.hp[part] <= gun.slug_damage:
            doomed.append(to_world(body, hull, blueprint.parts[part].centre))
        power -= pierce_cost(blueprint.parts[part].full_hp, closing_mps)
        if power < SPENT:
            break
    return met[0][0], doomed


def _bore(sim: Sim, body: Body, hull: Hull, mount: RailgunMount, contacts: Contacts) -> Bore:
    gun = sim.blueprint(hull.design).kind(mount.part, Railgun)
    muzzle, ahead = bore(sim, body, hull, mount.part)
    flight = along(velocity_at(body, muzzle), ahead, gun.slug_speed)
    strikes = [
        (strike[0], contact.number, strike[1])
        for contact in contacts.nearest_first(terrain=True)
        if contact.kind in STOPS_A_SLUG and (strike := _strike(sim, gun, contact, muzzle, flight))
    ]
    reach_m = gun.slug_speed * gun.slug_lifetime
    if not strikes:
        return Bore(muzzle, along(muzzle, ahead, reach_m), None, ())
    share, number, doomed = min(strikes)
    return Bore(muzzle, along(muzzle, ahead, reach_m * share), number, tuple(doomed))


def read_armament(sim: Sim, ship: int, contacts: Contacts) -> Armament:
    body, hull, weapons = sim.of(ship, Body), sim.of(ship, Hull), sim.of(ship, Weapons)
    loaded = [gun for gun in weapons.railguns if weapons.hot and has_round(gun)]
    return Armament(
        hot=weapons.hot,
        mounts=tuple(_mount(sim, ship, body, hull, mount, contacts) for mount in weapons.mounts),
        bores=tuple(_bore(sim, body, hull, gun, contacts) for gun in loaded),
    )
