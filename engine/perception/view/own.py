"""A ship of the seat, in the view."""

from math import degrees
from typing import Any, NamedTuple, cast
from weakref import WeakKeyDictionary

from components.body import Body, Identity
from components.flight import RCS_BUDGET_MPS, Autopilot, Handling, Helm
from components.sensors import Radar
from components.ship import Capability, Cargo, Hull, Ship
from components.stations import Station
from components.vec import FORWARD, length, rotate, scale, sub, unrotate
from components.weapons import Mount, RailgunMount, TurretMount, Weapons
from content.defs import sections as kinds
from content.defs.items import Item
from engine.core.snapshot.sections import WEAPON_KINDS
from engine.core.snapshot.ships import autopilot_record, cargo_record, connection_record, search_record
from engine.core.snapshot.units import Record, health, number
from engine.perception.view.eye import Eye, tenth
from engine.perception.view.lookout import Lookout
from engine.perception.view.stations import price_records
from engine.protocol import view
from systems.cargo.trade import price_list
from systems.flight.docking import dock_refusal, nearest_approach, partner_of
from systems.hulls import measure
from systems.hulls.blueprint import Blueprint
from systems.orders.status import active_orders
from systems.physics.gravity import well_of
from systems.sim import Sim

AT_REST_MPS = 0.05


class _Part(NamedTuple):
    part: int
    full_hp: float
    intact: Record
    """Its record while nothing has happened to it. Every view shares it, so it is never changed."""


class _Layout(NamedTuple):
    """A design's sections, by id."""

    working: list[_Part]
    """All but the hull's."""
    triggered: list[_Part]
    """The weapons and the beams."""
    plates: list[_Part]


_layouts: WeakKeyDictionary[Blueprint, _Layout] = WeakKeyDictionary()


def _layout(blueprint: Blueprint) -> _Layout:
    if (layout := _layouts.get(blueprint)) is None:
        layout = _layouts[blueprint] = _Layout([], [], [])
        for part, section in sorted(enumerate(blueprint.design.sections), key=lambda pair: pair[1].id):
            kind, full_hp = type(section.kind).__name__, blueprint.parts[part].full_hp
            intact = {"id": section.id, "class": kind, "health": health(full_hp, full_hp), "alive": True}
            each = _Part(part, full_hp, intact)
            (layout.plates if isinstance(section.kind, kinds.Hull) else layout.working).append(each)
            if isinstance(section.kind, kinds.Turret | kinds.Torpedo | kinds.Railgun | kinds.Mining):
                layout.triggered.append(each)
    return layout


def _weapon(mount: Mount) -> Record:
    on_target = None
    if isinstance(mount, TurretMount) and mount.target is not None:
        on_target = mount.error_rad <= mount.gate_rad
    seen: Record = {
        "kind": WEAPON_KINDS[type(mount)],
        "firing": mount.firing,
        "on_target": on_target,
        "ammo": None,
    }
    if isinstance(mount, RailgunMount) and mount.charge_s is not None:
        seen["charging_secs"] = tenth(mount.charge_s)
    if (magazine := mount.magazine) and not magazine.suspended:
        seen["ammo"] = {"rounds": magazine.rounds, "capacity": magazine.capacity}
        if magazine.batch and magazine.reloading_s:
            seen["reloading"] = True
    return seen


def _sections(weapons: Weapons, hull: Hull, parts: list[_Part]) -> list[Record]:
    """Those of these parts that are alive."""
    sections: list[Record] = []
    mounts, hp, disabled = {mount.part: mount for mount in weapons.mounts}, hull.hp, hull.breaking_up
    for part, full_hp, seen in parts:
        if hp[part] > 0.0:
            if hp[part] != full_hp:
                seen = seen | {"health": health(hp[part], full_hp)}
            if disabled:
                seen = seen | {"disabled": True}
            sections.append(seen | {"weapon": _weapon(mounts[part])} if part in mounts else seen)
    return sections


def _hull_plates(hull: Hull, layout: _Layout, built: int) -> view.HullPlates:
    hp = hull.hp
    hurt = [hp[part] for part, full_hp, _ in layout.plates if hp[part] < full_hp]
    damaged = sum(left > 0.0 for left in hurt)
    return {"total": built, "damaged": damaged, "lost": len(hurt) - damaged}


def _approach(sim: Sim, ship: int, eye: Eye) -> view.Approach | None:
    pair = nearest_approach(sim, ship)
    if pair is None:
        return None
    mine, theirs = pair.mine, pair.theirs
    gap_ok, facing_ok, motion_ok = pair.gap_holds, pair.facing_holds, pair.motion_holds
    return {
        "my_port": sim.blueprint_of(ship).design.sections[mine.part].id,
        "their_port": sim.blueprint_of(theirs.ship).design.sections[theirs.part].id,
        "eligible": gap_ok and facing_ok and motion_ok and dock_refusal(sim, ship, pair) is None,
        "gap_m": tenth(pair.gap_m),
        "capture_m": tenth(pair.capture_m),
        "their_face_offset_m": eye.hull_vector(sub(theirs.face, mine.face)),
        "their_face_bearing_deg": eye.bearing_deg(sub(theirs.face, eye.position)),
        "align_bearing_deg": eye.bearing_deg(scale(theirs.axis, -1.0)),
        "facing_deg": tenth(pair.facing_deg),
        "capture_deg": tenth(pair.capture_deg),
        "relative_mps": tenth(pair.speed_mps),
        "max_relative_mps": tenth(pair.most_speed_mps),
        "relative_spin_dps": tenth(pair.spin_dps),
        "max_relative_spin_dps": tenth(pair.most_spin_dps),
        "gap_ok": gap_ok,
        "facing_ok": facing_ok,
        "motion_ok": motion_ok,
    }


