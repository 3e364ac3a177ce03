"""Builds a ship's components from its scenario definition."""

from math import fsum

from components.ai import Mind
from components.body import Body, Free, Solid
from components.cargo import CargoGear, Emitter, Intake
from components.flight import Autopilot, Handling, Helm, Intent
from components.items import PDC_ROUND, RAIL_SLUG, TORPEDO, in_order
from components.run import ticks_in
from components.seat import Crew
from components.sensors import Radar, Signature
from components.ship import Capability, Cargo, Hull, Pilot, Ship
from components.stations import Station
from components.trig import DEGREE
from components.vec import Vec, scale
from components.weapons import BayMount, Magazine, RailgunMount, TurretMount, Weapons
from content.defs import sections as kinds
from content.defs import ships as defs
from content.defs.stations import StationObject
from systems.hulls.blueprint import Blueprint
from systems.lifecycle.salvage import close_station
from systems.seats import enlist
from systems.ship.refit import refit
from systems.sim import Sim

PLAYER_SENSOR_M = 200_000.0


def _magazine(weapon: kinds.Weapon, item: str) -> Magazine | None:
    if not isinstance(weapon.ammunition, kinds.Limited):
        return None
    magazine = Magazine(weapon.ammunition.rounds, weapon.ammunition.rounds, item)
    if isinstance(weapon.reload, kinds.Batch):
        magazine.delay_s, magazine.batch = weapon.reload.delay, weapon.reload.amount
    return magazine


def new_weapons(blueprint: Blueprint) -> Weapons:
    turrets = [
        TurretMount(
            part,
            _magazine(rig.gun, PDC_ROUND),
            raised=float(not rig.stows),
            cooldowns_s=[0.0] * len(rig.barrels),
        )
        for part, rig in blueprint.turrets.items()
    ]
    bays = [BayMount(part, _magazine(bay, TORPEDO)) for part, bay in blueprint.sections_of(kinds.Torpedo)]
    guns = [RailgunMount(i, _magazine(gun, RAIL_SLUG)) for i, gun in blueprint.sections_of(kinds.Railgun)]
    return Weapons(turrets, bays, guns)


def _mind(sim: Sim, ai: defs.AI, position: Vec, armed: bool) -> Mind:
    points = ai.patrol or (position,)
    x, y, z = (fsum(point[axis] for point in points) / len(points) for axis in range(3))
    return Mind(
        engage_range_m=ai.engage_range,
        clearance_m=ai.standoff_clearance,
        slack_m=ai.waypoint_slack,
        avoid_m=ai.avoid_margin,
        non_combatant=ai.non_combatant or not armed,
        home=(x, y, z),
        leash_m=ai.leash,
        patrol=list(ai.patrol),
        stops_s=list(ai.patrol_stops),
        orbit=None if ai.orbit is None else ai.orbit.id if isinstance(ai.orbit, defs.Authored) else "",
        wake_tick=sim.now + ticks_in(ai.engage_delay or 0.0),
        eager=not ai.engage_delay,
    )


def _crew(player: defs.Player, blueprint: Blueprint) -> Crew:
    """A key is named as in the content; other devices' buttons lead with the device: `MouseLeft`."""
    crew = Crew(player.seat)
    for part, section in enumerate(blueprint.design.sections):
        if isinstance(section.kind, kinds.Weapon | kinds.Mining | kinds.Thruster):
            buttons = player.input_mapping.get(section.id, ())
            keys = [b.name if isinstance(b, defs.Keyboard) else b.spelling() + b.name for b in buttons]
            if keys or not isinstance(section.kind, kinds.Thruster):
                crew.keys[part] = keys or [f"section.{section.id}"]
    return crew


def build_ship(sim: Sim, serial: int, kind: defs.Spaceship) -> None:
    """Completes an entity that has an identity and a body at the design's origin."""
    blueprint = sim.blueprint(sim.catalog.design_key(kind.design))
    body = sim.of(serial, Body)
    body.velocity, body.spin = kind.initial_velocity, scale(kind.initial_spin, DEGREE)
    withheld = [each for each in Capability if not getattr(kind.capabilities, f"{each.value}_enabled")]
    ship = Ship(Pilot.NONE, None if kind.side is None else str(kind.side), withheld)
    weapons, radar, autopilot = new_weapons(blueprint), Radar(0.0), Autopilot()
    controller = kind.controller
    if isinstance(controller, defs.AI):
        ship.pilot, radar.range_m = Pilot.AI, controller.sensor_range
        weapons.defense_range_m, autopilot.standoff_m = controller.pd_range, controller.arrival_standoff
        sim.add(serial, _mind(sim, controller, body.position, bool(blueprint.weapons)))
    elif isinstance(controller, defs.Player):
        ship.pilot, radar.range_m = Pilot.PLAYER, PLAYER_SENSOR_M
        enlist(sim, serial, _crew(controller, blueprint))
    items = in_order(kind.inventory)
    cargo = Cargo(blueprint.design.hold_g, items, kind.credits, kind.lootable)
    hull = Hull(blueprint.key, [part.full_hp for part in blueprint.parts])
    signature = Signature(kind.lock_signature or 0.0, authored=kind.lock_signature is not None)
    sim.add(serial, hull, ship, cargo, weapons, radar, autopilot, signature, Solid(), Free())
    sim.add(serial, Intent(), Helm(body.rotation, body.rotation, fuel_mps=kind.fuel), Handling())
    fit_gear(sim, serial)
    refit(sim, serial)


def fit_gear(sim: Sim, serial: int) -> None:
    """Gives a ship an idle intake or beam for each such section that is alive."""
    blueprint, hp = sim.blueprint_of(serial), sim.of(serial, Hull).hp
    intakes = [Intake(part) for part, _ in blueprint.sections_of(kinds.CargoIntake) if hp[part]]
    emitters = [Emitter(part) for part, _ in blueprint.sections_of(kinds.Mining) if hp[part]]
    if intakes or emitters:
        sim.add(serial, CargoGear(intakes, emitters))
    else:
        sim.remove(serial, CargoGear)


def build_station(sim: Sim, serial: int, kind: StationObject) -> None:
    """A station is a ship with no drive. Only an armed one has a pilot, who shoots and does not steer."""
    design = sim.catalog.station_design(kind.design)
    is_manned = bool(sim.blueprint(sim.catalog.design_key(design.hull)).weapons) and not kind.derelict
    pilot = defs.AI() if is_manned else defs.Unpiloted()
    hull = defs.Spaceship(
        design.hull,
        pilot,
        kind.allegiance,
        kind.initial_velocity,
        inventory=design.stock,
        credits=design.credits,
    )
    build_ship(sim, serial, hull)
    body, services = sim.of(serial, Body), [each.value for each in dict.fromkeys(design.services)]
    sim.add(
        serial, Station(services, list(design.builds), design.storage_cap_g, body.position, body.rotation)
    )
    if is_manned:
        sim.of(serial, Mind).ordered = True
    if kind.derelict:
        sim.of(serial, Ship).defeated = True
        close_station(sim, serial)
