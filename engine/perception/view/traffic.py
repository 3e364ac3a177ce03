"""Other ships, beacons, canisters and ordnance, in the view."""

from operator import itemgetter
from typing import Any, cast

from components.ai import Mind
from components.body import Body, Identity
from components.cargo import Canister
from components.scenery import Mark
from components.sensors import Radar, Relation
from components.ship import Hull, Ship
from components.vec import ZERO, dot, length, sub
from components.weapons import Missile, Rounds, Row, Weapons
from engine.core.snapshot.canisters import stack_records
from engine.core.snapshot.units import Record, health
from engine.perception.contacts import is_charging
from engine.perception.view.eye import tenth
from engine.perception.view.lookout import Lookout
from engine.protocol import view
from systems.hulls import measure
from systems.sensing.ids import id_for
from systems.ship.sides import allegiance

EARNED = ("name", "controller", "health", "weapons_hot", "ai_target", "collapsing", "defeated", "neutralized")
ALLEGIANCES = {Relation.OWN: "Player", Relation.HOSTILE: "Enemy", Relation.NEUTRAL: "Neutral"}


def _by_id(lookout: Lookout, records: list[Any]) -> list[Any]:
    """Under fog they stay in the order of first sighting."""
    if len(records) > 1 and lookout.sensed is None:
        records.sort(key=itemgetter("id"))
    return records


def contacts(lookout: Lookout) -> list[view.Contact]:
    sim, eye, id_of = lookout.sim, lookout.eye, lookout.id_of
    found = []
    for serial, ship, identity, body, hull in lookout.shown(sim.query(Ship, Identity, Body, Hull)):
        if serial == lookout.ship:
            continue
        blueprint = sim.blueprint(hull.design)
        seen: Record = {
            "id": identity.id,
            "allegiance": allegiance(lookout.seat, ship.side),
            "health": health(measure.health(hull, blueprint), blueprint.built_health),
            "defeated": ship.defeated,
            "speed_mps": tenth(length(body.velocity)),
        }
        if eye:
            eye.measure(seen, measure.to_world(body, hull, ZERO), body.velocity)
        lock, mind = sim.of(serial, Radar).combat, sim.get(serial, Mind)
        seen["name"], seen["controller"] = identity.name or None, ship.pilot
        seen["weapons_hot"], seen["ai_target"] = sim.of(serial, Weapons).hot, mind and id_of(mind.target)
        seen["combat_lock"] = lock and id_of(lock.target)
        seen["collapsing"], seen["neutralized"] = hull.breaking_up, ship.neutralized
        if eye:
            seen["velocity_mps"] = eye.hull_vector(body.velocity)
        if lookout.sensed is not None:
            contact = lookout.sensed[serial]
            seen["id"], seen["scenario_id"] = contact.ref, contact.id
            if contact.health is None:
                # A ship is warned of a lock on itself.
                lock = sim.of(serial, Radar).combat
                is_warned = lock is not None and lock.target in lookout.seat.ships
                seen |= dict.fromkeys(EARNED if is_warned else (*EARNED, "combat_lock"))
        if seen.get("weapons_hot") and is_charging(sim, serial):
            seen["railgun_charging"] = True
        found.append(seen)
    return _by_id(lookout, found)


def lost_contacts(lookout: Lookout) -> list[view.LostContact]:
    vessel, eye, found = lookout.seen.vessel, lookout.eye, []
    if vessel and eye:
        for lost in vessel.lost:
            seen: Record = {"id": lost.ref, "scenario_id": lost.id, "name": lost.name or None}
            seen["kind"], seen["allegiance"] = lost.kind.name.title(), ALLEGIANCES[lost.relation]
            seen["velocity_mps"], seen["lost_s"] = eye.hull_vector(lost.velocity), tenth(lost.age_s)
            eye.measure(seen, lost.position)
            found.append(cast(view.LostContact, seen))
    return found


def beacons(lookout: Lookout) -> list[view.Beacon]:
    found = []
    for serial, identity, body, mark in lookout.shown(lookout.sim.query(Identity, Body, Mark)):
        seen: view.Beacon = {"id": identity.id, "label": mark.label or None}
        if lookout.sensed is not None:
            seen["id"], seen["scenario_id"] = lookout.sensed[serial].ref, lookout.sensed[serial].id
        if lookout.eye:
            lookout.eye.measure(seen, body.position)
        found.append(seen)
    return _by_id(lookout, found)


def canisters(lookout: Lookout) -> list[view.Canister]:
    found = []
    for serial, body, canister in lookout.shown(lookout.sim.query(Body, Canister)):
        number = serial if lookout.sensed is None else lookout.sensed[serial].number
        seen: Record = {"id": number, "stacks": stack_records(canister.stacks)}
        if lookout.eye:
            lookout.eye.measure(seen, body.position)
        found.append(cast(view.Canister, seen))
    return found


def count_ordnance(lookout: Lookout) -> tuple[int, int]:
    """How many rounds and torpedoes of others are in flight, and how many of the seat's."""
    if lookout.eye is None:
        return 0, 0
    sim, ships = lookout.sim, lookout.seat.ships
    rounds, missiles = sim.one(Rounds).table, sim.query(Missile)
    if not rounds.size and not missiles:
        return 0, 0
    owners: list[float] = rounds[Row.OWNER].tolist() + [missile.owner for _, missile in missiles]
    own = outbound = sum(map(owners.count, ships))
    if lookout.sensed is not None:
        owners = lookout.seen.rounds[Row.OWNER].tolist() + [each.owner for _, each in lookout.shown(missiles)]
        own = sum(map(owners.count, ships))
    return len(owners) - own, outbound


def inbound_torpedoes(lookout: Lookout) -> list[view.Torpedo]:
    sim, seat, found = lookout.sim, lookout.seat, []
    for serial, body, missile in lookout.shown(sim.query(Body, Missile)):
        if lookout.eye and missile.target in seat.ships:
            target = sim.of(missile.target, Body)
            way = sub(target.position, body.position)
            nearing = dot(sub(body.velocity, target.velocity), way)
            seen: view.Torpedo = {
                "id": id_for(seat, serial),
                "target": id_for(seat, missile.target),
                "impact_s": tenth(dot(way, way) / nearing) if nearing > 0.0 else None,
            }
            lookout.eye.measure(seen, body.position, body.velocity)
            found.append(seen)
    return sorted(found, key=itemgetter("distance_m"))
