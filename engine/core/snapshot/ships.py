"""A ship in the snapshot."""

from collections.abc import Callable
from functools import partial

from components.ai import Mind
from components.body import Body, Identity
from components.flight import Autopilot, Manoeuvre
from components.sensors import Radar
from components.ship import Capability, Cargo, Hull, Ship
from components.vec import ZERO, Vec
from components.weapons import Weapons
from content.defs.items import Items, mass_g
from engine.core.snapshot.canisters import stack_records
from engine.core.snapshot.sections import full_sections, lean_sections
from engine.core.snapshot.units import Record, health, number, numbers, ref, units, vector
from systems.flight.docking import dock_refusal, joint_of, nearest_approach
from systems.hulls import measure
from systems.orders.status import active_orders
from systems.physics.gravity import well_of
from systems.seats import Seat, seat_of
from systems.ship.sides import allegiance, team_name
from systems.sim import Sim

ALL_CAPABILITIES = {each.value: True for each in Capability}

IdOf = Callable[[int], str | None]
"""Names a thing, by its serial, to whoever reads the record."""


def cargo_record(items: Items, cargo: Cargo) -> Record:
    used_g = mass_g(items, cargo.items)
    return {
        "capacity_g": cargo.capacity_g,
        "used_g": used_g,
        "free_g": cargo.capacity_g - used_g,
        "credits": cargo.credits,
        "items": stack_records(cargo.items),
    }


def autopilot_record(autopilot: Autopilot, id_of: IdOf, in_units: Callable[[Vec], object] = vector) -> Record:
    engaged = None
    if course := autopilot.course:
        by_vector = course.action in (Manoeuvre.GOTO_POSITION, Manoeuvre.MATCH_VELOCITY)
        target = in_units(course.vector) if by_vector else id_of(course.target)
        engaged = {"action": course.action, "target": target, "phase": course.phase}
    record: Record = {"engaged": engaged, "completed": autopilot.completed}
    if autopilot.broke_off:
        record["broke_off"] = {"reason": autopilot.broke_off, "message": autopilot.broke_off.words}
    return record


def search_record(radar: Radar, id_of: IdOf) -> Record | None:
    search = radar.search
    if search is None:
        return None
    candidate = id_of(search.candidate)
    return {
        "slot": search.slot,
        "candidate": candidate,
        "dwell_target": candidate if search.needed_s else None,
        "dwell_secs": number(search.dwell_s),
        "dwell_needed": number(search.needed_s),
        "dwell_fill": number(search.dwell_s / search.needed_s) if search.needed_s else None,
    }


def _section_id(sim: Sim, ship: int, part: int) -> str:
    return sim.blueprint_of(ship).design.sections[part].id


def connection_record(sim: Sim, serial: int, id_of: IdOf) -> Record | None:
    joint = joint_of(sim, serial)
    if joint is None:
        return None
    mine, theirs = joint.clamp_of(serial)
    return {
        "ship": id_of(theirs.ship),
        "my_port": _section_id(sim, serial, mine.port),
        "their_port": _section_id(sim, theirs.ship, theirs.port),
        "helm": "held" if seat_of(sim, joint.helm_holder) else "neutral",
        "helm_holder": id_of(joint.helm_holder),
        "drives": joint.helm_holder == serial,
    }


def _pair(sim: Sim, serial: int) -> Record | None:
    pair = nearest_approach(sim, serial)
    if pair is None:
        return None
    return {
        "my_port": _section_id(sim, serial, pair.mine.part),
        "their_port": _section_id(sim, pair.theirs.ship, pair.theirs.part),
        "my_face": vector(pair.mine.face),
        "their_face": vector(pair.theirs.face),
        "my_axis": numbers(pair.mine.axis),
        "their_axis": numbers(pair.theirs.axis),
        "gap": units(pair.gap_m),
        "capture_distance": units(pair.capture_m),
        "facing_deg": number(pair.facing_deg),
        "capture_deg": number(pair.capture_deg),
        "relative_speed": units(pair.speed_mps),
        "maximum_relative_speed": units(pair.most_speed_mps),
        "relative_spin_dps": number(pair.spin_dps),
        "maximum_relative_spin_dps": number(pair.most_spin_dps),
        "gap_holds": pair.gap_holds,
        "facing_holds": pair.facing_holds,
        "motion_holds": pair.motion_holds,
        "eligible": dock_refusal(sim, serial, pair) is None,
    }


def ship_record(viewer: Seat, serial: int, lean: bool) -> Record:
    sim, seat = viewer.sim, seat_of(viewer.sim, serial)
    identity, body, hull = sim.of(serial, Identity), sim.of(serial, Body), sim.of(serial, Hull)
    ship, radar, mind = sim.of(serial, Ship), sim.of(serial, Radar), sim.get(serial, Mind)
    blueprint, id_of = sim.blueprint(hull.design), partial(ref, sim)
    return {
        "id": identity.id,
        "name": identity.name or None,
        "allegiance": allegiance(viewer, ship.side),
        "team": team_name(ship.side),
        "seat": None if seat is None else seat.number,
        "controller": ship.pilot,
        "position": vector(measure.to_world(body, hull, ZERO)),
        "rotation": numbers(body.rotation),
        "linear_velocity": vector(body.velocity),
        "angular_velocity": numbers(body.spin),
        "health": health(measure.health(hull, blueprint), blueprint.built_health),
        "mass": number(body.mass),
        "collapsing": hull.breaking_up,
        "defeated": ship.defeated,
        "neutralized": ship.neutralized,
        "weapons_hot": sim.of(serial, Weapons).hot,
        "capabilities": ALL_CAPABILITIES | dict.fromkeys(ship.withheld, False),
        "cargo": cargo_record(sim.items, sim.of(serial, Cargo)),
        "travel_lock": radar.travel and ref(sim, radar.travel.target),
        "combat_lock": radar.combat and ref(sim, radar.combat.target),
        "ai_target": mind and ref(sim, mind.target),
        "gravity_well": ref(sim, well_of(sim, serial)),
        "autopilot": autopilot_record(sim.of(serial, Autopilot), id_of),
        "radar": search_record(radar, id_of),
        "docking": {
            "docked": bool(body.carrier),
            "connection": connection_record(sim, serial, id_of),
            "pair": _pair(sim, serial),
        },
        "active": None if seat is None else active_orders(sim, serial),
        "hull_cells_built": blueprint.hull_cells,
        "skin": None,
        "sections": (lean_sections if lean else full_sections)(sim, serial, hull, blueprint),
    }
