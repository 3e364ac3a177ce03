"""Checks a decoded state for what the rules take for granted. A checksum shows only that a save is intact.

Every bound is far beyond what play can reach, so that no true save is ever refused.
"""

import sys
from collections.abc import Iterable
from dataclasses import fields, is_dataclass
from functools import cache
from typing import Any

import numpy as np

from components.ai import Mind
from components.body import Berth, Body, Free, Identity, Joint, Lifetime, Solid
from components.cargo import Canister, CargoGear, Spoil
from components.civilizations import Citizen, Restocking, Standings
from components.codec import decode_entity
from components.controls import Controls
from components.flight import Autopilot, EngineGroup, Handling, Helm, Intent, Thruster
from components.jobs import Board, Career, Posting
from components.mission import Mission
from components.orders import Orders
from components.registry import COMPONENTS, RUN_STATE, SCENE_STATE, SEAT_SCENE_STATE, SEAT_STATE
from components.rng import MASK_64, Rng
from components.run import Clock
from components.scenery import Crater, Crumbling, Globe, Rock, Well
from components.screens import Inventory
from components.script import Order, Script
from components.seat import Crew
from components.sectors import LIVE_REACH, Memory, OpenWorld
from components.sensors import Radar, Signature, Tracks
from components.ship import Cargo, Hull, Ship
from components.stations import Holdings, Market, Parked, Scrap, Station
from components.vec import IDENTITY
from components.weapons import Blast, Damage, Magazine, Missile, Rounds, Row, Weapons
from components.world import NOBODY, Serials, seat_serial
from content.defs import sections as kinds
from content.defs.economy_actions import Stance
from engine.core.wires import PANES
from systems.jobs.offers import MOST_RAIDERS, offers_on
from systems.orders.soundness import orders_are_sound
from systems.physics.rocks import BRICK, VOXEL_M, span_for
from systems.script.program import current_program
from systems.seats import seats
from systems.sectors.civilizations import civilization_of
from systems.sim import Sim
from systems.stations.soundness import joint_is_sound, stations_are_sound

Range = tuple[float, float]

