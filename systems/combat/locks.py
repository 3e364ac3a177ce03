"""Making, keeping and losing locks."""

from components.ai import Mind
from components.body import Body
from components.events import Cue
from components.sensors import Lock, Radar, Signature, Slot
from components.ship import Ship
from components.vec import distance
from components.weapons import Missile, Weapons
from components.world import NOBODY
from systems.combat.sight import covered, lock_range_m
from systems.seats import seat_of
from systems.ship.sides import end_feuds, hostile
from systems.sim import Sim, System

HOLDS_TO = 1.15
"""A lock is lost beyond this multiple of the lock range."""


def lock_in(radar: Radar, slot: Slot) -> Lock | None:
    return radar.combat if slot is Slot.COMBAT else radar.travel


def set_lock(sim: Sim, serial: int, radar: Radar, slot: Slot, target: int) -> None:
    """Locks a target, or drops the lock when that is `NOBODY`."""
    old = lock_in(radar, slot)
    if target == (old.target if old else NOBODY):
        return
    lock = Lock(target, lock_range_m(radar, sim.of(target, Signature)), sim.now) if target else None
    if slot is Slot.COMBAT:
        radar.combat, radar.fine_part, radar.pinned_until_tick = lock, None, 0
    else:
        radar.travel = lock
    seat, watched = seat_of(sim, serial), seat_of(sim, target)
    if watched and watched != seat and slot is Slot.COMBAT:
        sim.notice(Cue.HOSTILE_LOCK, target, other=serial)
    if seat is None:
        return
    if old:
        sim.signal_about(f"On{slot}LockEnd", old.target, serial)
    if target:
        sim.signal_about(f"On{slot}LockStart", target, serial)
        seat.learn(target)
    sim.notice(
        Cue.LOCK_ON if target else Cue.LOCK_OFF, serial, other=target or (old.target if old else NOBODY)
    )


def forget_target(sim: Sim, gone: int) -> None:
    """Lets go of something that is about to leave the world."""
    for serial, radar, weapons in sim.query(Radar, Weapons):
        for slot in Slot:
            if (lock := lock_in(radar, slot)) and lock.target == gone:
                set_lock(sim, serial, radar, slot, NOBODY)
        if radar.search and radar.search.candidate == gone:
            radar.search.candidate, radar.search.dwell_s, radar.search.needed_s = NOBODY, 0.0, 0.0
        for turret in weapons.turrets if weapons.turrets_awake else ():
            if turret.defense_target == gone:
                turret.defense_target = NOBODY
    if sim.get(gone, Ship):
        end_feuds(sim, gone)
        for _, mind in sim.query(Mind):
            if mind.target == gone:
                mind.target = NOBODY
    for _, missile in sim.query(Missile):
        if missile.target == gone:
            missile.target = NOBODY


def _holds(sim: Sim, body: Body, radar: Radar, lock: Lock) -> bool:
    target = sim.of(lock.target, Body).position
    range_m = distance(body.position, target)
    if range_m > HOLDS_TO * lock.range_m and range_m > HOLDS_TO * lock_range_m(
        radar, sim.of(lock.target, Signature)
    ):
        return False
    return not covered(sim, body.position, target, lock.target)


class LockKeeping(System):
    """Drops locks that are lost to cover or range, and combat locks on what is no longer hostile."""

    def process(self, sim: Sim) -> None:
        for serial, body, radar in sim.query(Body, Radar):
            if radar.travel and not _holds(sim, body, radar, radar.travel):
                set_lock(sim, serial, radar, Slot.TRAVEL, NOBODY)
            if lock := radar.combat:
                was_hostile, lock.hostile = lock.hostile, hostile(sim, serial, lock.target)
                if (was_hostile and not lock.hostile) or not _holds(sim, body, radar, lock):
                    set_lock(sim, serial, radar, Slot.COMBAT, NOBODY)
