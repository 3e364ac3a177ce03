"""What losing parts does to a hull: severing, neutralizing, break-up and destruction."""

from copy import copy
from math import fsum

from components.ai import Mind, Mode
from components.body import Body, Free, Identity, Solid
from components.cargo import CargoGear
from components.events import BrokeUp, Cue, PartLost
from components.flight import Autopilot, Intent
from components.run import Tally, ticks_in
from components.sensors import Radar, Signature, Slot
from components.ship import Hull, Ship, Side
from components.vec import along, distance, sub, unit
from components.weapons import Weapons
from components.world import NOBODY
from systems.combat.damage import wound
from systems.combat.kills import is_players_kill
from systems.combat.locks import set_lock
from systems.combat.sides import end_feuds
from systems.combat.sight import FAINT_SIGNATURE_M
from systems.flight.courses import disengage
from systems.hulls.blueprint import Blueprint
from systems.hulls.measure import health, live_sections, to_world, weigh
from systems.hulls.refit import refit
from systems.physics.bodies import velocity_at
from systems.physics.docking import joint_of, undock
from systems.sim import Sim, System
from systems.world.lifetimes import despawn

DRIFT_CLEAR_TICKS = ticks_in(2.0)
DRIFT_CLEAR_MPS = 4.0
COLLAPSE_TICKS = ticks_in(0.9)


def _pieces(hull: Hull, blueprint: Blueprint) -> list[list[int]]:
    """The joined groups of live sections. The first, with most controllers and then health, is the ship."""
    unvisited = dict.fromkeys(live_sections(hull, blueprint), True)
    pieces = []
    while unvisited:
        piece = [unvisited.popitem()[0]]
        for section in piece:
            piece += [mate for mate in blueprint.links[section] if unvisited.pop(mate, False)]
        pieces.append(piece)
    controllers = [part for part, _ in blueprint.controllers]

    def claim(piece: list[int]) -> tuple[int, float, int]:
        full_hp = fsum(blueprint.parts[part].full_hp for part in piece)
        return (-len([part for part in controllers if part in piece]), -full_hp, min(piece))

    return sorted(pieces, key=claim) if len(pieces) > 1 else pieces


def _sever(sim: Sim, serial: int, body: Body, hull: Hull, blueprint: Blueprint, piece: list[int]) -> Body:
    """Moves a piece's parts into a wreck of its own, which keeps their motion."""
    wreck, loose = Hull(hull.design, [0.0] * len(hull.hp), hull.centre), copy(body)
    for section in piece:
        for part in (section, *blueprint.plates[section]):
            wreck.hp[part], hull.hp[part] = hull.hp[part], 0.0
    if serial == sim.player:
        tally = sim.one(Tally)
        tally.sections_lost += len(piece)
        tally.damage_taken += health(wreck, blueprint)
    loose.carrier = NOBODY
    weigh(loose, wreck, blueprint)
    solid = Solid(sim.of(serial, Solid).family or serial, sim.now + DRIFT_CLEAR_TICKS)
    sim.spawn(Identity("", "", "wreck"), loose, wreck, solid, Free(), Signature(FAINT_SIGNATURE_M))
    return loose


def _drift_apart(a: Body, b: Body) -> None:
    """Equal and opposite, along the line of centres, so that both momenta are kept."""
    way, share = unit(sub(b.position, a.position)), b.mass / (a.mass + b.mass)
    a.velocity = along(a.velocity, way, -DRIFT_CLEAR_MPS * share)
    b.velocity = along(b.velocity, way, DRIFT_CLEAR_MPS * (1.0 - share))


def _defeat(sim: Sim, serial: int, ship: Ship) -> None:
    if ship.defeated:
        return
    ship.defeated = True
    sim.signal_about("OnDefeated", serial)
    sim.notice(Cue.DEFEATED, serial)
    if ship.side is Side.ENEMY and is_players_kill(sim, serial, ship):
        sim.one(Tally).kills.append(sim.of(serial, Identity).id)


def _stand_down(sim: Sim, serial: int) -> None:
    """An AI pilot stops for good."""
    end_feuds(sim, serial)
    if mind := sim.get(serial, Mind):
        mind.mode, mind.target = Mode.ROUTINE, NOBODY
        disengage(sim, serial)
        set_lock(sim, serial, sim.of(serial, Radar), Slot.COMBAT, NOBODY)
        sim.add(serial, Intent())


def _is_helpless(hull: Hull, blueprint: Blueprint) -> bool:
    def all_gone(parts: list[int]) -> bool:
        return bool(parts) and all(hull.hp[part] <= 0.0 for part in parts)

    if blueprint.weapons:
        return all_gone(blueprint.weapons) or all_gone([part for part, _ in blueprint.controllers])
    return all_gone([part for part, _ in blueprint.thrusters])