LARGEST_FLOAT = 1e30
"""Products of several of these are still finite."""
LARGEST_WHOLE = 1 << 53
FARTHEST_M = 1e18
LARGEST_ROCK_M = 20_000.0
ANY_FLOAT: Range = (-sys.float_info.max, sys.float_info.max)
NOT_NEGATIVE: Range = (0, LARGEST_FLOAT)
COUNT: Range = (0, LARGEST_WHOLE)
SHARE: Range = (-0.01, 1.01)
SEED: Range = (0, MASK_64)
# For every number in a field. Any other is held to the two largest values above.
RANGES: dict[type, dict[str, Range]] = {
    Blast: {"radius_m": NOT_NEGATIVE},
    Body: {"position": (-FARTHEST_M, FARTHEST_M), "radius_m": (0, 1e8), "mass": NOT_NEGATIVE},
    Cargo: {"items": COUNT},
    Clock: {"tick": COUNT, "game_tick": COUNT},
    Controls: {"pane": (0, len(PANES) - 1)},
    Crater: {"radius_m": (0, LARGEST_ROCK_M), "owed": NOT_NEGATIVE},
    Globe: {"seed": SEED},
    EngineGroup: {"shares": SHARE},
    Handling: dict.fromkeys(("torque_limit", "structural_limit", "turn_rate", "lag_s"), NOT_NEGATIVE),
    Helm: {"group": COUNT, "throttle": SHARE, "fuel_mps": NOT_NEGATIVE},
    Thruster: {"level": SHARE},
    Hull: {"hp": NOT_NEGATIVE},
    Magazine: {"rounds": COUNT, "capacity": COUNT, "batch": COUNT},
    Market: {"roles": SHARE, "targets": COUNT},
    Parked: {"hp": NOT_NEGATIVE, "items": COUNT},
    Holdings: {"lockers": COUNT},
    Scrap: {"stacks": COUNT},
    Station: {"locker_g": COUNT, "reserve_rounds": NOT_NEGATIVE},
    OpenWorld: {"seed": SEED, "placed": COUNT, "reach": (1, LIVE_REACH)},
    Posting: {"count": COUNT, "reward_cr": COUNT, "hostiles": (0, MOST_RAIDERS)},
    Rng: {"state": SEED},
    Rock: {"seed": SEED, "nominal_m": (0, LARGEST_ROCK_M), "span": (1, span_for(LARGEST_ROCK_M))},
    Script: {"variables": ANY_FLOAT, "timers": ANY_FLOAT},
    Well: {"mu": NOT_NEGATIVE, "surface_m": NOT_NEGATIVE, "reach_m": NOT_NEGATIVE},
}
ROTATIONS = {
    Body: ("rotation",),
    Helm: ("aim", "command", "look"),
    Berth: ("rotation",),
    Station: ("attitude",),
}
ONE_OF_A_KIND = {*RUN_STATE, *SCENE_STATE}
SEATS_OWN = {*SEAT_STATE, *SEAT_SCENE_STATE}
SHIPS_OWN = (Cargo, Weapons, Radar, Autopilot, Intent, Helm, Handling)
# What an entity with the first must have too. All but `Spoil` need a `Body`.
NEEDS: dict[type, tuple[type, ...]] = {
    Ship: (Hull, *SHIPS_OWN),
    **dict.fromkeys((*SHIPS_OWN, Mind, Order, Orders, CargoGear, Crew, Station, Market), (Ship,)),
    **dict.fromkeys((Hull, Rock, Globe), (Identity, Solid, Signature)),
    Missile: (Identity, Signature),
    Canister: (Hull,),
    Scrap: (Hull,),
    **dict.fromkeys((Citizen, Restocking, Board), (Ship,)),
    Crumbling: (Rock,),
    Joint: (Free,),
    Signature: (Identity,),
    Lifetime: (Identity,),
}


class Unsound(ValueError):
    """No run can have reached this state."""


def _require(holds: object, fault: str) -> None:
    if not holds:
        raise Unsound(fault)


def check_state(sim: Sim) -> None:
    """Raises `Unsound` if the state breaks anything that the rules take for granted."""
    _check_values(sim)
    _check_script(sim)
    _check_seats(sim)
    _check_things(sim)
    _check_memory(sim)


def _check_values(sim: Sim) -> None:
    _check_entities(sim)
    for kind in COMPONENTS.values():
        for _, component in sim.query(kind):
            _check_numbers(component)
    _require(all(id in sim.items for id in _item_ids(sim)), "it names an item that is not in the catalog")


def _check_memory(sim: Sim) -> None:
    """What is frozen is thawed into a world of its own, and held to the same rules."""
    sectors = sim.one(Memory).frozen.values()
    frozen = [each for sector in sectors for each in sector]
    _require(all(sectors), "a sector is remembered with nothing in it")
    if not frozen:
        return
    thawed = Sim(sim.catalog)
    try:
        thawed.one(Serials).last, thawed.one(OpenWorld).seed = sim.one(Serials).last, sim.one(OpenWorld).seed
        for each in frozen:
            is_free = each.serial > NOBODY and not (sim.exists(each.serial) or thawed.exists(each.serial))
            _require(is_free, "a frozen thing is in the world")
            thawed.restore(each.serial, *decode_entity(each.components))
            hull, is_loose = thawed.get(each.serial, Hull), not thawed.get(each.serial, Crew)
            whole = thawed.get(each.serial, Solid) and each.design == (hull and hull.design)
            _require(whole and is_loose, "a frozen thing is none that a sector can hold")
        _check_values(thawed)
        _check_things(thawed)
    finally:
        sim.activate()


