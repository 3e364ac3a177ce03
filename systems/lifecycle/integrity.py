"""What losing parts does to a hull: neutralizing, break-up and destruction."""

from components.ai import Mind, Mode
from components.body import Body
from components.cargo import Canister, CargoGear
from components.events import BrokeUp, Cue, PartLost
from components.flight import Autopilot, Intent
from components.run import ticks_in
from components.sensors import Radar, Slot
from components.ship import Hull, Ship
from components.stations import Station
from components.vec import distance
from components.weapons import Weapons
from components.world import NOBODY
from systems.combat.locks import set_lock
from systems.flight.courses import disengage
from systems.flight.docking import joint_of, undock
from systems.hulls.blueprint import Blueprint
from systems.hulls.measure import health, is_low, live_sections, to_world
from systems.lifecycle.kills import credit_kill
from systems.lifecycle.salvage import close_station, scrap_sections, spill
from systems.lifecycle.severing import drift_apart, pieces_of, sever
from systems.physics.bodies import velocity_at
from systems.physics.damage import wound
from systems.seats import tally_of
from systems.ship.refit import refit
from systems.ship.sides import end_feuds
from systems.sim import Sim, System

COLLAPSE_TICKS = ticks_in(0.9)
SHED_EVERY_TICKS = ticks_in(0.1)
"""A hull of few sections loses one this often."""


def _defeat(sim: Sim, serial: int, ship: Ship) -> None:
    if ship.defeated:
        return
    ship.defeated = True
    sim.signal_about("OnDefeated", serial)
    sim.notice(Cue.DEFEATED, serial)
    credit_kill(sim, serial, ship)


def _stand_down(sim: Sim, serial: int) -> None:
    """An AI pilot stops for good."""
    end_feuds(sim, serial)
    if mind := sim.get(serial, Mind):
        mind.mode, mind.target = Mode.ROUTINE, NOBODY
        disengage(sim, serial)
        set_lock(sim, serial, sim.of(serial, Radar), Slot.COMBAT, NOBODY)
        sim.add(serial, Intent())


def is_helpless(sim: Sim, serial: int) -> bool:
    hull, blueprint = sim.of(serial, Hull), sim.blueprint_of(serial)

    def all_gone(parts: list[int]) -> bool:
        return bool(parts) and all(hull.hp[part] <= 0.0 for part in parts)

    if blueprint.weapons or sim.get(serial, Station) is not None:
        return all_gone(blueprint.weapons) or all_gone([part for part, _ in blueprint.controllers])
    return all_gone([part for part, _ in blueprint.thrusters])


def drop_lost_gear(sim: Sim, serial: int, hull: Hull) -> None:
    """Lets go of whatever needed a section that is gone or out of action."""
    hp, weapons = hull.hp, sim.of(serial, Weapons)
    working = not hull.breaking_up
    weapons.turrets = [mount for mount in weapons.turrets if working and hp[mount.part] > 0.0]
    weapons.bays = [mount for mount in weapons.bays if working and hp[mount.part] > 0.0]
    weapons.railguns = [mount for mount in weapons.railguns if working and hp[mount.part] > 0.0]
    if gear := sim.get(serial, CargoGear):
        gear.intakes = [intake for intake in gear.intakes if working and hp[intake.part] > 0.0]
        gear.emitters = [emitter for emitter in gear.emitters if working and hp[emitter.part] > 0.0]
    joint = joint_of(sim, serial)
    for guest, host in joint.clamps if joint else ():
        if any(berth.ship == serial and not (working and hp[berth.port] > 0.0) for berth in (guest, host)):
            undock(sim, guest.ship)


def _destroy(sim: Sim, serial: int, body: Body, hull: Hull, blueprint: Blueprint) -> None:
    if ship := sim.get(serial, Ship):
        if not hull.breaking_up:
            _announce_break_up(sim, serial, body, hull, blueprint)
        _defeat(sim, serial, ship)
        sim.signal_about("OnDestroyed", serial)
        sim.of(serial, Autopilot).course = None
        close_station(sim, serial)
    spill(sim, serial, hold=True)
    sim.retire(serial)