def _strip(sim: Sim, serial: int, hull: Hull) -> None:
    """Lets go of whatever needed a section that is gone or out of action."""
    hp, weapons = hull.hp, sim.of(serial, Weapons)
    working = hull.collapse_tick is None
    weapons.turrets = [mount for mount in weapons.turrets if working and hp[mount.part] > 0.0]
    weapons.bays = [mount for mount in weapons.bays if working and hp[mount.part] > 0.0]
    weapons.railguns = [mount for mount in weapons.railguns if working and hp[mount.part] > 0.0]
    if gear := sim.get(serial, CargoGear):
        gear.intakes = [intake for intake in gear.intakes if working and hp[intake.part] > 0.0]
        gear.emitters = [emitter for emitter in gear.emitters if working and hp[emitter.part] > 0.0]
    joint = joint_of(sim, serial)
    if joint and any(seat.ship == serial and not (working and hp[seat.port] > 0.0) for seat in joint.seats):
        undock(sim, sim.of(serial, Body).carrier)


def _destroy(sim: Sim, serial: int, body: Body, hull: Hull, blueprint: Blueprint) -> None:
    if ship := sim.get(serial, Ship):
        if hull.collapse_tick is None:
            _announce_break_up(sim, serial, body, hull, blueprint)
        _defeat(sim, serial, ship)
        sim.signal_about("OnDestroyed", serial)
        sim.of(serial, Autopilot).course = None
    despawn(sim, serial)


def _announce_break_up(sim: Sim, serial: int, body: Body, hull: Hull, blueprint: Blueprint) -> None:
    sound = blueprint.design.presentation.collapse_sound
    sim.events.append(BrokeUp(serial, body.position, body.velocity, hull.arm_m, hull.design, sound))


def _shed(sim: Sim, serial: int, hull: Hull, blueprint: Blueprint, since_tick: int) -> None:
    """A hull that is breaking up loses its outermost sections, at a pace that finishes on time."""
    alive = live_sections(hull, blueprint)
    ticks_left = max(since_tick + COLLAPSE_TICKS - sim.now, 0)
    keep = len(alive) * ticks_left // (ticks_left + 1) if len(alive) > ticks_left else len(alive)
    if keep == len(alive) and len(alive) > 1 and ticks_left % (COLLAPSE_TICKS // 9) == 0:
        keep -= 1
    for part in sorted(alive, key=lambda part: distance(blueprint.parts[part].centre, hull.centre))[keep:]:
        wound(sim, serial, hull, part, hull.hp[part])


def _bury(sim: Sim, serial: int, body: Body, hull: Hull, blueprint: Blueprint) -> bool:
    """Reports this tick's lost parts, with the plates of lost sections. True if any was a section."""
    lost, sections = hull.lost, [part for part in hull.lost if part < blueprint.section_count]
    hull.lost = []
    for section in sections:
        for plate in blueprint.plates[section]:
            if hull.hp[plate] > 0.0:
                hull.hp[plate] = 0.0
                lost.append(plate)
    for part in lost:
        place = to_world(body, hull, blueprint.parts[part].centre)
        sim.events.append(PartLost(serial, hull.design, part, place, body.rotation, velocity_at(body, place)))
    if serial == sim.player:
        sim.one(Tally).sections_lost += len(sections)
    return bool(sections)


def _settle(sim: Sim, serial: int, body: Body, hull: Hull) -> None:
    blueprint, ship = sim.blueprint(hull.design), sim.get(serial, Ship)
    changed, wrecks = bool(hull.lost), []
    if changed and _bury(sim, serial, body, hull, blueprint):
        pieces = _pieces(hull, blueprint)
        if not pieces:
            _destroy(sim, serial, body, hull, blueprint)
            return
        if hull.collapse_tick is None:
            wrecks = [_sever(sim, serial, body, hull, blueprint, piece) for piece in pieces[1:]]
    if ship and hull.collapse_tick is None:
        share = health(hull, blueprint) / blueprint.built_health
        warned, ship.hull_low = ship.hull_low, share < blueprint.design.presentation.warn_hull_fraction
        if ship.hull_low and not warned:
            sim.notice(Cue.HULL_LOW, serial)
        if share < blueprint.design.integrity.collapse_threshold:
            hull.collapse_tick, changed = sim.now, True
            _announce_break_up(sim, serial, body, hull, blueprint)
            _stand_down(sim, serial)
        elif changed and not ship.neutralized and _is_helpless(hull, blueprint):
            ship.neutralized = True
            _defeat(sim, serial, ship)
            sim.signal_about("OnNeutralized", serial)
            _stand_down(sim, serial)
    if changed:
        if ship:
            _strip(sim, serial, hull)
        refit(sim, serial)
        for wreck in wrecks:
            _drift_apart(sim.mover(body), wreck)


class Integrity(System):
    def process(self, sim: Sim) -> None:
        for serial, body, hull in sim.query(Body, Hull):
            if hull.collapse_tick is not None:
                _shed(sim, serial, hull, sim.blueprint(hull.design), hull.collapse_tick)
            if hull.hurt:
                hull.hurt = False
                _settle(sim, serial, body, hull)