def _check_things(sim: Sim) -> None:
    _check_civilizations(sim)
    _check_bodies(sim)
    _check_targets(sim)
    _require(stations_are_sound(sim), "a station, a market or a parked ship cannot be as it is")
    _check_rounds(sim.one(Rounds))
    for _, body, rock in sim.query(Body, Rock):
        _check_rock(body, rock)
    for serial, hull in sim.query(Hull):
        _check_parts(sim, serial, hull)
    for serial, _ in sim.query(Ship):
        _check_ship(sim, serial)
        _require(orders_are_sound(sim, serial), "a ship has an order that it cannot have been given")
    for _, missile in sim.query(Missile):
        bays = dict(sim.blueprint(missile.design).sections_of(kinds.Torpedo))
        _require(missile.bay in bays and len(missile.hp) == 2, "a torpedo does not fit its bay")


def _check_entities(sim: Sim) -> None:
    last = sim.one(Serials).last
    for kind in COMPONENTS.values():
        name, serials = kind.__name__, [serial for serial, _ in sim.query(kind)]
        if kind in ONE_OF_A_KIND:
            _require(serials == [NOBODY], f"`{name}` is on an entity")
        elif kind in SEATS_OWN:
            _require(serials == sorted(map(seat_serial, sim.seat_numbers)), f"`{name}` is on no seat")
        elif serials:
            _require(serials[0] > NOBODY and serials[-1] <= last, f"`{name}` is on no entity")
            for needed in () if kind is Spoil else (Body, *NEEDS.get(kind, ())):
                whole = all(sim.get(serial, needed) is not None for serial in serials)
                _require(whole, f"an entity has `{name}` and no `{needed.__name__}`")


@cache
def _ranges_of(kind: type) -> list[tuple[str, Range | None]]:
    return [(field.name, RANGES.get(kind, {}).get(field.name)) for field in fields(kind)]


def _check_numbers(record: Any) -> None:
    kind: type = type(record)
    for name, bounds in _ranges_of(kind):
        if not _within((getattr(record, name),), bounds):
            raise Unsound(f"`{kind.__name__}.{name}` is out of range")
    for name in ROTATIONS.get(kind, ()):
        x, y, z, w = getattr(record, name) or IDENTITY
        _require(abs(x * x + y * y + z * z + w * w - 1.0) < 0.01, f"`{kind.__name__}.{name}` is no rotation")


def _within(values: Iterable[Any], bounds: Range | None) -> bool:
    """Each comparison is false for NaN."""
    for value in values:
        kind = type(value)
        if kind is float or kind is int:
            largest = LARGEST_FLOAT if kind is float else LARGEST_WHOLE
            if not (bounds[0] <= value <= bounds[1] if bounds else abs(value) <= largest):
                return False
        elif kind is tuple or kind is list or kind is dict:
            if not _within(value.values() if kind is dict else value, bounds):
                return False
        elif is_dataclass(kind):
            _check_numbers(value)
    return True


def _item_ids(sim: Sim) -> set[str]:
    stacks = [cargo.items for _, cargo in sim.query(Cargo)]
    stacks += [each.stacks for _, each in sim.query(Canister)] + [each.stacks for _, each in sim.query(Scrap)]
    stacks += [each for _, spoil in sim.query(Spoil) for each in spoil.queue]
    stacks += [each for _, gear in sim.query(CargoGear) for intake in gear.intakes for each in intake.queue]
    stacks += [market.targets for _, market in sim.query(Market)]
    for _, holdings in sim.query(Holdings):
        stacks += holdings.lockers.values()
        stacks += [ship.items for parked in holdings.parked.values() for ship in parked]
    mounts = (mount for _, weapons in sim.query(Weapons) for mount in weapons.mounts)
    ids = {mount.magazine.item for mount in mounts if mount.magazine}
    ids |= {each.item for each in _postings(sim) if each.item is not None}
    return ids.union(*stacks, (each.draft.item for _, each in sim.query(Inventory) if each.draft))


