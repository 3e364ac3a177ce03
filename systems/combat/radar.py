"""The radar key: a tap clears a lock, and a hold searches along the look direction and dwells."""

from components.body import Body
from components.cargo import Canister
from components.events import Cue
from components.flight import Autopilot, Helm, Intent, Manoeuvre
from components.refusals import Reason, Refusal
from components.run import TICK_S
from components.sensors import Radar, Search, Signature, Slot
from components.ship import Capability, Ship
from components.trig import DEGREE, cosine
from components.vec import FORWARD, Vec, distance, dot, length, rotate, sub
from components.world import NOBODY
from systems.combat.locks import lock_in, set_lock
from systems.combat.sight import covered, lock_range_m, visible
from systems.flight.courses import disengage
from systems.sim import Sim, System

HOLD_TICKS = 15
CONE = 1.0 - cosine(18.0 * DEGREE)
RIVAL_SHARE = 0.75
"""A rival takes over when it is off the look direction by less than this share of the holder."""
DWELL_S = 0.6
FAR_DWELL_S = 0.9
FAR_M = 20_000.0


def look_direction(helm: Helm) -> Vec:
    return rotate(helm.look or helm.aim, FORWARD)


def dwell_needed_s(range_m: float) -> float:
    return DWELL_S + FAR_DWELL_S * min(range_m / FAR_M, 1.0)


def radar_refusal(sim: Sim, serial: int) -> Refusal | None:
    return (
        Refusal(Reason.WITHHELD, "locking is withheld")
        if Capability.LOCK in sim.of(serial, Ship).withheld
        else None
    )


def _candidate(sim: Sim, serial: int, body: Body, radar: Radar, look: Vec, holder: int, slot: Slot) -> int:
    ranked = []
    for other, contact, signature in sim.query(Body, Signature):
        offset = sub(contact.position, body.position)
        range_m = length(offset)
        if other != serial and range_m < lock_range_m(radar, signature):
            off = 1.0 - dot(offset, look) / range_m if range_m > 0.0 else 0.0
            if off <= CONE:
                ranked.append(
                    (off * RIVAL_SHARE if other == holder else off, range_m, other, contact.position)
                )
    for _, _, other, position in sorted(ranked):
        fits = slot is Slot.TRAVEL or sim.get(other, Canister) is None
        if fits and not covered(sim, body.position, position, other):
            return other
    return NOBODY


def slot_to_clear(radar: Radar, intent: Intent) -> Slot | None:
    """The lock that a tap would drop."""
    if radar.combat:
        return Slot.COMBAT
    return Slot.TRAVEL if radar.travel and not intent.stance else None


def drop_lock(sim: Sim, serial: int, slot: Slot) -> None:
    """A flight to the travel lock ends with it."""
    set_lock(sim, serial, sim.of(serial, Radar), slot, NOBODY)
    course = sim.of(serial, Autopilot).course
    if slot is Slot.TRAVEL and course and course.action in (Manoeuvre.GOTO, Manoeuvre.MATCH_TARGET):
        disengage(sim, serial)


def _dwell(sim: Sim, serial: int, radar: Radar, search: Search, slot: Slot) -> None:
    body = sim.of(serial, Body)
    if search.wanted:
        in_sight = sim.exists(search.wanted) and visible(sim, body, radar, search.wanted)
        candidate = search.wanted if in_sight else NOBODY
    else:
        look = look_direction(sim.of(serial, Helm))
        candidate = _candidate(sim, serial, body, radar, look, search.candidate, slot)
    if candidate != search.candidate:
        search.candidate, search.dwell_s = candidate, 0.0
        if candidate:
            sim.notice(Cue.RETARGET, serial, other=candidate)
    lock = lock_in(radar, slot)
    if not candidate or (lock and lock.target == candidate):
        search.dwell_s = search.needed_s = 0.0
        return
    search.dwell_s += TICK_S
    search.needed_s = dwell_needed_s(distance(body.position, sim.of(candidate, Body).position))
    if search.dwell_s >= search.needed_s:
        search.dwell_s = search.needed_s = 0.0
        set_lock(sim, serial, radar, slot, candidate)


class RadarKey(System):
    """Held, the key searches, and locks what it has dwelt on for long enough. Tapped, it drops a lock."""

    def process(self, sim: Sim) -> None:
        for serial, intent, radar in sim.query(Intent, Radar):
            search = radar.search
            if not intent.radar:
                radar.search = None
                tapped = search and search.ticks < HOLD_TICKS and not radar_refusal(sim, serial)
                if tapped and (slot := slot_to_clear(radar, intent)):
                    drop_lock(sim, serial, slot)
                continue
            search = radar.search = search or Search()
            search.ticks += 1
            if radar_refusal(sim, serial):
                search.slot, search.candidate, search.dwell_s, search.needed_s = None, NOBODY, 0.0, 0.0
                if search.ticks == HOLD_TICKS:
                    sim.notice(Cue.RADAR_DENIED, serial)
            elif search.ticks > HOLD_TICKS:
                search.slot = search.slot or (Slot.COMBAT if intent.stance else Slot.TRAVEL)
                _dwell(sim, serial, radar, search, search.slot)
