"""The fine lock: after a while, a combat lock on a hull settles on the section nearest the crosshair."""

import numpy as np

from components.body import Body
from components.flight import Helm
from components.run import ticks_in
from components.sensors import Lock, Radar
from components.ship import Hull
from components.vec import TINY, Vec, sub, unit, unrotate
from systems.combat.radar import look_direction
from systems.combat.sight import heart_of
from systems.hulls.measure import column, live_sections, squared_lengths, to_design, to_world
from systems.sim import Sim, System

FOCUS_TICKS = ticks_in(1.5)
PIN_TICKS = ticks_in(2.0)
REVIEW_TICKS = 6


def aim_point(sim: Sim, radar: Radar, lock: Lock) -> Vec:
    if radar.fine_part is None:
        return heart_of(sim, lock.target)
    hull = sim.of(lock.target, Hull)
    return to_world(sim.of(lock.target, Body), hull, sim.blueprint(hull.design).parts[radar.fine_part].centre)


def cycle_section(sim: Sim, serial: int, by: int) -> None:
    """Pins the next or the previous live section."""
    radar = sim.of(serial, Radar)
    if radar.combat and radar.fine_part is not None:
        hull = sim.of(radar.combat.target, Hull)
        alive = sorted({*live_sections(hull, sim.blueprint(hull.design)), radar.fine_part})
        radar.fine_part = alive[(alive.index(radar.fine_part) + by) % len(alive)]
        radar.pinned_until_tick = sim.now + PIN_TICKS


def _nearest_section(sim: Sim, serial: int, body: Body, target: Body, hull: Hull) -> int:
    """An AI pilot's crosshair is on the middle of its target."""
    blueprint = sim.blueprint(hull.design)
    look = (
        look_direction(sim.of(serial, Helm))
        if serial == sim.player
        else unit(sub(target.position, body.position))
    )
    x, y, z = unrotate(target.rotation, look)
    offsets = blueprint.centres[:, : blueprint.section_count] - column(to_design(target, hull, body.position))
    cosines = (offsets[0] * x + offsets[1] * y + offsets[2] * z) / np.sqrt(squared_lengths(offsets) + TINY)
    return int(np.where(np.array(hull.hp[: blueprint.section_count]) > 0.0, cosines, -2.0).argmax())


class FineLock(System):
    """The section is chosen anew a few times a second, unless it is pinned, and at once when it dies."""

    def process(self, sim: Sim) -> None:
        for serial, body, radar in sim.query(Body, Radar):
            lock = radar.combat
            if lock is None or (held := sim.now - lock.since_tick) < FOCUS_TICKS:
                continue
            hull = sim.get(lock.target, Hull)
            if hull is None:
                continue
            alive = radar.fine_part is not None and hull.hp[radar.fine_part] > 0.0
            if not alive or (held % REVIEW_TICKS == 0 and sim.now >= radar.pinned_until_tick):
                radar.fine_part = _nearest_section(sim, serial, body, sim.of(lock.target, Body), hull)