def _postings(sim: Sim) -> list[Posting]:
    offers = [each for _, board in sim.query(Board) for each in offers_on(board)]
    return offers + [each for _, career in sim.query(Career) for each in career.held]


def _check_civilizations(sim: Sim) -> None:
    seed, standings = sim.one(OpenWorld).seed, sim.one(Standings)
    nodes = [each.civilization for _, each in sim.query(Citizen)]
    nodes += [each.civilization for each in standings.by_id.values()]
    nodes += [each.civilization for each in _postings(sim) if each.civilization is not None]
    living = all(seed is not None and civilization_of(seed, node).side for node in nodes)
    stances = all(each.stance in list(Stance) for each in standings.by_id.values())
    _require(
        living and stances and not standings.downed, "it names a civilization or stance that there is not"
    )


def _check_script(sim: Sim) -> None:
    mission, script = sim.one(Mission), sim.one(Script)
    _require(mission.scenario in sim.catalog.scenarios, "it names no scenario that is loaded")
    program = current_program(sim)
    assert program is not None
    _require(mission.cinematic is None or mission.cinematic in script.chains, "its scene is not running")
    for key, chain in script.chains.items():
        # A path that leads nowhere raises `LookupError`.
        written = program.written(chain)
        _require(written.key == key and 0 <= chain.step < len(written.steps), "a chain is past its steps")


def _check_targets(sim: Sim) -> None:
    """Most references may outlive what they name. These are dropped when it goes."""
    targets = [missile.target for _, missile in sim.query(Missile) if missile.target]
    targets += [mind.target for _, mind in sim.query(Mind) if mind.target]
    for _, radar, autopilot in sim.query(Radar, Autopilot):
        targets += [lock.target for lock in (radar.travel, radar.combat) if lock]
        targets += [radar.search.candidate] if radar.search and radar.search.candidate else []
        targets += [autopilot.course.target] if autopilot.course and autopilot.course.target else []
        if radar.fine_part is not None:
            hull = sim.get(radar.combat.target, Hull) if radar.combat else None
            sections = sim.blueprint(hull.design).section_count if hull else 0
            _require(0 <= radar.fine_part < sections, "a radar is on a section that is not there")
    _require(all(sim.get(target, Signature) for target in targets), "a target is not in the world")


def _check_seats(sim: Sim) -> None:
    count = len(sim.seat_numbers)
    allowed = count in sim.catalog.scenarios[sim.one(Mission).scenario or ""].seat_range
    _require(
        allowed and list(sim.seat_numbers) == list(range(count)), "its seats are not those of its scenario"
    )
    world = sim.one(OpenWorld)
    _require(
        world.seed is None or len(world.centres) == len(world.entered) == count,
        "the open world is not round its seats",
    )
    listed = sorted((ship, seat.number) for seat in seats(sim) for ship in seat.ships)
    _require(
        listed == [(ship, crew.seat) for ship, crew in sim.query(Crew)], "a fleet is not its seat's ships"
    )
    _require(
        all(seat.ship in (seat.ships or [NOBODY]) for seat in seats(sim)), "a seat flies no ship of its own"
    )
    for _, tracks in sim.query(Tracks):
        _require({*tracks.sensed, *tracks.lost} <= tracks.numbers.keys(), "a contact has no number")
        bodies = (sim.get(serial, Body) for serial in tracks.sensed if sim.exists(serial))
        _require(all(bodies), "a contact has no body")


def _check_bodies(sim: Sim) -> None:
    berthed = [(ship, serial) for serial, joint in sim.query(Joint) for ship in joint.ships]
    carried = [(serial, body.carrier) for serial, body in sim.query(Body) if body.carrier]
    pairs = all(joint_is_sound(sim, joint) for _, joint in sim.query(Joint))
    ships = all(sim.get(ship, Ship) for ship, _ in berthed)
    _require(pairs and ships and sorted(berthed) == carried, "a docked pair is not two ships")
    for serial, body in sim.query(Body):
        moves = sim.get(serial, Free) is not None
        if sim.get(serial, Hull):
            _require(moves != bool(body.carrier), "a hull is either free or docked")
        _require(body.mass or not moves or sim.get(serial, Missile), "a free body has no mass")