def essentials(lookout: Lookout, ship: int, eye: Eye, *, in_full: bool = False) -> Record:
    """The keys of `me` that a policy reads.

    Unless `in_full`, its sections are only the weapons and beams, and an empty hold has only `items`.
    """
    sim, id_of = lookout.sim, lookout.id_of
    body, hull, radar = sim.of(ship, Body), sim.of(ship, Hull), sim.of(ship, Radar)
    blueprint, weapons, speed_mps = sim.blueprint(hull.design), sim.of(ship, Weapons), length(body.velocity)
    layout, cargo = _layout(blueprint), sim.of(ship, Cargo)
    return {
        "speed_mps": tenth(speed_mps),
        "velocity_bearing_deg": eye.bearing_deg(body.velocity) if speed_mps > AT_REST_MPS else None,
        "turn_rate_dps": tenth(degrees(length(body.spin))),
        "health": health(measure.health(hull, blueprint), blueprint.built_health),
        "cargo": cargo_record(sim.items, cargo) if in_full or cargo.items else {"items": []},
        "weapons_hot": weapons.hot,
        "combat_lock": radar.combat and id_of(radar.combat.target),
        "travel_lock": radar.travel and id_of(radar.travel.target),
        "autopilot": autopilot_record(sim.of(ship, Autopilot), id_of, lambda metres: [*map(tenth, metres)]),
        "radar": search_record(radar, id_of),
        "gravity_well": id_of(well_of(sim, ship)),
        "docking": {
            "docked": bool(body.carrier),
            "connection": connection_record(sim, ship, id_of) if body.carrier else None,
            "pair": _approach(sim, ship, eye),
        },
        "sections": _sections(weapons, hull, layout.working if in_full else layout.triggered),
    }


def motion(sim: Sim, ship: int, eye: Eye) -> Record:
    """The keys of `me` about how it moves and where its controls stand."""
    body, helm = sim.of(ship, Body), sim.of(ship, Helm)
    about_starboard, about_up, about_aft = unrotate(body.rotation, body.spin)
    aim_deg, has_jets = (
        eye.bearing_deg(rotate(helm.aim, FORWARD)),
        Capability.RCS not in sim.of(ship, Ship).withheld,
    )
    moving: Record = {
        "velocity_mps": eye.hull_vector(body.velocity),
        "spin_dps": [tenth(degrees(-about_up)), tenth(degrees(about_starboard)), tenth(degrees(-about_aft))],
        "aim_bearing_deg": aim_deg,
        "look_bearing_deg": eye.bearing_deg(rotate(helm.look, FORWARD)) if helm.look else aim_deg,
        "rcs_charge": number(helm.rcs_budget_mps / RCS_BUDGET_MPS) if has_jets else None,
    }
    if helm.fuel_mps is not None:
        moving["fuel_mps"] = tenth(helm.fuel_mps)
    return moving


def own_ship(lookout: Lookout, ship: int, eye: Eye) -> view.Me:
    """Every vector and bearing is in this ship's own frame, which is `eye`'s."""
    sim = lookout.sim
    identity, hull = sim.of(ship, Identity), sim.of(ship, Hull)
    state, handling = sim.of(ship, Ship), sim.of(ship, Handling)
    blueprint = sim.blueprint(hull.design)
    me: dict[str, Any] = {
        "id": identity.id,
        "name": identity.name or None,
        "position_m": [*map(tenth, eye.position)],
        **essentials(lookout, ship, eye, in_full=True),
        "collapsing": hull.breaking_up,
        "defeated": state.defeated,
        "hull_plates": _hull_plates(hull, _layout(blueprint), blueprint.hull_cells),
        "withheld_capabilities": sorted(each.value.title().replace("_", "") for each in state.withheld),
        **motion(sim, ship, eye),
        "max_acceleration_mps2": tenth(handling.groups[0].acceleration) if handling.groups else 0.0,
        "max_turn_rate_dps": tenth(degrees(handling.turn_rate)),
        "active": active_orders(sim, ship),
        "axes": eye.axes(),
    }
    goods = list(sim.of(ship, Cargo).items)
    if partner := partner_of(sim, ship):
        me["docking"]["partner_cargo"] = cargo_record(sim.items, sim.of(partner, Cargo))
        if sim.get(partner, Station) is None and (prices := price_list(sim, partner, ship)):
            me["docking"]["partner_prices"] = price_records(sim, prices)
        goods += sim.of(partner, Cargo).items
    me["listings"] = {id: _listing(sim.items[id]) for id in goods}
    return cast(view.Me, me)


def _listing(item: Item) -> view.Listing:
    return {
        "category": item.category.value,
        "mass_g": item.mass_g,
        "ask_cr": item.ask_cr,
        "bid_cr": item.bid_cr,
        "price_lot": item.price_lot,
    }


def fleet(lookout: Lookout) -> list[view.FleetShip]:
    """The seat's ships but the flown one, in the order in which they were spawned."""
    sim, ships = lookout.sim, []
    for ship in lookout.seat.ships:
        if ship != lookout.ship:
            eye = Eye(sim.of(ship, Body), sim.of(ship, Hull))
            ships.append(cast(view.FleetShip, own_ship(lookout, ship, eye)))
            if lookout.eye:
                lookout.eye.measure(ships[-1], eye.position)
    return ships