def _announce_break_up(sim: Sim, serial: int, body: Body, hull: Hull, blueprint: Blueprint) -> None:
    sound = blueprint.design.presentation.collapse_sound
    sim.events.append(BrokeUp(serial, body.position, body.velocity, hull.arm_m, hull.design, sound))


def _shed(sim: Sim, serial: int, hull: Hull, blueprint: Blueprint, since_tick: int) -> None:
    """A hull that is breaking up loses its outermost sections, at a pace that finishes on time."""
    alive = live_sections(hull, blueprint)
    ticks_left = max(since_tick + COLLAPSE_TICKS - sim.now, 0)
    keep = len(alive) * ticks_left // (ticks_left + 1) if len(alive) > ticks_left else len(alive)
    if keep == len(alive) and len(alive) > 1 and ticks_left % SHED_EVERY_TICKS == 0:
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
    if sim.get(serial, Canister) is None:
        scrap_sections(sim, serial, hull, sections)
    if tally := tally_of(sim, serial):
        tally.sections_lost += len(sections)
    return bool(sections)


def _warn_if_low(sim: Sim, serial: int, ship: Ship, hull: Hull, blueprint: Blueprint) -> None:
    warned, ship.hull_low = ship.hull_low, is_low(hull, blueprint)
    if ship.hull_low and not warned:
        sim.notice(Cue.HULL_LOW, serial)


def _break_up(sim: Sim, serial: int, body: Body, hull: Hull, blueprint: Blueprint) -> None:
    hull.collapse_tick = sim.now
    _announce_break_up(sim, serial, body, hull, blueprint)
    _stand_down(sim, serial)


def _neutralize(sim: Sim, serial: int, ship: Ship) -> None:
    ship.neutralized = True
    _defeat(sim, serial, ship)
    sim.signal_about("OnNeutralized", serial)
    close_station(sim, serial)
    spill(sim, serial, hold=False)
    _stand_down(sim, serial)


def _settle(sim: Sim, serial: int, body: Body, hull: Hull) -> None:
    blueprint, ship = sim.blueprint(hull.design), sim.get(serial, Ship)
    lost_parts, was_breaking_up, wrecks = bool(hull.lost), hull.breaking_up, []
    if lost_parts and _bury(sim, serial, body, hull, blueprint):
        pieces = pieces_of(hull, blueprint)
        if not pieces:
            _destroy(sim, serial, body, hull, blueprint)
            return
        if not was_breaking_up:
            wrecks = [sever(sim, serial, body, hull, blueprint, piece) for piece in pieces[1:]]
    if ship and not was_breaking_up:
        _warn_if_low(sim, serial, ship, hull, blueprint)
        if health(hull, blueprint) / blueprint.built_health < blueprint.design.integrity.collapse_threshold:
            _break_up(sim, serial, body, hull, blueprint)
        elif lost_parts and not ship.neutralized and is_helpless(sim, serial):
            _neutralize(sim, serial, ship)
    if lost_parts or hull.breaking_up != was_breaking_up:
        if ship:
            drop_lost_gear(sim, serial, hull)
        refit(sim, serial)
        for wreck in wrecks:
            drift_apart(sim.mover(body), wreck)


class Integrity(System):
    """A hurt hull sheds what is cut off. A ship breaks up at low health, and is neutralized when helpless."""

    def process(self, sim: Sim) -> None:
        for serial, body, hull in sim.query(Body, Hull):
            if hull.collapse_tick is not None:
                _shed(sim, serial, hull, sim.blueprint(hull.design), hull.collapse_tick)
            if hull.hurt:
                hull.hurt = False
                _settle(sim, serial, body, hull)