def _check_rounds(rounds: Rounds) -> None:
    table = rounds.table
    shaped = table.dtype == np.float64 and table.ndim == 2 and len(table) == Row.COUNT
    _require(shaped and len(rounds.fresh) % Row.COUNT == 0, "the table of rounds has the wrong shape")
    sound = (
        (np.abs(table) <= LARGEST_FLOAT).all()
        and np.isin(table[Row.KIND], list(Damage)).all()
        and np.isin(table[Row.SIDE], range(len(rounds.sides))).all()
    )
    _require(sound, "a round is out of range")


def _check_rock(body: Body, rock: Rock) -> None:
    slots, bricks = rock.slots, rock.bricks
    shaped = (
        slots.dtype == np.int32
        and bricks.dtype == np.bool_
        and bricks.shape[1:] == (BRICK,) * 3
        and slots.shape in ((0, 0, 0), (2 * rock.span,) * 3)
        and (not slots.size or (len(bricks) and slots.min() >= -1 and slots.max() < len(bricks)))
    )
    _require(shaped, "a rock's voxels have the wrong shape")
    half = rock.span * BRICK
    inside = all(abs(axis) < half for crater in rock.craters for axis in crater.centre)
    _require(inside and body.radius_m < 2.0 * half * VOXEL_M, "a rock does not fit its lattice")


def _check_parts(sim: Sim, serial: int, hull: Hull) -> None:
    blueprint = sim.blueprint(hull.design)
    _require(len(hull.hp) == len(blueprint.parts), "a hull's parts are not those of its design")
    named: list[tuple[Iterable[int], Any]] = [(hull.lost, None)]
    if weapons := sim.get(serial, Weapons):
        named.append(((mount.part for mount in weapons.turrets), kinds.Turret))
        named.append(((mount.part for mount in weapons.bays), kinds.Torpedo))
        named.append(((mount.part for mount in weapons.railguns), kinds.Railgun))
        named.append(((thruster.part for thruster in sim.of(serial, Handling).thrusters), kinds.Thruster))
    if gear := sim.get(serial, CargoGear):
        named.append(((intake.part for intake in gear.intakes), kinds.CargoIntake))
        named.append(((emitter.part for emitter in gear.emitters), kinds.Mining))
    if crew := sim.get(serial, Crew):
        named.append((crew.keys, object))
    for parts, kind in named:
        fitting = range(len(hull.hp)) if kind is None else dict(blueprint.sections_of(kind))
        _require(all(part in fitting for part in parts), "a ship names a part that its design lacks")


def _check_ship(sim: Sim, serial: int) -> None:
    handling, weapons = sim.of(serial, Handling), sim.of(serial, Weapons)
    shared = all(len(group.shares) == len(handling.thrusters) for group in handling.groups)
    _require(handling.groups and shared, "a ship's engine groups do not fit its thrusters")
    rigs = sim.blueprint(sim.of(serial, Hull).design).turrets
    barrelled = all(len(turret.cooldowns_s) == len(rigs[turret.part].barrels) for turret in weapons.turrets)
    _require(barrelled, "a turret's muzzles are not those of its design")
    for magazine in (mount.magazine for mount in weapons.mounts if mount.magazine):
        timed = magazine.delay_s > 0.0 if magazine.batch else not magazine.reloading_s
        _require(timed and magazine.rounds <= magazine.capacity, "a magazine cannot be reloaded")
    if crew := sim.get(serial, Crew):
        keys = crew.keys
        _require(
            all(keys.values()) and all(mount.part in keys for mount in weapons.mounts), "a key is missing"
        )
