"""The fine lock: after a while, a combat lock on a hull settles on the section nearest the crosshair."""

from math import fsum

import numpy as np

from components.body import Body
from components.flight import Helm
from components.run import ticks_in
from components.sensors import Lock, Radar
from components.ship import Hull, Pilot, Ship
from components.vec import TINY, Vec, sub, unit, unrotate
from components.weapons import Rounds, Row
from systems.combat.radar import look_direction
from systems.combat.sight import heart_of
from systems.hulls.blueprint import Floats
from systems.hulls.measure import column, health, live_sections, squared_lengths, to_design, to_world
from systems.seats import is_flown
from systems.sim import Sim, System

FOCUS_TICKS = ticks_in(1.5)
PIN_TICKS = ticks_in(2.0)
REVIEW_TICKS = 6
MOST_INBOUND_SHARE = 0.3
"""Turrets hold fire while their rounds in flight carry more than this share of a drifting hull's health."""


def aim_point(sim: Sim, serial: int, radar: Radar, lock: Lock) -> Vec | None:
    """Where a ship's turrets aim. None while they wait for the rounds in flight to land."""
    part = radar.fine_part
    if part is None:
        return heart_of(sim, lock.target)
    hull = sim.of(lock.target, Hull)
    if sim.now >= radar.pinned_until_tick and _is_adrift(sim, lock.target):
        part = _first_to_outlast_rounds(sim, serial, lock.target)
        if part is None:
            return None
    return to_world(sim.of(lock.target, Body), hull, sim.blueprint(hull.design).parts[part].centre)


def _is_adrift(sim: Sim, target: int) -> bool:
    """Whether nobody flies it, so that a round which is aimed at it can be counted on to land."""
    ship = sim.get(target, Ship)
    return ship is None or ship.pilot is Pilot.NONE or ship.neutralized


def _damage_inbound(sim: Sim, serial: int, target: Body) -> float:
    """What this ship's rounds carry that have yet to pass the target."""
    table = sim.one(Rounds).table
    ahead = (column(target.position) - table[: Row.VX]) * table[Row.VX : Row.OWNER]
    inbound = (table[Row.OWNER] == serial) & (ahead[0] + ahead[1] + ahead[2] > 0.0)
    return fsum(table[Row.AMOUNT][inbound].tolist())


def _first_to_outlast_rounds(sim: Sim, serial: int, target: int) -> int | None:
    """The section nearest the crosshair that the rounds in flight will not destroy.

    At range a battery has many sections' worth in the air, which would otherwise fly through one hole.
    """
    hull, body = sim.of(target, Hull), sim.of(target, Body)
    inbound = _damage_inbound(sim, serial, body)
    if inbound > MOST_INBOUND_SHARE * health(hull, sim.blueprint(hull.design)):
        return None
    for part in np.argsort(-_nearness(sim, serial, body, hull), kind="stable").tolist():
        inbound -= hull.hp[part]
        if inbound < 0.0:
            break
    return int(part)


def cycle_section(sim: Sim, serial: int, by: int) -> None:
    """Pins the next or the previous live section."""
    radar = sim.of(serial, Radar)
    if radar.combat and radar.fine_part is not None:
        hull = sim.of(radar.combat.target, Hull)
        alive = sorted({*live_sections(hull, sim.blueprint(hull.design)), radar.fine_part})
        pin_section(sim, radar, alive[(alive.index(radar.fine_part) + by) % len(alive)])


def pin_section(sim: Sim, radar: Radar, part: int) -> None:
    radar.fine_part, radar.pinned_until_tick = part, sim.now + PIN_TICKS


def _nearness(sim: Sim, serial: int, target: Body, hull: Hull) -> Floats:
    """The cosine from the crosshair to each section, or -2 if it is gone. An AI aims at the middle."""
    body, blueprint = sim.of(serial, Body), sim.blueprint(hull.design)
    look = (
        look_direction(sim.of(serial, Helm))
        if is_flown(sim, serial)
        else unit(sub(target.position, body.position))
    )
    x, y, z = unrotate(target.rotation, look)
    offsets = blueprint.centres[:, : blueprint.section_count] - column(to_design(target, hull, body.position))
    cosines = (offsets[0] * x + offsets[1] * y + offsets[2] * z) / np.sqrt(squared_lengths(offsets) + TINY)
    return np.where(np.array(hull.hp[: blueprint.section_count]) > 0.0, cosines, -2.0)


class FineLock(System):
    """Chooses the locked section: a few times a second unless it is pinned, and at once when it dies."""

    def process(self, sim: Sim) -> None:
        for serial, radar in sim.query(Radar):
            lock = radar.combat
            if lock is None or (held := sim.now - lock.since_tick) < FOCUS_TICKS:
                continue
            hull = sim.get(lock.target, Hull)
            if hull is None:
                continue
            alive = radar.fine_part is not None and hull.hp[radar.fine_part] > 0.0
            if not alive or (held % REVIEW_TICKS == 0 and sim.now >= radar.pinned_until_tick):
                radar.fine_part = int(_nearness(sim, serial, sim.of(lock.target, Body), hull).argmax())
